"""Running the command line as its users do: in a new process, piped or in a terminal."""

import os
import re
import subprocess
import sys
from pathlib import Path

import fastgrid

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples" / "maps"
COMMAND = [sys.executable, "-m", "fastgrid"]
# Only a guard against a hang.
PATIENCE_SECONDS = 120

_TERMINAL_SETTINGS = re.compile(r"NO_COLOR|FORCE_COLOR|COLORTERM|COLUMNS|LINES|TTY_\w+")


def environment(**settings):
    inherited = {
        name: value for name, value in os.environ.items() if not _TERMINAL_SETTINGS.fullmatch(name)
    }
    return inherited | {
        "PYTHONPATH": str(Path(fastgrid.__file__).parents[1]),
        "PYTHONUTF8": "1",
        "TERM": "xterm-256color",
        **settings,
    }


def command_without(*modules):
    """Return the command as it runs where `modules` are not installed."""
    hide = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))"
    return [sys.executable, "-c", f"{hide}; from fastgrid.cli import main; sys.exit(main())"]


def run(*words, cwd=None, command=COMMAND):
    return subprocess.run(
        [*command, *map(str, words)],
        cwd=cwd,
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
    )


def complaint(result, status=2):
    """Check that a command failed with one line and nothing else, and return the line."""
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    (line,) = result.stderr.splitlines()
    assert line.startswith("fastgrid: ")
    assert line.isprintable()
    return line


def write(folder, text, name="map.txt"):
    (folder / name).write_bytes(text.encode())
    return folder / name
