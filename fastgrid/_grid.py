"""A map for many queries and edits."""

import math
import numbers
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core.base.crew import count_workers
from ._core.bindings.arguments import flat_cells, is_cell
from ._core.bindings.batch import find_many
from ._core.bindings.editable_terrain import EditableTerrain
from ._core.bindings.fields import field
from ._core.bindings.path import Path
from ._core.bindings.queries import ALGORITHMS, find
from ._core.bindings.sliced import Search
from ._edits import as_index, changes
from ._fields import FlowField, flow_on
from ._geometry import nearest_open_on
from ._landmarks import lanes_within, measure_landmarks
from ._matrix import matrix_on
from ._moves import Moves, MovesLike, as_moves
from ._search import ASTAR, DIJKSTRA, GREEDY
from ._types import Algorithm, Cell, CellLike, CellsLike, Heuristic
from ._weights import owned_weights


class Grid:
    """A checked copy of the weights, for many queries. Any number of threads may use one.

    The queries take the options of the functions of the same names. Edit it as you would an array;
    the next query sees the change.

    >>> import fastgrid
    >>> grid = Grid([[1, 1, 1], [1, 1, 1]])
    >>> grid[0, 1] = fastgrid.WALL
    >>> grid.astar((0, 0), (0, 2)).directions()
    'SEEN'
    """

    __slots__ = ("__weakref__", "_terrain")

    def __init__(self, weights: ArrayLike, moves: MovesLike = 4) -> None:
        rules = as_moves(moves)
        self._terrain = EditableTerrain(owned_weights(weights), rules)

    @property
    def shape(self) -> tuple[int, ...]:
        """The rows and columns."""
        return self._terrain.weights.shape

    @property
    def moves(self) -> Moves:
        """The moves that every query uses."""
        return self._terrain.moves

    def astar(
        self,
        start: CellsLike,
        goal: CellsLike,
        *,
        heuristic: Heuristic | None = None,
        greed: float = 1.0,
        max_cost: float = math.inf,
        closest: bool = False,
    ) -> Path | None:
        """See `fastgrid.astar`."""
        return find(self._terrain, start, goal, ASTAR, heuristic, greed, max_cost, closest)

    def dijkstra(
        self,
        start: CellsLike,
        goal: CellsLike,
        *,
        max_cost: float = math.inf,
        closest: bool = False,
    ) -> Path | None:
        """See `fastgrid.dijkstra`."""
        return find(self._terrain, start, goal, DIJKSTRA, None, 1.0, max_cost, closest)

    def greedy(
        self, start: CellsLike, goal: CellsLike, *, heuristic: Heuristic | None = None
    ) -> Path | None:
        """See `fastgrid.greedy`."""
        return find(self._terrain, start, goal, GREEDY, heuristic, 1.0, math.inf, False)

    def distance_field(
        self,
        sources: CellsLike,
        *,
        max_cost: float = math.inf,
        initial: ArrayLike = 0,
        workers: int | None = None,
    ) -> NDArray[np.float64]:
        """See `fastgrid.distance_field`."""
        return field(self._terrain, sources, "sources", max_cost, workers, initial)[0]

    def flow_field(
        self,
        goals: CellsLike,
        *,
        max_cost: float = math.inf,
        initial: ArrayLike = 0,
        workers: int | None = None,
    ) -> FlowField:
        """See `fastgrid.flow_field`."""
        return flow_on(self._terrain, goals, max_cost, initial, workers)

    def cost_matrix(
        self, starts: CellsLike, goals: CellsLike | None = None, *, workers: int | None = None
    ) -> NDArray[np.float64]:
        """See `fastgrid.cost_matrix`."""
        with self._terrain:
            return matrix_on(self._terrain, starts, goals, workers)

    def nearest_open(self, cells: CellsLike) -> Cell | NDArray[np.int64]:
        """See `fastgrid.nearest_open`."""
        return nearest_open_on(self._terrain, cells)

    def astar_many(
        self,
        starts: CellsLike,
        goals: CellsLike,
        *,
        workers: int | None = None,
        heuristic: Heuristic | None = None,
        greed: float = 1.0,
        max_cost: float = math.inf,
        closest: bool = False,
    ) -> list[Path | None]:
        """`astar` for each start and its goal, in order, on `workers` threads or on all cores.

        A single cell in place of either list serves every query.
        """
        threads = count_workers(workers)
        start_cells = flat_cells(starts, self.shape, "starts")
        goal_cells = flat_cells(goals, self.shape, "goals")
        if is_cell(starts):
            start_cells = start_cells.repeat(len(goal_cells))
        elif is_cell(goals):
            goal_cells = goal_cells.repeat(len(start_cells))
        if len(start_cells) != len(goal_cells):
            raise ValueError(
                f"there are {len(start_cells)} starts and {len(goal_cells)} goals; give one of "
                "each for every query"
            )
        return find_many(
            self._terrain, start_cells, goal_cells, threads, heuristic, greed, max_cost, closest
        )

    def search(
        self,
        start: CellsLike,
        goal: CellsLike,
        algorithm: Algorithm = "astar",
        *,
        heuristic: Heuristic | None = None,
        greed: float = 1.0,
        max_cost: float = math.inf,
        closest: bool = False,
    ) -> Search:
        """A `Search` to run in slices, for frame budgets and animation."""
        if algorithm not in ALGORITHMS:
            raise ValueError(f"unknown algorithm {algorithm!r}; use {', '.join(ALGORITHMS)}")
        if algorithm != "astar" and greed != 1:
            raise ValueError(f"{algorithm} takes no greed; use astar for greed={greed!r}")
        if algorithm == "greedy" and (closest or max_cost != math.inf):
            raise ValueError("greedy takes neither max_cost nor closest; use astar for them")
        return Search(
            self._terrain, start, goal, ALGORITHMS[algorithm], heuristic, greed, max_cost, closest
        )

    def connected(self, a: CellLike, b: CellLike) -> bool:
        """Whether any route leads from `a` to `b`. False if either is a wall."""
        return self._terrain.connected(a, b)

    def prepare(self, *, max_bytes: float = math.inf) -> None:
        """Spend time now, on all cores, for faster `astar` queries. Costs stay optimal.

        It takes about 16 distance fields, and keeps 36 bytes a cell, or 20 to stay within
        `max_bytes`. It stays in use across edits.
        """
        terrain = self._terrain
        if not (isinstance(max_bytes, numbers.Real) and max_bytes >= 0):
            raise ValueError(f"max_bytes must be 0 or more (inf for no cap), not {max_bytes!r}")
        lanes = lanes_within(max_bytes, *self.shape)
        version = terrain.version
        measured = measure_landmarks(self[...], self.moves, lanes) if lanes else None
        terrain.adopt(measured, version)

    def __getitem__(self, key: Any) -> Any:
        """A copy of the weights that a cell, slices or a mask select."""
        index = as_index(key, self.shape)
        with self._terrain:
            selected = self._terrain.weights[index].copy()
        if isinstance(key, int | np.integer):
            selected.flags.writeable = False  # grid[row][col] = x would edit only this copy
        return selected

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        """Set the weights that a cell, slices or a mask select. Bools mean open or wall."""
        if not self._terrain.set_simple(key, value):
            self._terrain.set_cells(*changes(key, value, self.shape))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Grid's weights can only be read as a copy")
        return np.asarray(self[...], dtype)

    def __iter__(self) -> NoReturn:
        raise TypeError("a Grid is not iterable; read its weights with grid[:, :]")

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self._terrain.bytes_held()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self[...], self.moves)

    def __repr__(self) -> str:
        return f"<Grid of shape {self.shape}, {self.moves}>"
