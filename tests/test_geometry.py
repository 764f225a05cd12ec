import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import World, assert_same_field, close
from worlds import (
    any_moves,
    families,
    open_cell,
    random_cells,
    random_map,
    scatter_walls,
    seeds,
    small_shapes,
    square_moves,
)

import fastgrid
from fastgrid import WALL, Moves


@given(seeds, small_shapes, any_moves(), st.sampled_from([0, 1, 1.5, 2**0.5, 0.3, 5, 61, math.inf]))
def test_clearance_against_every_pair_of_cells(rng, shape, moves, radius):
    weights = random_map(rng, shape, "noise")
    world = World(weights, moves)
    walls = [cell for cell in np.ndindex(shape) if not world.is_open(cell)]
    expected = weights.copy()
    for cell in np.ndindex(shape):
        if any(world.distance(cell, wall) <= radius * (1 + 1e-12) for wall in walls):
            expected[cell] = WALL
    before = weights.copy()
    assert np.array_equal(fastgrid.clearance(weights, radius, moves=moves), expected)
    assert np.array_equal(weights, before, equal_nan=True)


@given(seeds, small_shapes, any_moves())
def test_wall_distance_and_nearest_open_against_every_pair_of_cells(rng, shape, moves):
    weights = random_map(rng, shape, "noise")
    scatter_walls(rng, weights, rng.choice([0, 0.9]))
    open_cell(rng, weights)
    world, cells = World(weights, moves), list(np.ndindex(shape))

    def distances(is_open):
        others = [cell for cell in cells if world.is_open(cell) == is_open]
        return [min((world.distance(a, b) for b in others), default=math.inf) for a in cells]

    assert fastgrid.wall_distance(weights, moves=moves).ravel().tolist() == close(distances(False))
    nearest = list(map(tuple, fastgrid.nearest_open(weights, cells, moves=moves).tolist()))
    assert all(map(world.is_open, nearest))
    assert list(map(world.distance, cells, nearest, strict=True)) == close(distances(True))
    assert fastgrid.Grid(weights, moves).nearest_open(cells[-1]) == nearest[-1]


def test_wall_distance_and_nearest_open_agree_with_scipy_on_a_large_map():
    rng, ndimage = np.random.default_rng(0), pytest.importorskip("scipy.ndimage")
    few, moves = rng.random((700, 900)) < 1e-4, Moves(cell_size=(30, 17))
    expected = ndimage.distance_transform_edt(~few, sampling=(30, 17))
    assert_same_field(fastgrid.wall_distance(~few, moves=moves), expected)
    cells = rng.integers(few.shape, size=(3000, 2))
    nearest = fastgrid.nearest_open(few, cells, moves=moves)
    assert few[tuple(nearest.T)].all()
    assert_same_field(np.hypot(*((nearest - cells) * (30, 17)).T), expected[tuple(cells.T)])


def test_nearest_open_needs_an_open_cell_and_cells_on_the_map():
    assert fastgrid.nearest_open([[1, WALL]], []).shape == (0, 2)
    with pytest.raises(ValueError, match="every cell is a wall"):
        fastgrid.nearest_open([[WALL, WALL]], (0, 0))
    with pytest.raises(IndexError, match=r"\(0, 2\) is outside"):
        fastgrid.nearest_open([[1, WALL]], (0, 2))


def test_a_bad_radius():
    with pytest.raises(ValueError, match="radius must be 0 or more, not -1"):
        fastgrid.clearance([[1]], -1)


def cells_met(world, a, b):
    """Each cell whose closed square the segment meets, and the segment's length within it."""
    delta = []
    for axis in (0, 1):
        way = b[axis] - a[axis]
        options = [way, way - world.shape[axis], way + world.shape[axis]]
        delta.append(min(options, key=abs) if world.moves.wrap[axis] else way)
    length = math.hypot(*np.multiply(delta, world.moves.cell_size))
    for offset in itertools.product(*(range(min(d, 0), max(d, 0) + 1) for d in delta)):
        first, last = Fraction(0), Fraction(1)
        for at, way in zip(offset, delta, strict=True):
            if way:
                low, high = sorted(Fraction(2 * at + side, 2 * way) for side in (-1, 1))
                first, last = max(first, low), min(last, high)
        if first <= last:
            yield tuple((np.add(a, offset) % world.shape).tolist()), length * float(last - first)


def segment_cost(world, a, b):
    return sum(world.weights[r][c] * part for (r, c), part in cells_met(world, a, b) if part)


@given(seeds, small_shapes, families, square_moves())
def test_smooth_touches_no_wall_and_is_never_dearer(rng, shape, family, moves):
    weights = random_map(rng, shape, family)
    start, goal = open_cell(rng, weights), random_cells(rng, weights, 1)[0]
    path = fastgrid.astar(weights, start, goal, moves=moves, closest=True)
    world = World(weights, moves)
    places = [path.index(cell) for cell in fastgrid.smooth(weights, path)]
    assert (places[0], places[-1]) == (0, len(path) - 1)
    for first, last in itertools.pairwise(places):
        assert first < last
        if last > first + 1:
            assert all(world.is_open(cell) for cell, _ in cells_met(world, path[first], path[last]))
            steps = itertools.pairwise(path[first : last + 1])
            stretch = sum(segment_cost(world, *step) for step in steps)
            assert segment_cost(world, path[first], path[last]) <= stretch * (1 + 1e-9)


@given(seeds, small_shapes, families, st.sampled_from([1, (2, 0.5)]))
def test_line_cost_against_exact_geometry(rng, shape, family, cell_size):
    weights, moves = random_map(rng, shape, family), Moves(cell_size=cell_size)
    world, cells = World(weights, moves), random_cells(rng, weights, rng.integers(2, 4))
    lines = list(itertools.pairwise(cells))
    expected = math.inf
    if all(world.is_open(cell) for line in lines for cell, _ in cells_met(world, *line)):
        expected = sum(segment_cost(world, *line) for line in lines)
    assert fastgrid.line_cost(weights, cells, moves=moves) == close(expected)


@pytest.mark.parametrize("steps", [8, 16, 32])
@pytest.mark.parametrize("corners", ["never", "any"])
def test_the_lines_of_a_path_cost_what_it_does(steps, corners):
    rng = np.random.default_rng(0)
    weights = np.where(rng.random((40, 40)) < 0.1, WALL, rng.uniform(1, 3, (40, 40)))
    weights[0, 0] = weights[39, 30] = 1
    moves = Moves(steps, cost="mean", corners=corners, cell_size=(3, 2))
    if steps == 8:
        moves = moves.with_slope(rng.random((40, 40)))
    path = fastgrid.astar(weights, (0, 0), (39, 30), moves=moves)
    assert fastgrid.line_cost(weights, path, moves=moves) == close(path.cost)
    smoothed = fastgrid.line_cost(weights, fastgrid.smooth(weights, path), moves=moves)
    assert smoothed <= path.cost * (1 + 1e-9)


@pytest.mark.parametrize("steps", [4, 8])
def test_lines_do_not_cross_a_fence_between_cells(steps):
    factors = np.ones((steps, 9, 9), bool)
    factors[[dcol > 0 for _, dcol in Moves(steps).steps], :8, 4] = False
    weights, moves = np.ones((9, 9)), Moves(steps, factors=factors)
    for cells in ([(0, 0), (0, 8)], [(0, 0), (7, 7)], [(0, 0), (3, 8)]):
        assert fastgrid.line_cost(weights, cells, moves=moves) == math.inf
        assert fastgrid.line_cost(weights, cells[::-1], moves=moves) == close(math.dist(*cells))
    waypoints = fastgrid.smooth(weights, fastgrid.astar(weights, (0, 0), (0, 8), moves=moves))
    assert max(waypoints)[0] == 8
    assert fastgrid.line_cost(weights, waypoints, moves=moves) < 21


def test_line_cost_of_one_cell_or_none():
    assert [fastgrid.line_cost([[2, WALL]], c) for c in ([], (0, 0), (0, 1))] == [0, 0, math.inf]


def test_smooth_keeps_a_corner():
    weights = [[1, WALL], [1, 1]]
    path = fastgrid.astar(weights, (0, 0), (1, 1), moves=8)
    assert fastgrid.smooth(weights, path) == [(0, 0), (1, 0), (1, 1)]


@pytest.mark.parametrize("moves", [4, 8])
def test_smooth_crosses_open_ground_in_one_line(moves):
    weights = np.full((300, 500), 0.1)
    path = fastgrid.astar(weights, (3, 0), (299, 477), moves=moves)
    assert fastgrid.smooth(weights, path) == [(3, 0), (299, 477)]


def test_smooth_takes_lists_and_checks_them():
    assert fastgrid.smooth([[1, 1]], [(0, 1)]) == [(0, 1)]
    assert fastgrid.smooth([[1, 1]], []) == []
    with pytest.raises(IndexError, match=r"path\[1\]"):
        fastgrid.smooth([[1, 1]], [(0, 1), (0, 2)])
    with pytest.raises(TypeError, match="found no route"):
        fastgrid.smooth([[1, 1]], None)
