"""A small change to a map or a query makes a small change to the nodes expanded."""

import numpy as np
import pytest
from reference import close, large_field
from worlds import FAMILIES

import fastgrid
from fastgrid import WALL, Grid, Moves

SIZE = 600
PAIRS = [((5, 9), (590, 420)), ((300, 5), (120, 590)), ((595, 500), (60, 30))]


def town():
    rng, weights = np.random.default_rng(0), np.ones((SIZE, SIZE), np.float32)
    for top, left in rng.integers(70, SIZE - 70, (60, 2)):
        weights[top : top + rng.integers(8, 40), left : left + rng.integers(8, 40)] = WALL
    return weights


def open_ground():
    return np.ones((SIZE, SIZE), np.float32)


def hills():
    return np.float32(FAMILIES["hills"](np.random.default_rng(0), (SIZE, SIZE)))


def work(grid, goals=lambda goal: goal, **options):
    """With a node for every eight steps, as even a path without a turn takes time to make."""
    paths = [grid.astar(start, goals(goal), **options) for start, goal in PAIRS]
    return sum(path.expanded + len(path) // 8 for path in paths)


def changed(weights, cells, weight):
    weights[tuple(np.transpose(cells))] = weight
    return weights


SCATTERED = np.random.default_rng(1).integers(SIZE, size=(30, 2))


@pytest.mark.parametrize("ground", [town, open_ground])
@pytest.mark.parametrize(
    ("cells", "weight", "moves"),
    [
        (SCATTERED[:1], 2, 8),
        (SCATTERED, 2, 8),
        (SCATTERED, 0.5, 8),
        ([(590, 590)], 0.5, 8),
        ([(590, 590)], 0.9, 8),
        ([(590, 590)], 0, 8),
        ([(0, 0)], 1, Moves(8, corners="one")),
        ([(0, 0)], 1, Moves(8, corners="any")),
        ([(0, 0)], 1, Moves(8, lengths=1)),
        ([(0, 0)], 1, Moves(8, cell_size=(30, 31))),
        ([(0, 0)], 1, Moves(8, factors=0.7)),
        ([(0, 0)], 1, Moves(8, factors=changed(open_ground(), SCATTERED, np.inf))),
        ([(0, 0)], 1, Moves(8, factors=changed(open_ground(), SCATTERED, 2))),
        ([(0, 0)], 1, Moves(8, factors=changed(open_ground(), SCATTERED, 0.5))),
    ],
)
def test_other_weights_and_rules(ground, cells, weight, moves):
    weights = changed(ground(), cells, weight)
    grid = Grid(weights, moves)
    assert work(grid) < 3 * work(Grid(ground(), 8))
    start, goal = PAIRS[0]
    assert grid.astar(start, goal).cost == close(large_field(weights, start, moves)[goal])


@pytest.mark.parametrize("ground", [town, open_ground])
@pytest.mark.parametrize("count", [45, 70, 100, 150])
@pytest.mark.parametrize("by_factors", [False, True])
def test_work_grows_smoothly_with_the_cheap_cells(ground, count, by_factors):
    cheap = changed(open_ground(), np.random.default_rng(2).integers(SIZE, size=(count, 2)), 0.5)
    weights, moves = (ground(), Moves(8, factors=cheap)) if by_factors else (ground() * cheap, 8)
    grid = Grid(weights, moves)
    assert work(grid) < (2 + count / 20) * work(Grid(ground(), 8))
    start, goal = PAIRS[0]
    assert grid.astar(start, goal).cost == close(grid.distance_field(start)[goal])


@pytest.mark.parametrize("ground", [town, open_ground])
def test_one_free_step_leaves_the_estimate_whole(ground):
    grid = Grid(ground(), Moves(8, factors=changed(open_ground(), [(590, 0)], 0)))
    assert work(grid) < 1.5 * work(Grid(ground(), 8))


@pytest.mark.parametrize("ground", [town, open_ground])
def test_more_goals(ground):
    grid, block = Grid(ground(), 8), np.argwhere(np.ones((3, 3))) - 1
    assert work(grid, lambda goal: [goal, goal]) < 1.5 * work(grid)
    assert work(grid, lambda goal: block + goal) < 1.5 * work(grid)
    eight, nine, thirty = (work(grid, lambda _, n=n: SCATTERED[:n]) for n in (8, 9, 30))
    assert max(nine, thirty) < 1.5 * eight


@pytest.mark.parametrize("ground", [town, hills])
@pytest.mark.parametrize("end", [0, 1])
def test_closest_with_an_end_on_a_wall(ground, end):
    walled = Grid(changed(ground(), [pair[end] for pair in PAIRS], WALL), 8)
    assert work(walled, closest=True) < 1.5 * work(Grid(ground(), 8))


@pytest.mark.parametrize("weight", [2, 0.5])
@pytest.mark.parametrize("ground", [town, open_ground])
def test_a_grid_forgets_the_weights_that_it_has_lost(ground, weight):
    fresh = work(Grid(ground(), 8))
    grid = Grid(changed(ground(), [(300, 300)], weight), 8)
    grid[300, 300] = ground()[300, 300]
    assert work(grid) == fresh
    for row in range(SIZE):
        grid[row, :] *= weight
    assert work(grid) < 1.2 * fresh


def test_rough_ground_that_is_levelled_bit_by_bit():
    grid = Grid(hills(), 8)
    for row, weights in enumerate(town()):
        grid[row, :] = weights
    assert work(grid) < 1.2 * work(Grid(town(), 8))


@pytest.mark.parametrize("moves", [4, 8, Moves(8, wrap=True), Moves(8).steps])
@pytest.mark.parametrize("ground", [town, open_ground, hills])
def test_neither_greed_nor_a_preparation_adds_work(ground, moves):
    grid = Grid(ground(), moves)
    plain = work(grid)
    for prepared in (False, True):
        if prepared:
            grid.prepare()
        assert work(grid) <= 1.2 * plain
        for greed in (1.1, 2, 50):
            assert work(grid, greed=greed) <= 1.2 * plain


def test_a_preparation_adds_no_work_on_gentle_slopes():
    rows, cols = np.indices((2000, 2000), np.float32) / 120
    heights = 30 * np.sin(rows + np.sin(cols)) * np.cos(0.7 * cols)
    grid = Grid(np.ones(heights.shape), Moves(8, cell_size=30).with_slope(heights))
    pairs = np.random.default_rng(0).integers(2000, size=(8, 2, 2))
    plain = [grid.astar(*pair).expanded for pair in pairs]
    grid.prepare()
    assert max(np.divide([grid.astar(*pair).expanded for pair in pairs], plain)) < 1.3


@pytest.mark.parametrize("ground", [town, hills])
def test_wrapping_keeps_the_fast_methods(ground):
    by_cells = Grid(ground(), Moves(Moves(8).steps, wrap=True))
    assert 1.5 * work(Grid(ground(), Moves(8, wrap=True))) < work(by_cells)


def test_jumps_notice_a_walled_in_goal():
    weights = np.ones((3000, 3000), np.float32)
    weights[1536:1545, 1496:1505] = WALL
    weights[1537:1544, 1497:1504] = 1
    search = Grid(weights, 8).search((1500, 1500), (1540, 1500))
    assert search.step(1000)
    assert search.path is None


def test_connected_does_not_label_the_map_after_each_wall():
    grid = Grid(town(), 8)
    grid.astar(*PAIRS[0])
    before = grid.__sizeof__()
    for col in range(100):
        grid[0, col] = WALL
        assert grid.connected(*PAIRS[0])
    assert grid.__sizeof__() < before + SIZE * SIZE
    assert all(grid.connected(*PAIRS[0]) for _ in range(1000))
    assert grid.__sizeof__() > before + 3 * SIZE * SIZE


def test_closest_to_a_great_many_goals_beyond_a_limit():
    weights = np.where(np.random.default_rng(0).random((SIZE, SIZE)) < 0.2, WALL, 1)
    weights[299:302, 299:302] = 1
    apart = np.hypot(*(np.indices(weights.shape) - 300))
    path = fastgrid.astar(weights, (300, 300), apart > 280, moves=8, closest=True, max_cost=100)
    to_goals = pytest.importorskip("scipy.ndimage").distance_transform_edt(apart <= 280)
    assert to_goals[path[-1]] == close(to_goals[large_field(weights, (300, 300), 8) <= 100].min())
