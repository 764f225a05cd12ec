"""The ``fastgrid`` command: choosing a subcommand, and turning failures into one line."""

import os
import re
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NoReturn

from .. import SearchLimitError, __version__
from . import board, field, scen, solve, tetromino
from .output import Status, complain

_COMMANDS = {"solve": solve, "field": field, "board": board, "tetromino": tetromino, "scen": scen}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see '{self.prog} --help'")


def _with_values_joined(words: Sequence[str]) -> list[str]:
    """argparse would take the value in ``--legend -1=wall`` or ``--to -3,40`` for an option."""
    joined: list[str] = []
    for word in words:
        option = joined[-1] if joined else ""
        is_legend = option == "--legend" and "=" in word and not word.startswith("--")
        if is_legend or (re.fullmatch(r"--[a-z-]+", option) and re.match(r"-[\d.][^=]*,", word)):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _parse_arguments(words: Sequence[str]) -> Namespace:
    parser = _Parser(
        prog="fastgrid",
        description="Shortest paths on 2D weighted grids.",
        epilog="Exit status: 0 solved, 1 no route, 2 bad input.",
    )
    parser.add_argument("--version", action="version", version=f"fastgrid {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    if words and words[0] in _COMMANDS:
        # Only a parser without subcommands lets options stand between positional arguments.
        return commands.choices[words[0]].parse_intermixed_args(_with_values_joined(words[1:]))
    return parser.parse_args(words)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    try:
        arguments = _parse_arguments(sys.argv[1:] if argv is None else argv)
        with warnings.catch_warnings(action="ignore"):  # the libraries' remarks on odd files
            status: Status = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BrokenPipeError:
        # Python flushes again on exit, and would report the closed pipe then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.PIPE_CLOSED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        complain("there is not enough memory for this map")
    except (ValueError, IndexError, ModuleNotFoundError, SearchLimitError) as error:
        complain(str(error))
    return Status.BAD_INPUT
