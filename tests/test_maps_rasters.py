import contextlib
import http.server
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import rasterio
from PIL import Image
from rasterio.transform import Affine

from fastgrid import WALL, Moves, astar, read_map

X = WALL
COSTS = [[1, 200, 1], [1, 2, 3]]
PLACE = {"transform": Affine(30, 0, 1000, 0, -30, 2000), "crs": "EPSG:32632"}
ASC = "ncols {}\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9\n1 -9 1\n1 2 3\n"
pytestmark = pytest.mark.filterwarnings("ignore:Dataset has no geotransform")


@contextlib.contextmanager
def writing(path, values, **options):
    profile = {"height": len(values), "width": len(values[0]), "count": 1, "dtype": values.dtype}
    with rasterio.open(path, "w", **(profile | options)) as file:
        file.write(values, 1)
        yield file


def saved(path, values, **options):
    with writing(path, values, **options):
        return path


RASTER_TIFFS = [
    ("uint8", PLACE),
    ("uint16", {"nodata": 9}),
    ("int16", {"transform": PLACE["transform"], "profile": "BASELINE", "tfw": "YES"}),
    ("int32", {}),
    ("float32", {}),
    ("float64", {"bigtiff": "YES"}),
]


@pytest.mark.parametrize(("dtype", "options"), RASTER_TIFFS)
def test_a_tiff_of_costs(tmp_path, dtype, options):
    path = saved(tmp_path / "a #1?.tif", np.array(COSTS, dtype), **options)
    assert read_map(path).weights.tolist() == COSTS


@pytest.mark.parametrize("missing", [["rasterio"], ["rasterio", "PIL"]])
@pytest.mark.parametrize(("dtype", "options"), RASTER_TIFFS)
def test_without_the_extra_a_raster_is_no_picture(tmp_path, monkeypatch, dtype, options, missing):
    path = saved(tmp_path / "a.tif", np.array(COSTS, dtype), **options)
    for module in missing:
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModuleNotFoundError, match=r"fastgrid\[geo\]"):
        read_map(path)


def test_a_plain_tiff_needs_no_rasterio(tmp_path, monkeypatch):
    Image.fromarray(np.uint8(COSTS)).save(tmp_path / "a.tif")
    monkeypatch.setitem(sys.modules, "rasterio", None)
    assert read_map(tmp_path / "a.tif").weights.tolist() == [[X, 1, X], [X, X, X]]


@pytest.mark.parametrize(
    ("name", "driver"),
    [("a.asc", "AAIGrid"), ("a.txt", "AAIGrid"), ("a.img", "HFA"), ("a.bil", "EHdr")],
)
def test_other_formats(tmp_path, name, driver):
    path = saved(tmp_path / name, np.int16(COSTS), driver=driver, nodata=200, **PLACE)
    assert read_map(path).weights.tolist() == [[1, X, 1], [1, 2, 3]]


def test_scale_offset_and_masks(tmp_path):
    with writing(tmp_path / "a.tif", np.uint8(COSTS), count=2, **PLACE) as file:
        file.scales, file.offsets = (0.5, 9), (10, 9)
        file.write_mask(np.array(COSTS) != 2)
    assert read_map(tmp_path / "a.tif").weights.tolist() == [[10.5, 110, 10.5], [10.5, X, 11.5]]


@pytest.mark.parametrize(
    ("values", "words", "legend", "expected"),
    [
        (np.int16([[1, -5]]), r"\(0, 1\) is negative.*--legend=-5=wall", {"-5": X}, [[1, X]]),
        (np.uint8([[1, 0]]), "occupancy", {"0": X}, [[1, X]]),
        (np.uint8([[1, 0]]), "occupancy", {"0": 0}, [[1, 0]]),
    ],
)
def test_rasters_get_the_checks_of_arrays(tmp_path, values, words, legend, expected):
    path = saved(tmp_path / "a.tif", values, **PLACE)
    with pytest.raises(ValueError, match=words):
        read_map(path)
    assert read_map(path, legend).weights.tolist() == expected


def test_options_that_cannot_apply(tmp_path):
    path = saved(tmp_path / "a.tif", np.uint8(COSTS), **PLACE)
    with pytest.raises(ValueError, match="threshold"):
        read_map(path, threshold=0.2)
    with pytest.raises(ValueError, match="legend's key '~'"):
        read_map(path, {"~": 2})


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text + "\n\n",
        lambda text: text.replace(" ", "\t").rstrip(),
        str.upper,
    ],
)
def test_an_ascii_grid_as_people_save_it(tmp_path, change):
    (tmp_path / "a.asc").write_bytes(change(ASC.format(3, 2)).encode())
    assert read_map(tmp_path / "a.asc").weights.tolist() == [[1, X, 1], [1, 2, 3]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ASC.format(3, 3), "truncated"),
        (ASC.format(2, 2), "6 values.*2 rows of 2"),
        (ASC.format(3, 2).replace("1 2 3", "1 x 3"), "line 8.*'x'"),
    ],
)
def test_a_damaged_ascii_grid(tmp_path, text, words):
    (tmp_path / "a.asc").write_text(text)
    with pytest.raises(ValueError, match=words):
        read_map(tmp_path / "a.asc")


def test_too_many_cells_are_refused_from_the_header(tmp_path):
    (tmp_path / "a.asc").write_text(ASC.format(60_000, 60_000))
    profile = {"count": 1, "dtype": "float32", "sparse_ok": True, "tiled": True}
    rasterio.open(tmp_path / "a.tif", "w", width=60_000, height=60_000, **profile).close()
    tracemalloc.start()
    try:
        for name, words in ("a.asc", "truncated"), ("a.tif", "3,600,000,000 cells, and the limit"):
            with pytest.raises(ValueError, match=words):
                read_map(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


@pytest.fixture
def server():
    """The address of a local server, and the requests that it has had."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline())

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as local:
        thread = threading.Thread(target=local.serve_forever, args=(0.01,))
        thread.start()
        yield f"http://127.0.0.1:{local.server_port}/a.tif", requests
        local.shutdown()
        thread.join()


def test_reading_opens_no_network_address(tmp_path, server):
    address, requests = server
    virtual = f"""<VRTDataset rasterXSize="3" rasterYSize="2">
        <Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>
        <VRTRasterBand dataType="Byte" band="1"><SimpleSource>
        <SourceFilename>{address}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"""
    names = ["a.vrt", "a.tif", "a.asc", "a.img", "b.tif.msk"]
    for name in names:
        (tmp_path / name).write_text(virtual)
    saved(tmp_path / "b.tif", np.uint8(COSTS), **PLACE)
    with writing(tmp_path / "c.tif", np.uint8(COSTS), **PLACE) as file:
        file.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=address)
    (tmp_path / "a.yaml").write_text(
        f"{{image: '{address}', resolution: 1, origin: [0, 0, 0], negate: 0, "
        "occupied_thresh: 0.6, free_thresh: 0.2}"
    )
    files = [tmp_path / name for name in (*names[:-1], "b.tif", "c.tif", "a.yaml")]
    for file in (*files, address, f"/vsicurl/{address}"):
        with pytest.raises((ValueError, OSError)):
            read_map(file)
    assert requests == []


def test_public_rasters(public_maps):
    def read(name):
        return read_map(public_maps / "rasters" / name).weights

    costs = read("issue72_resistance.tif")
    moves = Moves(8, cost="mean", cell_size=100)
    path = astar(costs, (0, 0), np.subtract(costs.shape, 1), moves=moves)
    assert path.cost == pytest.approx(34274.116, abs=1e-3)
    sicily = read("SICILY_1000m.tif")
    assert (~(sicily < X)).sum() == 104_746
    assert 3000 < sicily[sicily < X].max() < 3400
    assert np.array_equal(read("cellmap10x10.asc"), read("cellmap10x10.tif"))
    assert (read("cellmap10x10.asc") == X).sum() == 12


def test_an_elevation_model_keeps_its_depths_and_a_search_refuses_them(public_maps):
    heights = read_map(public_maps / "us_25m.dem").weights
    assert np.array_equal(heights, np.loadtxt(public_maps / "us_25m.dem", skiprows=6))
    with pytest.raises(ValueError, match="negative"):
        astar(heights, (0, 0), (0, 1))
