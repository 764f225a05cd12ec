"""``fastgrid board``: a terrain board in, its route and cost out."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import Moves, astar, greedy
from ..maps._characters import read_text
from ..maps.board import Board, parse_board
from ..maps.files import naming_file
from .output import Status, check_destination, write_atomically

SUMMARY = "Solve a board of road, dirt and water, and write the answer to a file."

# Greedy's answer depends on this order: up, down, left, right.
_GREEDY_MOVES = Moves([(-1, 0), (1, 0), (0, -1), (0, 1)])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input", nargs="?", type=Path, default="input.txt", help="default: input.txt"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default="output.txt", help="default: output.txt"
    )


def run(arguments: Namespace) -> Status:
    check_destination(arguments.output, arguments.input)
    with naming_file(arguments.input):
        board = parse_board(read_text(arguments.input))
    answer = _solve(board)
    report = f"The output for the {board.title} algorithm is:\n{answer or 'no path'}\n"
    write_atomically(arguments.output, report.encode())
    print(answer or "no path")
    return Status.SOLVED if answer else Status.UNSOLVED


def _solve(board: Board) -> str | None:
    if board.algorithm == "astar":
        path = astar(board.weights, board.start, board.goal)
    else:
        path = greedy(
            board.weights, board.start, board.goal, moves=_GREEDY_MOVES, heuristic="manhattan"
        )
    return None if path is None else f"{path.directions('URDL', '-')} {path.cost:.0f}"
