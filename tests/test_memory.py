"""Memory, measured in a process of its own."""

import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "ASAN_OPTIONS" in os.environ,
    reason="reads /proc, and sanitizers have memory of their own",
)

PRELUDE = """
import contextlib, re, resource, sys
import numpy as np
import fastgrid

def usage(name):
    with open("/proc/self/status") as status:
        return 1024 * int(re.search(name + r":\\s+(\\d+)", status.read())[1])

def noise(size):
    weights = np.random.default_rng(0).random((size, size), np.float32)
    weights += 1
    return weights
"""


def run(script, *arguments):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script), *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return [float(word) for word in result.stdout.split()]


def test_a_large_search_takes_ten_bytes_a_cell_and_gives_them_back():
    peak, kept = run("""
        weights = noise(4000)
        before = usage("VmRSS")
        fastgrid.dijkstra(weights, (0, 0), (3999, 3999), moves=8)
        print((usage("VmHWM") - before) / weights.size, usage("VmRSS") - before)
    """)
    assert 4 < peak <= 10
    assert kept < 64 * 2**20


def test_a_read_only_memmap_is_not_copied(tmp_path):
    (private,) = run(
        """
        np.save(sys.argv[1], noise(3000))
        weights = np.load(sys.argv[1], mmap_mode="r")
        import tracemalloc
        tracemalloc.start()
        assert len(fastgrid.astar(weights, (0, 0), (0, 5))) == 6
        print(tracemalloc.get_traced_memory()[1])
        """,
        tmp_path / "raster.npy",
    )
    assert private < 100_000


def test_running_out_of_memory_is_an_error_and_the_next_call_works():
    refusals, cost = run("""
        weights = noise(3000)
        grid = fastgrid.Grid(weights)
        resource.setrlimit(resource.RLIMIT_AS, (usage("VmSize") + 30 * 2**20, -1))
        refusals = 0
        for attempt in [
            lambda: fastgrid.astar(weights, (0, 0), (2999, 2999)),
            lambda: grid.astar((0, 0), (2999, 2999)),
            lambda: grid.astar_many([(0, 0)], [(2999, 2999)]),
            lambda: grid.search((0, 0), (2999, 2999)).step(10**9),
            lambda: fastgrid.astar_implicit((10**9, 10**9), (0, 0), (10**8, 0)),
            grid.prepare,
        ]:
            try:
                attempt()
            except MemoryError:
                refusals += 1
        assert fastgrid.astar([[1, 2]], (0, 0), (0, 1)).cost == 2
        resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
        grid[0, 1] = 0.5
        print(refusals, grid.astar((0, 0), (0, 1)).cost)
    """)
    assert (refusals, cost) == (6, 0.5)


def test_a_batch_fits_in_the_address_space_that_one_thread_needs():
    costs = run("""
        grid = fastgrid.Grid(noise(1000))
        print(grid.astar((0, 0), (999, 999)).cost)
        for spare in (3, 12, 30):
            resource.setrlimit(resource.RLIMIT_AS, (usage("VmSize") + spare * 2**20, -1))
            print(*{path.cost for path in grid.astar_many([(0, 0)] * 9, (999, 999), workers=8)})
    """)
    assert costs == costs[:1] * 4


def test_a_search_that_ran_out_of_memory_does_not_go_on():
    refusals = run("""
        weights = np.ones((2000, 2000), np.float32)
        moves = [(row, col) for row in range(-30, 31) for col in range(-30, 31) if row or col]
        maze = np.ones((900, 900), bool)
        maze[450, :-1] = False
        for search in (
            fastgrid.Grid(weights, moves).search((1000, 1000), (0, 0), "dijkstra"),
            fastgrid.tetromino.Search(maze, (0, 0), (898, 0)),
        ):
            refusals, ballast = 0, []
            for limit in (usage("VmSize"), -1):
                resource.setrlimit(resource.RLIMIT_AS, (limit, -1))
                with contextlib.suppress(MemoryError):
                    while limit > 0:
                        ballast.append(bytearray(2**16))
                try:
                    search.step(10**5)
                except MemoryError:
                    refusals += 1
            print(refusals)
    """)
    assert refusals == [2, 2]


def test_memory_stays_flat_over_a_million_calls():
    (growth,) = run("""
        weights = np.ones((20, 20), np.float32)
        weights[10, 1:] = weights[:, 17] = np.inf
        negative = -weights
        grid = fastgrid.Grid(weights, 8)
        calls = [
            lambda: fastgrid.astar(weights, (0, 16), (19, 16)).points,
            lambda: fastgrid.astar(weights, (0, 0), (19, 19)),
            lambda: fastgrid.astar(weights, (10, 5), (0, 0)),
            lambda: fastgrid.astar(negative, (0, 0), (1, 1)),
            lambda: grid.astar((0, 0), (20, 0)),
            lambda: np.asarray(grid.astar((0, 0), (5, 19), closest=True)),
            lambda: grid.astar_many([(0, 0), (10, 5)], (1, 1)),
            lambda: grid.search((0, 0), (9, 9)).step(20),
            lambda: grid.__setitem__((3, 3), 2),
            lambda: fastgrid.astar_implicit((9, 9), (0, 0), (8, 8), step_cost=lambda *_: -1),
        ]
        for turn in range(101_000):
            if turn == 1000:
                before = usage("VmRSS")
            for call in calls:
                with contextlib.suppress(ValueError, IndexError):
                    call()
        print(usage("VmRSS") - before)
    """)
    assert growth < 2**20


def test_importing_loads_only_numpy():
    script = """
import sys, numpy, numpy.typing
before = set(sys.modules)
import fastgrid
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*[n for n in loaded - set(sys.stdlib_module_names) if "cython" not in n])
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["fastgrid"]
