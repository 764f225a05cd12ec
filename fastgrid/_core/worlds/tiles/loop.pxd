# The loop over tiles. They work out their own keys, so it needs no estimate.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from ...base.platform cimport rarely
from ...base.status cimport NO_MEMORY, RUNNING, Status
from ...base.vectors cimport (
    add, below, f64x4, lane_bits, lesser, load, splat, store, subtract_bits,
)
from ...estimates.dispatch cimport (
    NoEstimate, completed, look_up_all, make_consistent, remaining_cost, settled_key,
)
from ...grid.graph cimport Graph
from ...grid.steps cimport has_seams
from ...search.labels cimport Labels, touch
from ...search.proposals cimport Proposals, propose, reserve
from ...search.state cimport Entry, Meeting, SearchState
from .landmark_keys cimport prefetch_rim
from .lanes cimport ABREAST, Lanes, Placement, cell_in_lanes, face_lanes, total_of
from .loading cimport from_tile_edge, load_tiles, prefetch_weights, save_tiles
from .offers cimport make_offers
from .pricing cimport price_steps
from .seams cimport cross_seams
from .store cimport SIDE, Tile, TileStore, cost_in, find_room, left_of, no_tile, top_of
from .sweep cimport settle
from .world cimport LOADING_WORK, TileWorld, mail


ctypedef TileWorld World
ctypedef NoEstimate Estimate


cdef struct Visits:
    uint32_t nodes[ABREAST]
    Tile homes[ABREAST]
    Placement places[ABREAST]
    Tile neighbourhoods[ABREAST * 9]
    double offers[ABREAST * 9]  # the key under which to file each neighbour


cdef inline bint copy_neighbourhood(
    Tile* out, Lanes* lanes, const TileStore* tiles, int64_t node
) noexcept nogil:
    """3 x 3 tiles, with infinite costs in those that have none. Says whether any has."""
    cdef const Tile* tile
    cdef bint has_any = False
    cdef int row, col
    for row in range(3):
        for col in range(3):
            tile = &tiles.tiles[node + (row - 1) * tiles.across + col - 1]
            out[3 * row + col].costs = <double*>(
                <size_t>tile.costs | <size_t>&lanes.unreached[0] * (tile.costs == NULL)
            )
            out[3 * row + col].stride = tile.stride
            has_any |= tile.costs != NULL
    return has_any


cdef inline void face_the_search(Placement* place, const Tile* around) noexcept nogil:
    """Mirror a tile so that its cheapest corner is at the top left."""
    cdef double least = INFINITY
    cdef double cost
    cdef int corner, low, right
    cdef int cheapest = 0
    for corner in range(4):
        low, right = corner >> 1, corner & 1
        cost = min(
            cost_in(&around[1 + 6 * low], low - 1, -right)[0],
            cost_in(&around[3 + 2 * right], -low, right - 1)[0],
        )
        cheapest = corner if cost < least else cheapest
        least = min(cost, least)
    place.down, place.across = 1 - (cheapest & 2), 1 - 2 * (cheapest & 1)


cdef inline void note_meeting(const TileWorld* world, const Visits* visits) noexcept nogil:
    """Look for a cheaper way through the tiles or their rims to the search from the other end."""
    cdef const Placement* places = &visits.places[0]
    cdef Lanes* lanes = world.lanes
    cdef Tile[ABREAST * 9] opposite
    cdef f64x4 least = splat(world.meeting.cost)
    cdef bint is_near = False
    cdef int rim = lanes.rim
    cdef int64_t lane, row, col, at
    for lane in range(ABREAST):
        is_near |= copy_neighbourhood(
            &opposite[9 * lane], lanes, world.opposite, visits.nodes[lane]
        )
    if not is_near:
        return
    load_tiles(lanes.spare, opposite, places, rim)
    for row in range(-rim, SIDE + rim):
        for col in range(-rim, SIDE + rim):
            at = cell_in_lanes(row, col)
            store(&lanes.spare[at], add(load(&lanes.costs[at]), load(&lanes.spare[at])))
            least = lesser(load(&lanes.spare[at]), least)
    if not lane_bits(below(least, splat(world.meeting.cost))):
        return
    for row in range(-rim, SIDE + rim):
        for col in range(-rim, SIDE + rim):
            for lane in range(ABREAST):
                if rarely(lanes.spare[cell_in_lanes(row, col) + lane] < world.meeting.cost):
                    world.meeting[0] = Meeting(
                        lanes.spare[cell_in_lanes(row, col) + lane],
                        (places[lane].top + from_tile_edge(row, places[lane].down))
                        * world.opposite.grid.cols
                        + places[lane].left + from_tile_edge(col, places[lane].across),
                    )


cdef inline int64_t count_reached(const Lanes* lanes, int count) noexcept nogil:
    """In the first `count` lanes, among a sample of one cell from each row and each column."""
    cdef f64x4 reached = splat(0)
    cdef int row, at
    for row in range(SIDE):
        at = cell_in_lanes(row, 7 * row % SIDE)
        reached = subtract_bits(reached, below(load(&lanes.costs[at]), splat(INFINITY)))
    return total_of(reached, count)


cdef inline void visit_abreast(const TileWorld* world, Visits* visits, int count) noexcept nogil:
    cdef const Graph* grid = world.tiling.tiles.grid
    cdef Placement* places = &visits.places[0]
    cdef Lanes* lanes = world.lanes
    cdef int64_t reached, work
    cdef int lane
    lanes.in_use = (1 << count) - 1
    for lane in range(ABREAST):
        if lane >= count:
            places[lane] = places[count - 1]
            continue
        prefetch_weights(grid, &places[lane])
        face_the_search(&places[lane], &visits.neighbourhoods[9 * lane])
        if world.landmarks != NULL:
            prefetch_rim(world.landmarks, &places[lane])
    load_tiles(lanes.costs, visits.neighbourhoods, places, lanes.rim)
    price_steps(lanes, grid, places)
    reached = count_reached(lanes, count)
    work = LOADING_WORK + settle(lanes, world.nudging)
    reached = count_reached(lanes, count) - reached
    world.tiling.spare_work += world.tiling.earning * reached - work
    save_tiles(lanes, visits.homes, places)
    make_offers(world, places, visits.offers)
    if world.opposite != NULL:
        note_meeting(world, visits)


cdef inline Status relax(
    SearchState* search, World* world, const Entry* entries, int count
) noexcept nogil:
    cdef TileStore* tiles = &world.tiling.tiles
    cdef Visits visits
    cdef Tile home = no_tile()
    cdef int lane, part
    cdef uint32_t node
    cdef double key
    for lane in range(ABREAST):  # spare lanes repeat the last tile
        node = visits.nodes[lane] = entries[min(lane, count - 1)].node
        search.labels.cost[node] = 0
        if lane < count:
            home = tiles.tiles[node] if tiles.tiles[node].costs != NULL else find_room(tiles, node)
        if home.costs == NULL:
            return NO_MEMORY
        visits.homes[lane] = home
        visits.places[lane] = Placement(top_of(tiles, node), left_of(tiles, node), 1, 1)
        copy_neighbourhood(&visits.neighbourhoods[9 * lane], world.lanes, tiles, node)
    face_lanes(world.lanes, world.sense)
    visit_abreast(world, &visits, count)
    if not reserve(&search.proposals, 9 * count):
        return NO_MEMORY
    for lane in range(count):
        if tiles.tiles[visits.nodes[lane]].costs == NULL:  # only now has it costs to be read
            tiles.tiles[visits.nodes[lane]] = visits.homes[lane]
        if rarely(visits.homes[lane].is_unsettled):
            tiles.tiles[visits.nodes[lane]].is_unsettled = False
        for part in range(9):
            node = visits.nodes[lane] + (part // 3 - 1) * tiles.across + part % 3 - 1
            key = visits.offers[9 * lane + part]
            if world.outbox == NULL or tiles.tiles[node].owner in (0, world.owner):
                propose(&search.proposals, node, 0, key, key < INFINITY)
            elif key < INFINITY and not mail(world.outbox, node, key):
                return NO_MEMORY
    for lane in range(count if rarely(has_seams(tiles.grid.moves)) else 0):
        if not cross_seams(search, world, visits.nodes[lane]):
            return NO_MEMORY
    return RUNNING


cdef inline uint32_t cell_of(const SearchState* _search, uint32_t node) noexcept nogil:
    return node


cdef inline const uint32_t* proposed_cells(SearchState* search) noexcept nogil:
    return search.proposals.node


cdef inline void note_way_back(
    SearchState* _search, Labels* labels, const Proposals* proposals, int64_t index, bint _better
) noexcept nogil:
    touch(labels, proposals.node[index])


cdef inline uint32_t way_back(SearchState* _search, uint32_t _node) noexcept nogil:
    return 0


include "../../search/loop.pxi"
