"""Rasters on the command line: points, elevation, GeoJSON and ``fastgrid field``."""

import json
import sys

import numpy as np
import pyproj
import pytest
import rasterio
from cli_support import EXAMPLES, complaint, run
from rasterio.transform import Affine
from reference import close
from test_maps_rasters import saved
from worlds import hills

import fastgrid
from fastgrid.cli import main

PLACE = {"transform": Affine(30, 0, -1500, 0, -30, 4_000_000), "crs": "EPSG:3857", "nodata": -1}
FROM, TO = ("--from", "-1400,3999900"), ("--to", "-20.5,3998900")
HEIGHTS = np.float32(10 * hills(np.random.default_rng(1), (40, 50)) - 100)
_LIMITED = (
    "import resource, sys; from fastgrid.cli import main; "
    "resource.setrlimit(resource.RLIMIT_FSIZE, [{}] * 2); sys.exit(main())"
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    weights = np.float32(hills(np.random.default_rng(0), (40, 50)))
    weights[20, 5:] = -1
    saved(tmp_path / "map.tif", weights, **PLACE)
    saved(tmp_path / "dem.tif", HEIGHTS, **PLACE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def refusal(capsys):
    def refusal(*words):
        assert main(words) == 2
        printed, (line,) = (text.splitlines() for text in capsys.readouterr())
        assert not printed
        return line

    return refusal


@pytest.mark.parametrize("steps", [None, 16])
def test_a_route_between_points_over_hills(folder, steps):
    options = ["--elevation", "dem.tif", "--geojson", "route.json", "--json"]
    result = run("solve", "map.tif", *FROM, *TO, *options, *["--moves", steps] * bool(steps))
    found = fastgrid.read_map("map.tif")
    moves = found.moves_with(steps or 8).with_slope(HEIGHTS)
    path = fastgrid.astar(found.weights, (3, 3), (36, 49), moves=moves)
    assert (result.stderr, json.loads(result.stdout)["cost"]) == ("", close(path.cost))
    collection = json.loads((folder / "route.json").read_text())
    (route,) = collection["features"]
    assert (collection["type"], route["geometry"]["type"]) == ("FeatureCollection", "LineString")
    assert route["properties"] == {"cost": close(path.cost)}
    to_degrees = pyproj.Transformer.from_crs(3857, 4326, always_xy=True)
    expected = np.transpose(to_degrees.transform(*found.xy(path).T))
    np.testing.assert_allclose(route["geometry"]["coordinates"], expected)


def test_geojson_without_a_crs_and_over_the_date_line(folder):
    def line(*words):
        assert main(["solve", *map(str, words), "--geojson", "r.json"]) == 0
        return json.loads((folder / "r.json").read_text())["features"][0]["geometry"]["coordinates"]

    assert line(EXAMPLES / "mud.txt", "--from", "3,4", "--to", "3,4") == [[3, 4], [3, 4]]
    place = {"transform": Affine(10, 0, -180, 0, -10, 90), "crs": "EPSG:4326"}
    saved("globe.tif", np.ones((18, 36), np.float32), **place)
    assert line("globe.tif", "--from", "-175,-5", "--to", "165,-5") == [
        [-175, -5],
        [-185, -5],
        [-195, -5],
    ]


def test_a_field_keeps_the_georeferencing(folder):
    words = ["field", "map.tif", *FROM, "--start", "30,30", "--max-cost", "4000", "--moves", "16"]
    assert (run(*words, "-o", "out.tif").stderr, main([*words, "-o", "out.npy"])) == ("", 0)
    found = fastgrid.read_map("map.tif")
    expected = fastgrid.distance_field(
        found.weights, [(3, 3), (30, 30)], moves=found.moves_with(16), max_cost=4000
    )
    assert np.array_equal(np.load("out.npy"), expected)
    with rasterio.open("out.tif") as written:
        assert (written.crs, written.transform) == (PLACE["crs"], PLACE["transform"])
        assert np.array_equal(written.read(1, masked=True).filled(np.inf), expected)
        assert 0 < (written.read(1) == written.nodata).sum() < expected.size
    assert {path.name for path in folder.iterdir()} == {"map.tif", "dem.tif", "out.tif", "out.npy"}


def test_a_globe_that_repeats_a_meridian_costs_what_one_without_does(folder):
    weights = np.float32(hills(np.random.default_rng(0), (17, 36)))
    place = {"transform": Affine(10, 0, -185, 0, -10, 85), "crs": "EPSG:4326"}
    for name, values in {"once": weights, "twice": np.hstack([weights, weights[:, :1]])}.items():
        saved(f"{name}.tif", values, **place)
        words = ["--from", "180,0", "--elevation", f"{name}.tif", "-o", f"{name}_field.tif"]
        assert main(["field", f"{name}.tif", *words]) == 0
    with rasterio.open("once_field.tif") as once, rasterio.open("twice_field.tif") as twice:
        assert np.array_equal(twice.read(1), once.read(1)[:, [*range(36), 0]])
    found = fastgrid.read_map("twice.tif")
    ends = found.cell(170, 0), found.cell(-170, 0)
    metres = fastgrid.astar(found.weights > 0, *ends, moves=found.moves).cost
    assert metres == pytest.approx(pyproj.Geod(ellps="WGS84").inv(170, 0, -170, 0)[2])


def test_a_field_from_a_text_maps_marker(folder):
    assert main(["field", str(EXAMPLES / "mud.txt"), "-o", "out.tif"]) == 0
    assert fastgrid.read_map("out.tif").weights[0, 3] == 8


@pytest.mark.parametrize("command", [("solve", *TO), ("field", "-o", "out.tif")])
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--from", "-1600,3999900"], "--from: the point (-1600, 3999900) is off the map, whose"),
        (["--from", "3999900,-1400"], "Are x and y swapped?"),
        (["--from", "-1000,3999390"], "on no data or a wall, in cell (20, 16); the nearest open"),
        (["--from", "1;2"], "'1;2' is not an x and a y"),
        ([], "--from X,Y"),
        ([*FROM, "--elevation", "short.tif"], "another grid: its shape is (39, 50)"),
        ([*FROM, "--elevation", "shifted.tif"], "another grid: it runs from (-1485, 4000000)"),
        ([*FROM, "--elevation", "other.tif"], "another grid: its CRS"),
        ([*FROM, "--elevation", "void.npy"], "void.npy has no data at -1395,3999895"),
        ([*FROM, "--elevation", "least.npy"], "least.npy has no data at -1395,3999895"),
        ([*FROM, "--elevation", "masked.tif"], "masked.tif has no data at -1395,3999895"),
        ([*FROM, "--elevation", "missing.tif"], "missing.tif: No such file"),
    ],
)
def test_each_mistake_is_named_and_the_output_is_left_alone(
    folder, refusal, command, words, message
):
    saved("short.tif", HEIGHTS[1:], **PLACE)
    saved("shifted.tif", HEIGHTS, **PLACE | {"transform": Affine(30, 0, -1485, 0, -30, 4e6)})
    saved("other.tif", HEIGHTS, **PLACE | {"crs": "EPSG:32632"})
    np.save("void.npy", HEIGHTS * np.nan)
    np.save("least.npy", np.full_like(HEIGHTS, np.finfo(np.float32).min))
    saved("masked.tif", np.full_like(HEIGHTS, -1), **PLACE)
    (folder / "out.tif").write_text("earlier")
    assert message in refusal(command[0], "map.tif", *command[1:], *words)
    assert (folder / "out.tif").read_text() == "earlier"


def test_outputs_that_must_not_be_written(folder, refusal):
    field = ["field", "map.tif", *FROM, "--elevation", "dem.tif", "-o"]
    assert "would overwrite the input" in refusal(*field, "dem.tif")
    assert "end its name with .tif or .npy" in refusal(*field, "out.png")
    assert "there is no folder" in refusal("solve", "map.tif", *FROM, *TO, "--geojson", "no/r.json")
    assert "both name the start" in refusal("solve", "map.tif", *FROM, *TO, "--start", "0,0")


def test_neither_degrees_nor_feet_are_taken_for_metres(folder, refusal):
    saved("bare.tif", HEIGHTS + 200, transform=Affine(0.001, 0, 14, 0, -0.001, 37))
    words = ["bare.tif", "--start", "0,0", "--elevation", "bare.tif", "-o", "out.npy"]
    assert "seems to be in degrees" in refusal("field", *words)
    saved("bare.tif", HEIGHTS + 200, **PLACE | {"crs": "EPSG:2263"})
    assert "unit is 'US survey foot'" in refusal("field", *words)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the size of files")
@pytest.mark.parametrize("output", ["out.tif", "out.npy"])
@pytest.mark.parametrize("limit", [3000, 15_900])
def test_a_full_disk_leaves_the_earlier_file(folder, output, limit):
    (folder / output).write_text("earlier")
    limited = [sys.executable, "-c", _LIMITED.format(limit)]
    assert output in complaint(run("field", "map.tif", *FROM, "-o", output, command=limited))
    assert (folder / output).read_text() == "earlier"
    assert len(list(folder.iterdir())) == 3
