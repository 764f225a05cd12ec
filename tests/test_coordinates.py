"""A map's own coordinates and moves, against rasterio's transforms and pyproj's geodesics."""

import math
import tracemalloc

import numpy as np
import pyproj
import pytest
import rasterio
import yaml
from PIL import Image
from rasterio.transform import Affine
from reference import close
from test_maps_rasters import ASC, PLACE, saved
from test_maps_ros import SETTINGS

import fastgrid
from fastgrid import Moves, parse_map, read_map

WGS84 = pyproj.Geod(ellps="WGS84")
ROTATED = Affine(10 * 3**0.5, 5, 500, 10, -5 * 3**0.5, 900)  # cells of 10 x 20, by 30 degrees
SHEARED = Affine(20, 5, 0, 0, -10, 0)


@pytest.fixture
def raster(tmp_path):
    def raster(transform, crs="EPSG:32632", shape=(6, 9)):
        ones = np.ones(shape, np.float32)
        return read_map(saved(tmp_path / "a.tif", ones, transform=transform, crs=crs))

    return raster


def step_costs(found, moves, cell):
    """The cells that each step leads to, and its length times its factor."""
    factors = np.broadcast_to(
        1 if moves.factors is None else moves.factors, (len(moves.steps), *found.weights.shape)
    )
    targets = np.add(cell, moves.steps)
    targets[:, 1] %= found.weights.shape[1] if moves.wrap[1] else 10**9
    on_map = ((targets >= 0) & (targets < found.weights.shape)).all(axis=1)
    return targets[on_map], (factors[:, cell[0], cell[1]] * moves.lengths)[on_map]


@pytest.mark.parametrize(
    "transform", [PLACE["transform"], ROTATED, SHEARED, Affine(2, 0, 0, 0, 3, 5)]
)
def test_a_projected_raster(raster, transform):
    found, cells = raster(transform), list(np.ndindex(6, 9))
    centres = np.transpose(rasterio.transform.xy(transform, *np.transpose(cells)))
    np.testing.assert_allclose(found.xy(cells), centres)
    assert found.xy((2, 3)) == close(tuple(centres[21]))
    assert [found.cell(x + 0.4, y - 0.4) for x, y in centres] == cells
    corners = np.transpose(rasterio.transform.xy(transform, [0, 6], [0, 9], offset="ul"))
    assert [found.cell(*corner) for corner in corners] == [(0, 0), (5, 8)]
    assert (found.crs, found.moves.cost, len(found.moves.steps)) == ("EPSG:32632", "mean", 8)
    targets, lengths = step_costs(found, found.moves_with(32), (3, 4))
    assert lengths.tolist() == close(np.hypot(*(found.xy(targets) - found.xy((3, 4))).T).tolist())


def test_the_moves_that_other_files_imply(raster):
    assert raster(PLACE["transform"]).moves == Moves(8, cost="mean", cell_size=30)
    assert raster(ROTATED).moves == Moves(8, cost="mean", cell_size=(10, 20))
    drawing, moving_ai = parse_map("A..\n..B"), parse_map("type octile\nheight 1\nwidth 1\nmap\n.")
    assert (drawing.moves, moving_ai.moves, drawing.crs) == (Moves(4), Moves(8), None)
    assert (drawing.cell(2, 1), drawing.xy((1, 2))) == ((1, 2), (2, 1))


@pytest.mark.parametrize("steps", [8, 32])
@pytest.mark.parametrize(
    ("transform", "shape"),
    [
        (Affine(0.01, 0, -4, 0, -0.01, 61), (200, 50)),
        (Affine(1 / 3600, 0, 170, 0, 1 / 3600, -45), (40, 40)),
        (Affine(10, 0, -180, 0, -10, 90), (18, 36)),
        (Affine(0.08, 0.06, 9, 0.06, -0.08, 70), (30, 30)),
    ],
)
def test_steps_on_longitude_and_latitude_are_geodesics(raster, transform, shape, steps):
    found = raster(transform, "EPSG:4326", shape)
    moves = found.moves_with(steps)
    assert moves.wrap == (False, shape == (18, 36))
    for cell in [(0, 0), (3, 20), (shape[0] // 2, 5), (shape[0] - 1, shape[1] - 1)]:
        targets, lengths = step_costs(found, moves, cell)
        origins = np.broadcast_to(found.xy(cell), targets.shape)
        np.testing.assert_allclose(
            lengths, WGS84.inv(*origins.T, *found.xy(targets).T)[2], rtol=1e-6
        )


def test_a_route_on_the_globe_crosses_the_date_line_and_adds_no_array(raster):
    found = raster(Affine(0.25, 0, 0, 0, -0.25, 90), "EPSG:4326", (720, 1440))
    tokyo, seattle, madrid = (139.7, 35.7), (-122.3, 47.6), (-3.7, 40.4)
    assert found.moves_with(4).factors.shape == (4, 720, 1)
    tracemalloc.start()
    moves = found.moves_with(32)
    for ends in [(tokyo, seattle), (madrid, (20, 60))]:
        path = fastgrid.astar(found.weights, *(found.cell(*end) for end in ends), moves=moves)
        assert 1 <= path.cost / WGS84.inv(*found.xy(path[0]), *found.xy(path[-1]))[2] < 1.02
    assert tracemalloc.get_traced_memory()[1] < found.weights.size
    tracemalloc.stop()


def test_slopes_on_longitude_and_latitude_go_by_the_ground(raster):
    found = raster(Affine(0.5, 0, 0, 0, -0.5, 80), "EPSG:4326", (100, 3))
    heights = np.tile([0, 900, 1800], (100, 1))
    moves = found.moves.with_slope(heights)
    for row in (0, 99):
        metres = WGS84.inv(*found.xy((row, 0)), *found.xy((row, 1)))[2]
        seconds = metres * 0.6 * math.exp(3.5 * (900 / metres + 0.05))
        path = fastgrid.astar(found.weights, (row, 0), (row, 1), moves=moves)
        assert path.cost == pytest.approx(seconds, rel=1e-6)


def test_a_line_on_longitude_and_latitude_is_in_metres(raster):
    found = raster(Affine(0.01, 0, 0, 0, -0.01, 60), "EPSG:4326", (900, 100))
    ends = (0, 0), (30, 99)
    metres = WGS84.inv(*found.xy(ends[0]), *found.xy(ends[1]))[2]
    assert fastgrid.line_cost(found.weights, ends, moves=found.moves) == pytest.approx(metres, 1e-4)


@pytest.mark.parametrize("lead", ["", "\ufeff"])
def test_an_ascii_grid_has_the_crs_beside_it(tmp_path, lead):
    (tmp_path / "a.asc").write_text(lead + ASC.format(3, 2), "utf-8")
    assert read_map(tmp_path / "a.asc").crs is None
    (tmp_path / "a.prj").write_text(pyproj.CRS(4326).to_wkt("WKT1_ESRI"))
    found = read_map(tmp_path / "a.asc")
    assert found.xy((0, 0)) == (0.5, 1.5)
    assert pyproj.CRS(found.crs).is_geographic
    assert found.moves.cell_size == pytest.approx((110_575, 111_303), rel=1e-4)


@pytest.mark.parametrize("yaw", [0, 0.6, math.pi / 2])
def test_a_ros_map_turns_about_its_bottom_left_corner(tmp_path, yaw):
    Image.fromarray(np.full((4, 6), 254, np.uint8)).save(tmp_path / "a.png")
    (tmp_path / "a.yaml").write_text(yaml.safe_dump(SETTINGS | {"origin": [-2, 3, yaw]}))
    found = read_map(tmp_path / "a.yaml")
    assert (found.moves, found.crs) == (Moves(8, cost="mean", cell_size=0.05), None)
    for row, col in np.ndindex(4, 6):
        point = complex(-2, 3) + 0.05 * complex(col + 0.5, 3.5 - row) * np.exp(1j * yaw)
        assert found.xy((row, col)) == close((point.real, point.imag))
        assert found.cell(point.real, point.imag) == (row, col)


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"resolution": 0}, "resolution is 0"), ({"origin": [1, 2]}, r"origin is \[1, 2\]")],
)
def test_a_ros_map_that_lies_nowhere(tmp_path, changes, message):
    Image.fromarray(np.full((4, 6), 254, np.uint8)).save(tmp_path / "a.png")
    (tmp_path / "a.yaml").write_text(yaml.safe_dump(SETTINGS | changes))
    with pytest.raises(ValueError, match=message):
        read_map(tmp_path / "a.yaml")


@pytest.mark.parametrize(
    ("transform", "point", "message"),
    [
        (PLACE["transform"], (999, 1900), "x from 1000 to 1270 and y from 1820 to 2000$"),
        (PLACE["transform"], (1900, 1100), r"swapped\? \(1100, 1900\) is on it"),
        (PLACE["transform"], (9, 48), "not longitude and latitude"),
        (ROTATED, (501, 850), "rotated"),
    ],
)
def test_a_point_off_the_map(raster, transform, point, message):
    with pytest.raises(IndexError, match=message):
        raster(transform).cell(*point)


def test_metres_that_are_labelled_as_degrees(raster):
    with pytest.raises(ValueError, match="reaches latitude 2000"):
        _ = raster(PLACE["transform"], "EPSG:4326").moves


def test_the_public_maps(public_maps):
    found = read_map(public_maps / "rasters/issue72_resistance.tif")
    path = fastgrid.astar(
        found.weights, (0, 0), np.subtract(found.weights.shape, 1), moves=found.moves
    )
    assert path.cost == pytest.approx(34274.116, abs=1e-3)
    for name in ("rasters/SICILY_1000m.tif", "ros/testmap.yaml", "ros/tb3_sandbox.yaml"):
        found = read_map(public_maps / name)
        assert found.cell(*found.xy((7, 3))) == (7, 3)


@pytest.mark.parametrize("cell_size", [(1, 1), (30, 17)])
def test_fields_are_those_of_scikit_image(cell_size):
    graph = pytest.importorskip("skimage.graph")
    rng = np.random.default_rng(0)
    weights = np.float32(
        np.where(rng.random((90, 120)) < 0.2, np.inf, rng.uniform(1, 9, (90, 120)))
    )
    weights[5, 5] = weights[80, 100] = 1
    theirs = graph.MCP_Geometric(weights.astype(float), sampling=cell_size)
    moves = Moves(8, cost="mean", corners="any", cell_size=cell_size)
    ours = fastgrid.distance_field(weights, [(5, 5), (80, 100)], moves=moves)
    np.testing.assert_allclose(ours, theirs.find_costs([(5, 5), (80, 100)])[0], rtol=1e-9)
