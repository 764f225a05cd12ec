"""Grid: reading, editing, batches and slices."""

import math
import os
import pickle
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from reference import World, close
from worlds import (
    any_moves,
    draw_rooms,
    families,
    maybe_with_factors,
    random_cells,
    random_map,
    seeds,
    square_moves,
)

import fastgrid
from fastgrid import WALL, Grid

values = st.sampled_from([WALL, WALL, math.nan, 1, 1, 1, 0, 1e-3, 4, 1e9, True, False])


class EditedGrid(RuleBasedStateMachine):
    """After any edits, a Grid agrees with a new one."""

    @initialize(rng=seeds, family=st.just("ones") | families, moves=square_moves() | any_moves())
    def create(self, rng, family, moves):
        self.weights = random_map(rng, (rng.integers(18, 40), rng.integers(62, 67)), family)
        self.rng, self.moves = rng, maybe_with_factors(rng, moves, self.weights.shape)
        self.grid = Grid(self.weights, self.moves)
        self.original = self.weights.copy()

    def assign(self, key, value):
        self.grid[key] = value
        self.weights[key] = WALL if value is False else value

    @rule(value=values, count=st.integers(1, 30))
    def set_cells(self, value, count):
        for cell in random_cells(self.rng, self.weights, count):
            self.assign(cell, value)

    @rule(value=values, across=st.booleans())
    def set_line(self, value, across):
        row, col = random_cells(self.rng, self.weights, 1)[0]
        self.assign(np.s_[row, :] if across else np.s_[:, col], value)

    @rule(value=values, share=st.sampled_from([0.01, 0.3]))
    def set_mask(self, value, share):
        self.assign(self.rng.random(self.weights.shape) < share, value)

    @rule()
    def undo(self):
        for cell in map(tuple, np.argwhere(self.weights != self.original).tolist()):
            self.assign(cell, float(self.original[cell]))

    @rule()
    def replace(self):
        rooms = np.ones(self.weights.shape, np.float32)
        draw_rooms(self.rng, rooms, 8)
        self.assign(np.s_[:, :], rooms)

    @rule(max_bytes=st.sampled_from([math.inf, 100_000, 0]))
    def prepare(self, max_bytes):
        self.grid.prepare(max_bytes=max_bytes)

    @rule()
    def ask_what_is_connected(self):
        start, *goals = random_cells(self.rng, self.weights, 6)
        field = fastgrid.distance_field(self.weights, start, moves=self.moves)
        assert [self.grid.connected(start, goal) for goal in goals] == [
            field[goal] < math.inf for goal in goals
        ]

    @invariant()
    def costs_are_those_of_a_new_grid(self):
        assert np.array_equal(self.grid[:, :], self.weights, equal_nan=True)
        world = World(self.weights, self.moves)
        start, *goals = random_cells(self.rng, self.weights, 5)
        if world.is_open(start):
            field = Grid(self.weights, self.moves).distance_field(start)
            for goal in goals:
                world.check_optimal(self.grid.astar(start, goal), start, [goal], field)


TestEditedGrid = EditedGrid.TestCase
TestEditedGrid.settings = settings(
    max_examples=settings.default.max_examples // 3, stateful_step_count=15
)


@pytest.fixture
def noise():
    return np.random.default_rng(0).uniform(1, 10, (90, 120)).astype(np.float32)


def test_a_grid_shares_nothing_with_its_caller(noise):
    grid, before = Grid(noise), noise.copy()
    noise[:] = WALL
    grid[:, :][:] = WALL
    np.asarray(grid)[:] = WALL
    assert np.array_equal(grid[:, :], before)
    assert (grid[3, 4], grid[[3, 4]], grid[np.array([3, 4])]) == (before[3, 4],) * 3


def test_kinds_of_edit():
    grid = Grid(np.full((3, 4), 2))
    grid[0, 1:] = [3, 4, 5]
    grid[1] = np.array([True, False, True, False])
    grid[np.int64(2), np.int64(0)] = np.float32(7)
    grid[[2, 2], [1, 2]] = np.ma.masked_equal([0, -1], -1)
    grid[np.array([(0, 0), (2, 3)])] = 1e300
    grid[0:0, :] = grid[[]] = 1
    assert grid[...].tolist() == [[WALL, 3, 4, 5], [1, WALL, 1, WALL], [7, 0, WALL, WALL]]


@pytest.mark.parametrize(
    ("key", "value", "error", "message"),
    [
        ((0, 0), -1, ValueError, r"\(0, 0\) is negative"),
        (np.s_[1, :], [1, 1, -1e-50], ValueError, r"\(1, 2\) is negative"),
        (np.s_[1, :], [1, 1], ValueError, "do not fit"),
        ((0, 0), "x", TypeError, "real numbers"),
        ((-1, 0), 1, IndexError, "outside the grid"),
        ((2, 1), 1, IndexError, "would fit"),
        (([0, -1], [0, 0]), 1, IndexError, r"cells\[1\]"),
        (((0, 1), (1, 2)), WALL, TypeError, r"two ways.*\[\(row, col\), .*\[rows\], \[cols\]"),
        (((0, 1),), WALL, TypeError, "two ways"),
        ([0, 1, 1], WALL, TypeError, r"not one \[row, col\] cell.*grid\[rows, :\]"),
        (np.array([1]), WALL, TypeError, "not one"),
        ({(0, 0): 1}, WALL, TypeError, "dict"),
        ((0.5, 0), 1, TypeError, "integers"),
        (np.s_[:, :], [[0, 1, 0], [0, 0, 0]], ValueError, "occupancy map"),
    ],
)
def test_a_refused_edit_changes_nothing(key, value, error, message):
    grid = Grid(np.full((2, 3), 2))
    search = grid.search((0, 0), (1, 2))
    with pytest.raises(error, match=message):
        grid[key] = value
    assert (grid[:, :] == 2).all()
    assert search.step(100)


def test_a_row_read_by_one_index_cannot_be_edited_in_vain():
    grid = Grid(np.full((3, 4), 2))
    with pytest.raises(ValueError, match="read-only"):
        grid[2][3] = WALL
    grid[2, :] += 1
    grid[0] = [True, False, 5, 0]
    assert (grid[2][3], grid[0].tolist()) == (3, [1, WALL, 5, 0])


def test_small_edits_allocate_nothing_in_proportion_to_the_map():
    grid = Grid(np.ones((1500, 1500), np.float32))
    tracemalloc.start()
    grid[5:9, 5:9] = WALL
    grid[np.int64(3), 3] = grid[7, 20:30] = grid[[1, 2], [1, 2]] = 2
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


def test_connected_respects_one_way_moves():
    grid = Grid([[1, 1, WALL, 1]], [(0, 1)])
    answers = [grid.connected((0, a), (0, b)) for a, b in [(0, 1), (1, 0), (0, 3), (2, 2), (3, 3)]]
    assert answers == [True, False, False, False, True]


@pytest.mark.parametrize("steps", [8, 16, 32])
def test_a_cell_that_cannot_be_entered_still_opens_the_way_past_it(steps):
    heights = [[0, np.nan], [np.nan, 0]]
    grid = Grid([[1, WALL], [1, 1]], fastgrid.Moves(steps).with_slope(heights))
    assert not any(grid.connected((0, 0), (1, 1)) for _ in range(10))
    grid[0, 1] = 1
    assert grid.connected((0, 0), (1, 1))
    assert len(grid.astar((0, 0), (1, 1))) == 2


def test_landmarks_outlive_dearer_and_cheaper_cells(noise):
    grid, ends = Grid(noise), ((0, 0), (89, 119))
    plain = grid.astar(*ends).expanded
    grid.prepare()
    for weight in [WALL, 0.9, float(noise[40, 40])]:
        grid[40, 40] = weight
        assert 3 * grid.astar(*ends).expanded < plain


@pytest.mark.parametrize(("bytes_a_cell", "kept"), [(1000, 36), (36, 36), (32, 20), (19, 0)])
def test_prepare_keeps_within_its_cap(bytes_a_cell, kept):
    weights = np.random.default_rng(0).uniform(1, 10, (500, 500))
    grid = Grid(weights, 8)
    before = sys.getsizeof(grid)
    grid.prepare(max_bytes=bytes_a_cell * weights.size)
    assert (sys.getsizeof(grid) - before) // weights.size == kept
    best = fastgrid.astar(weights, (0, 0), (80, 80), moves=8).cost
    assert grid.astar((0, 0), (80, 80)).cost == close(best)


@pytest.mark.parametrize("options", [{}, {"closest": True}, {"greed": 2}, {"max_cost": 150}])
@pytest.mark.parametrize("workers", [None, 1, 5])
def test_a_batch_equals_its_single_queries(noise, workers, options):
    noise[:, 100] = WALL
    starts, goals = np.random.default_rng(1).integers((90, 100), size=(2, 200, 2))
    goals[::7, 1] += 20
    grid = Grid(noise, 8)
    paths = grid.astar_many(starts, goals, workers=workers, **options)
    assert paths == [grid.astar(*ends, **options) for ends in zip(starts, goals, strict=True)]


def test_batch_arguments():
    grid = Grid([[1, 1, WALL]])
    assert grid.astar_many([], []) == []
    assert grid.astar_many([(0, 0), (0, 1)], (0, 1)) == [[(0, 0), (0, 1)], [(0, 1)]]
    with pytest.raises(ValueError, match=r"starts\[1\] \(0, 2\) is a wall"):
        grid.astar_many([(0, 0), (0, 2)], [(0, 0), (0, 0)])
    with pytest.raises(IndexError, match=r"goals\[1\]"):
        grid.astar_many([(0, 0), (0, 0)], [(0, 0), (5, 0)])
    with pytest.raises(ValueError, match="2 starts and 1 goals"):
        grid.astar_many([(0, 0), (0, 0)], [(0, 0)])
    with pytest.raises(ValueError, match="workers"):
        grid.astar_many([], [], workers=0)


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "greedy"])
def test_slices_keep_to_their_budget_and_do_not_change_the_path(noise, algorithm):
    """Listed moves go cell by cell."""
    grid = Grid(noise.round(), fastgrid.Moves(8).steps)
    whole = grid.search((0, 0), (60, 70), algorithm)
    assert whole.step(10**30)
    search = grid.search((0, 0), (60, 70), algorithm)
    seen, expanded = search.explored, 0
    while not search.step(7):
        explored = search.explored
        assert (search.path, search.expanded) == (None, expanded + 7)
        assert (explored >= seen).all()
        assert explored.sum() - seen.sum() <= 7
        seen, expanded = explored, search.expanded
    assert (search.path, search.path.expanded) == (whole.path, whole.expanded)
    assert search.explored[search.path.rows, search.path.cols].all()


@pytest.mark.parametrize("budget", [1, 7, 300])
@pytest.mark.parametrize("prepared", [False, True])
@pytest.mark.parametrize("ground", ["noise", "rooms", "corridor"])
def test_slices_go_by_the_strategy_of_a_whole_search(noise, ground, prepared, budget):
    weights = np.ones_like(noise) if ground == "rooms" else noise
    if ground == "rooms":
        weights[20::40, 3:] = weights[40::40, :-3] = WALL
    if ground == "corridor":
        weights[1:41:4, :-1] = weights[3:41:4, 1:] = WALL
    grid = Grid(weights, 8)
    if prepared:
        grid.prepare()
    whole, search = grid.astar((0, 0), (85, 110)), grid.search((0, 0), (85, 110))
    seen, expanded, finished = search.explored, 0, False
    while not finished:
        finished = search.step(budget)
        assert expanded <= search.expanded <= expanded + budget
        expanded = search.expanded
        if finished or expanded % 21 == 0:
            assert (search.explored >= seen).all()
            seen = search.explored
    assert (search.path, search.expanded) == (whole, whole.expanded)
    assert seen[whole.rows, whole.cols].all()
    assert seen.sum() > (1 if prepared or ground == "corridor" else 2) * len(whole)
    assert not seen[weights == WALL].any()


@pytest.mark.parametrize("options", [{}, {"max_cost": 300}, {"greed": 2}])
def test_what_a_search_has_explored_only_grows(noise, options):
    noise[40:60, 70:90] = WALL
    noise[45:55, 75:85] = 1
    search = Grid(noise).search((5, 5), (50, 80), closest=True, **options)
    seen, finished = search.explored, False
    while not finished:
        finished = search.step(100)
        assert (search.explored >= seen).all()
        seen = search.explored
    assert not search.path.reached


def test_a_grid_keeps_few_workspaces_and_tells_its_size():
    weights = np.random.default_rng(0).uniform(1, 10, (300, 300)).astype(np.float32)
    grid = Grid(weights)
    assert weights.nbytes < sys.getsizeof(grid) < 1.01 * weights.nbytes
    grid.astar((0, 0), (299, 299))
    workspace = sys.getsizeof(grid) - weights.nbytes
    assert workspace > 8 * weights.size
    searches = [grid.search((0, 0), (299, 299)) for _ in range(os.process_cpu_count() + 30)]
    assert all(search.step(10**9) for search in searches)
    assert sys.getsizeof(grid) - weights.nbytes < 2 * workspace * os.process_cpu_count()
    before = sys.getsizeof(grid)
    grid.prepare()
    assert sys.getsizeof(grid) - before >= 36 * weights.size


def test_an_edit_ends_a_paused_search_but_not_a_finished_one(noise):
    grid = Grid(noise)
    grid.prepare()
    paused, finished = grid.search((0, 0), (80, 80)), grid.search((0, 0), (0, 1))
    assert (paused.step(5), finished.step(100)) == (False, True)
    grid.prepare(max_bytes=0)
    assert not paused.step(5)
    grid[5, 5] = 2
    with pytest.raises(RuntimeError, match="edited after this search began"):
        paused.step(5)
    assert finished.step(5)


def test_grids_and_flow_fields_pickle(noise):
    grid = Grid(noise, fastgrid.Moves(8, corners="any"))
    grid[4, 4] = WALL
    twin = pickle.loads(pickle.dumps(grid))
    assert (twin.moves, twin[4, 4]) == (grid.moves, WALL)
    twin[4, 5] = 3
    flow = grid.flow_field((9, 9))
    assert pickle.loads(pickle.dumps(flow)).path((0, 0)) == flow.path((0, 0))


def test_flow_fields_check_their_agents():
    flow = fastgrid.flow_field([[1, 1, WALL, 1]], [(0, 0), (0, 2)], max_cost=5)
    assert flow.step([(0, c) for c in range(4)]).tolist() == [[0, 0], [0, 0], [0, 2], [0, 3]]
    assert flow.step(np.empty((0, 2), int)).shape == (0, 2)
    with pytest.raises(IndexError, match=r"cells\[1\] \(0, -1\)"):
        flow.step(np.array([(0, 0), (0, -1)]))
    with pytest.raises(TypeError, match="integers"):
        flow.step(np.array([(0, 0.5)]))
