"""A set of moves in the form that the searches read."""

from libc.stdlib cimport calloc, free

from .graph cimport (
    EAST, MAX_FACETS, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST, Metric,
    Step,
)
from .steps cimport may_pass

cdef tuple CROSS_MOVES = (WEST, NORTH, EAST, SOUTH)
cdef tuple UPPER_MOVES = (NORTH_WEST, NORTH, NORTH_EAST, WEST)
cdef tuple LOWER_MOVES = (EAST, SOUTH_WEST, SOUTH, SOUTH_EAST)


cdef class MoveTable:
    """The base of `Moves`, which checks what is passed here."""

    def _fill(
        self, steps, lengths, *, int compass, int corner_walls, bint mean, cell_size, wrap, metrics
    ):
        """`metrics` has, for each heuristic, whether it is Euclidean and its pairs of factors."""
        cdef Metric* metric
        cdef Step* table
        if self.set.steps != NULL:
            raise AttributeError("Moves cannot be changed; make a new one")
        self.set.steps = table = <Step*>calloc(len(steps) + 1, sizeof(Step))
        if table == NULL:
            raise MemoryError
        for index, (drow, dcol) in enumerate(steps):
            table[index] = Step(drow, dcol, lengths[index])
        self.set.count = len(steps)
        self.set.compass = compass
        self.set.corner_walls = corner_walls
        if compass:
            self.lay_out_lanes(CROSS_MOVES if compass == 4 else UPPER_MOVES + LOWER_MOVES)
        self.set.share_entered = 0.5 if mean else 1
        self.set.wrap_rows, self.set.wrap_cols = wrap
        self.set.row_height, self.set.col_width = cell_size
        self.set.shortest = min(lengths)
        self.set.longest = max(lengths)
        self.set.reach = max([max(abs(drow), abs(dcol)) for drow, dcol in steps])
        self.set.whole_lengths = all([length.is_integer() for length in lengths])
        edges = set(zip(steps, lengths))
        self.set.two_way = all([((-drow, -dcol), size) in edges for (drow, dcol), size in edges])
        self.set.is_mirrored = compass != 0 and self.set.two_way and len(set(lengths[4:])) <= 1
        self.set.suits_jumps = self.set.is_mirrored and all([
            max(lengths[:2]) <= length < 0.999 * (lengths[NORTH] + lengths[EAST])
            for length in lengths[4:]
        ])
        for index, (euclidean, factors) in enumerate(metrics):
            metric = &self.set.metrics[index]
            # Leaving facets out only weakens the bound.
            factors = factors[::(len(factors) - 1) // MAX_FACETS + 1]
            metric.facets = 0 if euclidean else len(factors)
            for facet, (per_row, per_col) in enumerate(factors):
                metric.per_row[facet] = per_row
                metric.per_col[facet] = per_col

    cdef lay_out_lanes(self, tuple lane_moves):
        cdef int[8] lane_of
        cdef int lane, move, open_lanes, walls
        for lane, move in enumerate(lane_moves):
            self.set.lane_moves[lane] = move
            lane_of[move] = lane
        for open_lanes in range(256):
            self.set.legal_lanes[open_lanes] = open_lanes
            for move in range(NORTH_EAST, self.set.compass):
                walls = ~open_lanes >> lane_of[move & 3] & 1
                walls += ~open_lanes >> lane_of[(move + 1) & 3] & 1
                if not may_pass(&self.set, walls):
                    self.set.legal_lanes[open_lanes] &= ~(1 << lane_of[move])

    def __dealloc__(self):
        free(<void*>self.set.steps)
