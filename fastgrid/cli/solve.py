"""``fastgrid solve``: a route on a map, as compass directions."""

import json
import pathlib
from argparse import ArgumentParser, Namespace

from .. import Grid, Path, Search
from .._extras import require
from .._weights import open_cells
from .geojson import route_geojson
from .ground import add_moves_arguments, load_moves
from .output import Status, check_destination, complain, drawing, write_atomically
from .problem import Problem, add_problem_arguments, load_problem, unknown_hint
from .progress import Progress
lazy from .png import route_png
lazy from .route_view import RouteView

SUMMARY = "Print the cheapest route on a map as compass directions."

_EXPANSIONS_A_CALL = 10**6


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser, by_points=True)
    parser.add_argument(
        "algorithm",
        nargs="?",
        type=lambda name: name.lower().replace("a*", "astar"),
        choices=("astar", "dijkstra", "greedy"),
        default="astar",
        help="default: astar; greedy may return a dearer route",
    )
    add_moves_arguments(parser, "8 for a raster or a ROS map, else 4")
    parser.add_argument(
        "--geojson", type=pathlib.Path, metavar="FILE", help="save the route for a GIS"
    )
    parser.add_argument("--show", action="store_true", help="draw the route on the map")
    parser.add_argument("--watch", action="store_true", help="animate the search")


def run(arguments: Namespace) -> Status:
    draws = arguments.show or arguments.watch
    if draws:
        require("rich", "--watch" if arguments.watch else "--show")
    for destination in filter(None, (arguments.geojson, arguments.png)):
        check_destination(destination, arguments.map, arguments.elevation)
    with Progress("reading the map") as progress:
        problem = load_problem(arguments, markers="AB")
        steps = 8 if problem.map._frame.is_ground else 4
        ends = [end for end in (problem.start, problem.goal) if open_cells(problem.weights[end])]
        grid = Grid(problem.weights, load_moves(arguments, problem.map, steps, ends, progress))
        # One entry point whatever is drawn, so that ties fall the same way with every option.
        search = grid.search(problem.start, problem.goal, algorithm=arguments.algorithm)
        while not arguments.watch and not search.step(_EXPANSIONS_A_CALL):
            progress.stage = f"searching, {search.expanded:,} nodes"
    if draws:
        view = RouteView(problem, on_stderr=arguments.json)
        if arguments.watch:
            view.animate(search)
    while not search.step(_EXPANSIONS_A_CALL):
        pass
    path = search.path

    # Whichever of the answer and the pictures fails, the others are not lost.
    answer = _answer(path, arguments.json)
    try:
        if draws and not view.would_scroll_away(answer):
            try:
                view.show(path, search.explored if arguments.watch else None)
            finally:
                print(answer, end="", flush=True)
        else:
            print(answer, end="", flush=True)
            if draws:
                view.show(path, search.explored if arguments.watch else None)
    except OSError, MemoryError:
        _save_files(arguments, problem, search)
        raise
    _save_files(arguments, problem, search)
    if path is None:
        complain(_why_no_route(problem))
        return Status.UNSOLVED
    return Status.SOLVED


def _save_files(arguments: Namespace, problem: Problem, search: Search) -> None:
    if arguments.geojson and search.path is not None:
        write_atomically(arguments.geojson, route_geojson(problem.map, search.path))
    if arguments.png:
        with drawing(arguments.png):
            write_atomically(arguments.png, route_png(problem, search.path, search.explored))


def _answer(path: Path | None, as_json: bool) -> str:
    if as_json:
        return json.dumps(_as_json(path)) + "\n"
    return "" if path is None else path.directions() + "\n"


def _as_json(path: Path | None) -> dict[str, object]:
    if path is None:
        return {"cost": None, "directions": None, "points": None}
    return {"cost": path.cost, "directions": path.directions(), "points": path.points}


def _why_no_route(problem: Problem) -> str:
    cause = "" if open_cells(problem.weights[problem.goal]) else ": the goal is a wall"
    return (
        f"no route from {problem.start} to {problem.goal}{cause}{unknown_hint(problem.map.unknown)}"
    )
