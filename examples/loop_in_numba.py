"""A Numba loop that searches without Python."""

import ctypes

import numba
import numpy as np
from numba.extending import get_cython_function_address

import fastgrid
from fastgrid import capi

POINTER, INTEGER = ctypes.c_void_p, ctypes.c_int64
SIGNATURE = ctypes.CFUNCTYPE(
    ctypes.c_int, POINTER, INTEGER, INTEGER, INTEGER, INTEGER, POINTER, INTEGER, POINTER, POINTER
)
fastgrid_astar = SIGNATURE(get_cython_function_address("fastgrid.capi", "fastgrid_astar"))


@numba.njit(nogil=True)
def route(handle, start, goal, cells):
    """The status, the number of cells and the cost. The path is written to `cells`."""
    count, cost = np.empty(1, np.int64), np.empty(1, np.float64)
    status = fastgrid_astar(
        handle, *start, *goal, cells.ctypes.data, len(cells), count.ctypes.data, cost.ctypes.data
    )
    return status, count[0], cost[0]


@numba.njit(nogil=True)
def round_trip(handle, stops):
    """The cost of visiting the stops in turn and returning."""
    no_cells = np.empty((0, 2), np.int64)
    total = 0.0
    for index in range(len(stops)):
        here, there = stops[index - 1], stops[index]
        total += route(handle, (here[0], here[1]), (there[0], there[1]), no_cells)[2]
    return total


if __name__ == "__main__":
    finder = capi.Finder(fastgrid.Grid(np.ones((10, 10))))
    print(round_trip(finder.handle, np.array([(0, 0), (0, 9), (9, 9)])))
