"""The one-shot functions' arguments and results: Moves, Path, options and errors."""

import copy
import importlib.metadata
import math
import pickle
import subprocess
import sys
from collections.abc import Sequence

import numpy as np
import pytest
from reference import World
from worlds import KNIGHT

import fastgrid
from fastgrid import WALL, Moves

WEIGHTS = np.array([[1, 9, 1], [1, 1, 1]], np.float32)
CELLS = [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]


@pytest.fixture
def path():
    return fastgrid.astar(WEIGHTS, (0, 0), (0, 2))


def test_a_path_is_a_sequence_of_tuples(path):
    assert isinstance(path, Sequence)
    assert path == CELLS == path.points == list(path) == list(reversed(path))[::-1]
    assert path != CELLS[:-1]
    assert (path[1], path[-1], path[np.int8(2)]) == ((1, 0), (0, 2), (1, 1))
    assert path[::-2] == CELLS[::-2]
    assert ((1, 1) in path, (0, 1) in path) == (True, False)
    assert (path.index((1, 1)), path.count((0, 0))) == (2, 1)
    assert {type(value) for cell in path.points for value in cell} == {int}
    assert hash(path) == hash(fastgrid.dijkstra(WEIGHTS, (0, 0), (0, 2)))
    with pytest.raises(IndexError, match="5 is outside a path of 5"):
        path[5]


def test_a_path_as_arrays(path):
    assert np.asarray(path).tolist() == [list(cell) for cell in CELLS]
    assert np.asarray(path, np.int16).dtype == np.int16
    assert WEIGHTS[path.rows, path.cols].tolist() == [1] * 5


def test_a_path_cannot_be_changed(path):
    with pytest.raises(AttributeError):
        path.cost = 0
    with pytest.raises(ValueError, match="read-only"):
        path.rows[0] = 1
    path.points.clear()
    np.array(path)[:] = 0
    assert path == CELLS
    with pytest.raises(TypeError, match="comes from a search"):
        fastgrid.Path()


def test_a_path_pickles():
    path = fastgrid.astar([[1, 1, WALL, 1]], (0, 0), (0, 2), moves=8, closest=True)
    for twin in (pickle.loads(pickle.dumps(path)), copy.deepcopy(path)):
        assert (twin, twin.cost, twin.reached, twin.moves) == (path, 1, False, Moves(8))
        assert twin.expanded == path.expanded


def test_directions(path):
    assert path.directions() == "SEEN"
    assert path.directions("URDL", "-") == "D-R-R-U"
    assert path.directions(["up", "right", "down", "left"], " ") == "down right right up"
    assert fastgrid.astar(WEIGHTS, (0, 0), (0, 2), moves=8).directions() == "SE NE"
    assert fastgrid.astar(WEIGHTS, (0, 0), (0, 0), moves=8).directions() == ""
    assert fastgrid.astar(WEIGHTS, (0, 2), (1, 0), moves=KNIGHT).directions() == "SWW"
    with pytest.raises(ValueError, match="letters must be four"):
        path.directions("NE")


def test_steps_across_a_wrapped_edge_keep_their_direction():
    path = fastgrid.astar(np.ones((1, 9)), (0, 1), (0, 7), moves=Moves(wrap=(False, True)))
    assert (path.directions(), path.waypoints()) == ("WWW", [(0, 1), (0, 7)])


def test_waypoints(path):
    assert path.waypoints() == [(0, 0), (1, 0), (1, 2), (0, 2)]
    assert fastgrid.astar(WEIGHTS, (0, 0), (0, 0)).waypoints() == [(0, 0)]


@pytest.mark.parametrize("kind", [tuple, list, np.array, lambda c: tuple(map(np.uint8, c))])
def test_kinds_of_cell(kind):
    assert fastgrid.astar(WEIGHTS, kind((0, 0)), kind((0, 2))) == CELLS
    for goals in (list, np.array, iter):
        assert fastgrid.astar(WEIGHTS, (0, 0), goals([kind((0, 1)), kind((0, 2))])) == CELLS


@pytest.mark.parametrize("goals", [[], np.empty((0, 2), int), np.empty((0, 2)), set()])
def test_no_goals_means_no_route(goals):
    assert fastgrid.astar(WEIGHTS, (0, 0), goals, closest=True) is None
    assert np.isinf(fastgrid.distance_field(WEIGHTS, goals)).all()


def test_a_bad_goal_among_many_is_named():
    with pytest.raises(IndexError, match=r"goal\[1\] \(2, 0\)"):
        fastgrid.astar(WEIGHTS, (0, 0), np.array([(0, 1), (2, 0)]))
    with pytest.raises(TypeError, match=r"goal\[1\]"):
        fastgrid.astar(WEIGHTS, (0, 0), [(0, 1), (0.5, 0)])


def test_max_cost_includes_its_own_value():
    assert fastgrid.astar(WEIGHTS, (0, 0), (0, 2), max_cost=4) == CELLS
    assert fastgrid.astar(WEIGHTS, (0, 0), (0, 2), max_cost=math.nextafter(4, 0)) is None
    assert fastgrid.astar(WEIGHTS, (0, 0), (0, 0), max_cost=0) == [(0, 0)]


def test_any_finite_greed_finds_a_route():
    assert fastgrid.astar(WEIGHTS * 1e30, (0, 0), (0, 2), greed=1e308) == [(0, 0), (0, 1), (0, 2)]


def test_closest_walks_out_of_a_wall_and_up_to_another():
    path = fastgrid.astar([[WALL, 1, 2, WALL]], (0, 0), (0, 3), closest=True)
    assert (path, path.cost, path.reached) == ([(0, 0), (0, 1), (0, 2)], 3, False)


def test_greedy_prefers_the_newest_among_ties():
    ones = np.ones((3, 3))
    assert fastgrid.greedy(ones, (0, 0), (2, 2)).directions() == "SSEE"
    right_last = [(-1, 0), (1, 0), (0, -1), (0, 1)]
    assert fastgrid.greedy(ones, (0, 0), (2, 2), moves=right_last).directions() == "EESS"


def test_astar_flat():
    assert fastgrid.astar_flat(WEIGHTS.ravel(), 3, 0, 2).tolist() == [2, 5, 4, 3, 0]
    assert fastgrid.astar_flat([1, WALL, 1], 3, 0, 2) is None
    with pytest.raises(ValueError, match="width 4 does not divide 6"):
        fastgrid.astar_flat(WEIGHTS.ravel(), 4, 0, 2)
    with pytest.raises(IndexError, match="goal -1"):
        fastgrid.astar_flat(WEIGHTS.ravel(), 3, 0, -1)
    with pytest.raises(TypeError, match="start must be an integer"):
        fastgrid.astar_flat(WEIGHTS.ravel(), 3, 0.5, 1)


@pytest.mark.parametrize(
    ("weights", "error", "message"),
    [
        (np.ones(3, np.float32), ValueError, "must be 2D"),
        (np.ones((2, 2, 3), np.float32), ValueError, "pick one channel"),
        (np.ones((1, 5, 3), np.float32), ValueError, r"pick one band, as in weights\[0\]"),
        (np.ones((3, 50, 60)), ValueError, "pick one band"),
        (fastgrid.parse_map(".."), (TypeError, ValueError), r"pass its \.weights"),
        (__file__, TypeError, "read_map"),
        (np.ones((0, 3), np.float32), ValueError, "no cells"),
        ([[1, 2], [1]], ValueError, "all of one length"),
        (["..", ".."], TypeError, "parse_map"),
        ([[1j, 1]], TypeError, "real numbers"),
        ([[1, None]], TypeError, "real numbers"),
        ([[1, 1], [1, -999]], ValueError, r"\(1, 1\) is negative \(-999\)"),
    ],
)
def test_bad_weights(weights, error, message):
    with pytest.raises(error, match=message):
        fastgrid.astar(weights, (0, 0), (0, 1))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"heuristic": "taxi"}, ValueError, "'taxi'.*'manhattan'"),
        ({"greed": 0.5}, ValueError, "greed.*0.5"),
        ({"greed": math.nan}, ValueError, "greed.*nan"),
        ({"greed": "2"}, TypeError, "greed"),
        ({"max_cost": -1}, ValueError, "max_cost.*-1"),
        ({"max_cost": math.nan}, ValueError, "max_cost.*nan"),
        ({"moves": 6}, ValueError, "4, 8, 16, 32 or a list"),
        ({"moves": "hex"}, TypeError, "4, 8, 16, 32 or a list"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        fastgrid.astar(WEIGHTS, (0, 0), (0, 1), **options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"steps": []}, "from 1 to 4096 steps"),
        ({"steps": [(0, 0)]}, r"\(0, 0\) must go somewhere"),
        ({"lengths": [1, 1]}, "4 steps need 4 lengths"),
        ({"lengths": -1}, "positive"),
        ({"corners": "some"}, "'never', 'one', 'any'"),
        ({"steps": [(1, 1), (0, 1)], "corners": "one"}, "no meaning for listed steps"),
        ({"steps": 8, "lengths": 1.5, "cell_size": (1, 2)}, "not square; give a length for each"),
        ({"cost": "leave"}, "'enter', 'mean'"),
        ({"cell_size": (1, 0)}, "cell_size must be positive"),
        ({"wrap": (True,) * 3}, "wrap must be a pair"),
    ],
)
def test_bad_moves(arguments, message):
    with pytest.raises(ValueError, match=message):
        Moves(**arguments)


def test_moves_are_values():
    moves = Moves(8, lengths=1.5, cell_size=2, wrap=(True, False))
    assert moves.lengths == (2, 2, 2, 2, 3, 3, 3, 3)
    assert Moves(KNIGHT, lengths=2).lengths == (2,) * 8
    assert moves == pickle.loads(pickle.dumps(moves)) == eval(repr(moves))
    assert len({Moves(8), Moves(8), Moves(Moves(8).steps)}) == 2
    with pytest.raises(AttributeError, match="cannot be changed"):
        moves.cost = "mean"


def test_one_length_is_in_cells():
    moves = Moves(8, lengths=1.41, cell_size=30)
    path = fastgrid.astar(np.ones((3, 3)), (0, 0), (0, 2), moves=moves)
    assert (path.cost, path.directions()) == (60, "E E")
    assert Moves(KNIGHT, lengths=2, cell_size=30).lengths == (60,) * 8


def test_reading_the_signatures_imports_no_extra():
    script = """
import inspect, sys, fastgrid
for name in fastgrid.__all__:
    if inspect.isfunction(function := getattr(fastgrid, name)):
        inspect.signature(function)
print(*{"matplotlib", "PIL", "pyproj", "rasterio", "rich", "yaml"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_the_version_is_that_of_the_package():
    assert fastgrid.__version__ == importlib.metadata.version("fastgrid")


def test_the_hint_for_a_start_in_a_wall_is_true():
    weights = [[WALL, WALL, 1]]
    with pytest.raises(ValueError, match=r"\(0, 1\) is a wall.*closest=True"):
        fastgrid.astar(weights, (0, 1), (0, 2))
    assert fastgrid.astar(weights, (0, 1), (0, 2), closest=True).reached
    with pytest.raises(ValueError, match=r"\(0, 0\) is a wall; start on an open cell$"):
        fastgrid.astar(weights, (0, 0), (0, 2))
    with pytest.raises(ValueError, match=r"\(0, 1\) is a wall; start on an open cell$"):
        fastgrid.flow_field(weights, (0, 2)).path((0, 1))


def test_hundreds_of_moves():
    steps = [(r, c) for r in range(-9, 10) for c in range(-9, 10) if r or c]
    weights = np.random.default_rng(0).uniform(1, 10, (25, 25))
    path = fastgrid.astar(weights, (0, 0), (24, 24), moves=steps)
    World(weights, steps).check_optimal(path, (0, 0), [(24, 24)])
