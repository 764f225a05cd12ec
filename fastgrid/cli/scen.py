"""``fastgrid scen``: run a Moving AI scenario, and compare with its published lengths."""

import math
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import Grid
from .._extras import is_installed
from .._types import Weights
from .._weights import open_cells
from ..maps import read_map
from ..maps.files import naming_file, read_text
from ..maps.scenario import Query, parse_scenario
from .output import Status, counted

SUMMARY = "Run a Moving AI scenario, and report agreement with its published lengths."

_MOST_LISTED = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, metavar="FILE.scen")
    parser.add_argument(
        "--map", type=Path, help="the map (default: the one it names, in the scenario's folder)"
    )


def run(arguments: Namespace) -> Status:
    with naming_file(arguments.scenario):
        queries = parse_scenario(read_text(arguments.scenario))
    grids = _load_grids(queries, arguments.scenario, arguments.map)

    disagreements = []
    seconds = 0.0
    with _progress_bar(queries) as tracked:
        for query in tracked:
            began = time.perf_counter()
            path = grids[query.map_name].astar(query.start, query.goal)
            seconds += time.perf_counter() - began
            if not query.agrees_with(math.inf if path is None else path.cost):
                found = "no route" if path is None else f"{path.cost:.10g}"
                disagreements.append(
                    f"line {query.line_number}: published {query.length:.10g}, found {found}"
                )

    for disagreement in disagreements[:_MOST_LISTED]:
        print(disagreement)
    if len(disagreements) > _MOST_LISTED:
        print(f"and {len(disagreements) - _MOST_LISTED} more")
    agreed = len(queries) - len(disagreements)
    print(f"{agreed} of {len(queries)} queries agree with the published lengths")
    print(f"searching took {seconds:.3f} s, {1000 * seconds / len(queries):.3f} ms a query")
    return Status.UNSOLVED if disagreements else Status.SOLVED


def _load_grids(queries: list[Query], scenario: Path, chosen_map: Path | None) -> dict[str, Grid]:
    """Read each map once, and check every query against its map before any is run."""
    names = dict.fromkeys(query.map_name for query in queries)
    if chosen_map and len(names) > 1:
        raise ValueError(f"{scenario} names {len(names)} maps, so --map cannot stand for them all")
    maps = {name: read_map(chosen_map or _map_beside(scenario, name)).weights for name in names}
    with naming_file(scenario):
        for query in queries:
            _check_query(query, maps[query.map_name])
    return {name: Grid(weights, moves=8) for name, weights in maps.items()}


def _map_beside(scenario: Path, name: str) -> Path:
    path = scenario.parent / name
    if not path.is_file():
        raise ValueError(f"{scenario} needs the map {path}; put it there, or give --map FILE")
    return path


def _check_query(query: Query, weights: Weights) -> None:
    if query.shape != weights.shape:
        raise ValueError(
            f"line {query.line_number} is for width {query.shape[1]} and height {query.shape[0]}, "
            f"but the map has width {weights.shape[1]} and height {weights.shape[0]}"
        )
    if not open_cells(weights[query.start]):
        raise ValueError(
            f"line {query.line_number} starts on a wall, at x={query.start[1]} y={query.start[0]}; "
            "the scenario may be for another map"
        )


@contextmanager
def _progress_bar(queries: list[Query]) -> Iterator[Iterable[Query]]:
    if not (sys.stderr.isatty() and is_installed("rich")):
        yield queries
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        yield progress.track(queries, description=counted(len(queries), "query", "queries"))
