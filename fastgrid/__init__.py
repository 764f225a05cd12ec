"""Fast, always optimal shortest paths on 2D weighted grids."""

from importlib.util import find_spec as _find_spec

if _find_spec("._core.query.stages", __name__) is None:
    raise ImportError(
        f"fastgrid's compiled core is missing from {__path__[0]}. In a checkout, build it in place "
        "with `pip install -e .`, or leave the checkout to use an installed copy."
    )

from . import tetromino
from ._constants import MAX_CELLS, WALL
from ._core.bindings.path import Path
from ._core.bindings.sliced import Search
from ._core.errors import SearchLimitError
from ._fields import FlowField, distance_field, flow_field
from ._geometry import clearance, line_cost, nearest_open, smooth, wall_distance
from ._grid import Grid
from ._implicit import astar_implicit
from ._matrix import cost_matrix
from ._moves import Moves
from ._plot import plot
from ._search import astar, astar_flat, dijkstra, greedy
from .maps import Map, parse_map, read_map

__version__ = "0.2.0.dev0"

__all__ = [
    "MAX_CELLS",
    "WALL",
    "FlowField",
    "Grid",
    "Map",
    "Moves",
    "Path",
    "Search",
    "SearchLimitError",
    "astar",
    "astar_flat",
    "astar_implicit",
    "clearance",
    "cost_matrix",
    "dijkstra",
    "distance_field",
    "flow_field",
    "greedy",
    "line_cost",
    "nearest_open",
    "parse_map",
    "plot",
    "read_map",
    "smooth",
    "tetromino",
    "wall_distance",
]
