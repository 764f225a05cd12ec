"""What prepare() builds, and keeping it in use across edits.

A cell that becomes cheaper joins a shortcut at once, and the table is mended round that if few
entries change. When the others mount up, later edits measure the landmarks again, each a little,
and then the shortcuts are dropped. So they do when the ground has become much dearer. Queries take
no part in that, as their paths must not depend on earlier ones.
"""

cimport cython
from libc.float cimport DBL_MAX, FLT_MAX
from libc.math cimport INFINITY, NAN, exp, frexp, ldexp, log
from libc.stdint cimport INT64_MAX, int64_t, uint16_t
from libc.stdlib cimport calloc, free, malloc

import numpy as np

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..base.slices cimport SLICE, raise_for
from ..base.status cimport FINISHED, RUNNING, Status
from ..grid.graph cimport (
    MAX_LANES, MOST_SHORTCUTS, Box, Edit, Graph, Landmarks, Place, Shortcuts, is_open,
)
from ..grid.landmark_table cimport NO_BOUND
from ..grid.shortcuts cimport (
    add_to_shortcuts, area_of, cover_the_map, drop_old_shortcuts, forget_lane, link_shortcuts,
    take_in_row,
)
from ..grid.steps cimport cell_at
from ..grid.summary cimport sample_weights
from ..query.job cimport Job, expanded_by, free_job, job_bytes, write_field
from ..query.kernels cimport Kernels, best_kernels
from ..query.mending cimport mend_table
from ..query.options cimport DIJKSTRA, Options, Query, plain_options
from ..query.stages cimport begin, resume
from .terrain cimport Terrain
from .workspace cimport Workspace


cdef enum:
    BAND_CELLS = 1 << 18  # written between looks for Ctrl-C
    TOLERATED_SHORTCUTS = MOST_SHORTCUTS // 4  # in a row, or fewer for longer
    TOLERATED_SHARE = 256  # of the map's cells, in shortcuts
    SWEEPING_SHARE = 64  # an edit that cheapens more of the map is not worth following
    DEARER_SHARE = 5  # on ground that is dearer by one part in this many, landmarks mislead
    FEWEST_LANES = 4  # that are worth using, while the others are measured
    QUANTA_ACROSS = 43000  # for the first field; the others may reach half as far again
    OUTLYING = 8  # times the geometric mean of a field, in so many samples
    SAMPLES = 1024
    # Measuring is counted in cells' expansions.
    CELLS_REWRITTEN = 5  # in the time of one
    EDITS_TO_MEASURE = 7 * MOST_SHORTCUTS // 16  # so that it is through before the room is full
    MOST_FOR_AN_EDIT = 1 << 19  # about 4 ms
    LEISURE = 8  # an edit gives this much less if it makes no shortcut, or could not keep up anyway
    CELL_MENDED = 4  # takes as long as so many
    MOST_HALVINGS = 4  # of what mending is given; two failures in a row make one
    FOR_A_CELL = 4  # that an edit changes

cdef const Kernels* kernels = best_kernels()
MOST_LANES = MAX_LANES


def bytes_needed(int64_t rows, int64_t cols, int lanes):
    return rows * cols * (lanes * sizeof(uint16_t) + sizeof(float))


@cython.final
cdef class Preparation:
    """An empty table, for `baseline`, which it takes over and which has no weight over `ceiling`.
    `sources` has a row a landmark, and `costs` is the field of the first."""

    def __cinit__(
        self, Terrain baseline not None, float ceiling, sources, costs, bint is_symmetric,
        double end_share,
    ):
        cdef const Graph* grid = &baseline.grid
        cdef int lane
        self.baseline, self.sources, self.is_symmetric = baseline, sources, is_symmetric
        self.source_cells, self.regions = <const int64_t*>data_of(sources), sources.shape[1]
        baseline.drop_jumps()
        self.first_weight = self.uniform_weight = (
            grid.summary.lowest if grid.summary.highest <= grid.summary.lowest else NAN
        )
        self.both_ways = is_symmetric or grid.moves.is_symmetric and (
            self.uniform_weight == self.uniform_weight
        )
        # It is aligned, so that no cell's entries straddle cache lines.
        self.table = np.zeros(grid.rows * grid.cols * len(sources) + 2 * MAX_LANES, np.uint16)
        self.landmarks.table = <uint16_t*>((<size_t>data_of(self.table) + 31) // 32 * 32)
        self.landmarks.lanes = len(sources)
        self.landmarks.end_share, self.landmarks.is_ready = end_share, True
        self.ceiling = ceiling
        self.fit_quantum(<const double*>data_of(costs))
        self.landmarks.lowest = grid.summary.lowest
        self.landmarks.shortcuts = &self.shortcuts
        for lane in range(self.landmarks.lanes):
            self.use_lane(lane, True)

    def __dealloc__(self):
        self.stop_measuring()

    def measure_lane(self, int lane, plane, costs):
        """Write a lane's entries to a plane, for `interleave`, by way of a field."""
        cdef Query query = self.query_for(lane, <double*>data_of(costs))
        cdef uint16_t* entries = <uint16_t*>data_of(plane)
        cdef const Graph* grid = &self.baseline.grid
        cdef Workspace workspace = self.baseline.pool.take()
        cdef int64_t band = BAND_CELLS // grid.cols + 1
        cdef int64_t top
        raise_for(begin(workspace.job, grid, &query))
        workspace.run(INT64_MAX)
        self.field_work = max(self.field_work, expanded_by(workspace.job))
        for top in range(0, grid.rows, band):
            with nogil:
                write_field(workspace.job, top, min(top + band, grid.rows))
                self.landmarks.rounding[lane] |= kernels.quantise(
                    grid, query.field, self.landmarks.per_quantum, entries + top * grid.cols,
                    top * grid.cols, min(top + band, grid.rows) * grid.cols,
                )
            heed_interrupts()
        self.baseline.pool.give_back(workspace)

    def interleave(self, planes, int first_lane, int64_t count, int64_t first):
        """Copy `count` cells of 8 planes into 8 lanes of the table."""
        cdef const uint16_t* source = <const uint16_t*>data_of(planes)
        cdef uint16_t* target = self.landmarks.table + first_lane
        cdef int64_t size = planes.shape[1]
        cdef int64_t lanes = self.landmarks.lanes
        cdef int64_t cell, lane
        with nogil:
            for cell in range(first, min(first + count, size)):
                for lane in range(8):
                    target[cell * lanes + lane] = source[lane * size + cell]

    cdef void fit_quantum(self, const double* costs) noexcept:
        """A power of two keeps whole-number costs exact. A few far dearer cells are left to be
        capped, as they would coarsen it for all."""
        cdef int64_t size = self.baseline.grid.rows * self.baseline.grid.cols
        cdef double total = 0, count = 0, furthest = 0
        cdef int exponent = 0
        cdef int64_t cell
        for cell from 0 <= cell < size by size // SAMPLES | 1:
            if 0 < costs[cell] < INFINITY:
                total, count = total + log(costs[cell]), count + 1
        cdef double most = OUTLYING * exp(total / count) if count else DBL_MAX
        for cell in range(size):
            if furthest < costs[cell] <= most:
                furthest = costs[cell]
        frexp(furthest / QUANTA_ACROSS, &exponent)
        self.landmarks.quantum, self.landmarks.per_quantum = ldexp(1, exponent), ldexp(1, -exponent)

    cdef void use_lane(self, int lane, bint used) noexcept:
        self.landmarks.rises[lane] = NO_BOUND * (used and (self.both_ways or lane % 2 == 0))
        self.landmarks.falls[lane] = NO_BOUND * (used and (self.both_ways or lane % 2 == 1))

    cdef Query query_for(self, int lane, double* field) noexcept:
        """Where one field cannot bound both ways, every other one is of costs to its landmark.
        The first and the second half of the sources each spread all round."""
        cdef int landmark = lane // 2 + lane % 2 * (self.landmarks.lanes // 2)
        cdef Options options = plain_options(DIJKSTRA)
        options.backwards = not self.both_ways and lane % 2 == 1
        return Query(
            self.source_cells + landmark * self.regions, self.regions, NULL, 0, options, field,
            NULL,
        )

    cdef size_t size(self) except? 0:
        cdef const Graph* grid = &self.baseline.grid
        cdef size_t total = bytes_needed(grid.rows, grid.cols, self.landmarks.lanes)
        if self.job != NULL:
            total += job_bytes(self.job) + grid.rows * grid.cols * sizeof(double)
        return total + sizeof(Shortcuts)

    cdef double excess(self, float weight, float least) noexcept:
        """The share, up to 1, by which a cell is dearer than in the baseline. Walls do no harm."""
        cdef float tamed = min(weight, self.ceiling)
        return min(<double>tamed / least - 1, 1.0) if is_open(weight) and tamed > least else 0

    cdef void start_afresh(self, const float* weights) noexcept:
        """Raise the baseline to these weights, and put the landmarks aside to be measured on it."""
        cdef Graph* grid = &self.baseline.grid
        cdef int64_t cell
        self.stop_measuring()
        for cell in range(grid.rows * grid.cols):
            if is_open(weights[cell]):
                (<float*>grid.weights)[cell] = min(weights[cell], self.ceiling)
        grid.summary.highest = self.ceiling
        sample_weights(grid, self.ceiling)
        self.uniform_weight, self.dearness = NAN, 0
        self.landmarks.is_ready, self.shortcuts.count = False, 0

    cdef void on_edit(self, const Edit* edit) noexcept:
        """after_edit must follow."""
        cdef const Graph* grid = &self.baseline.grid
        cdef float least = grid.weights[edit.cell]
        cdef bint was_wall = not is_open(least)
        self.dearness += self.excess(edit.new, least) - self.excess(edit.old, least)
        if not is_open(edit.new) or edit.new >= least:
            return
        (<float*>grid.weights)[edit.cell] = edit.new
        self.landmarks.lowest = min(self.landmarks.lowest, edit.new)
        if edit.new != self.uniform_weight:
            self.uniform_weight = NAN
        self.cheapened += 1
        if self.cheapened <= 64 + grid.rows * grid.cols // SWEEPING_SHARE:
            add_to_shortcuts(&self.landmarks, grid, edit.cell, was_wall)
        else:
            cover_the_map(&self.shortcuts, grid)

    cdef void after_edit(self, const Graph* edited, int64_t cells) noexcept:
        cdef const Graph* grid = &self.baseline.grid
        cdef int64_t size = grid.rows * grid.cols
        cdef int64_t pace = (
            (self.field_work + size // CELLS_REWRITTEN) * self.landmarks.lanes // EDITS_TO_MEASURE
        )
        cdef int64_t budget = min(pace, MOST_FOR_AN_EDIT)
        cdef bint keeps_up = self.cheapened > 0 and budget == pace
        cdef int64_t shortcut_cells = 0
        cdef int index
        self.is_unlinked, self.cheapened = self.cheapened > 0, 0
        for index in range(self.shortcuts.old_count, self.shortcuts.count * self.is_unlinked):
            self.staleness += self.shortcuts.places[index].resisted
        for index in range(self.shortcuts.count):
            shortcut_cells += self.shortcuts.places[index].cells
        if DEARER_SHARE * self.dearness > size:
            self.start_afresh(edited.weights)
        if self.job == NULL and (
            not self.landmarks.is_ready or 2 * self.staleness > TOLERATED_SHORTCUTS ** 2
            or shortcut_cells > 16 * TOLERATED_SHORTCUTS + size // TOLERATED_SHARE
        ):
            self.start_measuring()
        if self.job == NULL:
            self.mend(min(self.field_work // 2, MOST_FOR_AN_EDIT) + FOR_A_CELL * cells)
        else:
            self.measure(1 + (budget if keeps_up else budget // LEISURE) + FOR_A_CELL * cells)
        if self.is_unlinked:
            link_shortcuts(&self.landmarks, grid)

    cdef void mend(self, int64_t budget) noexcept:
        """Try the shortcuts that have not been, while no lane is half measured."""
        cdef const Graph* grid = &self.baseline.grid
        cdef Workspace workspace = None
        cdef int64_t spent = 0
        cdef int64_t left, allowed
        cdef Place* place
        cdef int index
        try:
            for index in range(self.shortcuts.count - 1, self.shortcuts.old_count - 1, -1):
                place = &self.shortcuts.places[index]
                if place.resisted or 2 * spent > budget or not self.landmarks.is_ready:
                    continue
                workspace = workspace or self.baseline.pool.take()
                left = allowed = budget // CELL_MENDED >> min(self.failures // 2, MOST_HALVINGS)
                if (
                    area_of(&place.box, grid.moves.reach) <= allowed // self.landmarks.lanes
                    and not self.is_lopsided(&place.box)
                    and mend_table(&self.landmarks, grid, index, workspace.job, kernels, &left)
                ):
                    self.failures, self.is_unlinked = 0, True
                else:
                    place.resisted = True
                    self.failures += 1
                spent += (allowed - left) * CELL_MENDED
            if workspace is not None:
                self.baseline.pool.give_back(workspace)
        except MemoryError:  # the shortcuts still hold
            pass

    cdef bint is_lopsided(self, const Box* box) noexcept:
        """Whether a lane bounds both ways only because the ground was even, as here it is not."""
        cdef const Graph* grid = &self.baseline.grid
        cdef int64_t reach = grid.moves.reach
        cdef int64_t row, col, cell
        cdef int last = self.landmarks.lanes - 1  # to be measured again
        if self.is_symmetric or not self.landmarks.rises[last]:
            return False
        for row in range(box.top - reach, box.bottom + reach + 1):
            for col in range(box.left - reach, box.right + reach + 1):
                cell = cell_at(grid, row, col)
                if cell >= 0 and self.first_weight != grid.weights[cell] < FLT_MAX:
                    return True
        return False

    cdef void start_measuring(self) noexcept:
        cdef const Graph* grid = &self.baseline.grid
        self.job = <Job*>calloc(1, sizeof(Job))
        self.field = <double*>malloc(grid.rows * grid.cols * sizeof(double))
        if self.job != NULL and self.field != NULL and self.begin_lane(0):
            self.staleness = 0
            self.shortcuts.old_count = min(self.shortcuts.count, MOST_SHORTCUTS // 2)
        else:  # without the memory, the shortcuts still hold
            self.stop_measuring()

    cdef bint begin_lane(self, int lane) noexcept:
        self.both_ways &= self.is_symmetric or self.uniform_weight == self.uniform_weight
        cdef Query query = self.query_for(lane, self.field)
        self.lane, self.top = lane, -1
        return begin(self.job, &self.baseline.grid, &query) == RUNNING

    cdef void measure(self, int64_t budget) noexcept:
        """The baseline may change meanwhile, but only in shortcuts that are new and so are kept."""
        cdef const Graph* grid = &self.baseline.grid
        cdef Status status = RUNNING
        while budget > 0 and self.job != NULL:
            if self.top < 0:
                status = resume(self.job, min(budget, SLICE))
                budget -= min(budget, SLICE)
                if status == FINISHED:
                    if self.lane == 0 and not self.landmarks.is_ready:
                        self.fit_to_first_lane()
                    self.use_lane(self.lane, False)
                    forget_lane(&self.shortcuts, self.lane)
                    self.landmarks.rounding[self.lane], self.was_rounded = 1, False
                    self.top, self.is_unlinked = 0, True
                elif status != RUNNING:
                    self.stop_measuring()
            elif self.top < grid.rows:
                budget -= 1 + self.rewrite_row() // CELLS_REWRITTEN
                self.is_unlinked |= self.top == grid.rows
            elif self.lane + 1 == self.landmarks.lanes:
                drop_old_shortcuts(&self.shortcuts)
                self.stop_measuring()
                self.is_unlinked = True
            else:
                self.mend(min(self.field_work, MOST_FOR_AN_EDIT) // 4)
                if not self.begin_lane(self.lane + 1):
                    self.stop_measuring()

    cdef void fit_to_first_lane(self) noexcept:
        cdef int lane
        write_field(self.job, 0, self.baseline.grid.rows)
        self.fit_quantum(self.field)
        for lane in range(self.landmarks.lanes):
            self.use_lane(lane, False)

    cdef int64_t rewrite_row(self) noexcept:
        """The next row of the lane that has been searched. Returns how many cells that took."""
        cdef const Graph* grid = &self.baseline.grid
        cdef Landmarks* landmarks = &self.landmarks
        cdef int64_t end = (self.top + 1) * grid.cols
        cdef uint16_t[256] entries
        cdef int64_t first, cell, taken_in
        write_field(self.job, self.top, self.top + 1)
        for first from end - grid.cols <= first < end by 256:
            self.was_rounded |= kernels.quantise(
                grid, self.field, landmarks.per_quantum, entries, first, min(first + 256, end)
            )
            for cell in range(first, min(first + 256, end)):
                landmarks.table[cell * landmarks.lanes + self.lane] = entries[cell - first]
        self.use_lane(self.lane, True)  # so that its pockets are noticed
        taken_in = take_in_row(landmarks, grid, self.top)
        self.top += 1
        self.use_lane(self.lane, self.top == grid.rows)
        if self.top == grid.rows:
            landmarks.rounding[self.lane] = self.was_rounded
            landmarks.is_ready |= self.lane + 1 >= FEWEST_LANES
        return grid.cols + taken_in + self.shortcuts.count

    cdef void stop_measuring(self) noexcept:
        if self.job != NULL:
            free_job(self.job)
        free(self.field)
        self.job, self.field = NULL, NULL
        self.shortcuts.old_count = 0
