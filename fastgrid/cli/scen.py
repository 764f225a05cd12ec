"""``fastgrid scen``: run a Moving AI scenario, and compare with its published lengths."""

import functools
import math
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

lazy from rich.progress import Progress

from .. import Grid
from .._extras import is_installed
from .._weights import open_cells
from ..maps import read_map
from ..maps._characters import read_text
from ..maps.files import naming_file
from ..maps.kinds import Kind, kind_of_file
from ..maps.scenario import Query, parse_scenario
from .output import Status, counted
lazy from .console import Console

SUMMARY = "Run a Moving AI scenario, and report agreement with its published lengths."

_MOST_LISTED = 10


class _Check(NamedTuple):
    query: Query
    grid: Grid
    on_water: bool


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, metavar="FILE.scen")
    parser.add_argument(
        "--map", type=Path, help="the map (default: the one it names, in the scenario's folder)"
    )


def run(arguments: Namespace) -> Status:
    with naming_file(arguments.scenario):
        queries = parse_scenario(read_text(arguments.scenario))
    checks = _pair_with_grids(queries, arguments.scenario, arguments.map)

    disagreements = []
    seconds = 0.0
    with _progress_bar(checks) as tracked:
        for query, grid, _ in tracked:
            began = time.perf_counter()
            path = grid.astar(query.start, query.goal)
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
    agreed = len(checks) - len(disagreements)
    print(f"{agreed} of {len(checks)} queries agree with the published lengths")
    on_water = sum(check.on_water for check in checks)
    unrouted = sum(check.query.has_no_route for check in checks)
    for count, remark in (
        (on_water, "of them {} on water"),
        (unrouted, "of them {} published as having no route"),
        (len(queries) - len(checks), "more {} not checked, for an end on a wall"),
    ):
        if count:
            print(count, remark.format("is" if count == 1 else "are"))
    print(f"searching took {seconds:.3f} s, {1000 * seconds / len(checks):.3f} ms a query")
    return Status.UNSOLVED if disagreements else Status.SOLVED


def _pair_with_grids(queries: list[Query], scenario: Path, chosen_map: Path | None) -> list[_Check]:
    """Read each map once, and fit every query to its map before any is run."""
    names = dict.fromkeys(query.map_name for query in queries)
    if chosen_map and len(names) > 1:
        raise ValueError(f"{scenario} names {len(names)} maps, so --map cannot stand for them all")
    files = {name: chosen_map or _map_beside(scenario, name) for name in names}
    land = {name: Grid(read_map(file).weights, moves=8) for name, file in files.items()}
    water = functools.cache(lambda name: _water(files[name], land[name]))
    checks, walled = [], []
    for query in queries:
        grid = land[query.map_name]
        if query.shape != grid.shape:
            raise ValueError(
                f"{scenario}: line {query.line_number} is for width {query.shape[1]} and height "
                f"{query.shape[0]}, but the map has width {grid.shape[1]} and height "
                f"{grid.shape[0]}"
            )
        if _holds_ends(grid, query):
            checks.append(_Check(query, grid, on_water=False))
        elif _holds_ends(water(query.map_name), query):
            checks.append(_Check(query, water(query.map_name), on_water=True))
        else:
            walled.append(query)
    if len(walled) > len(checks):
        query = walled[0]
        starts_open = open_cells(land[query.map_name][query.start])
        verb, (y, x) = ("ends", query.goal) if starts_open else ("starts", query.start)
        raise ValueError(
            f"{scenario}: line {query.line_number} {verb} on a wall, at x={x} y={y}, and most "
            "queries have an end on one; the scenario may be for another map"
        )
    return checks


def _holds_ends(grid: Grid, query: Query) -> bool:
    return bool(open_cells(grid[query.start]) and open_cells(grid[query.goal]))


def _water(file: Path, land: Grid) -> Grid:
    """Water cannot be entered from land, but can be crossed from water."""
    is_text = kind_of_file(file) is Kind.TEXT
    flooded = read_map(file, {"W": 1, "w": 1}).weights if is_text else land[:, :]
    return Grid(open_cells(flooded) & ~open_cells(land[:, :]), moves=8)


def _map_beside(scenario: Path, name: str) -> Path:
    path = scenario.parent / name
    if not path.is_file():
        raise ValueError(f"{scenario} needs the map {path}; put it there, or give --map FILE")
    return path


@contextmanager
def _progress_bar(queries: list[_Check]) -> Iterator[Iterable[_Check]]:
    if not (sys.stderr.isatty() and is_installed("rich")):
        yield queries
        return
    with Progress(console=Console(stderr=True), transient=True) as progress:
        yield progress.track(queries, description=counted(len(queries), "query", "queries"))
