"""The fewest tetrominoes that join a start to a target.

The start is occupied from the outset. A piece is four edge-connected free cells, of which at least
one is edge-adjacent to an occupied cell. The last piece covers the target.
"""

import functools
import math
import operator
import threading
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.bindings.arguments import flat_cell
from .._core.errors import SearchLimitError
from .._fields import distance_field
from .._types import Cell, CellLike
from .._weights import checked_weights, open_cells
from ._bridges import on_simple_routes
from ._chains import ChainSearch

__all__ = ["MAX_STATES", "Piece", "Search", "solve"]

type Piece = tuple[Cell, ...]

MAX_STATES: Final = 8_000_000
"""The default limit on the states that a search may generate, at some 70 bytes each."""

_MARGIN: Final = 7  # the furthest that a piece's anchor lies from that of the piece before
_SLICE: Final = 2048


def solve(
    weights: ArrayLike, start: CellLike, goal: CellLike, *, max_states: int = MAX_STATES
) -> list[Piece] | None:
    """The fewest pieces, in the order of placing, or None. Only wall or open is read of a weight.

    Raises `SearchLimitError` if the answer is not known after `max_states` states.

    >>> solve([[1, 1, 1, 1, 1]], (0, 0), (0, 4))
    [((0, 1), (0, 2), (0, 3), (0, 4))]
    >>> solve([[1, 1, 1, 1, 1, 1]], (0, 0), (0, 5)) is None
    True
    """
    search = Search(weights, start, goal, max_states=max_states)
    while not search.step(_SLICE):
        pass
    return search.pieces


class Search:
    """`solve`, a few states at a time.

    Attributes:
        pieces: The solution, once the search has finished with one.
        enclosed: Whether walls cut the target off from the start, whatever the pieces.
    """

    def __init__(
        self, weights: ArrayLike, start: CellLike, goal: CellLike, *, max_states: int = MAX_STATES
    ) -> None:
        is_open = open_cells(checked_weights(weights))
        rows, cols = is_open.shape
        first, last = (
            divmod(flat_cell(cell, is_open.shape, role), cols)
            for role, cell in (("start", start), ("goal", goal))
        )
        if not is_open[first]:
            raise ValueError(f"start {first} is a wall; start on an open cell")
        if not max_states >= 1:
            raise ValueError(f"max_states must be at least 1, not {max_states!r}")
        self._max_states = max_states
        self._lock = threading.Lock()
        self._cols = cols + 2 * _MARGIN
        self._core: ChainSearch | None = None
        self._finished = True
        self._failed = False  # running out of memory loses states, so it must not go on
        self.pieces: list[Piece] | None = [] if first == last else None
        self.enclosed = False
        if first == last:
            return

        board = np.zeros((rows + 2 * _MARGIN, self._cols), bool)
        board[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = is_open
        origin, target = (
            (row + _MARGIN) * self._cols + col + _MARGIN for row, col in (first, last)
        )
        board.flat[origin] = False  # it is occupied, so nothing leads through it
        distances = distance_field(board, divmod(target, self._cols))
        beside_start = [origin - self._cols, origin - 1, origin + 1, origin + self._cols]
        self.enclosed = bool(distances.flat[beside_start].min() == math.inf)
        if not self.enclosed:
            useful = on_simple_routes(board, origin, target)
            self._core = ChainSearch(distances, useful, origin, _shapes(), _followers())
            self._finished = False

    def step(self, budget: int = 1000) -> bool:
        """Expand at most `budget` states, and return True once the search has finished."""
        if operator.index(budget) < 0:
            raise ValueError(f"a step's budget must be 0 or more states, not {budget}")
        with self._lock:
            if self._failed:
                raise MemoryError("this search has run out of memory; start a new one")
            try:
                return self._advance(self.expanded + budget)
            except MemoryError:
                self._failed = True
                raise

    def _advance(self, end: int) -> bool:
        while self._core and not self._finished and self.expanded < end:
            if self.generated > self._max_states:
                raise SearchLimitError(
                    f"the search stopped at its limit of {self._max_states:,} states, so "
                    "whether the pieces fit is not known; raise it, or try a smaller board"
                )
            self._finished = self._core.advance(
                int(min(end - self.expanded, _SLICE, self._max_states / 1000 + 1))
            )
            if self._finished and self._core.solved:
                self.pieces = self._read_chain()
        return self._finished

    @property
    def chain(self) -> list[Piece]:
        """The pieces that lead to the state expanded last."""
        with self._lock:
            return self._read_chain()

    @property
    def expanded(self) -> int:
        """How many states have been expanded."""
        return self._core.expanded if self._core else 0

    @property
    def generated(self) -> int:
        """How many different states have been met."""
        return self._core.generated if self._core else 0

    def _read_chain(self) -> list[Piece]:
        return [
            tuple((cell // self._cols - _MARGIN, cell % self._cols - _MARGIN) for cell in piece)
            for piece in (self._core.chain() if self._core else [])
        ]


def _beside(cells: Piece) -> set[Cell]:
    sides = ((-1, 0), (0, 1), (1, 0), (0, -1))
    return {(row + drow, col + dcol) for row, col in cells for drow, dcol in sides} - set(cells)


@functools.cache
def _shapes() -> list[Piece]:
    """The 19 tetrominoes, each as offsets from its anchor: its first cell in reading order."""
    shapes: set[Piece] = {((0, 0),)}
    for _ in range(3):
        shapes = {
            tuple(sorted((*shape, cell)))
            for shape in shapes
            for cell in _beside(shape)
            if cell > (0, 0)
        }
    return sorted(shapes)


@functools.cache
def _followers() -> NDArray[np.int64]:
    """Rows of a shape, an anchor, and a bit for each shape that may follow it from there."""
    table = []
    for index, piece in enumerate([*_shapes(), ((0, 0),)]):
        touching: dict[Cell, int] = {}
        for cells, allowed in ((_beside(piece), True), (set(piece), False)):
            for bit, shape in enumerate(_shapes()):
                for anchor in {(row - r, col - c) for row, col in cells for r, c in shape}:
                    touching[anchor] = touching.get(anchor, 0) & ~(1 << bit) | allowed << bit
        table += [(index, *anchor, bits) for anchor, bits in sorted(touching.items()) if bits]
    return np.array(table, np.int64)
