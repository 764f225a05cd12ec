# The hot loops are compiled once for each kind of processor, and reached through this table.

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int64_t, uint16_t, uint64_t, uint8_t

from ..base.buffers cimport Cells
from ..base.platform cimport has_avx2
from ..base.rounding cimport Limit
from ..base.status cimport Status
from ..estimates.landmarks cimport LandmarkEstimate, Outlook, Targets
from ..grid.graph cimport Graph
from ..grid.survey cimport Survey
from ..search.state cimport SearchState
from ..worlds.tiles.lanes cimport Lanes
from ..worlds.tiles.store cimport TileStore
from ..worlds.tiles.world cimport TileWorld
from .launch cimport Side


cdef struct Kernels:
    Status (*advance)(Side* side, int64_t budget) noexcept nogil
    Status (*visit_tiles)(SearchState* search, TileWorld* world, int64_t budget) noexcept nogil
    int64_t (*point_band)(
        Lanes* lanes, const Graph* grid, const TileStore* tiles, const double* costs,
        uint16_t* moves, const Limit* limit, int64_t top,
    ) noexcept nogil
    bint (*survey_part)(Survey* survey, const Graph* grid, uint64_t* packed) noexcept nogil
    void (*weigh_flags)(const uint8_t* flags, float* weights, int64_t count) noexcept nogil
    bint (*build_lines)(const Graph* grid) noexcept nogil
    bint (*quantise)(
        const Graph* grid, const double* costs, double per_quantum, uint16_t* plane, int64_t first,
        int64_t end,
    ) noexcept nogil
    Outlook (*init_landmarks)(
        LandmarkEstimate* estimate, Targets* targets, const Graph* grid, const Cells* starts,
        const int64_t* goals, int64_t count, double known_cost,
    ) noexcept nogil


cdef inline const Kernels* best_kernels() except NULL:
    """FASTGRID_KERNELS=baseline passes AVX2 over, so that the other build can be tested."""
    avx2 = has_avx2() and __import__("os").environ.get("FASTGRID_KERNELS") != "baseline"
    name = "fastgrid._core.query.kernels_" + ("avx2" if avx2 else "baseline")
    capsule = __import__(name, fromlist=["KERNELS"]).KERNELS
    return <const Kernels*>PyCapsule_GetPointer(capsule, NULL)
