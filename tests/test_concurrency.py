"""Threads, signals and forks. Waits here are for liveness; none measures speed."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastgrid
from fastgrid import WALL, Grid
from fastgrid._core.base.crew import count_workers, for_each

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
def alarm(handler, seconds=0.02, interval=0):
    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, seconds, interval)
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


RACES = int(os.environ.get("FASTGRID_RACES", "100"))
RACING_OPTIONS = [
    {},
    {"closest": True},
    {"greed": 2},
    {"closest": True, "max_cost": 300},
    {"closest": True, "greed": 2},
]


def test_writing_to_the_weights_during_a_search_neither_crashes_nor_hangs():
    weights, rng = noise(200), np.random.default_rng(0)
    fills = [1, 1, -1e30, -1, 0, np.nan, WALL, 3e38, noise(200)]

    def scribble():
        weights[rng.integers(2) :: 2] = fills[rng.integers(len(fills) - 1)]
        weights[:] = fills[-1] if rng.random() < 0.5 else np.where(fills[-1] < 1.2, WALL, 1)

    def scribble_on_the_ends():
        weights[9, 9], weights[190, 190] = rng.choice([1, WALL], 2)

    answers, all_moves = 0, [4, 8, 16, 4, 8, fastgrid.Moves(8).with_slope(noise(200) / 50)]
    for writer in (scribble, scribble_on_the_ends):
        weights[:] = fills[-1]
        with meanwhile(writer):
            for turn in range(100_000):  # the writer may be paused on weights that are refused
                if turn >= RACES and answers:
                    break
                moves = all_moves[turn % len(all_moves)]
                options = RACING_OPTIONS[turn % len(RACING_OPTIONS)]
                with contextlib.suppress(ValueError, RuntimeError):
                    field = fastgrid.flow_field if turn % 3 else fastgrid.distance_field
                    made = field(weights, (9, 9), moves=moves)
                    assert turn % 3 == 0 or made.nearest.max() <= 0
                with contextlib.suppress(ValueError, RuntimeError):
                    path = fastgrid.astar(weights, (9, 9), (190, 190), moves=moves, **options)
                    assert path is None or 0 <= np.min(path) <= np.max(path) < 200
                    answers += 1
    assert answers


def ctrl_c_within_one_call(ticks=4):
    """Python runs a handler once after a compiled call, however many signals came. So it runs at
    one place several times over only if the call itself looks for signals."""
    places = []

    def handler(_, frame):
        places.append((frame, frame.f_lasti))
        if places[-ticks:] == places[-1:] * ticks:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    return alarm(handler, 0.005, 0.005)


SLOW_MOVES = [(row, col) for row in range(-4, 5) for col in range(-4, 5) if row or col]
LONG_CALLS = {
    "astar": lambda grid, end: fastgrid.astar(grid[:, :], (0, 0), end, moves=grid.moves),
    "field": lambda grid, end: grid.flow_field((0, 0)),
    "batch": lambda grid, end: grid.astar_many([(0, 0)] * 3, end, workers=3),
    "sliced": lambda grid, end: grid.search((0, 0), end).step(10**9),
    "prepare": lambda grid, end: grid.prepare(max_bytes=32 * np.prod(grid.shape)),
    "callback world": lambda *_: fastgrid.astar_implicit(
        (10**9, 10**9), (0, 0), (10**9 - 1,) * 2, max_expanded=3 * 10**6
    ),
}


@posix_only
@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_search_and_the_next_call_works(name):
    grid = Grid(10 ** (noise(1400) / 4), SLOW_MOVES)
    with pytest.raises(KeyboardInterrupt), ctrl_c_within_one_call():
        LONG_CALLS[name](grid, (1399, 1399))
    grid[0, 1] = 0.5
    assert grid.astar((0, 0), (0, 1)).cost == 0.5


@posix_only
@pytest.mark.parametrize("workers", [None, 1, 2], ids=["a path", "a field", "a shared field"])
def test_ctrl_c_stops_tiles(workers):
    grid = Grid(10 ** noise(3500), 8)
    with pytest.raises(KeyboardInterrupt), ctrl_c_within_one_call(ticks=3):
        if workers:
            grid.distance_field((0, 0), workers=workers)
        else:
            grid.dijkstra((0, 0), (3499, 3499))
    expected = fastgrid.distance_field(grid[:300, :300], (0, 0), moves=8)[100, 100]
    assert grid.astar((0, 0), (100, 100)).cost == pytest.approx(expected, rel=1e-9)


@posix_only
@pytest.mark.skipif(count_workers() < 2, reason="needs helpers")
@pytest.mark.parametrize("name", ["batch", "prepare"])
def test_no_work_outlives_an_interrupted_call(name):
    def handler(_, frame):
        """Ctrl-C is held down, and strikes whenever this call is waiting or working on threads."""
        if frame.f_code.co_name in ("astar_many", "measure_landmarks", "measure"):
            others = time.process_time() - time.thread_time()
            if others - before > seconds_of_help:
                raise KeyboardInterrupt

    grid = Grid(10 ** (noise(700) / 4), SLOW_MOVES)
    for seconds_of_help in (0.0005, 0.03):  # noqa: B007
        before = time.process_time() - time.thread_time()
        with pytest.raises(KeyboardInterrupt), alarm(handler, 0.001, 0.001):
            LONG_CALLS[name](grid, (699, 699))
        after = time.process_time() - time.thread_time()
        time.sleep(0.1)
        assert time.process_time() - time.thread_time() - after < 0.01


def test_work_is_done_on_the_threads_there_are(monkeypatch):
    def refuse(*_):
        refusals.append(1)
        raise RuntimeError("can't start new thread")

    refusals, grid = [], Grid(noise(300))
    expected = grid.astar((0, 0), (299, 299))
    monkeypatch.setattr("_thread.start_new_thread", refuse)
    assert grid.astar_many([(0, 0)] * 20, (299, 299), workers=8) == [expected] * 20
    assert refusals
    grid.prepare()
    assert grid.astar((0, 0), (299, 299)).cost == expected.cost


def test_a_piece_that_ran_out_of_memory_is_done_again():
    done, failed = [], []

    def work(item):
        time.sleep(0.001)
        if item in (3, 13) and item not in failed:
            failed.append(item)
            raise MemoryError
        done.append(item)

    for_each(work, range(50), 3)
    assert (sorted(done), failed) == (list(range(50)), [3, 13])


def test_a_thread_may_prepare_after_the_main_one_has_ended():
    script = """
import threading, numpy as np, fastgrid
def late():
    threading.main_thread().join()
    grid = fastgrid.Grid(np.ones((200, 200)))
    grid.prepare()
    print(grid.astar_many([(0, 0)] * 500, (199, 199), workers=4)[-1].cost)
threading.Thread(target=late).start()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "398.0\n"


def test_starting_a_sliced_search_lets_other_threads_run():
    weights = np.full((600, 600), WALL, np.float32)
    weights[0, 0] = 1
    grid, turns = Grid(weights), []
    interval = sys.getswitchinterval()
    with meanwhile(lambda: (turns.append(1), time.sleep(0))):
        sys.setswitchinterval(100)  # so the other thread runs only when this one lets it
        try:
            time.sleep(0.02)
            before = len(turns)
            for _ in range(50):
                grid.search((0, 0), (599, 599), closest=True)
            during = len(turns) - before
        finally:
            sys.setswitchinterval(interval)
    assert during > 0


@posix_only
def test_a_signal_handler_runs_inside_a_search_and_may_query_but_not_edit():
    grid = Grid(noise(2000), fastgrid.Moves(8).steps)  # listed moves are slow enough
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
