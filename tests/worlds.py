"""Random maps and moves. Maps grow from a seed, so that hypothesis can afford large ones."""

import numpy as np
from hypothesis import strategies as st

from fastgrid import Moves

HEX = [(-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1)]
KNIGHT = [(r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if abs(r) != abs(c)]
ONE_WAY = [(0, 1), (1, 0), (1, 1)]
WIDE = [(r, c) for r in range(-2, 3) for c in range(-2, 3) if r or c]
HEURISTICS = [None, "manhattan", "euclidean", "chebyshev", "octile"]


def hills(rng, shape):
    rows, cols = np.indices(shape) / rng.uniform(6, 30)
    waves = [np.sin(a * rows + b * cols + 6 * c) for a, b, c in rng.uniform(-1, 1, (3, 3))]
    return 10 + 3 * sum(waves)


def with_cheap_cells(rng, shape):
    weights = rng.uniform(1, 10, shape) if rng.random() < 0.5 else np.ones(shape)
    weights.flat[rng.integers(weights.size, size=3)] = rng.choice([0, 1e-4, 0.5])
    return weights


def with_patches(rng, shape):
    weights = np.ones(shape)
    for weight in rng.choice([0, 1e-20, 0.5, 2, 2, 7, 1e12], rng.integers(1, 4)):
        (top, left), (height, width) = rng.integers(shape), rng.choice([1, 1, 3, 8, 1000], 2)
        weights[top : top + height, left : left + width] = weight
    return weights


FAMILIES = {
    "ones": lambda rng, shape: np.ones(shape),
    "tenths": lambda rng, shape: np.full(shape, 0.1),
    "zeros": lambda rng, shape: np.zeros(shape),
    "few values": lambda rng, shape: rng.choice([1, 1, 1, 4], shape),
    "noise": lambda rng, shape: rng.uniform(1, 10, shape),
    "some zeros": lambda rng, shape: rng.choice([0, 0, 1, 2.5], shape),
    "below 1": lambda rng, shape: rng.random(shape),
    "18 orders": lambda rng, shape: 10 ** rng.uniform(-9, 9, shape),
    "extremes": lambda rng, shape: rng.choice([1e-44, 1, 3e38], shape),
    "nearly equal": lambda rng, shape: 1 + 10 ** rng.uniform(-7, -2) * rng.random(shape),
    "hills": hills,
    "steep hills": lambda rng, shape: 10 ** (hills(rng, shape) - 10),
    "cheap cells": with_cheap_cells,
    "patches": with_patches,
}


def scatter_walls(rng, weights, density):
    walls = rng.random(weights.shape) < density
    weights[walls] = rng.choice([np.inf, np.nan, np.finfo(np.float32).max], walls.sum())


def draw_rooms(rng, weights, count):
    """Blocks, bars and closed boxes."""
    for _ in range(count):
        top, left = rng.integers(weights.shape)
        height, width = rng.integers(1, np.array(weights.shape) // 3 + 2)
        kind = rng.integers(4)
        area = weights[top : top + (height if kind else 1), left : left + width]
        inside = area[1:-1, 1:-1].copy()
        area[:, : 1 if kind == 1 else None] = np.inf
        if kind == 2:
            area[1:-1, 1:-1] = inside


def one_cell_maze(rng, rooms):
    """Of rooms x rooms cells and the walls between them, dug depth first."""
    weights = np.full((2 * rooms - 1, 2 * rooms - 1), np.inf, np.float32)
    weights[0, 0], trail = 1, [(0, 0)]
    while trail:
        row, col = trail.pop()
        near = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)]
        undug = [c for c in near if 0 <= min(c) <= max(c) < len(weights) and weights[c] != 1]
        if undug:
            room = undug[rng.integers(len(undug))]
            weights[room] = weights[(row + room[0]) // 2, (col + room[1]) // 2] = 1
            trail += [(row, col), room]
    return weights


def random_map(rng, shape, family):
    weights = FAMILIES[family](rng, shape).astype(np.float32)
    scatter_walls(rng, weights, rng.choice([0, 0, 0.01, 0.15, 0.35]))
    draw_rooms(rng, weights, rng.choice([0, 3, 12]))
    return weights


def random_cells(rng, weights, count):
    return [tuple(cell) for cell in rng.integers(weights.shape, size=(count, 2)).tolist()]


def open_cell(rng, weights):
    """A random cell, which is opened if the map has no open one."""
    if not (weights < 3.4e38).any():
        weights[0, 0] = 1
    return tuple(rng.choice(np.argwhere(weights < 3.4e38)).tolist())


def with_odd_cells(rng, shape):
    factors = np.ones(shape) * rng.choice([0.7, 0.7, 0.75], (shape[0], 1, 1))
    for top, left in rng.integers(shape[1:], size=(rng.integers(1, 5), 2)):
        height, width = rng.choice([(1, 1), (1, 1), (2, 2), (1, 9), (9, 1)])
        patch = factors[:, top : top + height, left : left + width]
        patch[:] = rng.choice([0.7, 0.7, 0, 0.3, 2, np.inf], patch.shape)
    return factors


FACTORS = {
    "noise": lambda rng, shape: rng.uniform(0.3, 3, shape),
    "some barred": lambda rng, shape: rng.random(shape) < rng.choice([0.7, 0.98]),
    "barred and dear": lambda rng, shape: rng.choice([1, 1, 1, 2.5, np.inf, np.nan], shape),
    "some free": lambda rng, shape: rng.choice([0, 1, 1, 1], shape),
    "wide": lambda rng, shape: 10 ** rng.uniform(-6, 6, shape),
    "wind": lambda rng, shape: rng.uniform(1, rng.choice([1.1, 2]), (shape[0], 1, 1)),
    "a few barred": lambda rng, shape: rng.random(shape) > 0.01 / shape[0],
    "a few odd": with_odd_cells,
}


def with_factors(rng, moves, shape):
    """The same moves, with random factors of any shape that fits, or those of random slopes."""
    kind = rng.choice([*FACTORS, "slopes", "slopes both ways"])
    if kind in FACTORS:
        sizes = np.where(rng.random(3) < 0.7, (len(moves.steps), *shape), 1)
        return Moves(**moves._rules(), factors=FACTORS[kind](rng, tuple(sizes)))
    heights = hills(rng, shape) * min(moves.lengths)
    heights[rng.random(shape) < rng.choice([0, 0.05])] = np.nan
    return moves.with_slope(heights, "tobler" if kind == "slopes" else lambda slope: 0.5 + slope**2)


def maybe_with_factors(rng, moves, shape):
    is_due = moves.factors is None and rng.random() < 0.35
    return with_factors(rng, moves, shape) if is_due else moves


@st.composite
def any_moves(draw):
    offsets = st.tuples(st.integers(-3, 3), st.integers(-3, 3)).filter(any)
    steps = draw(
        st.sampled_from([4, 8, 8, 16, 32, HEX, KNIGHT, ONE_WAY, WIDE])
        | st.lists(offsets, min_size=1, max_size=6)
    )
    count = steps if isinstance(steps, int) else len(steps)
    length = st.sampled_from([0.25, 1, 1.5, 3])
    cell_size = draw(st.sampled_from([(1, 1), (1, 1), (2, 0.5), (0.1, 0.1), (30, 31)]))
    one_length = length if cell_size[0] == cell_size[1] else st.nothing()
    return Moves(
        steps,
        lengths=draw(st.none() | one_length | st.lists(length, min_size=count, max_size=count)),
        corners=draw(st.sampled_from(["never", "one", "any"])) if steps in (8, 16, 32) else "never",
        cost=draw(st.sampled_from(["enter", "mean"])),
        cell_size=cell_size,
        wrap=draw(st.sampled_from([(False, False)] * 3 + [(True, False), (False, True), True])),
    )


def square_moves():
    """The moves that jumps and tiles serve."""
    return st.sampled_from(
        [
            *[Moves(4), Moves(8)] * 3,
            Moves(8, corners="one"),
            Moves(8, corners="any"),
            Moves(8, cost="mean", cell_size=25),
            Moves(4, cost="mean"),
            Moves(8, lengths=1.5),
            Moves(8, lengths=1),
            Moves(8, wrap=(False, True)),
            Moves(8, corners="one", cell_size=(2, 3), wrap=True),
            Moves(4, cell_size=(30, 31), wrap=(True, False)),
        ]
    )


seeds = st.integers(0, 2**32).map(np.random.default_rng)
families = st.sampled_from(list(FAMILIES))
small_shapes = st.tuples(st.integers(1, 14), st.integers(1, 14))
