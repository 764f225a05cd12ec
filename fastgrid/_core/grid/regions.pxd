# Which cells may be connected: a union-find forest with an entry for each cell.
#
# An entry is the cell's parent or, at a root, minus the size of its region. Moves count in both
# directions, and regions only ever merge, so different roots always prove that there is no route.

from libc.stdint cimport int64_t

from .graph cimport Edit, Graph, is_open, row_of
from .steps cimport cell_at, joining_moves, landing


cdef inline int64_t region_of(const int* regions, int64_t cell) noexcept nogil:
    while regions[cell] >= 0:
        cell = regions[cell]
    return cell


cdef inline int64_t merge(int* regions, int64_t root, int64_t other) noexcept nogil:
    """Join two roots, the smaller under the larger, and return the one that remains."""
    if root == other:
        return root
    if regions[root] > regions[other]:
        root, other = other, root
    regions[root] += regions[other]
    regions[other] = root
    return root


cdef inline void join_neighbours(int* regions, const Graph* grid, int64_t cell) noexcept nogil:
    """Merge an open cell's region with those of the cells that it leads to and from."""
    cdef int64_t row = row_of(grid, cell)
    cdef int64_t root = region_of(regions, cell)
    cdef int64_t neighbour
    cdef int move, side
    for side in range(1 if grid.moves.two_way else 2):
        for move in range(joining_moves(grid.moves)):
            neighbour = landing(grid, row, cell - row * grid.cols, move, 1 - 2 * side)
            if neighbour >= 0:
                root = merge(regions, root, region_of(regions, neighbour))


cdef inline void label_cells(
    int* regions, const Graph* grid, int64_t first, int64_t end
) noexcept nogil:
    """Label these cells, given the earlier ones. Every entry starts as -1."""
    cdef const float* weights = grid.weights
    cdef int64_t cols = grid.cols
    cdef bint by_edges = (
        grid.moves.compass != 0 and not grid.moves.has_bars and joining_moves(grid.moves) == 4
    )
    cdef int64_t col = first % cols
    cdef int64_t root = -1  # of the cell on the left, when that is known
    cdef int64_t cell
    for cell in range(first, end):
        if not is_open(weights[cell]):
            root = -1
        elif not by_edges or col == 0 or cell < cols:
            join_neighbours(regions, grid, cell)
            root = -1
        elif root >= 0 and is_open(weights[cell - cols - 1]) and regions[cell] == -1:
            # The cell above, if open, has joined the one on the left already.
            regions[cell] = root
            regions[root] -= 1
        else:
            root = region_of(regions, cell)
            if is_open(weights[cell - 1]):
                root = merge(regions, region_of(regions, cell - 1), root)
            if is_open(weights[cell - cols]):
                root = merge(regions, region_of(regions, cell - cols), root)
        col = col + 1 if col + 1 < cols else 0


cdef inline void join_round(int* regions, const Graph* grid, int64_t cell) noexcept nogil:
    """A cell that opens lets steps pass over it, or its corners. Only where some steps are barred
    can those join what its own do not."""
    cdef int64_t reach = grid.moves.reach if grid.moves.has_bars and grid.moves.compass else 0
    cdef int64_t row = row_of(grid, cell)
    cdef int64_t col = cell - row * grid.cols
    cdef int64_t near_row, near_col
    for near_row in range(row - reach, row + reach + 1):
        for near_col in range(col - reach, col + reach + 1):
            cell = cell_at(grid, near_row, near_col)
            if cell >= 0 and is_open(grid.weights[cell]):
                join_neighbours(regions, grid, cell)


cdef inline void regions_on_edit(const Graph* grid, bint* exact, const Edit* edit) noexcept nogil:
    """A new wall may split a region, which leaves the forest true but not exact."""
    if is_open(edit.old) and not is_open(edit.new):
        exact[0] = False
    elif is_open(edit.new) and not is_open(edit.old) and grid.regions != NULL:
        join_round(<int*>grid.regions, grid, edit.cell)
