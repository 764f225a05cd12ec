"""A plain Dijkstra, and checks of a path against the rules, that share nothing with the core."""

import functools
import heapq
import itertools
import math
from collections import Counter

import numpy as np
import pytest

from fastgrid import Moves

FLOAT32_MAX = float(np.finfo(np.float32).max)
MOST_WALLS = {"never": 0, "one": 1, "any": 2}


@functools.cache
def line_through(step):
    """The share of a line from (0, 0) in each cell, and the two cells beside each corner."""
    samples = 48  # those of steps up to 3 cells long never straddle an edge
    cells = [tuple(round(by * (n + 0.5) / samples) for by in step) for n in range(samples)]
    corners = [
        [(a[0], b[1]), (b[0], a[1])]
        for a, b in itertools.pairwise(cells)
        if a[0] != b[0] and a[1] != b[1]
    ]
    return {cell: count / samples for cell, count in Counter(cells).items()}, corners


def shares_of(moves, step):
    """Which cells a step pays for, by how much, and the corners that it passes."""
    is_line = not repr(moves).startswith("Moves([")
    shares, corners = line_through(step) if is_line else ({(0, 0): 0.5, step: 0.5}, [])
    if moves.cost == "enter":
        shares = shares | {(0, 0): 0, step: 2 * shares[step]}
    return shares, corners


class World:
    def __init__(self, weights, moves=4):
        self.weights = np.asarray(weights, np.float32).tolist()
        self.shape = np.shape(weights)
        self.moves = moves = moves if isinstance(moves, Moves) else Moves(moves)
        self.lines = [shares_of(moves, step) for step in moves.steps]
        factors = 1.0 if moves.factors is None else moves.factors
        self.factors = np.broadcast_to(factors, (len(moves.steps), *self.shape))
        self.known_steps = {}

    def is_open(self, cell):
        return self.weights[cell[0]][cell[1]] < FLOAT32_MAX

    def moved(self, cell, by):
        row, col = cell[0] + by[0], cell[1] + by[1]
        row = row % self.shape[0] if self.moves.wrap[0] else row
        col = col % self.shape[1] if self.moves.wrap[1] else col
        return (row, col) if 0 <= row < self.shape[0] and 0 <= col < self.shape[1] else None

    def steps_from(self, cell):
        """Each cell that one move leads to, and what the move costs."""
        if cell not in self.known_steps:
            self.known_steps[cell] = list(self._steps_from(cell))
        return self.known_steps[cell]

    def _steps_from(self, cell):
        most_walls = MOST_WALLS[self.moves.corners]
        factors = self.factors[:, cell[0], cell[1]].tolist()
        for step, length, (shares, corners), factor in zip(
            self.moves.steps, self.moves.lengths, self.lines, factors, strict=True
        ):
            target = self.moved(cell, step)
            if target is None or factor == math.inf:
                continue
            if corners and any(
                sum(not self.is_open(self.moved(cell, side)) for side in sides) > most_walls
                for sides in corners
            ):
                continue
            weight = 0
            for offset, share in shares.items():
                if offset == (0, 0):
                    row, col = cell if self.is_open(cell) else target
                else:
                    row, col = target if offset == step else self.moved(cell, offset)
                if not self.weights[row][col] < FLOAT32_MAX:
                    break
                weight += share * self.weights[row][col]
            else:
                yield target, length * factor * weight

    def costs_from(self, *sources, initial=None):
        cost_so_far = np.full(self.shape, math.inf)
        frontier = list(zip(initial or [0.0] * len(sources), map(tuple, sources), strict=True))
        heapq.heapify(frontier)
        while frontier:
            cost, cell = heapq.heappop(frontier)
            if cost < cost_so_far[cell] == math.inf:
                cost_so_far[cell] = cost
                for neighbour, step in self.steps_from(cell):
                    if cost_so_far[neighbour] == math.inf:
                        heapq.heappush(frontier, (cost + step, neighbour))
        return cost_so_far

    def distance(self, a, b):
        gaps = []
        for axis in (0, 1):
            gap = abs(a[axis] - b[axis])
            if self.moves.wrap[axis]:
                gap = min(gap, self.shape[axis] - gap)
            gaps.append(gap * self.moves.cell_size[axis])
        return math.hypot(*gaps)

    def check_path(self, path, start, ends, *, cheapest_moves=True):
        """Every step is legal, and together they cost what the path says."""
        assert path[0] == tuple(start)
        assert path[-1] in [tuple(end) for end in ends]
        total = 0.0
        for here, there in itertools.pairwise(path):
            costs = [cost for cell, cost in self.steps_from(here) if cell == there]
            assert costs, f"no move leads from {here} to {there}"
            total += min(costs)
        assert path.cost == close(total) or (not cheapest_moves and path.cost > total)

    def check_optimal(self, path, start, goals, costs=None):
        costs = self.costs_from(start) if costs is None else costs
        best = min((costs[tuple(goal)] for goal in goals), default=math.inf)
        if best == math.inf:
            assert path is None
        else:
            assert path.cost == close(best)
            assert path.reached
            self.check_path(path, start, goals)

    def check_closest(self, path, start, goals, max_cost=math.inf, costs=None):
        costs = self.costs_from(start) if costs is None else costs.copy()
        costs[costs > max_cost] = math.inf
        if any(costs[goal] < math.inf for goal in goals):
            return self.check_optimal(path, start, goals, costs)
        reached = [tuple(cell) for cell in np.argwhere(costs < math.inf).tolist()]
        apart = {cell: min(self.distance(cell, goal) for goal in goals) for cell in reached}
        least = min(apart.values())
        nearest = [cell for cell in reached if apart[cell] <= least * (1 + 1e-12)]
        assert not path.reached
        assert path.cost == close(min(costs[cell] for cell in nearest))
        self.check_path(path, start, nearest)


def large_field(weights, start, moves=4):
    """SciPy's Dijkstra, for maps too large for the plain one: compass moves, from an open cell."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    moves = moves if isinstance(moves, Moves) else Moves(moves)
    rows, cols = np.indices(weights.shape)
    weights = np.where(np.float32(weights) < FLOAT32_MAX, np.float32(weights), math.inf).astype(
        float
    )

    @functools.cache
    def cells_at(drow, dcol):
        """The flat index and the weight of each cell's neighbour."""
        row, col = rows + drow, cols + dcol
        off = (row % rows.shape[0] != row) & (not moves.wrap[0])
        off |= (col % rows.shape[1] != col) & (not moves.wrap[1])
        cells = np.ravel_multi_index((row, col), rows.shape, mode="wrap")
        return cells.ravel(), np.where(off, math.inf, weights.ravel()[cells]).ravel()

    targets, costs = [], []
    factors = 1.0 if moves.factors is None else moves.factors.astype(float)
    factors = np.broadcast_to(factors, (len(moves.steps), *rows.shape))
    for step, length, factor in zip(moves.steps, moves.lengths, factors, strict=True):
        shares, corners = shares_of(moves, step)
        with np.errstate(invalid="ignore"):  # NaN is no more legal than inf
            cost = sum(share * cells_at(*offset)[1] for offset, share in shares.items())
            cost *= length * factor.ravel()
        for sides in corners:
            walls = sum(np.isinf(cells_at(*side)[1]) for side in sides)
            cost[walls > MOST_WALLS[moves.corners]] = math.inf
        targets.append(cells_at(*step)[0])
        costs.append(cost)
    targets, costs = np.column_stack(targets).astype(np.int32), np.column_stack(costs)
    legal = costs < math.inf
    firsts = np.r_[0, legal.sum(axis=1).cumsum()].astype(np.int32)
    graph = csr_array((costs[legal], targets[legal], firsts), shape=(rows.size,) * 2)
    return dijkstra(graph, indices=np.ravel_multi_index(start, rows.shape)).reshape(rows.shape)


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


def assert_same_field(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=0)
