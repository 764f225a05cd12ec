"""A raster analyst's and a robot's work: slopes, long steps, the globe, allocation and matrices."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import dijkstra3d
import maps
import numpy as np
import rasterio
import skimage.graph
import xarray
import xrspatial
from race import Target, as_test, duel
from scipy import ndimage

import fastgrid
from fastgrid import Moves

RICH_FIELDS = Target("Fields with slopes or 16 moves, against dijkstra3d's plain 8", least=4)
OWN_FIELDS = Target("Fields with slopes or 16 moves, against our plain 8", least=1 / 3)
GIS_FIELDS = Target("A field of mean costs, against scikit-image and xarray-spatial")
GLOBE = Target("Routes on longitude and latitude, against square cells", least=1 / 1.5)
SOURCES = Target("nearest and initial, against the plain field", least=1 / 1.3)
MATRIX = Target("cost_matrix of 200 points, against 200 fields", least=1)
WALLS = Target("wall_distance, 1024 x 1024")

GROUNDS = ["noise-1024", "hills-1024", "patches-1024"]
MEAN = Moves(8, cost="mean")


def with_slopes():
    heights = 30 * maps.load("hills-1024")[::-1]
    return Moves(8, cell_size=30).with_slope(heights)


def rich_field(name, kind, make_moves, target, rival):
    def build():
        weights = maps.load(name)
        source = maps.random_pairs(weights, 1)[0][0]
        field = partial(fastgrid.distance_field, weights, source, workers=1)
        columns = np.asfortranarray(weights)
        return {
            "fastgrid": partial(field, moves=make_moves()),
            "plain": partial(field, moves=8),
            "dijkstra3d": partial(dijkstra3d.distance_field, columns, source, connectivity=8),
        }

    return duel(target, f"{name}, {kind}", [rival], build)


def as_raster(values):
    rows, cols = map(np.arange, values.shape)
    return xarray.DataArray(values, {"y": -1.0 * rows, "x": 1.0 * cols}, attrs={"res": (1, 1)})


def gis_field(name):
    def build():
        weights = maps.load(name)
        source = maps.random_pairs(weights, 1)[0][0]
        doubles, marked = weights.astype(np.float64), np.zeros(weights.shape)
        marked[source] = 1
        friction = as_raster(np.where(np.isinf(doubles), np.nan, doubles))
        moves = Moves(8, cost="mean", corners="any")
        work = {
            "fastgrid": partial(fastgrid.distance_field, weights, source, moves=moves, workers=1),
            "scikit-image": lambda: skimage.graph.MCP_Geometric(doubles).find_costs([source])[0],
            "xarray-spatial": partial(xrspatial.cost_distance, as_raster(marked), friction),
        }
        ours = work["fastgrid"]()
        np.testing.assert_allclose(ours, work["scikit-image"](), rtol=1e-9)
        np.testing.assert_allclose(ours, np.fmin(work["xarray-spatial"](), np.inf), rtol=1e-5)
        return work

    return duel(GIS_FIELDS, name, ["scikit-image", "xarray-spatial"], build)


def raster_of(weights, crs, side):
    """With its top at 50 degrees north, if it is on longitude and latitude."""
    profile = dict(zip(("height", "width"), weights.shape, strict=True), count=1, dtype="float32")
    place = {"crs": crs, "transform": rasterio.Affine(side, 0, 5, 0, -side, 50)}
    with tempfile.TemporaryDirectory() as folder:
        with rasterio.open(Path(folder, "map.tif"), "w", **profile, **place) as file:
            file.write(weights, 1)
        return fastgrid.read_map(file.name)


def on_the_globe(name):
    def build():
        weights = maps.load(name)
        pairs = maps.random_pairs(weights, 16)

        def routes(moves):
            return [fastgrid.astar(weights, *pair, moves=moves) for pair in pairs]

        return {
            "fastgrid": partial(routes, raster_of(weights, "EPSG:4326", 0.01).moves),
            "square cells": partial(routes, raster_of(weights, "EPSG:32632", 1000).moves),
        }

    return duel(GLOBE, name, ["square cells"], build)


def from_sources(name, kind):
    def build():
        weights = maps.load(name)
        sources = np.array(maps.random_pairs(weights, 50))[:, 0]
        make = fastgrid.flow_field if kind == "nearest" else fastgrid.distance_field
        plain = partial(make, weights, sources, moves=MEAN, workers=1)
        initial = np.random.default_rng(maps.SEED).uniform(-500, 500, len(sources))
        ours = (lambda: plain().nearest) if kind == "nearest" else partial(plain, initial=initial)
        return {"fastgrid": ours, "plain": plain}

    return duel(SOURCES, f"{name}, {kind}", ["plain"], build)


def matrix(name, moves):
    def build():
        grid = fastgrid.Grid(maps.load(name), moves)
        points = np.array(maps.random_pairs(grid[:, :], 200))[:, 0]

        def row(point):
            return grid.distance_field(point, workers=1)[tuple(points.T)]

        def by_fields():
            with ThreadPoolExecutor(2) as pool:
                return np.array(list(pool.map(row, points)))

        ours = partial(grid.cost_matrix, points, workers=2)
        np.testing.assert_allclose(ours(), by_fields(), rtol=1e-9)
        return {"fastgrid": ours, "200 fields": by_fields}

    return duel(MATRIX, f"{name}, {moves}", ["200 fields"], build)


def wall_distance():
    weights = maps.load("patches-1024")
    return {
        "fastgrid": partial(fastgrid.wall_distance, weights),
        "SciPy": partial(ndimage.distance_transform_edt, np.isfinite(weights)),
    }


test_rich_fields = as_test(
    rich_field(name, *kind, *rival)
    for name in GROUNDS
    for kind in [("slopes", with_slopes), ("16 moves", partial(Moves, 16))]
    for rival in [(RICH_FIELDS, "dijkstra3d"), (OWN_FIELDS, "plain")]
)
test_gis_fields = as_test(map(gis_field, GROUNDS))
test_globe = as_test(map(on_the_globe, [*GROUNDS, "hills-200", "open-1024", "Boston_0_1024"]))
test_sources = as_test(
    from_sources(name, kind) for name in GROUNDS for kind in ("nearest", "initial")
)
test_matrix = as_test(matrix(name, moves) for name in GROUNDS for moves in (Moves(4), MEAN))
test_walls = as_test([duel(WALLS, "patches-1024", ["SciPy"], wall_distance)])
