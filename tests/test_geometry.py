import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import World
from worlds import (
    any_moves,
    families,
    open_cell,
    random_cells,
    random_map,
    seeds,
    small_shapes,
    square_moves,
)

import fastgrid
from fastgrid import WALL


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
