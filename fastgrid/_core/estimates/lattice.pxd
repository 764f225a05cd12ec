# An estimate that follows the terrain: costs to the goal on a coarse lattice, interpolated.
#
# The lattice has a point every `side` cells, weighted with the cheapest cell of the four blocks
# that meet there. A Dijkstra field on it therefore changes, along any edge or diagonal of a block,
# by no more than the block's cheapest cell allows. Four triangles that meet at the block's centre,
# at the midpoint of its highest and lowest corner, extend that to every step inside it. So the
# estimate is consistent.

from libc.float cimport FLT_MAX
from libc.math cimport fabs
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from ..grid.graph cimport Graph, is_open, row_of, set_shape
from ..search.labels cimport decoded


cdef enum:
    STRIP = 2048  # columns at a time, a multiple of every side
    PROBES = 8


cdef struct Lattice:
    Graph grid  # of the points
    int side_bits
    void* storage
    int64_t capacity  # in points
    float* weights
    double* costs  # for each point, its own and then that of the centre below and to the right

cdef struct LatticeEstimate:
    const double* costs
    uint64_t reciprocal  # these three are the fine map's
    int64_t shift
    int64_t cols
    int64_t side_bits
    int64_t point_cols


cdef inline double lattice_cost(const LatticeEstimate* estimate, uint32_t cell) noexcept nogil:
    cdef int64_t row = (cell * estimate.reciprocal) >> estimate.shift
    cdef int64_t col = cell - row * estimate.cols
    cdef int64_t side = <int64_t>1 << estimate.side_bits
    cdef const double* block = estimate.costs + 2 * (
        (row >> estimate.side_bits) * estimate.point_cols + (col >> estimate.side_bits)
    )
    # How far the cell lies from the centre along each diagonal, downwards.
    cdef int64_t falling = (row & (side - 1)) + (col & (side - 1)) - side
    cdef int64_t rising = (row & (side - 1)) - (col & (side - 1))
    cdef double first = fabs(<double>falling)
    cdef double second = fabs(<double>rising)
    return (
        first * block[(2 * estimate.point_cols + 2) & ~(falling >> 63)]
        + second * block[2 + ((2 * estimate.point_cols - 2) & ~(rising >> 63))]
        + (<double>side - first - second) * block[1]
    )


cdef inline bint is_cut_off(const LatticeEstimate* estimate, uint32_t cell) noexcept nogil:
    """Whether even the lattice has no way from an open cell to the goal."""
    return lattice_cost(estimate, cell) > 1e199


cdef inline int side_bits_for(const Graph* grid) noexcept nogil:
    """Finer lattices guide better, and cost more: both grow with the map."""
    cdef int bits = 2
    while (grid.rows * grid.cols) >> (3 * bits) > 2048:
        bits += 1
    return bits


cdef inline bint lattice_pays(const Graph* grid, int64_t start, int64_t goal) noexcept nogil:
    """Whether the search is long, over ground dearer than the plain estimate knows."""
    cdef int64_t side = <int64_t>1 << side_bits_for(grid)
    cdef int64_t start_row = row_of(grid, start)
    cdef int64_t start_col = start - start_row * grid.cols
    cdef int64_t drow = row_of(grid, goal) - start_row
    cdef int64_t dcol = goal - start - drow * grid.cols
    cdef int64_t cells = grid.rows * grid.cols
    cdef int64_t probe, top, left, row, col
    cdef int dearer = 0
    cdef float least
    if (
        not grid.moves.is_square or not 10000 <= cells <= 1 << 27
        or min(grid.rows, grid.cols) < 8 * side
        or (drow * drow + dcol * dcol) * 8 * side < cells
    ):
        return False
    for probe in range(PROBES):
        top = start_row + drow * (2 * probe + 1) // (2 * PROBES) - side
        left = start_col + dcol * (2 * probe + 1) // (2 * PROBES) - side
        top = min(max(top, 0), grid.rows - 2 * side - 1)
        left = min(max(left, 0), grid.cols - 2 * side - 1)
        least = FLT_MAX
        for row in range(top, top + 2 * side + 1):
            for col in range(left, left + 2 * side + 1):
                least = min(grid.weights[row * grid.cols + col], least)
            if least <= 1.5 * grid.summary.floor:
                break
        else:
            dearer += is_open(least)
    return 4 * dearer > PROBES


cdef inline void lower_points(
    const Graph* grid, Lattice* lattice, int64_t block_row, int64_t left
) noexcept nogil:
    """Lower the points at the corners of one strip of blocks. Blocks include their far edges."""
    cdef int64_t side = <int64_t>1 << lattice.side_bits
    cdef int64_t width = min(STRIP + 1, grid.cols - left)
    cdef int64_t below = lattice.grid.cols
    cdef float* point = lattice.weights + block_row * below + (left >> lattice.side_bits)
    cdef float[STRIP + 1] columns
    cdef const float* weights
    cdef int64_t row, col, first
    cdef float least
    for col in range(width):
        columns[col] = FLT_MAX
    for row in range(block_row * side, min((block_row + 1) * side + 1, grid.rows)):
        weights = grid.weights + row * grid.cols + left
        for col in range(width):
            columns[col] = weights[col] if weights[col] < columns[col] else columns[col]
    first = 0
    while first < min(width, STRIP):
        least = FLT_MAX
        for col in range(first, min(first + side + 1, width)):
            least = min(columns[col], least)
        least = max(least, grid.summary.lowest)  # in case another thread is writing
        if is_open(least):  # a far larger estimate would swallow the costs that are added to it
            least = min(least, 4096 * grid.summary.small)
        point[0] = min(point[0], least)
        point[1] = min(point[1], least)
        point[below] = min(point[below], least)
        point[below + 1] = min(point[below + 1], least)
        point += 1
        first += side


cdef inline bint weigh_lattice(Lattice* lattice, const Graph* grid) noexcept nogil:
    """Lay a lattice over a map. Its summary is left to the caller."""
    cdef int bits = side_bits_for(grid)
    cdef int64_t rows = ((grid.rows - 1) >> bits) + 2
    cdef int64_t cols = ((grid.cols - 1) >> bits) + 2
    cdef int64_t point, block_row, strip
    if rows * cols > lattice.capacity:
        free(lattice.storage)
        lattice.storage = malloc(rows * cols * (2 * sizeof(double) + sizeof(float)))
        lattice.capacity = rows * cols if lattice.storage != NULL else 0
        if lattice.storage == NULL:
            return False
    lattice.side_bits = bits
    lattice.costs = <double*>lattice.storage
    lattice.weights = <float*>(lattice.costs + 2 * rows * cols)
    lattice.grid.weights = lattice.weights
    lattice.grid.moves = grid.moves
    set_shape(&lattice.grid, rows, cols)
    for point in range(rows * cols):
        lattice.weights[point] = FLT_MAX
    for block_row in range(rows - 1):
        for strip in range((grid.cols - 1) // STRIP + 1):
            lower_points(grid, lattice, block_row, strip * STRIP)
    return True


cdef inline void corners_of(
    const Lattice* lattice, const Graph* grid, int64_t cell, int64_t* corners
) noexcept nogil:
    cdef int64_t row = row_of(grid, cell)
    corners[0] = (row >> lattice.side_bits) * lattice.grid.cols + (
        (cell - row * grid.cols) >> lattice.side_bits
    )
    corners[1] = corners[0] + 1
    corners[2] = corners[0] + lattice.grid.cols
    corners[3] = corners[2] + 1


cdef inline void init_lattice(
    LatticeEstimate* estimate, Lattice* lattice, const Graph* grid, const uint64_t* field
) noexcept nogil:
    """Take the costs from the labels of a finished field on the lattice."""
    cdef double* costs = lattice.costs
    cdef int64_t below = 2 * lattice.grid.cols
    cdef int64_t points = lattice.grid.rows * lattice.grid.cols
    cdef int64_t point
    cdef double* at
    for point in range(points):
        # The factor covers the field's margin. Cut-off points stay finite, since they are
        # multiplied by 0.
        costs[2 * point] = min(decoded(field[point]), 1e200) * (1 - 1e-9)
    for point in range(points - lattice.grid.cols - 1):
        at = costs + 2 * point
        at[1] = 0.5 * (
            min(min(at[0], at[2]), min(at[below], at[below + 2]))
            + max(max(at[0], at[2]), max(at[below], at[below + 2]))
        )
    estimate[0] = LatticeEstimate(
        costs, grid.reciprocal, grid.shift, grid.cols, lattice.side_bits, lattice.grid.cols
    )
