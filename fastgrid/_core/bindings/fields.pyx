"""Distance and flow fields, on as many cores as pay."""

cimport cython
from cpython.pythread cimport PyThread_allocate_lock, PyThread_free_lock
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t, uint16_t
from libc.stdlib cimport free

import time

import numpy as np

from ..base.buffers cimport Cells, data_of
from ..base.locks cimport lock, unlock
from ..base.rounding cimport Limit, within
from ..base.slices cimport SLICE, raise_for, run_awhile, run_to_end
from ..base.status cimport FINISHED, NO_MEMORY, PAUSED, RUNNING, Status
from ..grid.graph cimport is_open
from ..query.kernels cimport Kernels, best_kernels
from ..query.launch cimport Side
from ..query.options cimport DIJKSTRA, Options, Query
from ..query.plateaus cimport Plateaus, cross_plateaus
from ..query.stages cimport DONE, Job, begin
from ..query.strategy cimport STEPS, TILES
from ..search.labels cimport Labels, decoded, move_to
from ..search.state cimport SearchState
from ..worlds.tiles.flow cimport LEVEL
from ..worlds.tiles.lanes cimport ABREAST, Lanes, free_lanes, init_lanes, new_lanes
from ..worlds.tiles.store cimport SIDE
from ..worlds.tiles.world cimport TileWorld, Tiling, finish_rows, tiles_pay
from .arguments cimport read_cells, read_options
from .terrain cimport Terrain
from .workspace cimport Workspace

from ..base.crew import count_workers, for_each, run_on_cores


cdef enum:
    CELLS_FOR_A_THREAD = 1 << 17  # a smaller piece is done before a thread has started
    MOST_SHARING = 8  # more threads than this would only queue for the frontier
    TILES_FOR_A_THREAD = 24  # on the frontier; with fewer, threads wait for each other's tiles
    SHARED_VISITS = 2 * ABREAST  # for each taking of the lock

cdef const Kernels* kernels = best_kernels()
cdef object IDLE_SECONDS = 0.0001


cdef struct Sweeper:
    SearchState* search
    TileWorld world
    Status* failure


cdef Status sweep_shared(void* context) noexcept nogil:
    """PAUSED means that there is nothing to do until another thread files more."""
    cdef Sweeper* sweeper = <Sweeper*>context
    cdef Tiling* tiling = sweeper.world.tiling
    cdef Status status = FINISHED
    lock(tiling.lock)
    if sweeper.failure[0] == RUNNING and tiles_pay(tiling):
        status = kernels.visit_tiles(sweeper.search, &sweeper.world, 8 * SHARED_VISITS)
        if status == NO_MEMORY:
            sweeper.failure[0] = status
            status = FINISHED
        elif status == FINISHED and tiling.busy > 0:
            status = PAUSED
    unlock(tiling.lock)
    return status


@cython.final
cdef class Field:
    cdef Workspace workspace
    cdef Job* job
    cdef uint16_t* moves
    cdef Status failure  # of a shared search, which has then lost nodes
    cdef int64_t band  # rows, a whole number of tiles
    cdef int64_t level_cells

    cdef int search(self, int64_t workers) except -1:
        """Alone until the frontier is long enough to share."""
        cdef Job* job = self.job
        cdef Side* side = &job.sides[0]
        cdef int64_t threads = min(workers, MOST_SHARING)
        cdef int64_t budget = SLICE
        while threads > 1 and job.stage != DONE and job.method[0] == TILES:
            if side.search.frontier.heap.size >= 2 * TILES_FOR_A_THREAD:
                self.share_tiles(min(threads, max(job.grid.rows, job.grid.cols) // (8 * SIDE)))
                break
            self.workspace.run(budget)
            budget *= 2
        return self.workspace.run(INT64_MAX)

    cdef int share_tiles(self, int64_t threads) except -1:
        cdef Side* side = &self.job.sides[0]
        side.tiling.lock = PyThread_allocate_lock()
        if side.tiling.lock == NULL:
            return 0
        side.search.abreast = SHARED_VISITS
        try:
            run_on_cores(self.sweep, threads)
        finally:
            PyThread_free_lock(side.tiling.lock)
            side.tiling.lock = NULL
        return raise_for(self.failure)

    cdef Lanes* lanes_of_own(self, int sense) except NULL:
        cdef Lanes* lanes = new_lanes()
        if lanes == NULL:
            raise_for(NO_MEMORY)
        init_lanes(lanes, self.job.grid.moves, sense)
        return lanes

    def sweep(self):
        cdef Side* side = &self.job.sides[0]
        cdef Sweeper sweeper = Sweeper(&side.search, side.tile_world, &self.failure)
        cdef Status status = RUNNING
        sweeper.world.lanes = self.lanes_of_own(side.tile_world.sense)
        try:
            while status != FINISHED:
                status = run_awhile(sweep_shared, &sweeper)
                if status == PAUSED:
                    time.sleep(IDLE_SECONDS)
        finally:
            free_lanes(sweeper.world.lanes)

    def write_costs(self, int64_t top):
        cdef Job* job = self.job
        cdef int64_t end = min(top + self.band, job.grid.rows)
        with nogil:
            if job.method[0] == TILES:
                finish_rows(&job.sides[0].tiling.tiles, top, end, &job.leg.limit)
            else:
                copy_cells(job, top * job.grid.cols, end * job.grid.cols, self.moves)

    def point_moves(self, int64_t top):
        cdef Job* job = self.job
        cdef Lanes* lanes = self.lanes_of_own(-1)
        cdef int64_t level = 0
        cdef int64_t row
        with nogil:
            for row from top <= row < min(top + self.band, job.grid.rows) by SIDE:
                level += kernels.point_band(
                    lanes, &job.grid, job.query.field, self.moves, &job.leg.limit, row
                )
        free_lanes(lanes)
        self.level_cells += level

    cdef int stop_at_goals(self) except -1:
        cdef const Query* query = &self.job.query
        cdef Plateaus plateaus = Plateaus(
            &self.job.grid, query.field, self.moves, self.job.leg.limit, self.level_cells, 0,
            Cells(NULL, 0, 0), 0,
        )
        cdef int64_t index, goal
        for index in range(query.start_count):
            goal = query.starts[index]
            if query.field[goal] == 0:
                plateaus.left -= self.moves[goal] == LEVEL
                self.moves[goal] = self.job.grid.moves.count
        try:
            return run_to_end(cross_plateaus, &plateaus) if plateaus.left else 0
        finally:
            free(plateaus.queue.items)


cdef void copy_cells(const Job* job, int64_t first, int64_t end, uint16_t* moves) noexcept nogil:
    cdef const Labels* labels = &job.sides[0].search.dense
    cdef double* costs = job.query.field
    cdef Limit limit = job.leg.limit
    cdef int64_t cell
    for cell in range(first, end):
        costs[cell] = within(&limit, decoded(labels.cost[cell]))
    if moves != NULL and job.method[0] == STEPS:
        for cell in range(first, end):
            if costs[cell] < INFINITY:
                moves[cell] = move_to(labels, cell)
            else:
                moves[cell] = job.grid.moves.count + (not is_open(job.grid.weights[cell]))


def field(
    Terrain terrain not None, cells, role, max_cost, workers, *, bint backwards, bint with_moves
):
    """The cost from the nearest of `cells`, or to it if `backwards`, and the moves that lead there.

    The moves are None unless asked for. With n moves, an open cell that has none holds n, and a
    wall n + 1.
    """
    cdef int64_t rows = terrain.grid.rows
    cdef int64_t cols = terrain.grid.cols
    cdef Field work = Field()
    cdef int64_t threads = 1
    cdef Status status
    if workers is not None or rows * cols >= 2 * CELLS_FOR_A_THREAD:
        threads = max(min(count_workers(workers), rows * cols // CELLS_FOR_A_THREAD), 1)
    sources = read_cells(cells, rows, cols, role)
    cdef Options options = read_options(DIJKSTRA, None, 1.0, max_cost, False)
    options.backwards = backwards
    costs = np.empty((rows, cols))
    moves = np.empty((rows, cols), np.uint16) if with_moves else None
    cdef Query query = Query(
        <const int64_t*>data_of(sources), len(sources), NULL, 0, options, <double*>data_of(costs)
    )
    work.moves = <uint16_t*>data_of(moves) if with_moves else NULL
    work.band = (CELLS_FOR_A_THREAD // (SIDE * cols) + 1) * SIDE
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
        for_each(work.write_costs, range(0, rows, work.band), threads)
        if with_moves:
            if work.job.method[0] != STEPS:
                for_each(work.point_moves, range(0, rows, work.band), threads)
            work.stop_at_goals()
    finally:
        terrain.leave()
    terrain.pool.give_back(work.workspace)
    return costs, moves
