"""Initial costs, allocation, many starts and matrices."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import World, assert_same_field, close
from test_tiles import coils, tiled_moves
from worlds import (
    any_moves,
    families,
    hills,
    maybe_with_factors,
    random_cells,
    random_map,
    seeds,
    small_shapes,
)

import fastgrid
from fastgrid import WALL, Grid, Moves

cases = st.tuples(small_shapes, any_moves()) | st.tuples(st.just((35, 50)), tiled_moves())
fewer = settings(max_examples=settings.default.max_examples // 2)


def assert_near(actual, expected, base):
    """Costs that are counted from below 0 cancel, so they are only as exact as that base."""
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-9 * abs(base))


@fewer
@given(seeds, families, cases, st.sampled_from([0, -40]), st.booleans())
def test_initial_costs_and_the_nearest_goal(rng, family, case, base, limited):
    weights = random_map(rng, case[0], family)
    moves = maybe_with_factors(rng, case[1], weights.shape)
    world, ends = World(weights, moves), random_cells(rng, weights, rng.choice([1, 3, 25]))
    initial = np.where(rng.random(len(ends)) < 0.1, math.inf, base + 50 * rng.random(len(ends)))
    kept = [index for index, end in enumerate(ends) if world.is_open(end)]
    expected = world.costs_from(*(ends[i] for i in kept), initial=initial[kept].tolist())
    limit = 60.5 if limited else math.inf
    options = {"moves": moves, "initial": initial, "max_cost": limit}
    expected[expected > limit] = math.inf
    assert_near(fastgrid.distance_field(weights, ends, **options), expected, base)

    flow = fastgrid.flow_field(weights, ends, **options)
    assert np.array_equal(flow.nearest >= 0, flow.cost < math.inf)
    for start in filter(world.is_open, [*ends[:2], *random_cells(rng, weights, 3)]):
        costs = world.costs_from(start)
        best = min(costs[end] + cost for end, cost in zip(ends, initial, strict=True))
        assert_near(flow.cost[start], best if best <= limit else math.inf, base)
        if flow.cost[start] < math.inf:
            path, index = flow.path(start), flow.nearest[start]
            assert path[-1] == ends[index]
            assert flow.cost[path[-1]] == initial[index]
            assert_near(costs[path[-1]] + initial[index], best, base)
            assert path.cost == pytest.approx(costs[path[-1]], abs=1e-7)


@pytest.mark.parametrize("moves", [4, 16, Moves(8, wrap=True)])
@pytest.mark.parametrize("ground", [hills, coils])
def test_every_cell_shares_the_goal_of_the_next(ground, moves):
    rng = np.random.default_rng(0)
    weights = ground(rng, (600, 700))
    goals = np.array(random_cells(rng, weights, 40))
    flow = fastgrid.flow_field(weights, goals, moves=moves)
    cells = np.argwhere(flow.cost < math.inf)
    assert np.array_equal(flow.nearest[tuple(flow.step(cells).T)], flow.nearest[tuple(cells.T)])
    is_open = weights[tuple(goals.T)] < WALL
    assert np.array_equal(flow.nearest[tuple(goals.T)], np.where(is_open, range(40), -1))
    assert flow.nearest.dtype == np.int32
    assert not flow.nearest.flags.writeable
    assert np.array_equal(pickle.loads(pickle.dumps(flow)).nearest, flow.nearest)


def test_goals_count_in_the_order_given():
    weights = [[1, 1, WALL, 1, 1]]
    assert fastgrid.flow_field(weights, (0, 4)).nearest.tolist() == [[-1, -1, -1, 0, 0]]
    goals = [(0, 2), (0, 4), (0, 0), (0, 4)]
    assert fastgrid.flow_field(weights, goals).nearest.tolist() == [[2, 2, -1, 1, 1]]
    cheaper = fastgrid.flow_field(weights, goals, initial=[0, 5, 0, 4])
    assert cheaper.nearest.tolist() == [[2, 2, -1, 3, 3]]
    mask = np.array([[False, True, False, True, False]])
    assert fastgrid.flow_field(weights, mask).nearest.tolist() == [[0, 0, -1, 1, 1]]


def test_the_forms_of_initial():
    grid, ends = Grid([[1, 1, 1]]), [(0, 0), (0, 2)]
    assert grid.distance_field((0, 0), initial=-2).tolist() == [[-2, -1, 0]]
    assert grid.distance_field(ends, initial=[9, 0.5]).tolist() == [[2.5, 1.5, 0.5]]
    assert grid.distance_field(ends, initial=[[0.1, math.nan, -0.7]]).tolist()[0][::2] == [
        0.1,
        -0.7,
    ]
    assert grid.distance_field(ends, initial=np.ma.masked_equal([7, 8], 7)).tolist() == [[10, 9, 8]]
    assert grid.distance_field(ends, initial=math.inf).tolist() == [[math.inf] * 3]
    for initial, error, message in [
        ([1, 2, 3], ValueError, r"shape \(3,\); give one number, one for each of the 2"),
        ([0, math.nan], ValueError, r"nan at \(0, 2\)"),
        (-math.inf, ValueError, r"-inf at \(0, 0\)"),
        ("far", TypeError, "must hold numbers"),
    ]:
        with pytest.raises(error, match=message):
            grid.flow_field(ends, initial=initial)


def test_a_flee_map_leads_away_on_any_number_of_threads():
    weights = hills(np.random.default_rng(0), (1024, 1100))
    weights[500, 100:] = WALL
    near = fastgrid.distance_field(weights, (400, 400))
    alone, shared = (
        fastgrid.flow_field(weights, np.isfinite(near), initial=-1.2 * near, workers=workers)
        for workers in (1, 2)
    )
    assert np.array_equal(alone.cost, shared.cost)
    assert np.array_equal(alone.nearest, shared.nearest)
    assert near[alone.path((401, 400))[-1]] > 0.8 * near[near < WALL].max()


def test_many_starts_pass_over_walls():
    weights = [[WALL, 1, 9, 1, 1, 1]]
    for search in (fastgrid.astar, fastgrid.dijkstra, fastgrid.greedy):
        assert search(weights, [(0, 0), (0, 1), (0, 5), (0, 5)], (0, 4)) == [(0, 5), (0, 4)]
        assert search(weights, np.isfinite(weights), (0, 3)) == [(0, 3)]
        with pytest.raises(ValueError, match=r"every start is a wall, such as \(0, 0\)"):
            search(weights, [(0, 0)], (0, 3))
        with pytest.raises(ValueError, match="start has no cells"):
            search(weights, [], (0, 3))
        with pytest.raises(TypeError, match="tuple of arrays"):
            search(weights, np.nonzero(np.isfinite(weights)), (0, 3))


@pytest.mark.parametrize("prepared", [False, True])
@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("is_even", [False, True])
def test_many_starts_on_a_large_map(is_even, moves, prepared):
    rng = np.random.default_rng(0)
    weights = np.ones((500, 500)) if is_even else hills(rng, (500, 500))
    weights[100::100, 20:-20] = WALL
    grid = Grid(weights, moves)
    if prepared:
        grid.prepare()
    grid[200, 250:253] = 1
    for count in (2, 5, 40, 600):
        starts = rng.integers((160, 500), size=(count, 2))
        costs = grid.distance_field(starts)
        for goals in (rng.integers((301, 0), (400, 500), size=(n, 2)) for n in (1, 1, 6)):
            path = grid.astar(starts, goals)
            assert path.cost == close(costs[tuple(goals.T)].min())
            assert path.cost == close(grid.astar(path[0], path[-1]).cost)
            assert list(path[0]) in starts.tolist()


@fewer
@given(seeds, families, cases)
def test_cost_matrix(rng, family, case):
    weights = random_map(rng, case[0], family)
    moves = maybe_with_factors(rng, case[1], weights.shape)
    world = World(weights, moves)
    starts, goals = (random_cells(rng, weights, rng.integers(5)) for _ in range(2))
    nowhere = np.full(weights.shape, math.inf)
    fields = [world.costs_from(start) if world.is_open(start) else nowhere for start in starts]
    for given_goals, ends in ((goals, goals), (None, starts)):
        expected = np.reshape([[f[end] for end in ends] for f in fields], (len(starts), len(ends)))
        actual = fastgrid.cost_matrix(weights, starts, given_goals, moves=moves)
        assert actual.shape == expected.shape
        assert_same_field(actual, expected)


@pytest.mark.parametrize("moves", [4, Moves(8, cost="mean")])
@pytest.mark.parametrize("ground", [hills, coils])
def test_a_large_matrix_is_that_of_the_fields_on_any_number_of_threads(ground, moves):
    rng = np.random.default_rng(0)
    grid = Grid(ground(rng, (300, 400)), moves)
    cells = np.vstack([rng.integers(100, 130, (6, 2)), rng.integers(300, size=(4, 2))])
    for some in (cells[:6], cells):
        expected = [grid.distance_field(cell)[tuple(some.T)] for cell in some]
        assert_same_field(grid.cost_matrix(some, workers=1), expected)
        assert np.array_equal(grid.cost_matrix(some, workers=1), grid.cost_matrix(some, workers=3))


def test_a_matrix_of_near_cells_touches_little_of_the_map():
    grid = Grid(hills(np.random.default_rng(0), (2000, 2000)), 8)
    before = grid.__sizeof__()
    grid.cost_matrix([(1000, 1000), (1020, 990), (980, 1010)], workers=1)
    assert grid.__sizeof__() - before < 2000 * 2000 / 2


def test_a_ring_of_moves_that_a_racing_writer_has_left():
    flow = fastgrid.flow_field(np.ones((2, 3)), (0, 2))
    flow._next_moves[:, :2] = [[1, 2], [0, 3]]
    assert flow.nearest.tolist() == [[-1, -1, 0]] * 2
    with pytest.raises(RuntimeError, match="weights changed"):
        flow.path((0, 0))
