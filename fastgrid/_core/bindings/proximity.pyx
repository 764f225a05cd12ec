"""Straight-line distances to the nearest wall, and the nearest open cell."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint32_t

import numpy as np

from ..base.buffers cimport data_of
from ..base.crew cimport heed_interrupts
from ..base.parabolas cimport Parabola, add_parabola
from ..grid.graph cimport CELL_LIMIT, Graph, is_open, row_of, wrapped
from ..grid.steps cimport cell_at
from .terrain cimport Terrain


cdef enum:
    NONE = CELL_LIMIT  # no two rows are this far apart
    BAND_CELLS = 1 << 18  # between looks for Ctrl-C


cdef void spread_gaps(
    uint32_t* gaps, const Graph* grid, int64_t row, int64_t from_row, bint of_open
) noexcept nogil:
    cdef const float* weights = grid.weights + row * grid.cols
    cdef const uint32_t* earlier = gaps + from_row * grid.cols
    cdef uint32_t* here = gaps + row * grid.cols
    cdef int64_t col
    for col in range(grid.cols):
        here[col] = min(here[col], earlier[col] + <uint32_t>1) * (is_open(weights[col]) != of_open)


cdef object column_gaps(const Graph* grid, bint of_open):
    """For each cell, how many rows away the nearest wall in its column is, or open cell."""
    table = np.full((grid.rows, grid.cols), NONE, np.uint32)
    cdef uint32_t* gaps = <uint32_t*>data_of(table)
    cdef int64_t count = grid.rows * (1 + grid.moves.wrap_rows)
    cdef int64_t band = BAND_CELLS // grid.cols + 1
    cdef int64_t first, index, row, from_row
    cdef int way
    for way in (1, -1):
        for first in range(0, count, band):
            with nogil:
                for index in range(first, min(first + band, count)):
                    row = index % grid.rows if way > 0 else grid.rows - 1 - index % grid.rows
                    from_row = wrapped(row - way, grid.rows, True) if index else row
                    spread_gaps(gaps, grid, row, from_row, of_open)
            heed_interrupts()
    return table


cdef void measure_row(
    double* out, const uint32_t* gaps, const Graph* grid, Parabola* envelope
) noexcept nogil:
    cdef double width = grid.moves.col_width
    cdef double aspect = grid.moves.row_height / width
    cdef int64_t cols = grid.cols
    cdef int64_t margin = cols // 2 * grid.moves.wrap_cols
    cdef int64_t count = 0, index = 0
    cdef int64_t position, col
    cdef double apart
    for position in range(-margin, cols + margin):
        col = wrapped(position, cols, True)
        if gaps[col] != NONE:
            apart = gaps[col] * aspect
            count = add_parabola(envelope, count, Parabola(col, position, apart * apart, -INFINITY))
    for col in range(cols):
        while index + 1 < count and envelope[index + 1].first <= col:
            index += 1
        out[col] = (col - envelope[index].position) ** 2 + envelope[index].height
    for col in range(cols):
        out[col] = width * sqrt(out[col]) if count else INFINITY


def wall_distances(Terrain terrain not None):
    cdef const Graph* grid = &terrain.grid
    table = column_gaps(grid, False)
    result = np.empty((grid.rows, grid.cols))
    room = np.zeros(2 * grid.cols * sizeof(Parabola) // 8)
    cdef const uint32_t* gaps = <const uint32_t*>data_of(table)
    cdef double* out = <double*>data_of(result)
    cdef Parabola* envelope = <Parabola*>data_of(room)
    cdef int64_t band = BAND_CELLS // grid.cols + 1
    cdef int64_t top, row
    for top in range(0, grid.rows, band):
        with nogil:
            for row in range(top, min(top + band, grid.rows)):
                measure_row(out + row * grid.cols, gaps + row * grid.cols, grid, envelope)
        heed_interrupts()
    return result


cdef struct Lookout:
    const Graph* grid
    const uint32_t* gaps  # NULL until looking at the cells has cost what making these does
    int64_t work
    int64_t nearest
    double least  # its squared distance, or how far to look


cdef void look_in_column(Lookout* lookout, int64_t row, int64_t col, double across) noexcept nogil:
    cdef const Graph* grid = lookout.grid
    cdef int64_t apart = 0 if lookout.gaps == NULL else lookout.gaps[row * grid.cols + col]
    cdef int64_t cell, way
    cdef double squared
    lookout.work += 1
    while apart < grid.rows:
        squared = across ** 2 + (apart * grid.moves.row_height) ** 2
        if squared >= lookout.least:
            return
        for way in range(-1, 2, 2):
            cell = cell_at(grid, row + way * apart, col)
            if cell >= 0 and is_open(grid.weights[cell]):
                lookout.nearest, lookout.least = cell, squared
                return
        apart += 1
        lookout.work += 2


cdef void look_round(Lookout* lookout, int64_t cell, double radius) noexcept nogil:
    cdef const Graph* grid = lookout.grid
    cdef int64_t row = row_of(grid, cell)
    cdef int64_t apart = 0
    cdef int64_t col, way
    lookout.least = radius * radius
    while apart < grid.cols and (apart * grid.moves.col_width) ** 2 < lookout.least:
        for way in range(-1 if apart else 1, 2, 2):
            col = wrapped(cell - row * grid.cols + way * apart, grid.cols, grid.moves.wrap_cols)
            if col >= 0:
                look_in_column(lookout, row, col, apart * grid.moves.col_width)
        apart += 1


def nearest_open_cells(Terrain terrain not None, cells):
    """For flat indices, which are replaced."""
    cdef const Graph* grid = &terrain.grid
    cdef int64_t* found = <int64_t*>data_of(cells)
    cdef Lookout lookout = Lookout(grid, NULL, 0, -1, 0)
    cdef double furthest = grid.rows * grid.moves.row_height + grid.cols * grid.moves.col_width
    cdef int64_t next_signals = BAND_CELLS
    cdef int64_t index
    cdef double radius
    terrain.enter()
    try:
        for index in range(len(cells)):
            lookout.nearest, radius = -1, min(grid.moves.row_height, grid.moves.col_width)
            while lookout.nearest < 0:
                if radius > 2 * furthest:
                    raise ValueError("every cell is a wall, so none is the nearest open one")
                if lookout.gaps == NULL and lookout.work > grid.rows * grid.cols // 4:
                    table = column_gaps(grid, True)
                    lookout.gaps = <const uint32_t*>data_of(table)
                look_round(&lookout, found[index], radius)
                radius *= 2
                if lookout.work > next_signals:
                    next_signals = lookout.work + BAND_CELLS
                    heed_interrupts()
            found[index] = lookout.nearest
    finally:
        terrain.leave()
