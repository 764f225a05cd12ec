"""Which cells lie on some route between two cells that never crosses itself.

They are the biconnected component of an imaginary edge between the two, found by Hopcroft and
Tarjan's depth-first search.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t

import numpy as np

from .._core.base.buffers cimport data_of


cdef struct Visit:
    int cell
    int parent  # these two are visit numbers, counted from 1
    int lowest  # the earliest that its subtree has an edge to
    int sides_tried


def on_simple_routes(is_open, int64_t start, int64_t goal):
    """A bool array like `is_open`, whose border must be False, for 4 moves."""
    cdef int64_t cols = is_open.shape[1]
    cdef int64_t[4] offsets = [-cols, 1, cols, -1]
    cdef const uint8_t* open_cells = <const uint8_t*>data_of(is_open)
    result = np.zeros_like(is_open)
    numbering = np.zeros(is_open.size, np.intc)
    visit_memory = np.empty((is_open.size + 1, 4), np.intc)
    cdef uint8_t* on_route = <uint8_t*>data_of(result)
    cdef int* numbers = <int*>data_of(numbering)
    cdef Visit* visits = <Visit*>data_of(visit_memory)
    cdef Visit* visit
    cdef int count = 2
    cdef int current = 2
    cdef int64_t neighbour
    cdef int64_t turns = 0
    numbers[start], numbers[goal] = 1, 2
    visits[1], visits[2] = Visit(start, 0, 1, 4), Visit(goal, 1, 1, 0)
    while current != 1:
        visit = &visits[current]
        if visit.sides_tried == 4:
            current = visit.parent
            visits[current].lowest = min(visits[current].lowest, visit.lowest)
            continue
        neighbour = visit.cell + offsets[visit.sides_tried]
        visit.sides_tried += 1
        if numbers[neighbour]:
            visit.lowest = min(visit.lowest, numbers[neighbour])
        elif open_cells[neighbour]:
            count += 1
            visits[count] = Visit(neighbour, current, count, 0)
            numbers[neighbour] = current = count
        turns += 1
        if turns % (1 << 20) == 0:
            PyErr_CheckSignals()
    on_route[goal] = True
    for current in range(3, count + 1):
        visit = &visits[current]
        on_route[visit.cell] = visit.lowest < visit.parent and on_route[visits[visit.parent].cell]
        if current % (1 << 20) == 0:
            PyErr_CheckSignals()
    return result
