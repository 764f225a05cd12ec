"""The programs in examples/, which include a real consumer of the C interface of each kind."""

import importlib
import math
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from test_concurrency import meanwhile

import fastgrid
from fastgrid import WALL, capi

EXAMPLES = Path(__file__).parents[1] / "examples"


def load(name, run_name=None):
    return runpy.run_path(str(EXAMPLES / name), run_name=run_name)


def test_the_crowd_flows_round_a_wall_that_the_user_draws(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    pygame.display.init()
    pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, pos=(400, 80), buttons=(1, 0, 0)))
    crowd = load("crowd.py")["run"](frames=3)
    pygame.quit()
    assert crowd.grid[10, 50] == crowd.flow.cost[10, 50] == WALL
    before = crowd.flow.cost[tuple(crowd.agents.T)]
    crowd.advance()
    assert (crowd.flow.cost[tuple(crowd.agents.T)] < before).sum() > 400


def test_the_terrain_route(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "argv", ["terrain_route.py", str(tmp_path / "terrain.png")])
    load("terrain_route.py", "__main__")
    out, back = (
        list(map(float, re.findall(r"[\d.]+", line)))
        for line in capsys.readouterr().out.splitlines()
    )
    for kilometres, hours, _ in (out, back):
        assert kilometres > 13  # the straight line
        assert 1 < kilometres / hours < 6  # Tobler's greatest speed
    assert (out[1] > back[1]) == (out[2] > back[2])  # more climbing takes longer
    assert (tmp_path / "terrain.png").stat().st_size > 50_000


@pytest.fixture(scope="module")
def numba_example():
    pytest.importorskip("numba")
    return load("loop_in_numba.py")


def test_numba_gets_paths_and_every_status(numba_example):
    grid = fastgrid.Grid([[1, 9, 1], [1, 1, 1], [WALL] * 3, [1, 1, 1]])
    finder = capi.Finder(grid)
    cells = np.full((6, 2), -1, np.int64)

    def route(start, goal, room=6):
        return numba_example["route"](finder.handle, start, goal, cells[:room])

    assert route((0, 0), (0, 2), room=2) == (capi.BUFFER_TOO_SMALL, 5, 4)
    assert cells[:3].tolist() == [[0, 0], [1, 0], [-1, -1]]
    assert route((0, 0), (0, 2)) == (capi.FOUND, 5, 4)
    assert np.array_equal(cells[:5], grid.astar((0, 0), (0, 2)))
    assert route((0, 0), (3, 0)) == (capi.NO_ROUTE, 0, math.inf)
    assert route((0, 0), (0, -1))[0] == capi.OUTSIDE_GRID
    assert route((2, 0), (0, 0))[0] == capi.START_ON_WALL
    grid[2, 0] = 1
    assert route((0, 0), (3, 0)) == (capi.FOUND, 4, 3)
    with pytest.raises(TypeError, match=r"needs a fastgrid\.Grid"):
        capi.Finder([[1]])


def test_edits_wait_for_queries_that_hold_no_gil(numba_example):
    grid = fastgrid.Grid(np.ones((200, 200)) + np.eye(200)[::-1])
    weights, finder = grid[:, :], capi.Finder(grid)
    cost = grid.astar((0, 0), (199, 199)).cost

    def query():
        found = numba_example["route"](finder.handle, (0, 0), (199, 199), np.empty((0, 2), int))
        assert found[2] in (cost, 2 * cost)

    query()
    with meanwhile(query):
        for turn in range(100):
            grid[:, :] = weights * (1 + turn % 2)


def test_a_cython_loop(tmp_path, monkeypatch):
    pytest.importorskip("Cython")
    shutil.copy(EXAMPLES / "loop_in_cython.pyx", tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(fastgrid.__file__).parents[1]))
    monkeypatch.setenv("CFLAGS", "-O0")
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "loop_in_cython.pyx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.syspath_prepend(tmp_path)
    hunters = np.array([(0, 0), (1, 2), (0, 4)], np.int64)
    grid = fastgrid.Grid([[1, 9, 1, WALL, 1], [1, 1, 1, WALL, 1]])
    importlib.import_module("loop_in_cython").chase(grid, hunters, 0, 2, 3)
    assert hunters.tolist() == [[1, 2], [0, 2], [0, 4]]
