"""Inputs that make a fast design blow up, judged by the nodes expanded and by the cost."""

import numpy as np
import pytest
from reference import close, large_field
from worlds import FAMILIES

import fastgrid
from fastgrid import WALL, Grid

SIZE = 512
START, GOAL = (10, 30), (500, 400)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def noise(rng):
    return rng.uniform(1, 10, (SIZE, SIZE)).astype(np.float32)


def optimum(weights, moves=4, start=START, goal=GOAL):
    return large_field(weights, start, moves)[goal]


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("family", [*FAMILIES, "1e-3 apart"])
def test_at_most_three_expansions_a_cell(rng, family, moves):
    make = FAMILIES.get(family, lambda rng, shape: 1 + 1e-3 * rng.random(shape))
    weights = make(rng, (SIZE, SIZE)).astype(np.float32)
    weights[300, 5:] = WALL
    best = optimum(weights, moves)
    for search in (fastgrid.astar, fastgrid.dijkstra):
        path = search(weights, START, GOAL, moves=moves)
        assert path.cost == close(best)
        assert path.expanded <= 3 * weights.size


@pytest.mark.parametrize("cheap", [1e-4, 0])
def test_one_cheap_cell_does_not_weaken_the_estimate(noise, cheap):
    ends = (200, 200), (300, 330)
    usual = fastgrid.astar(noise, *ends).expanded
    grid = Grid(noise)
    noise[250, 260] = grid[250, 260] = cheap
    for path in (fastgrid.astar(noise, *ends), grid.astar(*ends)):
        assert path.cost == close(optimum(noise, 4, *ends))
        assert path.expanded < 1.1 * usual


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("goal", [(511, 511), (511, 200), (77, 511)])
@pytest.mark.parametrize("weight", [1, 0.1])
def test_open_ground_expands_little_more_than_the_path(weight, goal, moves):
    path = fastgrid.astar(np.full((SIZE, SIZE), weight), (0, 0), goal, moves=moves)
    assert path.expanded < 1.1 * len(path)
    path = fastgrid.astar_implicit((SIZE, SIZE), (0, 0), goal, moves=moves)
    assert path.expanded < 1.1 * len(path)


def test_greed_expands_no_cell_twice(rng):
    weights = rng.uniform(1, 2, (SIZE, SIZE))
    weights[450, 50:451] = weights[50:451, 450] = WALL
    ends, moves = ((100, 100), (500, 500)), fastgrid.Moves().steps  # listed, to go cell by cell
    best = fastgrid.astar(weights, *ends)
    assert best.cost == close(optimum(weights, 4, *ends))
    search = Grid(weights, moves).search(*ends, greed=2)
    assert search.step(weights.size)
    optimal = Grid(weights, moves).search(*ends)
    assert optimal.step(3 * weights.size)
    assert search.path.expanded == search.explored.sum() < optimal.expanded
    assert best.cost < search.path.cost <= 2 * best.cost
    assert fastgrid.astar(weights, *ends, greed=2, max_cost=best.cost).cost == best.cost


@pytest.mark.parametrize("moves", [4, 8])
def test_landmarks_beside_a_huge_weight(rng, noise, moves):
    noise[:, SIZE // 2] = 1e8
    grid = Grid(noise, moves)
    grid.prepare()
    field = large_field(noise, START, moves)
    for goal in map(tuple, rng.integers(SIZE, size=(20, 2))):
        assert grid.astar(START, goal).cost == close(field[goal])


def test_every_agent_crosses_a_plateau_of_zeros(noise):
    noise[100:400, 100:400] = 0
    flow = fastgrid.flow_field(noise, GOAL)
    moved_to = flow.step(np.indices(noise.shape).reshape(2, -1).T) @ [SIZE, 1]
    for _ in range(18):  # doubles the number of steps each time
        moved_to = moved_to[moved_to]
    assert set(moved_to.tolist()) == {GOAL[0] * SIZE + GOAL[1]}


def test_ten_thousand_goals(rng, noise):
    goals = rng.integers(300, SIZE, (10_000, 2))
    path, plain = fastgrid.astar(noise, START, goals), fastgrid.dijkstra(noise, START, goals)
    assert path.cost == plain.cost == large_field(noise, START)[tuple(goals.T)].min()
    assert path.expanded <= plain.expanded


def test_a_walled_in_goal_does_not_flood_the_map():
    weights = np.ones((2000, 2000), np.float32)
    weights[1500:1511, 1500:1511] = WALL
    weights[1501:1510, 1501:1510] = 1
    assert fastgrid.astar(weights, START, (1505, 1505)) is None
    search = Grid(weights).search(START, (1505, 1505))
    assert search.step(2000)
    assert search.path is None
    path = fastgrid.astar(weights, START, (1505, 1505), closest=True)
    assert path[-1] in [(1499, 1505), (1505, 1499)]
    assert path.expanded < 20_000


@pytest.mark.parametrize("options", [{}, {"max_cost": 1e9}])
@pytest.mark.parametrize("side", [100, 300])
def test_a_grid_remembers_that_a_goal_is_out_of_reach(noise, side, options):
    grid = Grid(noise)
    assert grid.connected(START, (511, 511))
    grid[-side:, -side] = grid[-side, -side:] = WALL
    assert grid.astar_many([START], [(510, 510)], **options) == [None]
    search = grid.search((0, 0), (511, 511))
    assert search.step(0)
    assert (search.path, search.explored.any()) == (None, False)


def test_a_dear_goal_does_not_flood_the_map(noise):
    noise[20, 40] = 1e9
    assert fastgrid.astar(noise, START, (20, 40)).expanded < 2000


@pytest.mark.parametrize("moves", [4, 8])
def test_the_fast_methods_are_used(rng, noise, moves):
    """Listed moves go cell by cell."""
    grid, listed = Grid(noise, moves), fastgrid.Moves(moves).steps
    by_cells = fastgrid.astar(noise, START, GOAL, moves=listed)
    by_tiles = grid.astar(START, GOAL).expanded
    assert 1.5 * by_tiles < by_cells.expanded
    grid.prepare()
    assert 5 * grid.astar(START, GOAL).expanded < by_cells.expanded
    assert grid.astar(START, GOAL).expanded < by_tiles

    rooms = np.ones((SIZE, SIZE), bool)
    rooms[90::200, 10:] = rooms[190::200, :-10] = False
    stepping = fastgrid.astar(rooms, START, GOAL, moves=listed)
    assert 50 * fastgrid.astar(rooms, START, GOAL, moves=moves).expanded < stepping.expanded


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize(("density", "gives_way"), [(0.001, False), (0.004, True)])
def test_jumping_among_pillars_gives_way(rng, density, gives_way, moves):
    weights = np.where(rng.random((SIZE, SIZE)) < density, WALL, 1).astype(np.float32)
    weights[2:, SIZE - 20] = WALL
    weights = np.vstack([weights, np.full((1, SIZE), WALL), np.ones((31, SIZE))])
    ends = (3, 3), (SIZE - 1, SIZE - 1)
    path = fastgrid.astar(weights, *ends, moves=moves)
    assert path.cost == close(optimum(weights, moves, *ends))
    # Rough ground beyond the wall turns jumps off. If they gave way, the count holds that whole
    # search as well.
    weights[SIZE + 1 :] += rng.random((31, SIZE))
    jump_points = path.expanded - gives_way * fastgrid.astar(weights, *ends, moves=moves).expanded
    assert 1000 < jump_points < weights.size / 10


@pytest.mark.parametrize("moves", [4, 8])
def test_free_cells_on_open_ground_do_not_reopen_it(moves):
    weights = np.ones((SIZE, SIZE), np.float32)
    weights[128, 256] = weights[256, 128] = weights[384, 384] = 0
    path = fastgrid.astar(weights, START, GOAL, moves=moves)
    assert path.cost == close(optimum(weights, moves))
    assert path.expanded < 0.6 * weights.size


@pytest.mark.parametrize("behind_a_wall", [False, True])
def test_closest_with_thousands_of_goals(rng, noise, behind_a_wall):
    goals = rng.integers(300, SIZE, (3000, 2))
    noise[tuple(goals.T) if not behind_a_wall else np.s_[:, 290]] = WALL
    field = large_field(noise, START)
    path = fastgrid.astar(noise, START, goals, closest=True)
    if behind_a_wall:
        ends = [(row, 289) for row, col in goals if col == goals[:, 1].min()]
    else:
        ends = (goals[:, None] + fastgrid.Moves().steps).reshape(-1, 2).clip(0, SIZE - 1)
    assert (path.reached, path.cost) == (False, close(min(field[tuple(end)] for end in ends)))


@pytest.mark.parametrize("moves", [8, fastgrid.Moves(4, cell_size=0.1)])
def test_ties_survive_rounding_along_a_very_long_path(moves):
    path = fastgrid.astar_implicit((10**9, 10**9), (0, 0), (90_000, 30_000), moves=moves)
    assert path.expanded < 1.1 * len(path)


def test_a_callback_world_estimates_towards_many_goals():
    goals = [(5000, 5000 + col) for col in range(200)]
    assert fastgrid.astar_implicit((10**9, 10**9), (0, 0), goals).expanded == 10_001
