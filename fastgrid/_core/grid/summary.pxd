# The conclusions drawn from a survey, and keeping them true across edits.

from libc.float cimport FLT_MAX
from libc.stdint cimport int64_t, uint32_t, uint64_t

from .graph cimport Edit, Graph, Summary, is_open
from .survey cimport Survey


cdef enum:
    CHEAP_PARTS = 4  # the floor may pass over this many parts,
    CHEAP_CELLS = 16  # if they have no more than this many cells below it
    SAMPLES = 32  # enough to tell a quarter from none


cdef inline void raise_floor(const Survey* survey, Graph* grid) noexcept nogil:
    """Keep a few very cheap cells from weakening the estimate everywhere.

    No route enters a cell twice, so together they can save it at most their shortfall.
    """
    cdef float[CHEAP_PARTS + 1] least
    cdef float floor, weight
    cdef double shortfall = 0
    cdef int part, rank
    cdef int cheap = 0
    cdef int64_t cell, end
    for rank in range(CHEAP_PARTS + 1):
        least[rank] = FLT_MAX
    for part in range(survey.parts):
        weight = survey.part_lowest[part]
        for rank in range(CHEAP_PARTS + 1):
            least[rank], weight = min(least[rank], weight), max(least[rank], weight)
    floor = least[CHEAP_PARTS]
    if not is_open(floor) or floor <= 1.5 * survey.lowest:
        return
    for part in range(survey.parts):
        if survey.part_lowest[part] < floor:
            end = min((part + 1) * survey.part_size, grid.rows * grid.cols)
            for cell in range(part * survey.part_size, end):
                if grid.weights[cell] < floor:
                    shortfall += <double>floor - grid.weights[cell]
                    cheap += 1
                    if cheap > CHEAP_CELLS:
                        return
    grid.summary.floor = floor
    grid.summary.shortfall = shortfall
    grid.summary.cheap_cells = cheap


cdef inline void sample_weights(Graph* grid, float highest) noexcept nogil:
    cdef Summary* summary = &grid.summary
    cdef uint64_t cells = grid.rows * grid.cols
    cdef uint32_t fraction = 0
    cdef int at_floor = 0
    cdef int open_count = 0
    cdef float small = highest
    cdef float large = 0
    cdef float weight
    cdef int samples = SAMPLES if cells > 1024 else SAMPLES // 4
    cdef int _
    for _ in range(samples):
        fraction += 0x9E3779B9U  # the golden ratio, which falls in step with no row length
        weight = grid.weights[(fraction * cells) >> 32]
        open_count += is_open(weight)
        at_floor += weight == summary.floor
        small = min(weight if weight > 0 else highest, small)
        large = max(weight if is_open(weight) else 0, large)
    summary.small, summary.large = small, large
    summary.ties_likely = 4 * at_floor >= open_count
    summary.mostly_floor = 8 * at_floor >= 7 * samples


cdef inline void summarise(const Survey* survey, Graph* grid) noexcept nogil:
    cdef float lowest = survey.lowest if is_open(survey.lowest) else 1
    cdef bint uniform = survey.highest <= survey.lowest
    grid.summary = Summary(
        lowest=lowest, least_positive=survey.least_positive, floor=lowest, shortfall=0,
        cheap_cells=0, highest=survey.highest, small=lowest, large=lowest,
        odd_cells=0 if uniform else -1, uniform=uniform, has_walls=survey.has_walls,
        ties_likely=True, mostly_floor=True,
    )
    if not uniform and survey.parts > CHEAP_PARTS:
        raise_floor(survey, grid)
    if not uniform or survey.has_walls and survey.parts > 1:
        sample_weights(grid, survey.highest)
    if grid.summary.small == 0:
        grid.summary.small = 1


cdef inline void summary_on_edit(Summary* summary, const Edit* edit) noexcept nogil:
    summary.has_walls |= not is_open(edit.new)
    if is_open(edit.new) and edit.new > 0:
        summary.least_positive = min(summary.least_positive, edit.new)
        summary.highest = max(summary.highest, edit.new)
    summary.cheap_cells += (edit.new < summary.floor) - (edit.old < summary.floor)
    if edit.new < summary.floor and edit.new != edit.old:
        summary.lowest = min(summary.lowest, edit.new)
        summary.shortfall += <double>summary.floor - edit.new
    elif summary.cheap_cells == 0:
        summary.lowest = summary.floor
        summary.shortfall = 0
    if summary.odd_cells >= 0:
        summary.odd_cells += is_open(edit.new) and edit.new != summary.floor
        summary.odd_cells -= is_open(edit.old) and edit.old != summary.floor
        summary.uniform = summary.odd_cells == 0
