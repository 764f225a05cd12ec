"""Each row of docs/migrating.md, against the library that it is about. Nothing here is timed."""

import itertools

import numpy as np
import pyastar2d
import pytest
import tcod.path
from skimage.graph import MCP_Geometric, route_through_array

from fastgrid import WALL, Grid, Moves, astar, distance_field, flow_field

START, GOAL = (0, 0), (17, 23)


@pytest.fixture(params=range(5))
def cost(request):
    """Whole costs with scattered zeros and negative numbers, and a route from START to GOAL."""
    cost = np.random.default_rng(request.param).integers(-1, 9, (20, 25)).astype(np.int32)
    cost[0, :] = cost[:, GOAL[1]] = 9
    return cost


def price(weights, cells, diagonal=1.0, straight=1.0):
    return sum(
        (diagonal if a[0] != b[0] and a[1] != b[1] else straight) * weights[tuple(b)]
        for a, b in itertools.pairwise(cells)
    )


@pytest.mark.parametrize(
    ("diagonal", "moves"), [(False, 4), (True, Moves(8, lengths=1, corners="any"))]
)
def test_pyastar2d(cost, diagonal, moves):
    weights = np.where(cost <= 0, WALL, cost).astype(np.float32)
    theirs = pyastar2d.astar_path(weights, START, GOAL, allow_diagonal=diagonal)
    ours = np.asarray(astar(weights, START, GOAL, moves=moves))
    assert price(weights, theirs) == price(weights, ours)
    assert np.array_equal(theirs[[0, -1]], ours[[0, -1]])


def test_tcod_astar(cost):
    weights = np.where(cost <= 0, WALL, cost)
    theirs = tcod.path.AStar(cost, diagonal=1.41).get_path(*START, *GOAL)
    path = Grid(weights, Moves(8, lengths=1.41, corners="any")).astar(START, GOAL)
    assert price(weights, [START, *theirs], 1.41) == pytest.approx(path.cost)
    assert (START in theirs, theirs[-1]) == (START in path[1:], path[-1])
    assert tcod.path.AStar(np.int32([[1, -1, 1]])).get_path(0, 0, 0, 2) == []


def test_tcod_fields(cost):
    weights = np.where(cost <= 0, WALL, cost)
    moves = Moves(8, lengths=[2] * 4 + [3] * 4, corners="any")
    distance = tcod.path.maxarray(cost.shape, np.int32)
    distance[GOAL] = 0
    tcod.path.dijkstra2d(distance, cost, 2, 3, out=distance)
    expected = np.where(distance == np.iinfo(np.int32).max, WALL, distance)
    assert np.array_equal(distance_field(weights, GOAL, moves=moves), expected)
    theirs = tcod.path.hillclimb2d(distance, START, True, True).tolist()
    path = flow_field(weights, GOAL, moves=moves).path(START)
    assert [tuple(theirs[0]), tuple(theirs[-1])] == [path[0], path[-1]]
    assert path.cost <= price(weights, theirs, 3, 2)


def test_tcod_climbs_between_walls():
    distance = tcod.path.maxarray((2, 2), np.int32)
    distance[1, 1] = 0
    tcod.path.dijkstra2d(distance, np.eye(2, dtype=np.int32), 2, 3, out=distance)
    flow = flow_field(np.eye(2, dtype=bool), (1, 1), moves=Moves(8, corners="any"))
    assert np.array_equal(tcod.path.hillclimb2d(distance, (0, 0), True, True), flow.path((0, 0)))


@pytest.mark.parametrize(
    ("options", "moves"),
    [
        ({}, Moves(8, cost="mean", corners="any")),
        ({"geometric": False}, Moves(8, lengths=1, corners="any")),
        ({"fully_connected": False}, Moves(4, cost="mean")),
    ],
)
def test_scikit_image_routes(cost, options, moves):
    weights = np.where(cost < 0, WALL, cost)
    extra = weights[START] if "geometric" in options else 0
    ours = astar(weights, START, GOAL, moves=moves).cost + extra
    assert route_through_array(cost, START, GOAL, **options)[1] == pytest.approx(ours)
    with pytest.raises(ValueError, match="no minimum-cost path"):
        route_through_array(np.array([[1, -1, 1]]), (0, 0), (0, 2), **options)


def test_scikit_image_fields(cost):
    costs = cost + np.where(cost < 0, 0, np.random.default_rng(0).random(cost.shape, np.float32))
    weights, starts = np.where(costs < 0, WALL, costs), [START, (0, 5)]
    moves = Moves(8, cost="mean", corners="any", cell_size=(2, 3))
    mcp = MCP_Geometric(costs, sampling=(2, 3))
    field = distance_field(weights, starts, moves=moves)
    np.testing.assert_allclose(mcp.find_costs(starts)[0], field, rtol=1e-6)
    assert mcp.traceback(GOAL) == flow_field(weights, starts, moves=moves).path(GOAL)[::-1]
