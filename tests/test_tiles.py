"""Tiles: their strategy, their hard cases on maps of many tiles, and fields on several threads."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import World, assert_same_field, close, large_field
from worlds import (
    FAMILIES,
    families,
    maybe_with_factors,
    open_cell,
    random_cells,
    random_map,
    seeds,
)

import fastgrid
from fastgrid import WALL, Grid, Moves
from fastgrid._core.bindings.queries import ALGORITHMS, strategy_for

fewer = settings(max_examples=settings.default.max_examples // 3)
TILES = ["tiles", "handover", "steps after tiles", "handback", "steps"]


@st.composite
def tiled_moves(draw):
    steps = draw(st.sampled_from([4, 8, 8, 16, 32]))
    cell_size = draw(st.sampled_from([1, 1, 0.1, (2, 0.5), (30, 31)]))
    return Moves(
        steps,
        lengths=draw(
            st.sampled_from([None, None, ([2, 3, 2, 3] + [1] * 28)[:steps], range(1, steps + 1)])
        ),
        corners=draw(st.sampled_from(["never", "one", "any"])),
        cost=draw(st.sampled_from(["enter", "mean"])),
        cell_size=cell_size,
        wrap=draw(st.sampled_from([False] * 3 + [(True, False), (False, True), True])),
    )


def tiled_shape(rng):
    return rng.choice([32, 33, 47, 48, 49, 70], 2)


def coils(rng, shape):
    """Corridors that wind from tile to tile and back, which is the worst ground for tiles."""
    weights = rng.uniform(1, 2, shape).astype(np.float32)
    weights[:, 1::2] = WALL
    for top in range(8, shape[0] - 32, 32):
        weights[top - 1, 1:] = WALL
        weights[top, 1::4] = weights[top + 30, 3::4] = 1
        weights[top - 1, 0] = 1
    return weights


def test_the_strategy_follows_the_map_and_the_query():
    noise = np.random.default_rng(0).uniform(1, 10, (100, 100))
    rooms = np.ones((100, 100), bool)
    rooms[50, 5:] = False
    prepared = Grid(noise)
    prepared.prepare()

    def methods(grid, start=(0, 0), goal=(99, 99), **options):
        return strategy_for(grid._terrain, start, goal, **options)

    assert methods(Grid(noise)) == methods(Grid(noise, 8), None, []) == TILES
    assert methods(Grid(noise), goal=(3, 3)) == ["few steps", *TILES]
    assert methods(Grid(noise), greed=10) == ["hasty steps", *TILES]
    assert (
        methods(Grid(noise), greed=2)
        == methods(Grid(noise, Moves(wrap=True)), goal=(50, 50))
        == TILES
    )
    assert methods(prepared) == TILES
    for grid in (Grid(np.ones((100, 100))), Grid(rooms), Grid(rooms, Moves(8, corners="any"))):
        assert methods(grid) == methods(grid, goal=[(99, 99), (70, 0)]) == ["jumps", *TILES]
    assert methods(Grid(rooms), algorithm=ALGORITHMS["dijkstra"]) == TILES
    assert methods(Grid(noise, [(0, 1)])) == methods(Grid(noise[:9]), goal=(8, 99)) == ["steps"]


@fewer
@given(seeds, families, tiled_moves())
def test_paths(rng, family, moves):
    weights = random_map(rng, tiled_shape(rng) * (1, 2), family)
    weights[0, 0], moves = 1, maybe_with_factors(rng, moves, weights.shape)
    world, grid = World(weights, moves), Grid(weights, moves)
    costs = large_field(weights, (0, 0), moves)
    for count in (1, 1, 1, 3, 40):
        goals = random_cells(rng, weights[:, :20], count)
        goals = [(row, weights.shape[1] - 1 - col) for row, col in goals]
        assert "tiles" in strategy_for(grid._terrain, (0, 0), goals)
        best = min(costs[goal] for goal in goals)
        for search in (grid.astar, grid.dijkstra):
            world.check_optimal(search((0, 0), goals), (0, 0), goals, costs)
            if best < math.inf:
                assert search((0, 0), goals, max_cost=best).cost == close(best)
                assert best == 0 or search((0, 0), goals, max_cost=best * (1 - 1e-9)) is None
    world.check_closest(grid.astar((0, 0), goals[0], closest=True), (0, 0), goals[:1], costs=costs)


@fewer
@given(seeds, families, tiled_moves(), st.booleans())
def test_fields(rng, family, moves, limited):
    weights = random_map(rng, tiled_shape(rng), family)
    ends = [open_cell(rng, weights), *random_cells(rng, weights, rng.choice([0, 2, 30]))]
    moves = maybe_with_factors(rng, moves, weights.shape)
    world = World(weights, moves)
    expected = world.costs_from(*filter(world.is_open, ends))
    limit = 1.0001 * np.median(expected[expected < math.inf]) if limited else math.inf
    expected[expected > limit] = math.inf
    assert_same_field(fastgrid.distance_field(weights, ends, moves=moves, max_cost=limit), expected)

    flow = fastgrid.flow_field(weights, ends, moves=moves, max_cost=limit)
    for start in (open_cell(rng, weights) for _ in range(3)):
        costs = world.costs_from(start)
        costs[costs > limit] = math.inf
        world.check_optimal(flow.path(start), start, ends, costs)
    assert_everyone_arrives(flow, ends)


def assert_everyone_arrives(flow, goals):
    cells = np.indices(flow.cost.shape).reshape(2, -1).T
    moved_to = flow.step(cells) @ [flow.cost.shape[1], 1]
    for _ in range(flow.cost.size.bit_length()):  # doubles the number of steps each time
        moved_to = moved_to[moved_to]
    reached = flow.cost.ravel() < math.inf
    assert set(map(tuple, cells[np.unique(moved_to[reached])].tolist())) <= set(goals)
    assert (moved_to[~reached] == np.flatnonzero(~reached)).all()


@pytest.mark.parametrize("moves", [4, 8])
def test_where_tiles_stop_paying_cells_take_over_their_work(moves):
    weights = coils(np.random.default_rng(0), (300, 400))
    weights[:, 0] = WALL
    weights[8:-20, 0] = 1
    expected = large_field(weights, (8, 0), moves)
    goal = np.unravel_index(np.argmax(np.where(expected < WALL, expected, 0)), weights.shape)
    assert_same_field(fastgrid.distance_field(weights, (8, 0), moves=moves), expected)
    assert_everyone_arrives(fastgrid.flow_field(weights, (8, 0), moves=moves), [(8, 0)])
    path = fastgrid.astar(weights, (8, 0), goal, moves=moves)
    World(weights, moves).check_optimal(path, (8, 0), [goal], expected)
    assert path.expanded < 1.5 * (expected < WALL).sum()


@pytest.mark.parametrize("moves", [4, 8])
def test_a_corridor_is_left_to_cells(moves):
    weights = np.random.default_rng(0).uniform(1, 2, (201, 401)).astype(np.float32)
    weights[1::4, :-1] = weights[3::4, 1:] = WALL
    path = fastgrid.astar(weights, (0, 0), (200, 400), moves=moves)
    assert len(path) == (weights < WALL).sum()
    assert path.expanded < 1.25 * len(path)  # tiles to the end would count four times as many


def wind_corridor(weights, side):
    """From the top left corner, through a square of 4n + 1 cells a side, and out at its foot."""
    weights[1:side:4, : side - 1] = weights[3:side:4, 1:side] = WALL
    weights[:side, side] = weights[side, : side - 1] = WALL


@pytest.mark.parametrize("moves", [4, 8])
def test_a_short_corridor_at_the_start_does_not_end_the_tiles(moves):
    weights = FAMILIES["hills"](np.random.default_rng(0), (1000, 1000)).astype(np.float32)
    plain = fastgrid.astar(weights, (0, 0), (800, 900), moves=moves)
    wind_corridor(weights, 41)
    path = fastgrid.astar(weights, (0, 0), (800, 900), moves=moves)
    assert path.expanded < 1.3 * plain.expanded


@pytest.mark.parametrize("side", [81, 161, 241])
@pytest.mark.parametrize("moves", [4, 8])
def test_tiles_take_over_again_beyond_a_long_corridor(moves, side):
    weights = FAMILIES["hills"](np.random.default_rng(0), (1000, 1000)).astype(np.float32)
    wind_corridor(weights, side)
    # Dijkstra's searches cover the same ground, with a corridor before it or not.
    path = fastgrid.dijkstra(weights, (0, 0), (999, 999), moves=moves)
    assert path.cost == close(fastgrid.distance_field(weights, (0, 0), moves=moves)[999, 999])
    assert path.expanded < 0.6 * weights.size  # cells would expand nearly all


@settings(max_examples=settings.default.max_examples // 10)
@given(seeds, families, tiled_moves(), st.sampled_from([25, 33, 45]))
def test_tiles_take_over_again_under_every_rule(rng, family, moves, side):
    weights = FAMILIES[family](rng, (410, 391)).astype(np.float32)
    wind_corridor(weights, side)
    wind_corridor(weights[::-1, ::-1], rng.choice([1, side]))
    moves = maybe_with_factors(rng, moves, weights.shape)
    world, start, goal = World(weights, moves), (0, 0), (409, 390)
    costs = large_field(weights, start, moves)
    world.check_optimal(fastgrid.astar(weights, start, goal, moves=moves), start, [goal], costs)
    assert_same_field(fastgrid.distance_field(weights, start, moves=moves), costs)
    assert_everyone_arrives(fastgrid.flow_field(weights, start, moves=moves), [start])


@pytest.mark.parametrize("moves", [4, 8])
def test_landmarks_are_given_up_before_during_or_after_a_corridor(moves):
    hills = FAMILIES["hills"](np.random.default_rng(0), (300, 300)).astype(np.float32)
    for side in range(9, 90, 4):
        weights = hills.copy()
        grid = Grid(weights, moves)
        grid.prepare()
        weights[130:180] *= 3 + side / 8  # too little of the map to be measured again
        wind_corridor(weights[::-1, ::-1], side)
        grid[:, :] = weights
        costs = fastgrid.distance_field(weights, (0, 0), moves=moves)
        assert grid.astar((0, 0), (299, 299)).cost == close(costs[299, 299])


@settings(max_examples=settings.default.max_examples // 10)
@given(seeds, families, tiled_moves())
def test_cells_take_over_under_every_rule(rng, family, moves):
    weights = FAMILIES[family](rng, (75, 211)).astype(np.float32)
    weights[1::4, 1:] = weights[3::4, :-1] = WALL
    weights[rng.integers(75, size=5), rng.integers(211, size=5)] = 1
    moves = maybe_with_factors(rng, moves, weights.shape)
    world, start, goal = World(weights, moves), (0, 210), (74, 0)
    costs = world.costs_from(start)
    world.check_optimal(fastgrid.astar(weights, start, goal, moves=moves), start, [goal], costs)
    flow = fastgrid.flow_field(weights, goal, moves=moves)
    world.check_optimal(flow.path(start), start, [goal], costs)
    assert_everyone_arrives(flow, [goal])
    assert_same_field(fastgrid.distance_field(weights, start, moves=moves), costs)


@pytest.mark.parametrize("side", ["start", "goal"])
def test_an_enclosed_end_is_noticed_from_its_own_side(side):
    weights = np.random.default_rng(0).uniform(1, 10, (1000, 1000)).astype(np.float32)
    weights[480:521, [480, 520]] = weights[[480, 520], 480:521] = WALL
    ends = [(500, 500), (100, 100)][:: 1 if side == "start" else -1]
    assert fastgrid.astar(weights, *ends) is None
    path = fastgrid.astar(weights, *ends, closest=True)
    assert path[-1] in (
        [(481, 481)] if side == "start" else [(479, 500), (500, 479), (521, 500), (500, 521)]
    )
    assert path.expanded < weights.size / 5


@pytest.mark.parametrize("family", ["noise", "hills", "some zeros", "18 orders", "coils"])
@pytest.mark.parametrize("moves", [4, Moves(8, cost="mean", corners="one")])
def test_a_field_is_the_same_to_the_bit_on_any_threads(family, moves):
    rng = np.random.default_rng(0)
    weights = FAMILIES.get(family, coils)(rng, (1289, 1291)).astype(np.float32)
    goals = [(8, 0), (700, 600), *random_cells(rng, weights, 30 * (family == "coils"))]
    grid = Grid(weights, moves)
    cells = np.argwhere(weights < WALL)
    alone = grid.flow_field(goals, workers=1)
    limit = np.quantile(alone.cost[alone.cost < WALL], 0.6, method="lower")
    for workers in (2, 3):
        shared = grid.flow_field(goals, workers=workers)
        assert np.array_equal(shared.cost, alone.cost)
        assert np.array_equal(shared.step(cells), alone.step(cells))
    limited = [grid.flow_field(goals, max_cost=limit, workers=n).cost for n in (1, 3)]
    assert np.array_equal(*limited)
    assert np.array_equal(limited[0][alone.cost <= limit], alone.cost[alone.cost <= limit])


def test_a_tall_field_has_thicker_stripes_and_the_same_bits():
    weights = np.random.default_rng(0).uniform(1, 10, (3001, 530)).astype(np.float32)
    alone, shared = (fastgrid.distance_field(weights, (900, 9), workers=n) for n in (1, 2))
    assert np.array_equal(alone, shared)


def test_workers_are_checked():
    with pytest.raises(ValueError, match="workers must be 1 or more"):
        fastgrid.distance_field([[1]], (0, 0), workers=0)


DIGEST = """
import hashlib, sys
import numpy as np, fastgrid, worlds
digest = hashlib.sha256()
for seed, family in enumerate(list(worlds.FAMILIES) * 4):
    rng = np.random.default_rng(seed)
    weights = worlds.random_map(rng, (90, 131), family)
    moves = fastgrid.Moves(4 + seed % 2 * 4, cost=["enter", "mean"][seed % 3 == 0])
    start = worlds.open_cell(rng, weights)
    flow = fastgrid.flow_field(weights, start, moves=moves)
    digest.update(flow.cost.tobytes() + flow.step(weights < 1e38).tobytes())
    for goal in worlds.random_cells(rng, weights, 5):
        path = fastgrid.astar(weights, start, goal, moves=moves)
        digest.update(repr(path and (path.points, path.cost, path.expanded)).encode())
print(digest.hexdigest(), *[m.VECTOR_BODY for n, m in sys.modules.items() if ".kernels_" in n])
"""


def test_every_build_of_the_kernels_gives_the_same_bits():
    def run(kernels):
        paths = [os.path.dirname(__file__), os.path.dirname(fastgrid.__path__[0])]
        settings = {"FASTGRID_KERNELS": kernels, "PYTHONPATH": os.pathsep.join(paths)}
        command = [sys.executable, "-c", DIGEST]
        return subprocess.check_output(command, env=os.environ | settings, text=True).split(" ", 1)

    (best, best_body), (baseline, baseline_body) = run(""), run("baseline")
    if best_body == baseline_body:
        pytest.skip("this processor has one build")
    assert best == baseline
