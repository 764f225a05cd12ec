"""A set of moves in the form that the searches read."""

from libc.stdlib cimport free, malloc

from .model cimport MAX_FACETS, Metric, Step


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
        self.set.steps = table = <Step*>malloc(len(steps) * sizeof(Step))
        if table == NULL:
            raise MemoryError
        for index, (drow, dcol) in enumerate(steps):
            table[index] = Step(drow, dcol, lengths[index])
        self.set.count = len(steps)
        self.set.compass = compass
        self.set.corner_walls = corner_walls
        for sides in range(16):
            for corner in range(4):
                if (sides >> corner & 1) + (sides >> (corner + 1) % 4 & 1) + corner_walls >= 2:
                    self.set.past_corners[sides] |= 1 << corner
        self.set.share_entered = 0.5 if mean else 1
        self.set.wrap_rows, self.set.wrap_cols = wrap
        self.set.row_height, self.set.col_width = cell_size
        self.set.shortest = min(lengths)
        self.set.longest = max(lengths)
        self.set.whole_lengths = all([length.is_integer() for length in lengths])
        edges = set(zip(steps, lengths))
        self.set.two_way = all([((-drow, -dcol), size) in edges for (drow, dcol), size in edges])
        self.set.can_jump = (
            compass != 0 and not any(wrap) and len(set(lengths[:4])) == 1
            and (compass == 4 or corner_walls == 0)
            and all([1.01 < length / lengths[0] < 1.99 for length in lengths[4:]])
            and len(set(lengths[4:])) <= 1
        )
        for index, (euclidean, factors) in enumerate(metrics):
            metric = &self.set.metrics[index]
            # Leaving facets out only weakens the bound.
            factors = factors[::(len(factors) - 1) // MAX_FACETS + 1]
            metric.facets = 0 if euclidean else len(factors)
            for facet, (per_row, per_col) in enumerate(factors):
                metric.per_row[facet] = per_row
                metric.per_col[facet] = per_col

    def __dealloc__(self):
        free(<void*>self.set.steps)
