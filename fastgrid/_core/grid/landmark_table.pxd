# Reading the landmarks' table, and knowing whether it still holds.

from libc.stdint cimport int64_t

from ..base.platform cimport float_of
from .graph cimport Edit, Landmarks, is_open


cdef inline const int* potentials(const Landmarks* landmarks, int64_t cell) noexcept nogil:
    return landmarks.table + cell * landmarks.lanes


cdef inline bint undercuts(float weight, const Landmarks* landmarks, int64_t cell) noexcept nogil:
    """Whether a weight is cheaper than the one that the landmarks were measured with."""
    cdef float baseline = float_of(potentials(landmarks, cell)[landmarks.lanes - 1])
    return is_open(weight) and not weight >= baseline


cdef inline void landmarks_on_edit(Landmarks* landmarks, const Edit* edit) noexcept nogil:
    if landmarks.table != NULL:
        landmarks.undercut_cells += undercuts(edit.new, landmarks, edit.cell)
        landmarks.undercut_cells -= undercuts(edit.old, landmarks, edit.cell)


cdef inline bint landmarks_hold(const Landmarks* landmarks) noexcept nogil:
    return landmarks.table != NULL and landmarks.undercut_cells == 0
