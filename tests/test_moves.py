"""Long steps, factors and slopes, on worked cases. The reference mixes them at random."""

import math
import pickle
import tracemalloc

import numpy as np
import pytest
from reference import assert_same_field, close
from worlds import hills

import fastgrid
from fastgrid import WALL, Grid, Moves


def cost(weights, start, goal, moves):
    path = fastgrid.astar(weights, start, goal, moves=moves)
    return math.inf if path is None else path.cost


def test_the_steps_of_16_and_32_moves_follow_the_8():
    assert Moves(32).steps[:16] == Moves(16).steps
    assert Moves(16).steps[:8] == Moves(8).steps
    spans = [tuple(sorted(map(abs, step))) for step in Moves(32).steps[8:]]
    assert set(spans[:8]) == {(1, 2)}
    assert set(spans[8:]) == {(1, 3), (2, 3)}
    assert len(set(Moves(32).steps)) == 32


def test_a_knights_step_pays_for_four_cells():
    weights = [[1.5, 1.25, 99], [99, 1.125, 1]]
    path = fastgrid.astar(weights, (0, 0), (1, 2), moves=Moves(16, cost="mean"))
    assert (path, path.directions()) == ([(0, 0), (1, 2)], "SEE")
    assert path.cost == close(5**0.5 * (1.5 + 1.25 + 1.125 + 1) / 4)
    assert cost(weights, (0, 0), (1, 2), 16) == close(5**0.5 * (1 + 1.25 + 1.125 + 1) / 4)


@pytest.mark.parametrize("size", [9, 100])
@pytest.mark.parametrize("steps", [16, 32])
def test_no_step_hops_a_wall_or_a_river(steps, size):
    weights, ends = np.ones((size, size)), ((2, 0), (size - 2, size - 1))
    weights[:, 4] = WALL
    assert cost(weights, *ends, steps) == math.inf
    weights[:, 4] = 1000
    assert cost(weights, *ends, Moves(steps, cost="mean")) > 1000
    fence = np.where(np.eye(size), WALL, 1)
    assert cost(fence, (5, 0), (0, 7), Moves(steps, corners="one")) == math.inf
    assert cost(fence, (5, 0), (0, 7), Moves(steps, corners="any")) < 10


@pytest.mark.parametrize(("steps", "most"), [(8, 1.083), (16, 1.028), (32, 1.014)])
def test_more_directions_come_nearer_to_the_straight_line(steps, most):
    field = fastgrid.distance_field(np.ones((201, 201)), (100, 100), moves=steps)
    straight = np.hypot(*(np.indices(field.shape) - 100))
    assert most - 0.002 < (field[straight > 0] / straight[straight > 0]).max() < most


@pytest.mark.parametrize("barred", [math.inf, math.nan, False])
def test_a_factor_bars_a_step_one_way(barred):
    factors = np.full((4, 1, 3), True if barred is False else 1.0)
    factors[1, 0, 1] = barred
    grid = Grid([[0.0, 1, 0.5]], Moves(factors=factors))
    assert (grid.astar((0, 0), (0, 2)), grid.astar((0, 2), (0, 0)).cost) == (None, 1)
    assert (grid.connected((0, 0), (0, 2)), grid.connected((0, 2), (0, 0))) == (False, True)
    assert grid.flow_field((0, 2)).cost.tolist() == [[math.inf, math.inf, 0]]


def test_a_current_below_one_is_worth_a_detour():
    factors = np.ones((4, 300, 1))
    factors[1, 40] = 0.01
    grid = Grid(np.ones((300, 300)), Moves(factors=factors))
    for _ in range(2):
        assert grid.astar((0, 0), (0, 299)).cost == close(80 + 299 * float(np.float32(0.01)))
        assert grid.astar((0, 299), (0, 0)).cost == 299
        grid.prepare()


def test_a_goal_behind_barred_steps_is_noticed_from_its_own_side():
    factors = np.ones((4, 600, 600), bool)
    for move, (drow, dcol) in enumerate(Moves().steps):
        factors[move, 300 - drow, 300 - dcol] = False
    for steps in (4, Moves().steps):
        search = Grid(np.ones((600, 600)), Moves(steps, factors=factors)).search((0, 0), (300, 300))
        assert search.step(20_000)
        assert search.path is None


def test_factors_are_a_float32_copy_that_is_never_expanded():
    by_row = np.arange(1.0, 5001)[:, None]
    tracemalloc.start()
    moves = Moves(8, factors=np.broadcast_to(by_row, (8, 5000, 5000)))
    assert tracemalloc.get_traced_memory()[1] < 1e6
    tracemalloc.stop()
    by_row[:] = 0
    assert (moves.factors.shape, moves.factors.dtype) == ((1, 5000, 1), np.float32)
    assert moves.factors.min() == 1
    with pytest.raises(ValueError, match="read-only"):
        moves.factors[0] = 2


def test_moves_with_factors_compare_print_and_pickle():
    moves = Moves(16, cell_size=30).with_slope(hills(np.random.default_rng(0), (40, 50)))
    copy = pickle.loads(pickle.dumps(moves))
    assert (copy, hash(copy)) == (moves, hash(moves))
    assert moves not in (Moves(16, cell_size=30), moves.with_slope(np.zeros((40, 50))))
    assert repr(moves).endswith("factors=<array of shape (16, 40, 50)>)")
    fields = (fastgrid.distance_field(np.ones((40, 50)), (0, 0), moves=m) for m in (moves, copy))
    assert np.array_equal(*fields)


@pytest.mark.parametrize(
    ("factors", "error", "message"),
    [
        ([[1, -2]], ValueError, r"\(0, 0, 1\) is negative \(-2\)"),
        (np.ones((3, 2, 2)), ValueError, r"\(3, 2, 2\) do not broadcast to \(4, rows, cols\)"),
        (np.ones((4, 2, 2, 1)), ValueError, "do not broadcast"),
        ([], ValueError, "do not broadcast"),
        (np.ones((4, 3, 2)), ValueError, r"\(4, 3, 2\), which does not broadcast to \(4, 2, 2\)"),
        ("steep", TypeError, "factors must be real numbers"),
    ],
)
def test_bad_factors(factors, error, message):
    for use in (
        Grid,
        lambda _, moves: fastgrid.astar_implicit((2, 2), (0, 0), (1, 1), moves=moves),
    ):
        with pytest.raises(error, match=message):
            use(np.ones((2, 2), np.float32), Moves(factors=factors))


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_slopes_are_toblers_function_of_each_step(dtype, wrap):
    rng = np.random.default_rng(0)
    heights, earlier = (
        rng.integers(30, size=(150, 170)).astype(dtype),
        rng.uniform(1, 2, (16, 1, 1)),
    )
    moves = Moves(16, cell_size=(30, 20), wrap=wrap, factors=earlier).with_slope(heights)
    inner = np.s_[:, :] if wrap else np.s_[2:-2, 2:-2]
    for step, length, factors, before in zip(
        moves.steps, moves.lengths, moves.factors, earlier, strict=True
    ):
        rise = np.roll(heights, np.negative(step), (0, 1)) - heights.astype(float)
        expected = before * 0.6 * np.exp(3.5 * abs(rise / length + 0.05))
        np.testing.assert_allclose(factors[inner], expected[inner], rtol=3e-7)


@pytest.mark.parametrize(
    "heights",
    [[[-5, math.nan, 0]], [[-5, WALL, 0]], np.ma.masked_equal([[-5, 9, 0]], 9), [[0, -3.5e38, 0]]],
)
def test_no_step_leads_to_or_from_a_cell_without_a_height(heights):
    moves = Moves().with_slope(heights, lambda slope: 1 + 0 * slope)
    assert np.isinf([moves.factors[:, 0, 1], moves.factors[[1, 3, 1, 3], 0, [0, 2, 0, 2]]]).all()


def test_one_row_of_heights_serves_every_row():
    profile, ones = np.array([[0, 0.1, 0.5, 0.2]]), np.ones((3, 4))
    row, whole = (Moves(8).with_slope(heights) for heights in (profile, profile * ones))
    assert cost(ones, (0, 0), (2, 3), row) == cost(ones, (0, 0), (2, 3), whole) < math.inf


def test_a_cliff_does_not_blunt_the_landmarks():
    rng = np.random.default_rng(0)
    heights, pairs = 10 * hills(rng, (500, 500)), rng.integers(20, 480, size=(20, 2, 2))
    work = []
    for pinnacle in (0, 300):
        heights[250, 250] += pinnacle
        grid = Grid(np.ones((500, 500)), Moves(8, cell_size=30).with_slope(heights))
        grid.prepare()
        work.append(sum(grid.astar(*pair).expanded for pair in pairs))
    assert work[1] < 1.3 * work[0]


def test_a_pace_may_bar_steep_steps():
    moves = Moves().with_slope([[0, 1, 3]], lambda slope: slope < 1.5)
    assert [cost([[1, 1, 1]], *ends, moves) for ends in [((0, 0), (0, 2)), ((0, 2), (0, 0))]] == [
        math.inf,
        2,
    ]


@pytest.mark.parametrize(
    ("elevation", "pace", "message"),
    [
        ([1, 2], "tobler", "elevation must be 2D"),
        ([[1, 2]], "naismith", "'tobler' or a function"),
        ([[1, 2]], lambda slope: slope, "pace returned -1 for a slope of -1"),
        ([[1, 2]], lambda _: [1, 2, 3], "one number for each slope"),
        ([[1, 2, 3]], "tobler", r"shape \(1, 3\), but these moves have factors"),
    ],
)
def test_bad_slopes(elevation, pace, message):
    with pytest.raises(ValueError, match=message):
        Moves(factors=[[1, 1]]).with_slope(elevation, pace)


@pytest.mark.parametrize("steps", [8, 16])
def test_slopes_and_long_steps_keep_the_fast_methods(steps):
    rng = np.random.default_rng(0)
    weights, ends = hills(rng, (1024, 1030)), ((20, 30), (900, 1000))
    moves = Moves(steps, cost="mean", cell_size=30).with_slope(20 * hills(rng, weights.shape))
    grid = Grid(weights, moves)
    field = grid.distance_field(ends[0], workers=1)
    assert np.array_equal(grid.distance_field(ends[0], workers=2), field)
    assert grid.flow_field(ends[1]).cost[ends[0]] == close(field[ends[1]])
    assert grid.astar(*ends).expanded < weights.size / 2
    pairs = [ends, *rng.integers(1000, size=(12, 2, 2))]
    plain = [grid.astar(*pair) for pair in pairs]
    grid.prepare()
    prepared = [grid.astar(*pair) for pair in pairs]
    assert 1.5 * sum(path.expanded for path in prepared) < sum(path.expanded for path in plain)
    assert_same_field([path.cost for path in prepared], [path.cost for path in plain])
    assert plain[0].cost == close(field[ends[1]])
