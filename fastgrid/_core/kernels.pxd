# The hot loops are compiled once for each kind of processor, and reached through this table.

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int64_t, uint64_t

from .lattice cimport Lattice
from .model cimport Map, Status
from .plan cimport Plan
from .platform cimport has_avx2
from .state cimport Search
from .survey cimport Survey


cdef struct Kernels:
    Status (*advance)(Search* search, Plan* plan, int64_t budget) noexcept nogil
    bint (*survey_part)(Survey* survey, const Map* grid, uint64_t* packed) noexcept nogil
    bint (*build_lines)(const Map* grid) noexcept nogil
    bint (*weigh_lattice)(Lattice* lattice, const Map* grid) noexcept nogil


cdef inline const Kernels* best_kernels() except NULL:
    name = "fastgrid._core.loops_avx2" if has_avx2() else "fastgrid._core.loops"
    capsule = __import__(name, fromlist=["KERNELS"]).KERNELS
    return <const Kernels*>PyCapsule_GetPointer(capsule, NULL)
