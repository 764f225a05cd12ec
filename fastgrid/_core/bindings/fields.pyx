"""Distance and flow fields, on as many cores as pay."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t, uint16_t
from libc.stdlib cimport free

import time

import numpy as np

from ..base.buffers cimport Cells, data_of
from ..base.heap cimport Heap
from ..base.locks cimport lock, unlock
from ..base.rounding cimport Limit, limit_of, within
from ..base.slices cimport SLICE, raise_for, run_awhile, run_to_end
from ..base.status cimport FINISHED, NO_MEMORY, PAUSED, RUNNING, Status
from ..grid.graph cimport is_open
from ..grid.steps cimport has_seams
from ..query.job cimport DONE, Job, write_field
from ..query.kernels cimport Kernels, best_kernels
from ..query.options cimport DIJKSTRA, Options, Query, initial_cost
from ..query.plateaus cimport Plateaus, cross_plateaus
from ..query.stages cimport begin
from ..query.strategy cimport STEPS, TILES
from ..query.stripes cimport (
    MOST_PARTS, THINNEST_STRIPE, Stripes, Sweeper, deal_stripes, free_stripes, return_stripes,
    stripe_height, sweep_stripes,
)
from ..search.labels cimport move_to
from ..worlds.tiles.flow cimport LEVEL
from ..worlds.tiles.lanes cimport Lanes, face_lanes, free_lanes, lanes_for
from ..worlds.tiles.store cimport SIDE, TileStore
from ..worlds.tiles.world cimport finish_rows
from .arguments cimport is_one_cell, read_cell, read_cells, read_initial, read_options
from .terrain cimport Terrain
from .workspace cimport Workspace

from ..base.crew import count_workers, for_each, run_on_cores


cdef enum:
    CELLS_FOR_A_THREAD = 1 << 19  # on fewer, starting and stopping one costs all that it saves
    BAND_CELLS = 1 << 18  # written between looks for Ctrl-C
    FRONTIER_TO_SHARE = 48  # tiles; a field that never has so many is small, or one long corridor

cdef const Kernels* kernels = best_kernels()
cdef object IDLE_SECONDS = 0.0001


cdef Lanes* lanes_of_own(const Job* job) except NULL:
    cdef Lanes* lanes = lanes_for(job.grid.moves, NULL)
    if lanes == NULL:
        raise_for(NO_MEMORY)
    return lanes


@cython.final
cdef class Field:
    cdef Workspace workspace
    cdef Job* job
    cdef uint16_t* moves
    cdef Stripes stripes
    cdef int64_t band  # rows, a whole number of tiles
    cdef int64_t level_cells
    cdef double base  # labels cannot be negative, so the search counts from the least initial cost
    cdef double max_cost

    cdef int search(self, int64_t workers) except -1:
        """Alone until the frontier is long enough to share."""
        cdef Job* job = self.job
        cdef int64_t parts = min(workers, job.grid.rows // (2 * THINNEST_STRIPE), MOST_PARTS)
        cdef int64_t budget = SLICE
        cdef const Heap* frontier = &job.sides[0].search.frontier.heap
        if has_seams(job.grid.moves):  # a step across one writes to any part's tiles
            parts = 1
        while parts > 1 and job.stage != DONE and job.method[0] != STEPS:
            if job.method[0] == TILES and frontier.size >= FRONTIER_TO_SHARE:
                self.share_tiles(parts)
                break
            self.workspace.run(budget)
            budget *= 2
        return self.workspace.run(INT64_MAX)

    cdef int share_tiles(self, int parts) except -1:
        cdef int64_t height = stripe_height(self.job.grid.rows, parts)
        borders = range(height - SIDE, self.job.grid.rows, height)
        for_each(self.write_border, borders, parts)
        try:
            if not deal_stripes(&self.stripes, &self.job.sides[0], parts):
                raise_for(NO_MEMORY)
            run_on_cores(self.sweep, parts)
            raise_for(self.stripes.status)
            return 0 if return_stripes(&self.stripes) else raise_for(NO_MEMORY)
        finally:
            free_stripes(&self.stripes)

    cdef int in_bands(self, function, int64_t workers) except -1:
        if self.band >= self.job.grid.rows:  # a loop would be a fifth of a tiny field's time
            function(0)
        else:
            for_each(function, range(0, self.job.grid.rows, self.band), workers)
        return 0

    def sweep(self):
        cdef Sweeper sweeper = Sweeper(&self.stripes, kernels, lanes_of_own(self.job), 0)
        cdef Status status = RUNNING
        lock(self.stripes.lock)
        sweeper.number = self.stripes.threads
        self.stripes.threads += 1
        unlock(self.stripes.lock)
        try:
            while status != FINISHED:
                status = run_awhile(sweep_stripes, &sweeper)
                if status == PAUSED:
                    time.sleep(IDLE_SECONDS)
        finally:
            lock(self.stripes.lock)
            if self.stripes.status == RUNNING:  # the others would wait for this thread's parts
                self.stripes.status = FINISHED
            unlock(self.stripes.lock)
            free_lanes(sweeper.lanes)

    def write_border(self, int64_t top):
        cdef Limit none = limit_of(INFINITY, True)
        cdef int64_t end = min(top + 2 * SIDE, self.job.grid.rows)
        with nogil:
            finish_rows(&self.job.sides[0].tiling.tiles, top, end, &none)

    def write_costs(self, int64_t top):
        cdef Job* job = self.job
        cdef int64_t end = min(top + self.band, job.grid.rows)
        with nogil:
            write_field(job, top, end)
            if self.moves != NULL and job.method[0] == STEPS:
                copy_moves(job, top * job.grid.cols, end * job.grid.cols, self.moves)

    def point_moves(self, int64_t top):
        cdef Job* job = self.job
        cdef Lanes* lanes = lanes_of_own(job)
        cdef const TileStore* tiles = &job.sides[0].tiling.tiles if job.method[0] == TILES else NULL
        cdef int64_t level = 0
        cdef int64_t row
        with nogil:
            face_lanes(lanes, -1)
            for row from top <= row < min(top + self.band, job.grid.rows) by SIDE:
                level += kernels.point_band(
                    lanes, &job.grid, tiles, job.query.field, self.moves, &job.leg.limit, row
                )
        free_lanes(lanes)
        self.level_cells += level

    def raise_costs(self, int64_t top):
        cdef const Job* job = self.job
        cdef double* costs = job.query.field
        cdef double base = self.base, most = self.max_cost
        cdef int64_t end = min(top + self.band, job.grid.rows)
        cdef int64_t cell
        with nogil:
            for cell in range(top * job.grid.cols, end * job.grid.cols):
                costs[cell] = min(costs[cell] + base, most if costs[cell] < INFINITY else INFINITY)

    cdef int undo_base(self, const double* initial, int64_t workers) except -1:
        """A source's own cost comes back without the rounding."""
        cdef const Query* query = &self.job.query
        cdef int64_t index, cell
        self.in_bands(self.raise_costs, workers)
        for index in range(query.start_count):
            cell = query.starts[index]
            if cell >= 0 and query.field[cell] == query.initial[index] + self.base:
                query.field[cell] = initial[index] if initial[index] <= self.max_cost else INFINITY
        return 0

    cdef int stop_at_goals(self) except -1:
        """Those that are walls, or that lead on to another, become -1 among the starts."""
        cdef const Query* query = &self.job.query
        cdef Plateaus plateaus = Plateaus(
            &self.job.grid, query.field, self.moves, self.job.leg.limit, self.level_cells, 0,
            Cells(NULL, 0, 0), 0,
        )
        cdef int64_t index, goal
        cdef double cost
        for index in range(query.start_count):
            goal = query.starts[index]
            cost = within(&plateaus.limit, initial_cost(query, index))
            if not query.field[goal] == cost < INFINITY:
                (<int64_t*>query.starts)[index] = -1
            else:
                plateaus.left -= self.moves[goal] == LEVEL
                self.moves[goal] = self.job.grid.moves.count
        try:
            return run_to_end(cross_plateaus, &plateaus) if plateaus.left else 0
        finally:
            free(plateaus.queue.items)


cdef void copy_moves(const Job* job, int64_t first, int64_t end, uint16_t* moves) noexcept nogil:
    cdef int64_t cell
    for cell in range(first, end):
        if job.query.field[cell] < INFINITY:
            moves[cell] = move_to(&job.sides[0].search.dense, cell)
        else:
            moves[cell] = job.grid.moves.count + (not is_open(job.grid.weights[cell]))


def field(
    Terrain terrain not None, cells, role, max_cost, workers, initial=0, *, bint backwards=False,
    bint with_moves=False,
):
    """The cost from the nearest of `cells`, or to it if `backwards`; the moves that lead there; and
    the flat index of each of the cells, or -1 if no way ends at it.

    The last two hold only if moves are asked for. With n moves, an open cell that has none holds n,
    and a wall n + 1.
    """
    cdef int64_t rows = terrain.grid.rows
    cdef int64_t cols = terrain.grid.cols
    cdef Field work = Field()
    cdef Options options = read_options(DIJKSTRA, None, 1.0, max_cost, False)
    cdef bint has_initial = type(initial) not in (int, float) or initial != 0
    cdef int64_t threads = 1
    cdef Status status
    options.backwards = backwards
    if workers is not None or rows * cols >= 2 * CELLS_FOR_A_THREAD:
        threads = max(min(count_workers(workers), rows * cols // CELLS_FOR_A_THREAD), 1)
    cdef int64_t only_cell = -1
    cdef Query query = Query(&only_cell, 1, NULL, 0, options, NULL, NULL)
    sources = None
    if is_one_cell(cells) and not has_initial:
        only_cell = read_cell(cells, rows, cols, role)
    else:
        sources = read_cells(cells, rows, cols, role)
        query.starts, query.start_count = <const int64_t*>data_of(sources), len(sources)
    if has_initial:
        initial = from_base = read_initial(initial, sources, rows, cols)
        work.base, work.max_cost = initial.min(initial=0), options.max_cost
        if work.base < 0:
            from_base = initial - work.base
            query.options.max_cost -= work.base
        query.initial = <const double*>data_of(from_base)
    costs = np.empty((rows, cols))
    moves = np.empty((rows, cols), np.uint16) if with_moves else None
    query.field = <double*>data_of(costs)
    work.moves = <uint16_t*>data_of(moves) if with_moves else NULL
    work.band = (BAND_CELLS // (SIDE * cols) + 1) * SIDE
    terrain.enter()
    try:
        work.workspace = terrain.pool.take()
        work.job = work.workspace.job
        if query.start_count < SLICE:
            status = begin(work.job, &terrain.grid, &query)
        else:
            with nogil:
                status = begin(work.job, &terrain.grid, &query)
        raise_for(status)
        work.search(threads)
        work.in_bands(work.write_costs, threads)
        if with_moves:
            if work.job.method[0] != STEPS:
                work.in_bands(work.point_moves, threads)
            work.stop_at_goals()
        if work.base < 0:
            work.undo_base(<const double*>data_of(initial), threads)
    finally:
        terrain.leave()
    terrain.pool.give_back(work.workspace)
    return costs, moves, (only_cell,) if sources is None else sources
