"""The result of a search."""

cimport cython
from cpython.buffer cimport (
    PyBUF_FORMAT, PyBUF_F_CONTIGUOUS, PyBUF_ND, PyBUF_STRIDES, PyBUF_WRITABLE,
)
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyNumber_Index
from cpython.unicode cimport PyUnicode_2BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

import itertools
from collections.abc import Sequence

import numpy as np

from ..grid.graph cimport Step
from ..grid.moves cimport MoveTable
from ..search.route cimport Route, extend_route, list_cells, start_route


cdef Path adopt(Route* route, MoveTable moves, int64_t rows, int64_t cols):
    """A Path that takes over the route's memory, or None if there is no route."""
    cdef Path path
    if route.moves == NULL:
        return None
    try:
        path = Path.__new__(Path)
        path.route = route[0]
    except MemoryError:
        free(route.moves)
        raise
    finally:
        route.moves = NULL
    path.moves = moves
    path.grid_rows = rows
    path.grid_cols = cols
    return path


def _restore(MoveTable moves, shape, start, bytes steps, cost, expanded, reached):
    cdef Route route
    cdef int64_t count = len(steps) // 2
    if not (start_route(&route, start[0], start[1], cost) and extend_route(&route, 0, count)):
        raise MemoryError
    route.expanded, route.reached = expanded, reached
    memcpy(route.moves, <const char*>steps, len(steps))
    return adopt(&route, moves, shape[0], shape[1])


@cython.final
@cython.no_gc
@cython.freelist(8)
@cython.collection_type("sequence")
cdef class Path:
    """An immutable sequence of `(row, col)` cells from start to goal, both included.

    `np.asarray(path)` is a read-only `(n, 2)` array of them, made without any Python objects.

    >>> import fastgrid
    >>> path = fastgrid.astar([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2))
    >>> path == [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
    True
    >>> path.cost, path.directions(), path.waypoints()
    (4.0, 'SEEN', [(0, 0), (1, 0), (1, 2), (0, 2)])
    """

    def __init__(self):
        raise TypeError("a Path comes from a search, such as fastgrid.astar(weights, start, goal)")

    def __dealloc__(self):
        free(self.route.moves)
        free(self.cells)

    cdef const int64_t* listed_cells(self) except NULL:
        if self.cells == NULL:
            self.cells = <int64_t*>malloc(2 * sizeof(int64_t) * (self.route.steps + 1))
            if self.cells == NULL:
                raise MemoryError
            list_cells(&self.route, &self.moves.set, self.grid_rows, self.grid_cols, self.cells)
        return self.cells

    @property
    def cost(self):
        """The sum of the steps' costs."""
        return self.route.cost

    @property
    def reached(self):
        """False for a `closest` path that stops short of its goal."""
        return self.route.reached

    @property
    def expanded(self):
        """How many nodes the search expanded."""
        return self.route.expanded

    @property
    def points(self):
        """The cells, as a new list of tuples."""
        cdef const int64_t* cells = self.listed_cells()
        cdef int64_t index
        points = []
        for index in range(self.route.steps + 1):
            points.append((cells[2 * index], cells[2 * index + 1]))
            if index % 4096 == 0:
                PyErr_CheckSignals()
        return points

    @property
    def rows(self):
        """The row of each cell, as an array."""
        return np.asarray(self)[:, 0]

    @property
    def cols(self):
        """The column of each cell, as an array."""
        return np.asarray(self)[:, 1]

    @property
    def moves(self):
        """The `Moves` that the search used."""
        return self.moves

    def directions(self, letters="NESW", sep=None):
        """The steps as text, with `letters` for north, east, south and west.

        A step that is not one cell north, east, south or west is spelled as its rows and then its
        columns, as in `NE` or `SSW`. If the moves have any such step, `sep` defaults to a space.
        """
        cdef const Step* steps = self.moves.set.steps
        cdef int64_t index
        cdef int move
        cdef bytearray is_used = bytearray(self.moves.set.count)
        cdef char* used = is_used
        if len(letters) != 4:
            raise ValueError(
                f"letters must be four, for north, east, south and west, not {letters!r}"
            )
        north, east, south, west = letters
        if sep is None:
            sep = ""
            for move in range(self.moves.set.count):
                if abs(steps[move].drow) + abs(steps[move].dcol) > 1:
                    sep = " "
        for index in range(self.route.steps):
            used[self.route.moves[index]] = True
        words = {
            move: (  # a negative count repeats nothing
                north * -steps[move].drow + south * steps[move].drow
                + east * steps[move].dcol + west * -steps[move].dcol + sep
            )
            for move in range(self.moves.set.count) if used[move]
        }
        text = PyUnicode_FromKindAndData(PyUnicode_2BYTE_KIND, self.route.moves, self.route.steps)
        return text.translate(words).removesuffix(sep)

    def waypoints(self):
        """The two ends, and the cells between them where the path turns."""
        cdef const int64_t* cells = self.listed_cells()
        cdef const Step* before
        cdef const Step* after
        cdef int64_t index
        turns = []
        for index in range(self.route.steps + 1):
            if 0 < index < self.route.steps:
                before = &self.moves.set.steps[self.route.moves[index - 1]]
                after = &self.moves.set.steps[self.route.moves[index]]
                if before.drow * after.dcol == before.dcol * after.drow and (
                    before.drow * after.drow + before.dcol * after.dcol > 0
                ):
                    continue
            turns.append((cells[2 * index], cells[2 * index + 1]))
        return turns

    def __len__(self):
        return self.route.steps + 1

    def __getitem__(self, key):
        cdef const int64_t* cells = self.listed_cells()
        cdef int64_t index
        if isinstance(key, slice):
            return [(cells[2 * index], cells[2 * index + 1]) for index in range(len(self))[key]]
        if not -len(self) <= PyNumber_Index(key) < len(self):
            raise IndexError(f"index {key} is outside a path of {len(self)} cells")
        index = key
        if index < 0:
            index += self.route.steps + 1
        return (cells[2 * index], cells[2 * index + 1])

    def __iter__(self):
        cdef const int64_t* cells = self.listed_cells()
        cdef int64_t index
        for index in range(self.route.steps + 1):
            yield (cells[2 * index], cells[2 * index + 1])

    def __reversed__(self):
        return reversed(self.points)

    def __contains__(self, cell):
        return (tuple(cell) if isinstance(cell, (list, np.ndarray)) else cell) in iter(self)

    def index(self, cell, *span):
        """Where the path first holds this cell."""
        return self.points.index(tuple(cell), *span)

    def count(self, cell):
        """How many times the path holds this cell."""
        return self.points.count(tuple(cell))

    def __eq__(self, other):
        if isinstance(other, Path):
            return memoryview(self).tobytes() == memoryview(other).tobytes()
        if isinstance(other, (list, tuple)):
            return len(self) == len(other) and self.points == list(other)
        return NotImplemented

    def __hash__(self):
        return hash(tuple(self))

    def __repr__(self):
        cells = ", ".join(map(str, itertools.islice(self, 8 if len(self) <= 8 else 3)))
        if len(self) > 8:
            cells += f", ... {len(self) - 4} more, {self[-1]}"
        return f"Path([{cells}], cost={self.cost:.10g}{'' if self.reached else ', reached=False'})"

    def __reduce__(self):
        return _restore, (
            self.moves, (self.grid_rows, self.grid_cols), (self.route.row, self.route.col),
            (<const char*>self.route.moves)[:2 * self.route.steps],
            self.cost, self.expanded, self.reached,
        )

    def __getbuffer__(self, Py_buffer* view, int flags):
        if flags & PyBUF_WRITABLE or flags & PyBUF_F_CONTIGUOUS == PyBUF_F_CONTIGUOUS:
            raise BufferError("a Path is read-only and C-ordered; copy it with np.array(path)")
        view.buf = <void*>self.listed_cells()
        self.shape = [self.route.steps + 1, 2]
        self.strides = [2 * sizeof(int64_t), sizeof(int64_t)]
        view.obj = self
        view.len = self.shape[0] * self.strides[0]
        view.itemsize = sizeof(int64_t)
        view.readonly = True
        view.ndim = 2 if flags & PyBUF_ND else 1
        view.format = NULL
        if flags & PyBUF_FORMAT:
            view.format = b"l" if sizeof(long) == 8 else b"q"
        view.shape = &self.shape[0] if flags & PyBUF_ND else NULL
        view.strides = &self.strides[0] if flags & PyBUF_STRIDES == PyBUF_STRIDES else NULL
        view.suboffsets = NULL
        view.internal = NULL


Sequence.register(Path)
