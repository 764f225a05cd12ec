# Instantiates the search loop for each world and estimate that a plan can name.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int64_t

from .estimates cimport NoEstimate
from .jumps cimport EightJumps, FourJumps
from .kernels cimport Kernels
from .lattice cimport weigh_lattice
from .lines cimport build_lines
from .loop cimport advance
from .model cimport Status
from .neighbours cimport EightSteps, FourSteps, ListedSteps
from .plan cimport (
    EIGHT_STEPS, FOUR_JUMPS, FOUR_STEPS, GENERAL, LANDMARKS, LATTICE, LISTED_STEPS, PLANAR, Plan,
)
from .state cimport Search
from .survey cimport survey_part


ctypedef fused ArrayWorld:
    FourSteps
    EightSteps
    ListedSteps
    FourJumps
    EightJumps


cdef Status advance_in(
    Search* search, Plan* plan, ArrayWorld* world, int64_t budget
) noexcept nogil:
    cdef NoEstimate nothing
    if plan.estimate == PLANAR:
        return advance(search, world, &plan.planar, budget)
    if plan.estimate == LANDMARKS:
        return advance(search, world, &plan.landmarks, budget)
    if plan.estimate == GENERAL:
        return advance(search, world, &plan.general, budget)
    # Plans never pair the other worlds with it, so those loops are not compiled.
    if ArrayWorld is FourSteps or ArrayWorld is EightSteps:
        if plan.estimate == LATTICE:
            return advance(search, world, &plan.lattice, budget)
    return advance(search, world, &nothing, budget)


cdef Status advance_planned(Search* search, Plan* plan, int64_t budget) noexcept nogil:
    if plan.world == FOUR_STEPS:
        return advance_in(search, plan, <FourSteps*>&plan.stepping, budget)
    if plan.world == EIGHT_STEPS:
        return advance_in(search, plan, <EightSteps*>&plan.stepping, budget)
    if plan.world == LISTED_STEPS:
        return advance_in(search, plan, <ListedSteps*>&plan.stepping, budget)
    if plan.world == FOUR_JUMPS:
        return advance_in(search, plan, <FourJumps*>&plan.jumping, budget)
    return advance_in(search, plan, <EightJumps*>&plan.jumping, budget)


cdef Kernels table = Kernels(advance_planned, survey_part, build_lines, weigh_lattice)
KERNELS = PyCapsule_New(&table, NULL, NULL)
