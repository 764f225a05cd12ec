"""``fastgrid tetromino``: the fewest pieces that join the start to the target."""

import json
import sys
from argparse import ArgumentParser, Namespace

from .._extras import how_to_install, is_installed
from ..tetromino import MAX_STATES, Search
from .output import Status, check_destination, complain, counted, drawing, write_atomically
from .problem import Problem, add_problem_arguments, load_problem, unknown_hint
lazy from .png import pieces_png
lazy from .tetromino_view import TetrominoView

SUMMARY = "Join the start to the target with the fewest tetrominoes."

_OBSTACLES = frozenset("oO")
_EXPANSIONS_A_CALL = 10**9


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser)
    parser.add_argument(
        "--max-states",
        type=int,
        default=MAX_STATES,
        metavar="N",
        help=f"give up after generating this many states (default: {MAX_STATES})",
    )


def run(arguments: Namespace) -> Status:
    if arguments.png:
        check_destination(arguments.png, arguments.map)
    problem = load_problem(arguments, markers="st")
    search = Search(problem.weights, problem.start, problem.goal, max_states=arguments.max_states)
    view = None
    if sys.stdout.isatty() and not arguments.json:
        if is_installed("rich"):
            view = TetrominoView(problem)
            view.animate(search)
        else:
            complain(how_to_install("rich", "the live view"))
    while not search.step(_EXPANSIONS_A_CALL):
        pass

    # The picture is saved before the view waits for keys, so that Ctrl-C there loses nothing, and
    # if it cannot be, the answer is given all the same.
    try:
        if arguments.png:
            with drawing(arguments.png):
                write_atomically(arguments.png, pieces_png(problem, search.pieces or []))
    except OSError, ValueError:
        _report(problem, search, arguments.json, list_pieces=True)
        raise
    if view:
        view.browse(search)
    return _report(problem, search, arguments.json, list_pieces=view is None)


def _report(problem: Problem, search: Search, as_json: bool, *, list_pieces: bool) -> Status:
    pieces = search.pieces
    if as_json:
        print(json.dumps({"pieces": pieces}))
    if pieces is None:
        complain(_why_unsolved(problem, search.enclosed))
        return Status.UNSOLVED
    if not as_json:
        print(counted(len(pieces), "piece"))
        for piece in pieces if list_pieces else ():
            print(*(f"{row},{col}" for row, col in piece))
    return Status.SOLVED


def _why_unsolved(problem: Problem, enclosed: bool) -> str:
    cause = (
        "the target is enclosed: no open route joins it to the start"
        if enclosed
        else "the pieces do not fit: a route is open, but whole tetrominoes cannot follow it"
    )
    return cause + unknown_hint(problem.map.unknown - _OBSTACLES)
