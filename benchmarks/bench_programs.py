"""Callback worlds, parsing, tetrominoes, and a raster too large for any cache."""

import math
from functools import partial
from itertools import pairwise, starmap
from pathlib import Path

import astar
import maps
import numpy as np
import pytest
from race import Target, as_test, duel

import fastgrid

CALLBACKS = Target("astar_implicit, against the astar package with the same callbacks", least=5)
PARSING = Target("parse_map, 4096 x 4096, against a Python loop", least=20)
HUGE = Target("Corner to corner, 10,000 x 10,000: time for each cell, against a tenth", least=0.5)


def callbacks(moves, priced):
    size = 200
    steps = fastgrid.Moves(moves).steps

    def build():
        rng = np.random.default_rng(maps.SEED)
        is_wall = rng.random((size, size)) < 0.25
        walls = set(map(tuple, np.argwhere(is_wall).tolist()))
        prices = rng.uniform(1, 3, (size, size)).tolist()
        pairs = maps.random_pairs(np.where(is_wall, np.inf, 1), 5)

        def blocked(cell):
            return cell in walls

        def step_cost(source, target, move=None):
            return math.dist(source, target) * (prices[target[0]][target[1]] if priced else 1)

        def heuristic(cell, goal):
            return math.hypot(cell[0] - goal[0], cell[1] - goal[1])

        def neighbours(cell):
            around = [(cell[0] + drow, cell[1] + dcol) for drow, dcol in steps]
            return [c for c in around if 0 <= c[0] < size and 0 <= c[1] < size and not blocked(c)]

        options = {"blocked": blocked, "step_cost": step_cost, "heuristic": heuristic}
        ours = partial(fastgrid.astar_implicit, (size, size), moves=list(steps), **options)

        def theirs(start, goal):
            return list(astar.find_path(start, goal, neighbours, False, heuristic, step_cost))

        route = theirs(*pairs[0])
        assert ours(*pairs[0]).cost == pytest.approx(sum(starmap(step_cost, pairwise(route))))
        return {
            "fastgrid": lambda: [ours(*pair).points for pair in pairs],
            "astar": lambda: [theirs(*pair) for pair in pairs],
        }

    return duel(CALLBACKS, f"{'priced' if priced else 'walls'}, {moves} moves", ["astar"], build, 5)


def parsing():
    letters = np.random.default_rng(maps.SEED).choice(np.frombuffer(b"...x#3", "S1"), (4096, 4097))
    letters[0, 0], letters[-1, -2], letters[:, -1] = b"A", b"B", b"\n"
    text = letters.tobytes().decode()
    costs = {".": 1, "A": 1, "B": 1, "3": 3}

    def loop():
        rows = [[costs.get(letter, math.inf) for letter in row] for row in text.splitlines()]
        return np.array(rows, np.float32)

    assert np.array_equal(fastgrid.parse_map(text).weights, loop())
    return {"fastgrid": partial(fastgrid.parse_map, text), "Python loop": loop}


def huge():
    def across(size, times):
        weights = 1 + 9 * np.random.default_rng(maps.SEED).random((size, size), np.float32)
        return lambda: [fastgrid.astar(weights, (0, 0), (size - 1,) * 2) for _ in range(times)]

    return {"fastgrid": across(10_000, 1), "ten of 3162 x 3162": across(3162, 10)}


test_callbacks = as_test(callbacks(moves, priced) for moves in (4, 8) for priced in (False, True))
test_parsing = as_test([duel(PARSING, "digits and walls", ["Python loop"], parsing)])
test_huge = as_test([duel(HUGE, "noise", ["ten of 3162 x 3162"], huge)])


def scattered(density):
    is_open = np.random.default_rng(maps.SEED).random((300, 300)) >= density
    is_open[:4, :4] = is_open[-4:, -4:] = True
    return is_open, (0, 0), (299, 299)


def pocket(rows, cols):
    is_open = np.ones((rows, cols), bool)
    is_open[1, :3] = False
    return is_open, (0, 2), (0, 0)


def example():
    text = (Path(__file__).parents[1] / "examples/maps/tetromino.txt").read_text()
    board = fastgrid.parse_map(text)
    return board.weights, board.start, board.goal


BOARDS = {
    "the example": (example, 24),
    "empty 24 x 16": (lambda: (np.ones((16, 24), bool), (0, 0), (15, 23)), 10),
    "pocket 24 x 16": (partial(pocket, 16, 24), None),
    "pocket 300 x 300": (partial(pocket, 300, 300), None),
    "open 300 x 300": (partial(scattered, 0), 150),
    "25% obstacles 300 x 300": (partial(scattered, 0.25), 150),
}


@pytest.mark.parametrize("name", BOARDS)
def test_tetromino(benchmark, record_time, name):
    make, fewest = BOARDS[name]
    pieces = benchmark.pedantic(fastgrid.tetromino.solve, make(), rounds=30, warmup_rounds=1)
    assert (pieces and len(pieces)) == fewest
    record_time(f"tetromino.solve, {name}", benchmark.stats.stats.median)
