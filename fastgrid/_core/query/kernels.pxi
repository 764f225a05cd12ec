# Instantiates the search loop for each world and estimate that a plan can name.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t

from ..base.status cimport Status
from ..base.vectors cimport VECTORS
from ..estimates.dispatch cimport NoEstimate
from ..estimates.lattice cimport weigh_lattice
from ..grid.jump_bits cimport build_lines
from ..grid.survey cimport survey_part
from ..search.state cimport SearchState
from ..worlds.cells cimport EightSteps, FourSteps, ListedSteps
from ..worlds.cells_loop cimport advance as advance_cells
from ..worlds.jumps cimport EightJumps, FourJumps
from ..worlds.jumps_loop cimport advance as advance_jumps
from .kernels cimport Kernels
from .plan cimport (
    EIGHT_STEPS, FOUR_JUMPS, FOUR_STEPS, GENERAL, LANDMARKS, LATTICE, LISTED_STEPS, PLANAR, Plan,
)


ctypedef fused CellWorld:
    FourSteps
    EightSteps
    ListedSteps

ctypedef fused JumpWorld:
    FourJumps
    EightJumps


cdef Status step_in(
    SearchState* search, Plan* plan, CellWorld* world, int64_t budget
) noexcept nogil:
    cdef NoEstimate nothing
    if plan.estimate == PLANAR:
        return advance_cells(search, world, &plan.planar, budget)
    if plan.estimate == LANDMARKS:
        return advance_cells(search, world, &plan.landmarks, budget)
    if plan.estimate == GENERAL:
        return advance_cells(search, world, &plan.general, budget)
    # No plan pairs listed steps with it, so that loop is not compiled.
    if CellWorld is not ListedSteps:
        if plan.estimate == LATTICE:
            return advance_cells(search, world, &plan.lattice, budget)
    return advance_cells(search, world, &nothing, budget)


cdef Status jump_in(
    SearchState* search, Plan* plan, JumpWorld* world, int64_t budget
) noexcept nogil:
    if plan.estimate == PLANAR:
        return advance_jumps(search, world, &plan.planar, budget)
    if plan.estimate == LANDMARKS:
        return advance_jumps(search, world, &plan.landmarks, budget)
    return advance_jumps(search, world, &plan.general, budget)


cdef Status advance_planned(SearchState* search, Plan* plan, int64_t budget) noexcept nogil:
    if plan.world == FOUR_STEPS:
        return step_in(search, plan, <FourSteps*>&plan.stepping, budget)
    if plan.world == EIGHT_STEPS:
        return step_in(search, plan, <EightSteps*>&plan.stepping, budget)
    if plan.world == LISTED_STEPS:
        return step_in(search, plan, <ListedSteps*>&plan.stepping, budget)
    if plan.world == FOUR_JUMPS:
        return jump_in(search, plan, <FourJumps*>&plan.jumping, budget)
    return jump_in(search, plan, <EightJumps*>&plan.jumping, budget)


cdef Kernels table = Kernels(advance_planned, survey_part, build_lines, weigh_lattice)
VECTOR_BODY = VECTORS.decode()
KERNELS = PyCapsule_New(&table, NULL, NULL)
