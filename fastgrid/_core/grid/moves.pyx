"""A set of moves in the form that the searches read."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from itertools import product

import numpy as np

from .graph cimport (
    EAST, FIRST_LONG, MAX_FACETS, MOST_LISTED, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST,
    SOUTH_WEST, WEST, Crossing, Factors, Metric, Step,
)
from .steps cimport may_pass
from .summary cimport list_cheap

cdef tuple CROSS_MOVES = (WEST, NORTH, EAST, SOUTH)
cdef tuple UPPER_MOVES = (NORTH_WEST, NORTH, NORTH_EAST, WEST)
cdef tuple LOWER_MOVES = (EAST, SOUTH_WEST, SOUTH, SOUTH_EAST)


cdef int fill_crossing(Crossing* crossing, given) except -1:
    crossing.pairs, crossing.ends = len(given.cells), given.ends
    crossing.meets_corner = given.meets_corner
    for pair, (row, col, share) in enumerate(given.cells):
        crossing.rows[pair], crossing.cols[pair], crossing.shares[pair] = row, col, share
    return 0


cdef int fill_factors(Factors* factors, array) except -1:
    factors.values = <const float*><size_t>array.ctypes.data
    factors.rows, factors.cols = array.shape[1:]
    factors.per_move, factors.per_row, factors.per_col = [
        stride // sizeof(float) * (size > 1) for size, stride in zip(array.shape, array.strides)
    ]
    return 0


cdef int fill_metric(Metric* metric, bint euclidean, pairs) except -1:
    pairs = pairs[::(len(pairs) - 1) // MAX_FACETS + 1]  # leaving some out only weakens the bound
    metric.facets = 0 if euclidean else len(pairs)
    for facet, (per_row, per_col) in enumerate(pairs):
        metric.per_row[facet], metric.per_col[facet] = per_row, per_col
    return 0


cdef object packed_bits(mask):
    packed = np.packbits(mask, axis=None, bitorder="little")
    return np.pad(packed, (0, 8 - len(packed) % 8)).view("<u8").astype(np.uint64)


cdef bint is_convex(lengths) except -1:
    """Whether each of 8 moves is better than two others that go as far. Only a pair of diagonals
    may tie with two steps between them. Diagonal 4 + n lies between moves n and n + 1."""
    for side in range(4):
        right, left = (side + 1) % 4, (side + 3) % 4
        if 2 * lengths[side] > lengths[4 + side] + lengths[4 + left] or not (
            lengths[4 + side] < 0.999 * (lengths[side] + lengths[right])
            and lengths[side] < 0.999 * (lengths[4 + side] + lengths[left])
            and lengths[side] < 0.999 * (lengths[4 + left] + lengths[right])
        ):
            return False
    return True


cdef class MoveTable:
    """The base of `Moves`, which checks what is passed here."""

    def _fill(
        self, steps, lengths, *, int compass, crossings, int corner_walls, bint mean, cell_size,
        wrap, factors, facts, metrics,
    ):
        """`factors` is None, or a 3D float32 array. `facts` are as _move_facts.py finds them.
        `metrics` has, for each heuristic, whether it is Euclidean and its pairs of factors."""
        cdef Step* table
        if self.set.steps != NULL:
            raise AttributeError("Moves cannot be changed; make a new one")
        self.set.steps = table = <Step*>calloc(len(steps) + 1, sizeof(Step))
        if table == NULL:
            raise MemoryError
        for index, (drow, dcol) in enumerate(steps):
            table[index] = Step(drow, dcol, lengths[index], facts.least[index])
        self.set.count = len(steps)
        self.set.compass = compass
        self.set.corner_walls = corner_walls
        if compass:
            self.lay_out_lanes(CROSS_MOVES if compass == 4 else UPPER_MOVES + LOWER_MOVES)
        for index, (drow, dcol) in enumerate(steps[:compass]):
            for flips, image in enumerate(product((drow, -drow), (dcol, -dcol))):
                self.set.mirror_images[flips][index] = steps.index(image)
        for index, crossing in enumerate(crossings, FIRST_LONG):
            fill_crossing(&self.set.crossings[index], crossing)
        if factors is not None:
            self.factor_array = factors
            fill_factors(&self.set.factors, factors)
        if facts.odd_cells is not None:
            self.odd_bits = packed_bits(facts.odd_cells)
            self.set.factors.odd_cells = <const uint64_t*><size_t>self.odd_bits.ctypes.data
        self.set.discount, self.set.savings = facts.discount, facts.savings
        for cell in facts.discounted[:MOST_LISTED + 1]:
            list_cheap(&self.set.discounted, cell)
        self.set.is_intricate = factors is not None or compass > FIRST_LONG
        self.set.share_entered = 0.5 if mean else 1
        self.set.wrap_rows, self.set.wrap_cols = wrap
        self.set.row_height, self.set.col_width = cell_size
        self.set.shortest, self.set.longest = min(facts.least), max(facts.least)
        self.set.usual, self.set.dearest = facts.usual, facts.dearest
        self.set.has_bars, self.set.is_even = facts.has_bars, facts.is_even
        self.set.two_way, self.set.is_symmetric = facts.two_way, facts.is_symmetric
        self.set.reach = max([max(abs(drow), abs(dcol)) for drow, dcol in steps])
        self.set.whole_lengths = not self.set.is_intricate and all([
            length.is_integer() for length in lengths
        ])
        self.set.is_mirrored = compass != 0 and factors is None and all([
            length == lengths[steps.index((abs(drow), abs(dcol)))]
            for (drow, dcol), length in zip(steps, lengths)
        ])
        self.set.suits_jumps = facts.is_common and (
            compass == 4 or compass == 8 and is_convex(facts.least)
        )
        for index, (euclidean, pairs) in enumerate(metrics):
            fill_metric(&self.set.metrics[index], euclidean, pairs)

    @property
    def _is_symmetric(self):
        return self.set.is_symmetric

    cdef int check_fits(self, int64_t rows, int64_t cols) except -1:
        cdef const Factors* factors = &self.set.factors
        if factors.values == NULL or factors.rows in (1, rows) and factors.cols in (1, cols):
            return 0
        raise ValueError(
            f"the moves' factors have shape {self.factor_array.shape}, which does not broadcast to "
            f"({self.set.count}, {rows}, {cols}) for this grid; make the factors, or the elevation "
            "that they came from, on the same grid as the weights"
        )

    cdef lay_out_lanes(self, tuple lane_moves):
        cdef int[8] lane_of
        cdef int lane, move, open_lanes, walls
        for lane, move in enumerate(lane_moves):
            self.set.lane_moves[lane] = move
            lane_of[move] = lane
        for open_lanes in range(256):
            self.set.legal_lanes[open_lanes] = open_lanes
            for move in range(NORTH_EAST, min(self.set.compass, FIRST_LONG)):
                walls = ~open_lanes >> lane_of[move & 3] & 1
                walls += ~open_lanes >> lane_of[(move + 1) & 3] & 1
                if not may_pass(&self.set, walls):
                    self.set.legal_lanes[open_lanes] &= ~(1 << lane_of[move])

    def __dealloc__(self):
        free(<void*>self.set.steps)
