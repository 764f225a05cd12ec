"""What a game or a simulation calls: fields, edits, batches, agents, smoothing and clearance."""

from functools import partial

import dijkstra3d
import maps
import numpy as np
import skimage.graph
import tcod.path
from race import Target, as_test, duel
from scipy import ndimage

import fastgrid

FIELDS = Target("distance_field and flow_field, 1024 x 1024, one core", 15, 8)
SHARED = Target("A field on 4096 x 4096: 2 workers against 1", least=1.6)
EDITS = Target("An edit and a 5-step query: 4096 x 4096 against 64 x 64", least=1 / 1.5)
BATCHES = Target("astar_many on 2 workers, against 1", least=1.8)
AGENTS = Target("FlowField.step, 100,000 agents", least=1)
SMOOTH = Target("smooth: time for each cell, against a path a tenth as long", least=0.5)
CLEARANCE = Target("clearance, 1024 x 1024", least=1)
PREPARE = Target("Grid.prepare, against 40 distance fields", least=1)


def field(name, moves, ours, theirs):
    def build():
        weights = maps.load(name)
        source = maps.random_pairs(weights, 1)[0][0]
        whole = np.where(np.isinf(weights), 0, weights * 100).astype(np.int32)
        columns, doubles = np.asfortranarray(weights), weights.astype(np.float64)

        def with_tcod():
            distance = tcod.path.maxarray(weights.shape, np.int32)
            distance[source] = 0
            tcod.path.dijkstra2d(distance, whole, 2, 3 if moves == 8 else None, out=distance)

        return {
            "fastgrid": partial(ours, weights, source, moves=moves, workers=1),
            "dijkstra3d": partial(theirs, columns, source, connectivity=moves),
            "tcod": with_tcod,
            "scikit-image": lambda: skimage.graph.MCP(
                doubles, fully_connected=moves == 8
            ).find_costs([source]),
        }

    title = f"{ours.__name__}, {name}, {moves} moves"
    return duel(FIELDS, title, ["dijkstra3d", "tcod", "scikit-image"], build)


def shared_field(name, moves):
    def build():
        weights = maps.load(name)
        source = maps.random_pairs(weights, 1)[0][0]
        field = partial(fastgrid.distance_field, weights, source, moves=moves)
        return {"fastgrid": partial(field, workers=2), "1 worker": partial(field, workers=1)}

    return duel(SHARED, f"{name}, {moves} moves", ["1 worker"], build)


def edits(name, make):
    def edit_and_ask(grid):
        for turn in range(1000):
            grid[31, 32] = fastgrid.WALL if turn % 2 else 1.0
            np.asarray(grid.astar((30, 30), (32, 33)))

    def build():
        large = make(4096)
        return {
            "fastgrid": partial(edit_and_ask, fastgrid.Grid(large)),
            "64 x 64": partial(edit_and_ask, fastgrid.Grid(large[:64, :64])),
        }

    return duel(EDITS, name, ["64 x 64"], build, 1000)


def batch(name, count):
    def build():
        weights = maps.load(name)
        starts, goals = np.transpose(maps.random_pairs(weights, count), (1, 0, 2))
        many = partial(fastgrid.Grid(weights, 8).astar_many, starts, goals)
        return {"fastgrid": partial(many, workers=2), "1 worker": partial(many, workers=1)}

    return duel(BATCHES, f"{count} queries on {name}", ["1 worker"], build)


def agents(name):
    def build():
        weights = maps.load(name)
        flow = fastgrid.flow_field(weights, maps.random_pairs(weights, 1)[0][0], moves=8)
        cells = np.random.default_rng(maps.SEED).integers(weights.shape, size=(100_000, 2))
        lookup = {"NumPy lookup": lambda: flow.cost[cells[:, 0], cells[:, 1]]}
        return {"fastgrid": partial(flow.step, cells)} | lookup

    return duel(AGENTS, name, ["NumPy lookup"], build)


def smoothing(name, make, short_size, long_size):
    def build():
        short, long = (make(size) for size in (short_size, long_size))
        short_path, long_path = fastgrid.astar(*short), fastgrid.astar(*long)
        times = round(len(long_path) / len(short_path))
        return {
            "fastgrid": partial(fastgrid.smooth, long[0], long_path),
            "short paths": lambda: [fastgrid.smooth(short[0], short_path) for _ in range(times)],
        }

    return duel(SMOOTH, name, ["short paths"], build)


def open_strip(length):
    return np.ones((20, length), np.float32), (0, 0), (19, length - 1)


def clearance(radius):
    def build():
        weights = maps.load("patches-1024")
        is_open = np.isfinite(weights)
        return {
            "fastgrid": partial(fastgrid.clearance, weights, radius),
            "SciPy": partial(ndimage.distance_transform_edt, is_open),
        }

    return duel(CLEARANCE, f"radius {radius}", ["SciPy"], build)


def prepare(name, moves):
    def build():
        weights = maps.load(name)
        grid, source = fastgrid.Grid(weights, moves), maps.random_pairs(weights, 1)[0][0]
        return {
            "fastgrid": grid.prepare,
            "40 fields": lambda: [grid.distance_field(source, workers=1).size for _ in range(40)],
        }

    return duel(PREPARE, f"{name}, {moves} moves", ["40 fields"], build)


FAMILIES = [(family, moves) for moves in (4, 8) for family in ("noise", "hills", "patches")]
test_fields = as_test(
    field(f"{family}-1024", moves, *calls)
    for family, moves in FAMILIES
    for calls in [
        (fastgrid.distance_field, dijkstra3d.distance_field),
        (fastgrid.flow_field, dijkstra3d.parental_field),
    ]
)
test_shared_fields = as_test(shared_field(f"{family}-4096", moves) for family, moves in FAMILIES)
test_edits = as_test(
    [
        edits("noise", lambda size: maps.noise(np.random.default_rng(maps.SEED), size)),
        edits("open ground", lambda size: np.ones((size, size))),
    ]
)
test_batches = as_test([batch("noise-512", 100), batch("patches-200", 2000)])
test_agents = as_test([agents("patches-200"), agents("patches-1024")])
test_smooth = as_test(
    [
        smoothing("a maze path of 500,000 cells", maps.serpentine, 317, 1001),
        smoothing("an open path of 500,000 cells", open_strip, 50_000, 500_000),
    ]
)
test_clearance = as_test(clearance(radius) for radius in (1.5, 20, 500))
test_prepare = as_test(prepare(f"{family}-1024", moves) for family, moves in FAMILIES)
