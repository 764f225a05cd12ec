"""Each peer's public calls, as functions from a start and a goal to an array of cells.

A peer gets the map in the type and layout that it likes best, made before the clock starts.
With 8 moves pyastar2d and dijkstra3d charge a diagonal as 1, which is an easier problem.
"""

from functools import partial

import dijkstra3d
import nano_astar
import numpy as np
import pyastar2d
import skimage.graph
import tcod.path
from race import seconds


def _pyastar2d(weights, moves):
    weights = weights / min(weights.min(), 1)  # it refuses weights below 1
    return partial(pyastar2d.astar_path, weights, allow_diagonal=moves == 8)


def _dijkstra3d(weights, moves, **mode):
    return partial(dijkstra3d.dijkstra, np.asfortranarray(weights), connectivity=moves, **mode)


def _dijkstra3d_compass(weights, moves):
    """Told the least weight, which it would otherwise look for on every call."""
    return _dijkstra3d(weights, moves, compass=True, compass_norm=float(weights.min()))


def _nano_astar(weights, moves):
    blocked = np.isinf(weights).astype(np.uint8)
    heuristic = "octile" if moves == 8 else "manhattan"
    return lambda start, goal: nano_astar.astar(blocked, start, goal, heuristic, moves == 8)[0]


def _tcod(weights, moves):
    finder = tcod.path.AStar(np.where(np.isinf(weights), 0, weights), 2**0.5 if moves == 8 else 0)
    return lambda start, goal: np.array(finder.get_path(*start, *goal))


def _scikit_image(weights, moves):
    costs = weights.astype(np.float64)
    route = partial(skimage.graph.route_through_array, costs, fully_connected=moves == 8)
    return lambda start, goal: np.array(route(start, goal)[0])


WEIGHTED = {
    "pyastar2d": _pyastar2d,
    "dijkstra3d": _dijkstra3d,
    "dijkstra3d compass": _dijkstra3d_compass,
    "dijkstra3d two-ended": partial(_dijkstra3d, bidirectional=True),
    "tcod": _tcod,
    "scikit-image": _scikit_image,
}
WALLS_ONLY = {**WEIGHTED, "nano-astar": _nano_astar}


def run_all(find, pairs):
    for start, goal in pairs:
        np.asarray(find(start, goal))


def contenders(peers, weights, moves, pairs):
    """Each peer's run over the pairs, less those over twice the best time on a few of them."""
    finders = {name: make(weights, moves) for name, make in peers.items()}
    few = pairs[: max(len(pairs) // 10, 3)]
    trial = {name: seconds(partial(run_all, find, few)) for name, find in finders.items()}
    slowest = max(2 * min(trial.values()), 0.01)
    return {name: partial(run_all, finders[name], pairs) for name in peers if trial[name] < slowest}
