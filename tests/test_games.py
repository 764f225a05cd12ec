"""A Grid as a game uses it: long runs of edits and queries, on maps that use every method."""

import math
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import World, close, large_field
from worlds import (
    FAMILIES,
    any_moves,
    draw_rooms,
    families,
    maybe_with_factors,
    one_cell_maze,
    open_cell,
    random_cells,
    seeds,
    square_moves,
)

import fastgrid
from fastgrid import WALL, Grid, Moves

SHAPE = (300, 323)
RULES = {
    "4": Moves(4),
    "8": Moves(8),
    "cutting": Moves(8, corners="any", lengths=1),
    "oblong": Moves(8, corners="one", cell_size=(30, 31), cost="mean"),
    "wrapping": Moves(4, wrap=True),
}


def rooms(rng):
    weights = np.ones(SHAPE, np.float32)
    draw_rooms(rng, weights, 25)
    return weights


def maze(rng):
    weights = np.ones(SHAPE, np.float32)
    for row in range(9, SHAPE[0], 10):
        weights[row] = WALL
        weights[row, rng.integers(SHAPE[1], size=2)] = 1
    return weights


GROUNDS = {
    "rooms": rooms,
    "maze": maze,
    "hills": lambda rng: rooms(rng) * FAMILIES["hills"](rng, SHAPE),
    "noise": lambda rng: FAMILIES["noise"](rng, SHAPE),
}


def some_edit(rng, weights, original):
    """A key and its new weights: a building, mud, a road, a demolition, or putting things back."""
    row, col = rng.integers(weights.shape)
    height, width = rng.choice([(1, 1), (3, 3), (3, 3), (1, 25), (25, 1), (12, 12)])
    key = np.s_[row : row + height, col : col + width]
    return key, [WALL, WALL, 1, 1, 1, 3, 0.5, original[key]][rng.integers(8)]


@pytest.mark.parametrize("prepared", [False, True])
@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("ground", GROUNDS)
def test_a_long_game(ground, rules, prepared):
    rng = np.random.default_rng([len(ground), len(rules), prepared])
    original = np.float32(GROUNDS[ground](rng))
    weights, moves = original.copy(), RULES[rules]
    grid = Grid(weights, moves)
    if prepared:
        grid.prepare()
    for edits in (0, 1, 3, 10, 30, 100, 200):
        for _ in range(edits):
            key, value = some_edit(rng, weights, original)
            grid[key] = weights[key] = value
        world, start = World(weights, moves), open_cell(rng, weights)
        costs = large_field(weights, start, moves)
        for count in (1, 1, 1, 1, 1, 1, 2, 12):
            goals = random_cells(rng, weights, count)
            best = min(costs[goal] for goal in goals)
            world.check_optimal(grid.astar(start, goals), start, goals, costs)
            assert grid.connected(start, goals[0]) == (costs[goals[0]] < math.inf)
            if best < math.inf:
                assert grid.astar(start, goals, max_cost=best).cost == close(best)
                assert grid.astar(start, goals, greed=1.2).cost <= 1.2 * best * (1 + 1e-9)
        search = grid.search(start, goals)
        while not search.step(500):
            pass
        world.check_optimal(search.path, start, goals, costs)


@settings(max_examples=settings.default.max_examples // 5)
@given(seeds, st.just("ones") | families, any_moves(), st.sampled_from([24, math.inf]))
def test_landmarks_are_measured_again_under_every_rule(rng, family, moves, bytes_a_cell):
    weights = np.float32(FAMILIES[family](rng, (37, 45)))
    draw_rooms(rng, weights, 12)
    moves = maybe_with_factors(rng, moves, weights.shape)
    grid, values = Grid(weights, moves), [WALL, 1, 1, weights.min(), weights.min() / 2]
    grid.prepare(max_bytes=bytes_a_cell * weights.size)
    for _ in range(8):
        edited = random_cells(rng, weights, 25)
        for cell in edited:
            grid[cell] = weights[cell] = values[rng.integers(len(values))]
        if rng.random() < 0.2:
            grid[:20, :] = weights[:20, :] = np.where(
                weights < 1e30, 3 * weights.clip(0, 1e30), weights
            )[:20]
        world, start = World(weights, moves), open_cell(rng, weights)
        costs = Grid(weights, moves).distance_field(start)
        for goal in [edited[0], *random_cells(rng, weights, 6)]:
            world.check_optimal(grid.astar(start, goal), start, [goal], costs)


def work_for(grid, pairs, **options):
    return sum(grid.astar(*pair, **options).expanded for pair in pairs)


def open_pairs(rng, weights, count=30):
    reached = np.argwhere(fastgrid.distance_field(weights, open_cell(rng, weights)) < WALL)
    assert len(reached) > weights.size / 4
    return [tuple(map(tuple, pair)) for pair in rng.choice(reached, (count, 2)).tolist()]


@pytest.mark.parametrize("moves", [4, 8])
def test_a_preparation_outlives_edits_that_cheapen_the_ground(moves):
    rng = np.random.default_rng(0)
    weights = np.float32(FAMILIES["hills"](rng, (600, 600)))
    grid, pairs = Grid(weights, moves), open_pairs(rng, weights)
    unprepared = work_for(grid, pairs)
    grid.prepare()
    prepared = work_for(grid, pairs)
    assert 3 * prepared < unprepared
    for row, col in random_cells(rng, weights, 30):
        grid[row : row + 3, col : col + 3] = weights.min()
    assert work_for(grid, pairs) < 1.5 * prepared

    kept = sys.getsizeof(grid)
    grid[:, :] = grid[:, :] / 2
    assert work_for(grid, pairs) > 2 * prepared
    for turn in range(1500):
        grid[0, 0] = 100 + turn
    assert work_for(grid, pairs) < 1.2 * prepared
    assert sys.getsizeof(grid) < 1.2 * kept


def test_a_demolished_wall_leaves_the_landmarks_in_use():
    rng = np.random.default_rng(0)
    weights = maze(rng)
    grid, unprepared, pairs = Grid(weights, 8), Grid(weights, 8), open_pairs(rng, weights)
    grid.prepare()
    grid[149, 160] = unprepared[149, 160] = 1
    assert 1.5 * work_for(grid, pairs) < work_for(unprepared, pairs)


@pytest.mark.parametrize("moves", [4, 8])
def test_a_town_stays_prepared_while_its_buildings_are_chipped_away(moves):
    rng, weights = np.random.default_rng(0), np.ones((600, 600), np.float32)
    for top, left in rng.integers(560, size=(150, 2)):
        weights[top : top + 30, left : left + 30] = WALL
    grid, pairs = Grid(weights, moves), open_pairs(rng, weights)
    grid.prepare()
    for _ in range(4):
        for row, col in rng.choice(np.argwhere(weights == WALL), 100):
            grid[row : row + 2, col : col + 2] = weights[row : row + 2, col : col + 2] = 1
        fresh = Grid(weights, moves)
        unprepared = work_for(fresh, pairs)
        fresh.prepare()
        assert work_for(grid, pairs) < 1.1 * work_for(fresh, pairs) < 0.8 * unprepared
        costs = large_field(weights, pairs[0][0], moves)
        assert all(grid.astar(pairs[0][0], goal).cost == close(costs[goal]) for _, goal in pairs)


@pytest.mark.parametrize("factor", [2, 300])
@pytest.mark.parametrize("moves", [4, 8])
def test_a_preparation_follows_ground_that_becomes_dearer(moves, factor):
    rng = np.random.default_rng(0)
    weights = np.float32(FAMILIES["hills"](rng, (400, 400)))
    grid, pairs = Grid(weights, moves), open_pairs(rng, weights)
    unprepared = work_for(grid, pairs)
    grid.prepare()
    prepared = work_for(grid, pairs)
    grid[:, :] = weights = weights * factor
    for edits in (0, 30, 1500):
        for turn in range(edits):
            grid[0, 0] = weights[0, 0] = 100 * factor + turn
        assert work_for(grid, pairs) < 1.1 * unprepared
        costs = large_field(weights, pairs[0][0], moves)
        assert all(grid.astar(pairs[0][0], goal).cost == close(costs[goal]) for _, goal in pairs)
    assert work_for(grid, pairs) < 1.3 * prepared


@settings(max_examples=settings.default.max_examples // 2)
@given(seeds, square_moves() | any_moves(), st.integers(2, 200), st.booleans())
def test_cheap_cells_on_even_ground(rng, moves, count, prepared):
    weights = np.ones((110, 130), np.float32)
    draw_rooms(rng, weights, rng.choice([0, 4, 12]))
    road = (rng.integers(100, size=2) + rng.integers(2, size=(count, 2)).cumsum(axis=0)) % 110
    cheap = list(map(tuple, road)) if rng.random() < 0.4 else random_cells(rng, weights, count)
    if rng.random() < 0.5:  # some are cheap by their factors, and some by both
        factors = np.ones(weights.shape)
        factors[tuple(np.transpose(cheap))] = rng.choice([0.1, 0.5, 0.95])
        moves, cheap = Moves(**moves._rules(), factors=factors), cheap[::3]
    moves = maybe_with_factors(rng, moves, weights.shape)
    grid = Grid(weights, moves)
    if prepared:
        grid.prepare()
    for cell in cheap:
        grid[cell] = weights[cell] = rng.choice([0, 0.25, 0.5, 0.99])
    world, start = World(weights, moves), cheap[0] if count % 3 else open_cell(rng, weights)
    costs = Grid(weights, moves).distance_field(start)
    for goals in [[cheap[-1]], *(random_cells(rng, weights, n) for n in (1, 1, 1, 1, 3, 40))]:
        world.check_optimal(grid.astar(start, goals), start, goals, costs)
        best = min(costs[goal] for goal in goals)
        assert best == math.inf or grid.astar(start, goals, max_cost=best).cost == close(best)


@settings(max_examples=settings.default.max_examples // 2)
@given(seeds, square_moves(), st.booleans())
def test_corridors_that_bend(rng, moves, prepared):
    weights = one_cell_maze(rng, 24)
    grid = Grid(weights, moves)
    if prepared:
        grid.prepare()
    for edits in (0, 3, 12):
        for cell in random_cells(rng, weights, edits):
            grid[cell] = weights[cell] = rng.choice([1, 1, 1, WALL, 2, 0])
        world, start = World(weights, moves), open_cell(rng, weights)
        costs = world.costs_from(start)
        for goals in (random_cells(rng, weights, n) for n in (1, 2, 2, 2, 6)):
            world.check_optimal(grid.astar(start, goals), start, goals, costs)
        world.check_closest(grid.astar(start, goals[0], closest=True), start, goals[:1])


def test_a_corridor_that_is_a_ring():
    weights = np.ones((100, 100), np.float32)
    weights[[9, 60], 9:61] = weights[9:61, [9, 60]] = weights[11:59, 11:59] = WALL
    grid = Grid(weights, 8)
    assert grid.astar((10, 30), (90, 90)) is None
    assert grid.astar((10, 30), (59, 31)).cost == 90
