"""Every search, on random maps and moves, against the plain Dijkstra."""

import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import World, assert_same_field, close
from worlds import (
    FACTORS,
    FAMILIES,
    HEURISTICS,
    any_moves,
    draw_rooms,
    families,
    maybe_with_factors,
    open_cell,
    random_cells,
    random_map,
    scatter_walls,
    seeds,
    small_shapes,
    square_moves,
)

import fastgrid

fewer = settings(max_examples=settings.default.max_examples // 6)


def check_every_option(rng, weights, moves, heuristic=None, rounds=1):
    start, moves = open_cell(rng, weights), maybe_with_factors(rng, moves, weights.shape)
    world = World(weights, moves)
    costs = world.costs_from(start)
    plain, prepared = fastgrid.Grid(weights, moves), fastgrid.Grid(weights, moves)
    prepared.prepare()

    def one_shot(*args, **options):
        return fastgrid.astar(weights, *args, moves=moves, **options)

    def sliced(*args, **options):
        search = prepared.search(*args, **options)
        while not search.step(37):
            pass
        return search.path

    for count in [1, 1, 1, rng.choice([2, 5, 12])] * rounds:
        goals = random_cells(rng, weights, count)
        best = min(costs[goal] for goal in goals)
        path = fastgrid.dijkstra(weights, start, goals, moves=moves)
        world.check_optimal(path, start, goals, costs)
        path = fastgrid.greedy(weights, start, goals, moves=moves, heuristic=heuristic)
        assert (path is None) == (best == math.inf)
        if path is not None:
            world.check_path(path, start, goals, cheapest_moves=False)
        for astar in (one_shot, plain.astar, prepared.astar, sliced):
            world.check_optimal(astar(start, goals, heuristic=heuristic), start, goals, costs)
            for limit in (math.inf, best * (1 + 1e-9)):
                path = astar(start, goals, heuristic=heuristic, greed=1.7, max_cost=limit)
                assert (path is None) == (best == math.inf)
                if path is not None:
                    assert path.cost <= min(1.7 * best * (1 + 1e-9), limit)
                    world.check_path(path, start, goals, cheapest_moves=False)
            if 0 < best < math.inf:
                assert astar(start, goals, max_cost=best * (1 + 1e-9)).cost == close(best)
                assert astar(start, goals, max_cost=best * (1 - 1e-9)) is None

    starts = [start, *random_cells(rng, weights, rng.choice([1, 3, 30]))]
    costs_from_any = world.costs_from(*filter(world.is_open, starts))
    for goals in (random_cells(rng, weights, count) for count in (1, 1, 4)):
        for astar in (one_shot, plain.dijkstra, prepared.astar, sliced):
            path = astar(starts, goals)
            assert path is None or (path[0] in starts and world.is_open(path[0]))
            world.check_optimal(path, path and path[0], goals, costs_from_any)
    path = prepared.astar(starts, goals, closest=True)
    world.check_closest(path, path[0], goals, costs=costs_from_any)

    anywhere, *goals = random_cells(rng, weights, rng.choice([2, 2, 4]))
    limit = rng.choice([math.inf, 1.0001 * np.median(costs[costs < math.inf])])
    for astar in (one_shot, prepared.astar):
        for origin in (start, anywhere):
            path = astar(origin, goals, closest=True, max_cost=limit, greed=1)
            world.check_closest(path, origin, goals, limit)


@given(seeds, small_shapes, families, any_moves(), st.sampled_from(HEURISTICS))
def test_small_maps_with_any_moves(rng, shape, family, moves, heuristic):
    check_every_option(rng, random_map(rng, shape, family), moves, heuristic)


@fewer
@given(seeds, families, square_moves() | any_moves())
def test_maps_large_enough_to_change_bucket_widths(rng, family, moves):
    check_every_option(rng, random_map(rng, rng.integers(40, 70, 2), family), moves)


@settings(max_examples=fewer.max_examples // 3)
@given(seeds, st.sampled_from(["hills", "steep hills"]), square_moves())
def test_smooth_terrain(rng, family, moves):
    check_every_option(rng, random_map(rng, rng.integers(100, 120, 2), family), moves, rounds=2)


@fewer
@given(seeds, st.sampled_from([61, 62, 63, 64, 65, 126, 127, 128, 129]), square_moves())
def test_walls_only_maps_of_widths_around_a_word(rng, width, moves):
    weights = np.full((rng.integers(17, 50), width), rng.choice([1, 0.3]), np.float32)
    draw_rooms(rng, weights, rng.integers(25))
    scatter_walls(rng, weights, rng.choice([0, 0.005, 0.02]))
    weights = weights.T.copy() if rng.random() < 0.5 else weights
    check_every_option(rng, weights, moves, rounds=2)


@fewer
@given(seeds, square_moves())
def test_even_ground_with_a_few_other_weights(rng, moves):
    weights = FAMILIES["patches"](rng, rng.integers(60, 90, 2)).astype(np.float32)
    draw_rooms(rng, weights, rng.integers(15))
    check_every_option(rng, weights, moves, rounds=2)


@settings(max_examples=2 * fewer.max_examples)
@given(seeds, square_moves(), st.sampled_from(["wind", "a few barred", "a few odd", "a few odd"]))
def test_even_ground_with_factors_that_are_nearly_all_alike(rng, moves, kind):
    weights = FAMILIES[rng.choice(["ones", "ones", "patches"])](rng, rng.integers(45, 70, 2))
    draw_rooms(rng, weights, rng.integers(15))
    sizes = np.where(rng.random(3) < 0.8, (len(moves.steps), *weights.shape), 1)
    moves = fastgrid.Moves(**moves._rules(), factors=FACTORS[kind](rng, tuple(sizes)))
    check_every_option(rng, np.float32(weights), moves)


@given(seeds, small_shapes, families, any_moves(), st.booleans())
def test_distance_field(rng, shape, family, moves, limited):
    weights, moves = random_map(rng, shape, family), maybe_with_factors(rng, moves, shape)
    world = World(weights, moves)
    sources = random_cells(rng, weights, rng.integers(4))
    expected = world.costs_from(*filter(world.is_open, sources))
    limit = 1.0001 * np.median([0, *expected[expected < math.inf]]) if limited else math.inf
    expected[expected > limit] = math.inf
    actual = fastgrid.distance_field(weights, sources, moves=moves, max_cost=limit)
    assert_same_field(actual, expected)


@given(seeds, small_shapes, families, any_moves())
def test_flow_field(rng, shape, family, moves):
    weights, moves = random_map(rng, shape, family), maybe_with_factors(rng, moves, shape)
    start = open_cell(rng, weights)
    goals = random_cells(rng, weights, rng.integers(1, 4))
    flow = fastgrid.flow_field(weights, goals, moves=moves)
    path = flow.path(start)
    World(weights, moves).check_optimal(path, start, goals)
    if path is None:
        assert flow.cost[start] == math.inf
        assert tuple(flow.step(start)) == start
    else:
        assert flow.cost[start] == path.cost
        assert flow.step(np.asarray(path)).tolist() == [*map(list, path[1:]), list(path[-1])]


@given(seeds, small_shapes, families, any_moves(), st.sampled_from([1, 3]))
def test_callback_worlds(rng, shape, family, moves, goal_count):
    weights, moves = random_map(rng, shape, family), maybe_with_factors(rng, moves, shape)
    start = open_cell(rng, weights)
    goals = random_cells(rng, weights, goal_count)
    world = World(weights, moves)

    def step_cost(source, _, move):
        shares = world.lines[move][0].items()
        paid = sum(part * float(weights[world.moved(source, by)]) for by, part in shares)
        return moves.lengths[move] * paid

    options = {"moves": moves, "blocked": lambda cell: not world.is_open(cell)}
    path = fastgrid.astar_implicit(shape, start, goals, step_cost=step_cost, **options)
    world.check_optimal(path, start, goals)
    starts = [*random_cells(rng, weights, 3), start]
    path = fastgrid.astar_implicit(shape, starts, goals, step_cost=step_cost, **options)
    costs = world.costs_from(*filter(world.is_open, starts))
    world.check_optimal(path, path and path[0], goals, costs)
    unweighted = World(np.where(weights < 3.4e38, 1, np.inf), moves)
    for heuristic in HEURISTICS:
        path = fastgrid.astar_implicit(shape, start, goals, heuristic=heuristic, **options)
        unweighted.check_optimal(path, start, goals)
