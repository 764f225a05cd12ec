# A lower bound from the potentials that prepare() has measured.
#
# Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", SODA 2005.

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int64_t, uint32_t

from ..grid.graph cimport MAX_LANES, Graph, Landmarks, Metric
from ..grid.landmark_table cimport potentials
from .distance cimport PlanarEstimate, init_planar


cdef struct LandmarkEstimate:
    PlanarEstimate planar
    Landmarks landmarks
    const float* weights
    double offset
    int low[MAX_LANES]  # the range of the goals' potentials
    int high[MAX_LANES]


cdef inline int landmark_quanta(const LandmarkEstimate* estimate, uint32_t cell) noexcept nogil:
    """How far the furthest of a cell's potentials lies outside the range of the goals'."""
    cdef const int* values = potentials(&estimate.landmarks, cell)
    cdef int most = 0
    cdef int lane
    for lane in range(MAX_LANES):  # a fixed count vectorises best; see init_landmarks
        most = max(most, max(estimate.low[lane] - values[lane], values[lane] - estimate.high[lane]))
    return most


cdef inline double landmark_cost(const LandmarkEstimate* estimate, uint32_t cell) noexcept nogil:
    cdef const Landmarks* landmarks = &estimate.landmarks
    cdef double cost = landmark_quanta(estimate, cell) * landmarks.quantum + estimate.offset
    if landmarks.end_share != 0:
        cost -= landmarks.end_share * estimate.weights[cell]
    return cost


cdef inline void init_landmarks(
    LandmarkEstimate* estimate, const Graph* grid, const Metric* metric,
    const int64_t* goals, int64_t count,
) noexcept nogil:
    cdef const Landmarks* landmarks = &grid.landmarks
    cdef const int* values
    cdef int used = landmarks.lanes - 1
    cdef double lightest = INFINITY
    cdef int64_t index
    cdef int lane
    init_planar(&estimate.planar, grid, metric, goals, count)
    estimate.landmarks = landmarks[0]
    estimate.weights = grid.weights
    for lane in range(MAX_LANES):  # the lanes that are not potentials get ranges that hold anything
        estimate.low[lane] = INT32_MAX if lane < used else 0
        estimate.high[lane] = 0 if lane < used and landmarks.two_way else INT32_MAX
    for index in range(count):
        values = potentials(landmarks, goals[index])
        lightest = min(lightest, grid.weights[goals[index]])
        for lane in range(used):
            estimate.low[lane] = min(estimate.low[lane], values[lane])
            estimate.high[lane] = max(estimate.high[lane], values[lane])
    # With steps of one length, the cost of entering cells is their mean cost plus half a step on
    # the last cell, less half a step on the first.
    estimate.offset = landmarks.end_share * lightest - landmarks.rounding * landmarks.quantum
