"""A plain Dijkstra, and checks of a path against the rules, that share nothing with the core."""

import heapq
import itertools
import math

import numpy as np
import pytest

from fastgrid import Moves

FLOAT32_MAX = float(np.finfo(np.float32).max)


class World:
    def __init__(self, weights, moves=4):
        self.weights = np.asarray(weights, np.float32).tolist()
        self.shape = np.shape(weights)
        self.moves = moves if isinstance(moves, Moves) else Moves(moves)
        self.has_corners = repr(self.moves).startswith("Moves(8")

    def is_open(self, cell):
        return self.weights[cell[0]][cell[1]] < FLOAT32_MAX

    def steps_from(self, cell):
        """Each cell that one move leads to, and what the move costs."""
        for step, length in zip(self.moves.steps, self.moves.lengths, strict=True):
            row, col = (
                (at + by) % size if wraps else at + by
                for at, by, size, wraps in zip(cell, step, self.shape, self.moves.wrap, strict=True)
            )
            if not (0 <= row < self.shape[0] and 0 <= col < self.shape[1]):
                continue
            if not self.is_open((row, col)):
                continue
            if self.has_corners and all(step):
                walls = (not self.is_open((row, cell[1]))) + (not self.is_open((cell[0], col)))
                if walls > {"never": 0, "one": 1, "any": 2}[self.moves.corners]:
                    continue
            weight = self.weights[row][col]
            if self.moves.cost == "mean" and self.is_open(cell):
                weight = (weight + self.weights[cell[0]][cell[1]]) / 2
            yield (row, col), length * weight

    def costs_from(self, *sources):
        cost_so_far = np.full(self.shape, math.inf)
        frontier = [(0.0, tuple(source)) for source in sources]
        heapq.heapify(frontier)
        while frontier:
            cost, cell = heapq.heappop(frontier)
            if cost_so_far[cell] == math.inf:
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

    def check_closest(self, path, start, goals, max_cost=math.inf):
        costs = self.costs_from(start)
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
    """SciPy's Dijkstra, for maps too large for the plain one: 4 or 8 moves, from an open cell."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    moves = moves if isinstance(moves, Moves) else Moves(moves)
    rows, cols = np.indices(weights.shape)
    weights = np.where(np.float32(weights) < FLOAT32_MAX, np.float32(weights), math.inf).astype(
        float
    )

    def cells_at(drow, dcol):
        """The flat index and the weight of each cell's neighbour."""
        row, col = rows + drow, cols + dcol
        off = (row % rows.shape[0] != row) & (not moves.wrap[0])
        off |= (col % rows.shape[1] != col) & (not moves.wrap[1])
        cells = np.ravel_multi_index((row, col), rows.shape, mode="wrap")
        return cells.ravel(), np.where(off, math.inf, weights.ravel()[cells]).ravel()

    targets, costs = [], []
    for (drow, dcol), length in zip(moves.steps, moves.lengths, strict=True):
        target, weight = cells_at(drow, dcol)
        cost = length * ((weight + weights.ravel()) / 2 if moves.cost == "mean" else weight)
        if drow and dcol:
            walls = sum(np.isinf(cells_at(*side)[1]) for side in [(drow, 0), (0, dcol)])
            cost[walls > {"never": 0, "one": 1, "any": 2}[moves.corners]] = math.inf
        targets.append(target)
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
