"""Threads, signals and forks. Waits here are for liveness; none measures speed."""

import contextlib
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastgrid
from fastgrid import WALL, Grid

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs setitimer and fork")


def noise(size):
    return np.random.default_rng(0).uniform(1, 10, (size, size)).astype(np.float32)


@contextlib.contextmanager
def meanwhile(*jobs):
    """Repeat each job on a thread of its own, and raise what any of them raised."""
    stop = threading.Event()

    def repeat(job):
        while not stop.is_set():
            job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(repeat, job) for job in jobs]
        try:
            yield
        finally:
            stop.set()
        for future in running:
            future.result()


@contextlib.contextmanager
def alarm(handler, seconds=0.02):
    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize("walls_only", [False, True])
def test_no_state_is_left_from_earlier_queries(walls_only):
    weights = np.ones((100, 100), np.float32) if walls_only else noise(100).round()
    weights[10::20, 5:] = weights[:, 70] = WALL
    cells = np.argwhere(weights < WALL)
    pairs = list(cells[np.random.default_rng(1).integers(len(cells), size=(500, 2))])
    fresh = [Grid(weights, 8).astar(*pair) for pair in pairs]
    grid = Grid(weights, 8)
    assert [grid.astar(*pair) for pair in pairs] == fresh
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda pair: grid.astar(*pair), pairs)) == fresh
        assert list(pool.map(lambda pair: fastgrid.astar(weights, *pair, moves=8), pairs)) == fresh


def test_ties_do_not_depend_on_the_buffers_that_earlier_queries_left():
    for seed in range(40):
        grid = Grid(np.random.default_rng(seed).integers(1, 4, (256, 256)))
        first, second = (grid.astar((0, 0), (255, 255)) for _ in range(2))
        assert (first, first.expanded) == (second, second.expanded)


def test_no_query_or_batch_sees_two_maps():
    weights = noise(150)
    grid, ends = Grid(weights), ((0, 0), (149, 149))
    cost = grid.astar(*ends).cost

    def single():
        assert grid.astar(*ends).cost in (cost, 2 * cost)

    def batch():
        costs = {path.cost for path in grid.astar_many([ends[0]] * 6, ends[1], workers=2)}
        assert costs in ({cost}, {2 * cost})

    with meanwhile(single, single, batch, grid.prepare):
        for turn in range(40):
            grid[:, :] = weights * (1 + turn % 2)
            time.sleep(0.002)


def test_writing_to_the_weights_during_a_search_neither_crashes_nor_hangs():
    weights, rng = noise(200), np.random.default_rng(0)
    fills = [1, 1, -1e30, -1, 0, np.nan, WALL, 3e38, noise(200)]

    def scribble():
        weights[rng.integers(2) :: 2] = fills[rng.integers(len(fills) - 1)]
        weights[:] = fills[-1] if rng.random() < 0.5 else np.where(fills[-1] < 1.2, WALL, 1)

    answers = 0
    with meanwhile(scribble):
        for turn in range(200):
            with contextlib.suppress(ValueError, RuntimeError):
                moves = 4 + turn % 2 * 4
                fastgrid.distance_field(weights, (9, 9), moves=moves)
                path = fastgrid.astar(weights, (9, 9), (190, 190), moves=moves, closest=turn % 3)
                assert path is None or 0 <= np.min(path) <= np.max(path) < 200
                answers += 1
    assert answers


ENDLESS = {
    "astar": lambda weights, grid: fastgrid.astar(weights, (0, 0), (-1 % len(weights),) * 2),
    "field": lambda weights, grid: grid.flow_field((0, 0)),
    "batch": lambda weights, grid: grid.astar_many([(0, 0)] * 10_000, (len(weights) - 1,) * 2),
    "prepare": lambda weights, grid: grid.prepare(),
    "callback world": lambda *_: fastgrid.astar_implicit(
        (10**9, 10**9), (0, 0), (10**9 - 1,) * 2, max_expanded=10**10
    ),
}


@posix_only
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_search_and_the_next_call_works(name):
    weights = noise(2000)
    grid = Grid(weights)
    with pytest.raises(KeyboardInterrupt), alarm(signal.default_int_handler):
        ENDLESS[name](weights, grid)
    grid[0, 1] = 0.5
    assert grid.astar((0, 0), (0, 1)).cost == 0.5


@posix_only
def test_a_signal_handler_runs_inside_a_search_and_may_query_but_not_edit():
    grid = Grid(noise(2000))
    search = grid.search((0, 0), (1999, 1999), "dijkstra")

    def handler(*_):
        assert len(grid.astar((0, 0), (0, 0))) == 1
        grid[0, 0] = 1

    with pytest.raises(RuntimeError, match="inside one of its own queries"), alarm(handler):
        search.step(10**9)
    assert search.path is None
    assert search.step(10**9)


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_grid_works_after_a_fork_amid_queries():
    grid = Grid(noise(400))
    with meanwhile(lambda: grid.astar((0, 0), (399, 399)), lambda: grid.__setitem__((9, 9), 2)):
        for _ in range(5):
            time.sleep(0.01)
            child = os.fork()
            if child == 0:
                status = 1
                try:
                    signal.alarm(60)
                    grid[0, 1] = 0.5
                    status = grid.astar_many([(0, 0)] * 9, (0, 1), workers=2)[8].cost != 0.5
                finally:
                    os._exit(status)
            assert os.waitpid(child, 0)[1] == 0
