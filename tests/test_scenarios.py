"""Published path lengths. FASTGRID_ALL_SCENARIOS=1 runs every query in place of a sample."""

import os

import numpy as np
import pytest

import fastgrid


@pytest.fixture
def scenarios(public_maps):
    found = sorted(public_maps.glob("*.map.scen"))
    assert found, f"{public_maps} has no scenarios"
    return found


def queries(scenario):
    table = np.loadtxt(scenario, skiprows=1, usecols=(5, 4, 7, 6, 8))
    if not os.environ.get("FASTGRID_ALL_SCENARIOS"):
        table = table[:: len(table) // 25]
    return table[:, :2].astype(int), table[:, 2:4].astype(int), table[:, 4]


@pytest.mark.parametrize("method", ["one-shot", "batch", "prepared", "single steps"])
def test_published_lengths(scenarios, method):
    for scenario in scenarios:
        weights = fastgrid.read_map(scenario.with_suffix("")).weights
        starts, goals, lengths = queries(scenario)
        grid = fastgrid.Grid(weights, 8)
        if method == "prepared":
            grid.prepare()
        pairs = zip(starts, goals, strict=True)
        if method == "one-shot":
            costs = [fastgrid.astar(weights, *pair, moves=8).cost for pair in pairs]
        elif method == "single steps":
            searches = (grid.search(*pair) for pair in pairs)
            costs = [search.path.cost for search in searches if search.step(10**9)]
        else:
            costs = [path.cost for path in grid.astar_many(starts, goals)]
        np.testing.assert_allclose(costs, lengths, rtol=1e-5, atol=0.006, err_msg=scenario.name)


def test_four_moves_agree_with_dijkstra(scenarios):
    for scenario in scenarios:
        grid = fastgrid.Grid(fastgrid.read_map(scenario.with_suffix("")).weights)
        starts, goals, _ = queries(scenario)
        expected = [grid.dijkstra(*pair).cost for pair in zip(starts, goals, strict=True)]
        assert [path.cost for path in grid.astar_many(starts, goals)] == expected
        grid.prepare()
        assert [path.cost for path in grid.astar_many(starts, goals)] == expected


def test_the_picture_maze(public_maps):
    weights = fastgrid.read_map(public_maps / "maze_small.png").weights
    start, goal = (0, weights[0].argmin()), (weights[:, -1].argmin(), weights.shape[1] - 1)
    assert len(fastgrid.astar(weights, start, goal)) == 10_032
