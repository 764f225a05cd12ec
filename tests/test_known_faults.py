"""Small inputs on which other pathfinders have gone wrong, through every entry point."""

import math

import numpy as np
import pytest
from reference import World, assert_same_field
from worlds import FAMILIES

import fastgrid
from fastgrid import Grid, Moves

X = fastgrid.WALL


def prepared(weights, start, goal, moves=4):
    grid = Grid(weights, moves)
    grid.prepare()
    return grid.astar(start, goal)


def sliced(weights, start, goal, moves=4):
    search = Grid(weights, moves).search(start, goal)
    while not search.step(1):
        pass
    return search.path


ENTRY_POINTS = {
    "astar": fastgrid.astar,
    "dijkstra": fastgrid.dijkstra,
    "Grid": lambda weights, start, goal, moves=4: Grid(weights, moves).astar(start, goal),
    "batch": lambda w, start, goal, moves=4: Grid(w, moves).astar_many([start], [goal])[0],
    "flow": lambda w, start, goal, moves=4: fastgrid.flow_field(w, goal, moves=moves).path(start),
    "prepared": prepared,
    "sliced": sliced,
}


@pytest.fixture(params=ENTRY_POINTS)
def find(request):
    return ENTRY_POINTS[request.param]


def cost(path):
    return None if path is None else path.cost


def f32(rows):
    return np.array(rows, np.float32)


@pytest.mark.parametrize(
    ("weights", "start", "goal", "moves", "expected"),
    [
        ([[1, 2, 1, 1], [1, 1, 1, 1]], (0, 0), (0, 3), 4, 4),
        ([[1] * 5, [0.125] * 5], (0, 0), (0, 4), 4, 1.625),
        ([[1, 2**25, 1, 1.5, 1], [X, X, 1, 1, 1]], (0, 0), (1, 4), 4, 33554436),
        ([[1, 0, 0, 1], [1, 2, 1, 1]], (0, 0), (0, 3), 4, 1),
        ([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2), 4, 4),
        ([[1, 1, 9]], (0, 0), (0, 2), 4, 10),
        ([[1, 1, 9]], (0, 2), (0, 0), 4, 2),
        ([[1, 1, 9]], (0, 0), (0, 2), Moves(cost="mean"), 6),
        ([[1, 1, 9]], (0, 2), (0, 0), Moves(cost="mean"), 6),
        ([[1, 3.4028235e38, 1]], (0, 0), (0, 2), 4, None),
        ([[1, 1e300, 1]], (0, 0), (0, 2), 4, None),
        ([[1, 3e38, 3e38]], (0, 0), (0, 2), 4, 2 * float(np.float32(3e38))),
        ([[1, X]], (0, 0), (0, 1), 4, None),
        ([[1, X], [1, 1]], (0, 0), (1, 1), 8, 2),
        ([[1, X], [X, 1]], (0, 0), (1, 1), 8, None),
        ([[1, X], [1, 1]], (0, 0), (1, 1), Moves(8, corners="one"), math.sqrt(2)),
        ([[1, X], [X, 1]], (0, 0), (1, 1), Moves(8, corners="one"), None),
        ([[1, X], [1, 1]], (0, 0), (1, 1), Moves(8, corners="any"), math.sqrt(2)),
        ([[1, X], [X, 1]], (0, 0), (1, 1), Moves(8, corners="any"), math.sqrt(2)),
        (np.ones((5, 5)), (2, 3), (0, 0), Moves(wrap=(False, True)), 4),
        (np.array([[1, 0, 1], [1, 0, 1], [1, 1, 1]], bool), (0, 0), (0, 2), 4, 6),
        (np.ma.masked_equal([[1, -9, 1], [1, 1, 1]], -9), (0, 0), (0, 2), 4, 4),
        ([[True, False, True], [True, 2, True]], (0, 0), (0, 2), 4, 5),
        ([np.array([True, False, True]), [1, 2.0, 1]], (0, 0), (0, 2), 4, 5),
        (np.array([[1, False, 1], [1, 2, 0]], object), (0, 0), (0, 2), 4, 4),
        (list(np.ma.masked_equal([[1, 2, 1], [1, 1, 1]], 2)), (0, 0), (0, 2), 4, 4),
        (np.ma.masked_equal(f32([[1, 0, 1], [1, 1, 1]]), 0), (0, 0), (0, 2), 4, 4),
    ],
)
def test_costs(find, weights, start, goal, moves, expected):
    assert cost(find(weights, start, goal, moves=moves)) == expected


def test_diagonals_are_dearer_than_straight_steps(find):
    path = find(np.ones((3, 5)), (1, 0), (1, 4), moves=8)
    assert (path.cost, set(path.rows)) == (4, {1})


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("factor", [2.0**-40, 2.0**40])
def test_no_absolute_epsilon(find, factor, moves):
    weights = np.random.default_rng(0).uniform(1, 10, (40, 40))
    costs = [find(w, (0, 0), (39, 30), moves=moves).cost for w in (weights, weights * factor)]
    assert costs[1] == costs[0] * factor


@pytest.mark.parametrize("dtype", np.typecodes["AllInteger"] + np.typecodes["Float"] + "O")
def test_every_real_dtype(find, dtype):
    assert find(np.array([[1, 9, 1], [1, 1, 1]], dtype), (0, 0), (0, 2)).cost == 4


def unaligned(weights):
    return np.frombuffer(b"\0" + weights.tobytes(), np.float32, offset=1).reshape(weights.shape)


@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        lambda w: np.repeat(w, 2, axis=1)[:, ::2],
        lambda w: w[::-1, ::-1].copy()[::-1, ::-1],
        lambda w: np.frombuffer(w.tobytes(), np.float32).reshape(w.shape),
        lambda w: w.astype(">f4"),
        lambda w: w.view(np.matrix),
        memoryview,
        unaligned,
    ],
)
def test_every_layout(find, layout):
    weights = f32([[1, 9, 1], [1, 9, 1], [1, 1, 1], [1, 1, 1]])
    given = layout(weights)
    assert find(given, (0, 0), (0, 2)).cost == 6
    assert np.array_equal(given, weights)


def test_conversion_by_blocks_covers_a_large_map():
    weights = np.random.default_rng(0).uniform(1, 10, (700, 300))
    assert np.array_equal(Grid(np.asfortranarray(weights))[:, :], weights.astype(np.float32))


@pytest.mark.parametrize(
    "weights",
    [
        [[1, 0, 1], [1, 0, 1], [1, 1, 1]],
        np.array([[0, 255, 255]], np.uint8),
        [[0, 0, 0, 50, 100]],
        [[0.0, 0.0, 1.0, X]],
        np.zeros((2, 2)),
    ],
)
def test_occupancy_maps_are_refused(find, weights):
    with pytest.raises(ValueError, match=r"grid == 0.*grid != 0.*astype"):
        find(weights, (0, 0), (0, 1))
    assert find(f32(weights), (0, 0), (0, 1)).cost == f32(weights)[0, 1]


def test_swapped_cells_name_the_order(find):
    with pytest.raises(IndexError, match=r"\(4, 1\).*\(2, 5\).*\(row, col\).*\(1, 4\) would fit"):
        find(np.ones((2, 5)), (0, 0), (4, 1))


@pytest.mark.parametrize(
    ("start", "error"),
    [
        ((-1, 0), IndexError),
        ((0, 2**70), IndexError),
        (np.array([0, 2**63], np.uint64), IndexError),
        ((0.9, 0), TypeError),
        (np.array([0.5, 0]), TypeError),
        ((0, 0, 0), TypeError),
        ("ab", TypeError),
        (None, TypeError),
    ],
)
def test_outside_points_are_not_folded_inside(find, start, error):
    with pytest.raises(error, match="start"):
        find(np.ones((3, 3)), start, (1, 1))


def test_start_equal_to_goal(find):
    path = find([[1]], (0, 0), (0, 0))
    assert (path, path.cost) == ([(0, 0)], 0)
    with pytest.raises(ValueError, match=r"\(0, 0\) is a wall"):
        find([[X]], (0, 0), (0, 0))


@pytest.mark.parametrize("width", [3, 200])
def test_sign_bits(find, width):
    def across(middle, dtype=np.float32):
        weights = np.linspace(1, 2, width, dtype=dtype)[None].round() + 1
        weights[0, :3] = [1, middle, 1]
        return cost(find(weights, (0, 0), (0, 2)))

    assert across(-0.0) == 1
    assert across(-np.float32("nan")) is None
    for negative, dtype in [(-1e-50, np.float64), (-1e-45, np.float32), (-X, np.float32)]:
        with pytest.raises(ValueError, match=r"\(0, 1\) is negative.*np\.where"):
            across(negative, dtype)


def test_partial_path():
    weights = np.ones((3, 5))
    weights[1, 2] = X
    path = fastgrid.astar(weights, (1, 4), (1, 2), closest=True)
    assert (path, path.cost, path.reached) == ([(1, 4), (1, 3)], 1, False)


def test_cost_limit_in_a_field():
    field = fastgrid.distance_field(np.ones((1, 10)), (0, 0), max_cost=3)
    assert field.tolist() == [[0, 1, 2, 3] + [X] * 6]


@pytest.mark.parametrize("moves", [4, 8, Moves(4, cost="mean"), Moves(8, cell_size=0.1)])
@pytest.mark.parametrize("family", ["999 and tenths", "18 orders", "some zeros", "tenths"])
def test_a_cost_that_any_call_reports_is_within_that_limit_in_every_call(family, moves):
    def mixed(rng, shape):
        return np.where(rng.random(shape) < 0.5, 999, rng.integers(1, 10, shape) / 10)

    for seed in range(15, 18):
        weights = f32(FAMILIES.get(family, mixed)(np.random.default_rng(seed), (100, 100)))
        start, goal = (0, 0), (50, 99)
        grid, ready = Grid(weights, moves), Grid(weights, moves)
        ready.prepare()
        reported = {find(weights, start, goal, moves=moves).cost for find in ENTRY_POINTS.values()}
        for limit in reported | {grid.distance_field(start)[goal]}:
            sliced = grid.search(start, goal, max_cost=limit)
            assert sliced.step(10**9)
            paths = [
                search(start, goal, max_cost=limit)
                for search in (grid.astar, grid.dijkstra, ready.astar)
            ]
            paths += [sliced.path, grid.flow_field(goal, max_cost=limit).path(start)]
            assert all(path is not None and path.cost <= limit for path in paths)
            assert grid.distance_field(start, max_cost=limit)[goal] <= limit


def test_exact_sums_get_an_exact_limit_beside_free_cells():
    weights = f32([[1, 0, 3, 1]])
    assert fastgrid.astar(weights, (0, 0), (0, 3), max_cost=4).cost == 4
    assert fastgrid.astar(weights, (0, 0), (0, 3), max_cost=math.nextafter(4, 0)) is None


def test_repeated_sources():
    assert fastgrid.distance_field(np.ones((1, 3)), [(0, 0), (0, 0)]).tolist() == [[0, 1, 2]]


def test_a_frontier_larger_than_the_map():
    rng = np.random.default_rng(0)
    weights = 10 ** rng.uniform(-3, 3, (48, 48))
    sources = np.argwhere(rng.random((48, 48)) < 0.4)
    expected = World(weights, 8).costs_from(*sources.tolist())
    assert_same_field(fastgrid.distance_field(weights, sources, moves=8), expected)


@pytest.mark.parametrize("dtype", [np.int64, np.float32])
def test_too_many_cells_are_refused_before_allocating(find, dtype):
    with pytest.raises(ValueError, match="4,900,000,000 cells, and the limit is 2,147,483,647"):
        find(np.broadcast_to(dtype(1), (70_000, 70_000)), (0, 0), (1, 1))


@pytest.mark.parametrize("shape", [(1, 200_000), (200_000, 1), (70_000, 3), (3, 70_000)])
def test_coordinates_past_16_bits(shape):
    goal = (shape[0] - 1, shape[1] - 1)
    path = fastgrid.astar(np.ones(shape, np.float32), (0, 0), goal)
    assert (path[-1], path.cost) == (goal, sum(goal))
