# The conclusions drawn from a survey, and keeping them true across edits.

from libc.float cimport FLT_MAX
from libc.stdint cimport int64_t, uint32_t, uint64_t

from .graph cimport MOST_LISTED, CheapCells, Edit, Graph, Summary, is_open
from .survey cimport PARTS, Survey


cdef enum:
    FEWEST_PARTS = 5  # to tell a few cheap cells from the usual ones
    SAMPLES = 32  # enough to tell a quarter from none
    BLOCK = 64  # cells that are counted at once


cdef inline int64_t count_below(const float* weights, int64_t count, float limit) noexcept nogil:
    cdef int found = 0
    cdef int64_t cell
    for cell in range(count):
        found += weights[cell] < limit
    return found


cdef inline void list_cheap(CheapCells* cheap, int64_t cell) noexcept nogil:
    if cheap.count < MOST_LISTED:
        cheap.cells[cheap.count] = cell
    cheap.count = min(cheap.count, MOST_LISTED) + 1


cdef inline float usual_lowest(const Survey* survey) noexcept nogil:
    """The median of the parts' least weights, if it is worth having beside the least of all."""
    cdef float[PARTS] least
    cdef int count = 0
    cdef int part, rank
    for part in range(survey.parts):
        if is_open(survey.part_lowest[part]):
            rank, count = count, count + 1
            while rank > 0 and least[rank - 1] > survey.part_lowest[part]:
                least[rank], rank = least[rank - 1], rank - 1
            least[rank] = survey.part_lowest[part]
    if count < FEWEST_PARTS:
        return survey.lowest
    # Where routes tie, even a slightly weaker estimate opens up a great area.
    if least[count // 2] > 1.5 * survey.lowest or least[count // 2] == least[count // 2 + 1]:
        return least[count // 2]
    return survey.lowest


cdef inline int take_samples(const Graph* grid, float* samples) noexcept nogil:
    """Returns how many."""
    cdef uint64_t cells = grid.rows * grid.cols
    cdef uint32_t fraction = 0
    cdef int count = SAMPLES if cells > 1024 else SAMPLES // 4
    cdef int index
    for index in range(count):
        fraction += 0x9E3779B9U  # the golden ratio, which falls in step with no row length
        samples[index] = grid.weights[(fraction * cells) >> 32]
    return count


cdef inline float even_weight(const Graph* grid) noexcept nogil:
    """A weight that many samples have and at most one undercuts, or else 0."""
    cdef float[SAMPLES] samples
    cdef int count = take_samples(grid, samples)
    cdef float least = FLT_MAX, second = FLT_MAX
    cdef int equal = 0
    cdef int index
    for index in range(count):
        if samples[index] < second:
            least, second = min(least, samples[index]), max(least, samples[index])
    for index in range(count):
        equal += samples[index] == second
    return second if 4 * equal >= count and is_open(second) else 0


cdef inline bint raise_floor(const Survey* survey, Graph* grid, float floor) noexcept nogil:
    """Keep a few cheap cells from weakening the estimate everywhere. False if they are many.

    No route enters a cell twice, so together they can save it at most their shortfall.
    """
    cdef double shortfall = 0
    cdef int64_t part, first, cell, end
    for part in range(survey.parts):
        end = min((part + 1) * survey.part_size, grid.rows * grid.cols)
        if not survey.part_lowest[part] < floor:
            continue
        for first from part * survey.part_size <= first < end by BLOCK:
            if first + BLOCK <= end and not count_below(grid.weights + first, BLOCK, floor):
                continue
            for cell in range(first, min(first + BLOCK, end)):
                if grid.weights[cell] < floor:
                    shortfall += <double>floor - grid.weights[cell]
                    list_cheap(grid.cheap, cell)
            if grid.cheap.count > MOST_LISTED:
                grid.cheap.count = 0
                return False
    grid.summary.floor = floor
    grid.summary.shortfall = shortfall
    grid.summary.cheap_cells = grid.cheap.count
    return True


cdef inline void find_floor(const Survey* survey, Graph* grid) noexcept nogil:
    """Samples tell it where the ground is even, and the parts where the cheap cells are few."""
    cdef float by_parts = usual_lowest(survey)
    cdef float by_samples = even_weight(grid) if survey.parts >= FEWEST_PARTS else 0
    if not (by_samples > by_parts and raise_floor(survey, grid, by_samples)):
        raise_floor(survey, grid, by_parts)


cdef inline void sample_weights(Graph* grid, float highest) noexcept nogil:
    cdef Summary* summary = &grid.summary
    cdef float[SAMPLES] samples
    cdef int count = take_samples(grid, samples)
    cdef int at_floor = 0
    cdef int open_count = 0
    cdef float small = highest
    cdef float large = 0
    cdef float weight
    for weight in samples[:count]:
        open_count += is_open(weight)
        at_floor += weight == summary.floor
        small = min(weight if weight > 0 else highest, small)
        large = max(weight if is_open(weight) else 0, large)
    summary.small, summary.large = small or 1, large
    summary.ties_likely = 4 * at_floor >= open_count
    summary.mostly_floor = 8 * at_floor >= 7 * count


cdef inline double least_scale(const Graph* grid) noexcept nogil:
    """What a unit of the metrics' length costs at least, anywhere."""
    return grid.summary.lowest * grid.moves.discount


cdef inline double usual_step(const Graph* grid) noexcept nogil:
    """About what a short one costs."""
    return 0.5 * (<double>grid.summary.small + grid.summary.large) * grid.moves.usual


cdef inline void summarise(const Survey* survey, Graph* grid) noexcept nogil:
    cdef float lowest = survey.lowest if is_open(survey.lowest) else 1
    cdef bint uniform = survey.highest <= survey.lowest
    grid.summary = Summary(
        lowest=lowest, least_positive=survey.least_positive, floor=lowest, shortfall=0,
        cheap_cells=0, highest=survey.highest, small=lowest or 1, large=lowest,
        has_walls=survey.has_walls, ties_likely=True, mostly_floor=True,
    )
    grid.cheap.count = 0
    if not uniform:
        find_floor(survey, grid)
    if not uniform or survey.has_walls and survey.parts > 1:
        sample_weights(grid, survey.highest)


cdef inline void summary_on_edit(Graph* grid, const Edit* edit) noexcept nogil:
    cdef Summary* summary = &grid.summary
    summary.has_walls |= not is_open(edit.new)
    if is_open(edit.new) and edit.new > 0:
        summary.least_positive = min(summary.least_positive, edit.new)
        summary.highest = max(summary.highest, edit.new)
    if edit.old < summary.floor:
        summary.cheap_cells -= 1
        summary.shortfall -= <double>summary.floor - edit.old
    if edit.new < summary.floor:
        summary.cheap_cells += 1
        summary.shortfall += <double>summary.floor - edit.new
        summary.lowest = min(summary.lowest, edit.new)
        list_cheap(grid.cheap, edit.cell)
    if summary.cheap_cells == 0:
        grid.cheap.count = 0
        summary.lowest = summary.floor
        summary.shortfall = 0
