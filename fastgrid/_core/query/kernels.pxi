# Instantiates the search loop for each world and estimate that a side can have.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t

from ..base.status cimport Status
from ..base.vectors cimport VECTORS
from ..estimates.dispatch cimport NoEstimate
from ..estimates.landmarks cimport init_landmarks
from ..grid.jump_bits cimport build_lines
from ..grid.landmark_table cimport quantise
from ..grid.survey cimport survey_part, weigh_flags
from ..search.state cimport SearchState
from ..worlds.cells cimport EightSteps, FourSteps, ListedSteps
from ..worlds.cells_loop cimport advance as advance_cells
from ..worlds.jumps cimport EightJumps, FourJumps
from ..worlds.jumps_loop cimport advance as advance_jumps
from ..worlds.tiles.flow cimport point_band
from ..worlds.tiles.loop cimport advance as advance_tiles
from ..worlds.tiles.world cimport TileWorld
from .kernels cimport Kernels
from .launch cimport EIGHT_JUMPS, EIGHT_STEPS, FOUR_JUMPS, FOUR_STEPS, LISTED_STEPS, Side
from .strategy cimport BALANCED, GENERAL, LANDMARKS, PLANAR


ctypedef fused CellWorld:
    FourSteps
    EightSteps
    ListedSteps

ctypedef fused JumpWorld:
    FourJumps
    EightJumps


cdef Status step_in(Side* side, CellWorld* world, int64_t budget) noexcept nogil:
    cdef NoEstimate nothing
    if side.estimate == PLANAR:
        return advance_cells(&side.search, world, &side.planar, budget)
    if side.estimate == LANDMARKS:
        return advance_cells(&side.search, world, &side.landmarks, budget)
    if side.estimate == GENERAL:
        return advance_cells(&side.search, world, &side.general, budget)
    # It only follows tiles, so that loop is not compiled for listed steps.
    if CellWorld is not ListedSteps:
        if side.estimate == BALANCED:
            return advance_cells(&side.search, world, &side.balanced, budget)
    return advance_cells(&side.search, world, &nothing, budget)


cdef Status jump_in(Side* side, JumpWorld* world, int64_t budget) noexcept nogil:
    if side.estimate == PLANAR:
        return advance_jumps(&side.search, world, &side.planar, budget)
    if side.estimate == LANDMARKS:
        return advance_jumps(&side.search, world, &side.landmarks, budget)
    return advance_jumps(&side.search, world, &side.general, budget)


cdef Status visit_tiles(SearchState* search, TileWorld* world, int64_t budget) noexcept nogil:
    cdef NoEstimate nothing
    return advance_tiles(search, world, &nothing, budget)


cdef Status advance_side(Side* side, int64_t budget) noexcept nogil:
    if side.world == FOUR_STEPS:
        return step_in(side, <FourSteps*>&side.stepping, budget)
    if side.world == EIGHT_STEPS:
        return step_in(side, <EightSteps*>&side.stepping, budget)
    if side.world == LISTED_STEPS:
        return step_in(side, <ListedSteps*>&side.stepping, budget)
    if side.world == FOUR_JUMPS:
        return jump_in(side, <FourJumps*>&side.jumping, budget)
    if side.world == EIGHT_JUMPS:
        return jump_in(side, <EightJumps*>&side.jumping, budget)
    return visit_tiles(&side.search, &side.tile_world, budget)


cdef Kernels table = Kernels(
    advance_side, visit_tiles, point_band, survey_part, weigh_flags, build_lines, quantise,
    init_landmarks,
)
VECTOR_BODY = VECTORS.decode()
KERNELS = PyCapsule_New(&table, NULL, NULL)
