"""The fewest tetrominoes from a start to a target, as a world for the search loop.

A shortest solution is a chain, each piece touching the one before and nothing earlier. A state is
the last piece, so the search sees overlaps with that piece alone, and may return a chain that
overlaps further back. Then a cell of the overlap becomes watched, and it runs again with states
that also remember the watched cells that they have covered nearby. Each round is a relaxation, so
a chain without overlaps is optimal, and no chain means that there is none. The method is known as
decremental state-space relaxation.
"""

cimport cython
from libc.math cimport INFINITY, ceil
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t

import numpy as np

from .._core.base.buffers cimport data_of
from .._core.base.platform cimport trailing_zeros
from .._core.base.slices cimport raise_for
from .._core.base.status cimport NO_MEMORY, RUNNING, Status
from .._core.bindings.custom cimport CustomSearch
from .._core.search.labels cimport GOAL
from .._core.search.proposals cimport reserve
from .._core.search.state cimport Entry, propose_sparse
from .._core.search.table cimport Table, free_table, intern, restart_table


cdef enum:
    SHAPES = 19
    START = 19  # the shape of the start alone
    FITS_KNOWN = 1 << 20
    # A key holds, from the top, a memory, the piece's anchor cell and its shape.
    SHAPE_BITS = 5
    MEMORY_SHIFT = 36
    MOST_FOLLOWERS = 64


cdef struct Followers:
    int64_t offset  # of their anchor from that of the piece
    uint32_t shapes  # a bit for each that touches the piece from there without overlapping it


cdef inline int64_t anchor_of(uint64_t key) noexcept nogil:
    return key >> SHAPE_BITS & 0x7FFFFFFF


cdef inline int shape_of(uint64_t key) noexcept nogil:
    return key & ((1 << SHAPE_BITS) - 1)


@cython.final
cdef class ChainSearch(CustomSearch):
    """Cells are flat indices into a board with a margin of walls that no offset can cross."""

    cdef tuple arrays
    cdef const double* distances  # to the target; inf at the start and at walls
    cdef const uint8_t* useful  # every piece of a shortest chain has such a cell
    cdef uint32_t* fits  # a bit for each shape that can be anchored at a cell
    cdef int* watch_radius  # 0 for a cell that is not watched
    cdef int64_t cols
    cdef int64_t start_cell
    cdef bint watching
    cdef int64_t[SHAPES][4] offsets
    cdef Followers[SHAPES + 1][MOST_FOLLOWERS] followers
    cdef int[SHAPES + 1] follower_counts
    # A memory is a list of cells. Its key is its last cell and the memory before; 0 is empty.
    cdef Table memories
    cdef int64_t latest
    cdef int64_t earlier_expanded
    cdef int64_t earlier_generated

    def __init__(self, distances, useful, int64_t start, shapes, followers):
        """`followers` is an int64 array of the rows (shape, drow, dcol, shapes that may follow)."""
        cdef const int64_t* rows = <const int64_t*>data_of(followers)
        cdef const int64_t* row
        cdef int64_t index
        fits, watch_radius = np.zeros((2, distances.size), np.uint32)
        self.arrays = (distances, useful, fits, watch_radius)
        self.distances = <const double*>data_of(distances)
        self.useful = <const uint8_t*>data_of(useful)
        self.fits = <uint32_t*>data_of(fits)
        self.watch_radius = <int*>data_of(watch_radius)
        self.cols = distances.shape[1]
        self.start_cell = start
        for index, cells in enumerate(shapes):
            self.offsets[index] = [drow * self.cols + dcol for drow, dcol in cells]
        for index in range(len(followers)):
            row = rows + 4 * index
            assert self.follower_counts[row[0]] < MOST_FOLLOWERS
            self.followers[row[0]][self.follower_counts[row[0]]] = Followers(
                row[1] * self.cols + row[2], row[3]
            )
            self.follower_counts[row[0]] += 1
        self.restart()

    def __dealloc__(self):
        free_table(&self.memories)

    cdef int restart(self) except -1:
        self.earlier_expanded += self.search.expanded
        self.earlier_generated += self.search.table.size
        self.latest = 0
        self.start(self.start_cell << SHAPE_BITS | START)
        if not restart_table(&self.memories):
            raise_for(NO_MEMORY)
        return intern(&self.memories, 0)

    cdef uint32_t shapes_at(self, int64_t anchor) noexcept nogil:
        cdef uint32_t shapes = FITS_KNOWN
        cdef int shape, part
        cdef bint all_open, any_useful
        if self.fits[anchor] == 0:
            for shape in range(SHAPES if self.distances[anchor] < INFINITY else 0):
                all_open, any_useful = True, False
                for part in range(4):
                    all_open &= self.distances[anchor + self.offsets[shape][part]] < INFINITY
                    any_useful |= self.useful[anchor + self.offsets[shape][part]]
                shapes |= <uint32_t>(all_open & any_useful) << shape
            self.fits[anchor] = shapes
        return self.fits[anchor]

    cdef inline int64_t apart(self, int64_t a, int64_t b) noexcept nogil:
        cdef int64_t rows = a // self.cols - b // self.cols
        cdef int64_t cols = a % self.cols - b % self.cols
        return max(rows, -rows, cols, -cols)

    cdef bint touches(self, int64_t anchor, int shape, int64_t cell) noexcept nogil:
        """Whether a piece is beside a cell, which it also is if it covers it."""
        cdef int64_t apart
        cdef int part
        for part in range(4):
            apart = anchor + self.offsets[shape][part] - cell
            if apart == 1 or apart == -1 or apart == self.cols or apart == -self.cols:
                return True
        return False

    cdef bint touches_earlier(self, uint64_t last, int64_t anchor, int shape) noexcept nogil:
        """Whether a piece touches something before the last, which would then be needless."""
        cdef int64_t memory = last >> MEMORY_SHIFT
        cdef const int64_t* offsets = self.offsets[shape_of(last)]
        cdef int64_t cell, offset
        while memory:
            cell = self.memories.nodes[memory].key >> 32
            offset = cell - anchor_of(last)
            if offset not in (0, offsets[1], offsets[2], offsets[3]):
                if self.touches(anchor, shape, cell):
                    return True
            memory = <uint32_t>self.memories.nodes[memory].key
        return self.touches(anchor, shape, self.start_cell)

    cdef int64_t remember(self, int64_t memory, int64_t cell, int64_t anchor) noexcept nogil:
        """Add a cell if it is watched from this anchor. -1, passed on, means out of memory."""
        if memory < 0 or self.apart(cell, anchor) >= self.watch_radius[cell]:
            return memory
        memory = intern(&self.memories, <uint64_t>cell << 32 | memory)
        return memory if memory < 1 << (64 - MEMORY_SHIFT) else -1

    cdef int64_t carried(self, int64_t memory, int64_t anchor) noexcept nogil:
        """What is left of a memory at a new anchor."""
        cdef uint64_t key = self.memories.nodes[memory].key
        if memory == 0:
            return 0
        return self.remember(self.carried(<uint32_t>key, anchor), key >> 32, anchor)

    cdef bint propose_piece(
        self, uint32_t parent, int64_t anchor, int shape, int64_t kept
    ) noexcept nogil:
        cdef const int64_t* offsets = self.offsets[shape]
        cdef int64_t known = self.search.table.size
        cdef double nearest = INFINITY
        cdef int64_t node
        cdef int part
        if parent != 0 and self.touches_earlier(self.search.table.nodes[parent].key, anchor, shape):
            return True
        for part in range(4 if self.watching else 0):
            if self.watch_radius[anchor + offsets[part]]:
                kept = self.remember(kept, anchor + offsets[part], anchor)
        if kept < 0:
            return False
        node = intern(
            &self.search.table, <uint64_t>kept << MEMORY_SHIFT | anchor << SHAPE_BITS | shape
        )
        if node == known:
            for part in range(4):
                nearest = min(nearest, self.distances[anchor + offsets[part]])
            # The fraction gives ties to the piece that has come furthest.
            self.search.table.nodes[node].remaining = ceil(nearest / 4) + nearest / 4294967296.0
            self.search.labels.state[node] = GOAL if nearest == 0 else 0
        if node >= 0:
            propose_sparse(self.search, parent, node, 0, 1)
        return node >= 0

    cdef Status expand(self, const Entry* entry) noexcept nogil:
        cdef uint64_t key = self.search.table.nodes[entry.node].key
        cdef int64_t memory = key >> MEMORY_SHIFT
        cdef int shape = shape_of(key)
        cdef int64_t anchor, kept
        cdef uint32_t shapes
        cdef int index
        self.latest = entry.node
        if not reserve(&self.search.proposals, SHAPES * self.follower_counts[shape]):
            return NO_MEMORY
        for index in range(self.follower_counts[shape]):
            anchor = anchor_of(key) + self.followers[shape][index].offset
            shapes = self.followers[shape][index].shapes & self.shapes_at(anchor)
            kept = self.carried(memory, anchor) if shapes else 0
            while shapes:
                if not self.propose_piece(entry.node, anchor, trailing_zeros(shapes), kept):
                    return NO_MEMORY
                shapes &= shapes - 1
        return RUNNING

    def chain(self):
        """The pieces up to the latest state, each as four cells with its anchor first."""
        cdef int64_t node = self.search.best_node if self.search.best_node >= 0 else self.latest
        cdef const int64_t* offsets
        cdef uint64_t key
        pieces = []
        while node != 0:
            key = self.search.table.nodes[node].key
            offsets = self.offsets[shape_of(key)]
            pieces.append([anchor_of(key) + offsets[part] for part in range(4)])
            node = self.search.table.nodes[node].parent
        return pieces[::-1]

    cdef bint watch_overlaps(self) except -1:
        """Rule out the chain that was found if it overlaps itself, and say whether it does."""
        cdef int64_t cell, radius
        pieces = self.chain()
        first_cover = {}
        loops = []
        for last, piece in enumerate(pieces):
            for cell in piece:
                first = first_cover.setdefault(cell, last)
                if first < last:
                    radius = self.watch_radius[cell]
                    loops.append((last - first, radius, self.distances[cell], cell))
        # Each watched cell multiplies the states, so take one from each outermost loop: if
        # possible one that is watched already, or else where the chain came back in.
        broken = set()
        for length, radius, _, cell in sorted(loops, reverse=True):
            loop = range(first_cover[cell], first_cover[cell] + length)
            if broken.isdisjoint(loop):
                broken.update(loop)
                for index in loop:
                    radius = max(radius, self.apart(cell, pieces[index][0]) + 1)
                self.watch_radius[cell] = max(2 * self.watch_radius[cell], radius)
                self.watching = True
        return len(loops) > 0

    def advance(self, int64_t budget):
        """Expand up to `budget` states, and return whether the search has ended."""
        if not self.run(budget, False):
            return False
        if self.search.best_node >= 0 and self.watch_overlaps():
            self.restart()
            return False
        return True

    @property
    def solved(self):
        return self.search.best_node >= 0

    @property
    def expanded(self):
        return self.earlier_expanded + self.search.expanded

    @property
    def generated(self):
        return self.earlier_generated + self.search.table.size
