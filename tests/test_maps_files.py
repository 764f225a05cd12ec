import io
import warnings

import numpy as np
import pytest
import rasterio
from numpy.lib.format import write_array_header_1_0
from PIL import Image

from fastgrid import WALL, astar, read_map
from fastgrid.maps.scenario import parse_scenario

X = WALL
OPEN = np.array([[1, 0, 1], [1, 1, 0]], dtype=bool)
WEIGHTS = [[1, X, 1], [1, 1, X]]


def saved(image, path, **options):
    image.save(path, **options)
    return path


def test_text_is_told_from_moving_ai_by_its_contents(tmp_path):
    (tmp_path / "plain.map").write_bytes(b"\xef\xbb\xbfS.G\r\n")
    (tmp_path / "game.txt").write_bytes(b"type octile\nheight 1\nwidth 3\nmap\nS.G")
    assert read_map(str(tmp_path / "plain.map")).start == (0, 0)
    assert read_map(tmp_path / "game.txt").start is None


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", b"", "empty"),
        ("a.npy", b"", "empty"),
        ("a.png", b"", "empty"),
        ("a.txt", b"A.B\n\x89PNG", "binary.*line 2"),
        ("a.txt", "A.B".encode("utf-16"), "UTF-8"),
        ("a.txt", "A.B".encode("utf-16-le"), "UTF-8"),
        ("a.npy", b"A.B\n...\n...", "numpy.save"),
        ("a.png", b"A.B", "not an image"),
    ],
)
def test_a_file_that_is_no_map_is_named_with_the_cause(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}: .*{words}"):
        read_map(tmp_path / name)


@pytest.mark.parametrize("name", ["a.txt", "a.npy", "a.png"])
def test_a_missing_file(tmp_path, name):
    with pytest.raises(FileNotFoundError, match=name):
        read_map(tmp_path / name)


@pytest.mark.parametrize(
    "array",
    [OPEN, np.float32(WEIGHTS), np.asfortranarray(WEIGHTS), np.array(WEIGHTS, dtype=">f4")],
    ids=["mask", "float32", "fortran", "big-endian"],
)
def test_npy_arrays(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    weights = read_map(tmp_path / "a.npy").weights
    np.save(tmp_path / "a.npy", np.zeros_like(array))
    assert weights.tolist() == WEIGHTS
    assert weights.dtype == np.float32
    assert weights.flags.c_contiguous and weights.flags.writeable


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (OPEN.astype(int), "occupancy"),
        (np.array([[1.0, -2.0]]), "negative"),
        (np.ones(3), "2D"),
        (np.array([["a"]]), "real numbers"),
    ],
)
def test_npy_follows_the_rules_for_weights(tmp_path, array, words):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(ValueError, match=words):
        read_map(tmp_path / "a.npy")


def test_npy_is_never_unpickled(tmp_path):
    witness = tmp_path / "unpickled"

    class LeavesATrace:
        def __reduce__(self):
            return witness.touch, ()

    np.save(tmp_path / "a.npy", np.array([[LeavesATrace()]]), allow_pickle=True)
    with pytest.raises(ValueError, match="not an array of numbers"):
        read_map(tmp_path / "a.npy")
    assert not witness.exists()


def test_npy_that_promises_more_than_it_holds(tmp_path):
    file = io.BytesIO()
    write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": (10**6, 10**6)})
    (tmp_path / "a.npy").write_bytes(file.getvalue() + bytes(64))
    with pytest.raises(ValueError, match="truncated"):
        read_map(tmp_path / "a.npy")


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_png_modes(tmp_path, mode):
    path = saved(Image.fromarray(OPEN).convert(mode), tmp_path / "a.png")
    assert read_map(path).weights.tolist() == WEIGHTS


@pytest.mark.parametrize("ending", ["PNG", "gif", "bmp", "tiff", "pgm", "jpg", "webp"])
def test_image_formats(tmp_path, ending):
    path = saved(Image.fromarray(OPEN).convert("L"), tmp_path / f"a.{ending}")
    assert read_map(path).weights.tolist() == WEIGHTS


def test_palette_colours_count_and_not_their_indices(tmp_path):
    image = Image.fromarray(np.uint8(~OPEN))
    image.putpalette([255, 255, 255, 0, 0, 90])
    assert read_map(saved(image, tmp_path / "a.png")).weights.tolist() == WEIGHTS


def test_transparent_black_is_open(tmp_path):
    pixels = np.zeros((2, 3, 4), dtype=np.uint8)
    pixels[~OPEN, 3] = 255
    indexed = Image.fromarray(np.uint8(OPEN))
    indexed.putpalette([0] * 6)
    for path in (
        saved(Image.fromarray(pixels), tmp_path / "alpha.png"),
        saved(indexed, tmp_path / "palette.png", transparency=1),
    ):
        assert read_map(path).weights.tolist() == WEIGHTS


def test_a_transparent_level_of_deep_grey_is_open(tmp_path):
    pytest.importorskip("PIL", minversion="11", reason="older versions may not write this file")
    path = saved(Image.fromarray(np.uint16(OPEN)), tmp_path / "a.png", transparency=1)
    assert read_map(path).weights.tolist() == WEIGHTS


@pytest.mark.parametrize(
    ("levels", "name"),
    [
        (np.uint8([[0, 77, 179, 255]]), "a.png"),
        (np.uint16([[0, 20000, 46000, 65535]]), "a.png"),
        (np.uint16([[0, 20000, 46000, 65535]]), "a.tif"),
        (np.int32([[0, 77, 179, 255]]), "a.tif"),
    ],
)
def test_threshold_at_every_depth(tmp_path, levels, name):
    path = saved(Image.fromarray(levels), tmp_path / name)
    assert read_map(path).weights.tolist() == [[X, X, 1, 1]]
    assert read_map(path, threshold=0.2).weights.tolist() == [[X, 1, 1, 1]]
    assert read_map(path, threshold=1).weights.tolist() == [[X, X, X, 1]]


def test_a_photo_is_turned_as_a_viewer_shows_it(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    path = saved(Image.fromarray(OPEN).convert("L"), tmp_path / "a.png", exif=exif)
    assert read_map(path).weights.tolist() == np.rot90(WEIGHTS, -1).tolist()


@pytest.mark.parametrize("levels", [np.float32(OPEN), np.int32(OPEN) * 65535])
def test_deep_black_and_white_is_a_picture(tmp_path, levels):
    assert read_map(saved(Image.fromarray(levels), tmp_path / "a.tif")).weights.tolist() == WEIGHTS


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.filterwarnings("ignore:Dataset has no geotransform")
def test_a_tiff_in_which_white_is_zero(tmp_path, dtype):
    options = {"width": 3, "height": 2, "count": 1, "dtype": dtype, "photometric": "MINISWHITE"}
    with rasterio.open(tmp_path / "a.tif", "w", **options) as file:
        file.write(~OPEN * dtype(np.iinfo(dtype).max), 1)
    assert read_map(tmp_path / "a.tif").weights.tolist() == WEIGHTS


@pytest.mark.parametrize(
    ("name", "content", "seeming"),
    [
        ("a.3dmap", "voxel 99999 99999 99999\n1 1 1\n", "3dmap"),
        ("a.txt", "voxel 9 9 9\n1 1 1\n", "3dmap"),
        ("a.json", '{"width": 2, "data": [1, 1]}', "JSON"),
        ("a.txt", "[[1, 2],\n [3, 4]]", "JSON or a printed list"),
        ("a.tmx", '<?xml version="1.0"?>\n<map>\n1,2,\n3,4\n</map>', "Tiled"),
        ("a.txt", "<html>\n<body>", "XML"),
        ("a.npz", "PK", "npz archive"),
        ("a.xlsx", "PK", "save its sheet as CSV"),
        ("a.map", "\x93NUMPY", "NumPy array"),
        ("a.map", "P2\n2 2\n255\n0 0 0 0", "picture"),
        ("a.scen", "version 1\n0 a.map 5 3 4 1 0 2 4", "fastgrid scen"),
        ("a.txt", "A*\n2\nAR\nRB", "fastgrid board"),
        ("a.txt", "image: a.pgm\nfree_thresh: 0.2\n", "ROS map"),
        ("a.md", "# Notes\n\nShortest paths on weighted grids, for games.\n", "prose"),
        ("a.py", "import numpy as np\nweights = np.ones((3, 3))\n", "code"),
    ],
)
def test_what_is_plainly_no_map_is_named(tmp_path, name, content, seeming):
    (tmp_path / name).write_bytes(content.encode("latin-1"))
    with pytest.raises(ValueError, match=f"seems to be .*{seeming}.*What can be read: char"):
        read_map(tmp_path / name)


def test_reading_leaves_the_warning_filters_alone(tmp_path, monkeypatch):
    np.save(tmp_path / "a.npy", OPEN)
    saved(Image.fromarray(OPEN), tmp_path / "a.png")
    saved(Image.fromarray(np.float32(WEIGHTS)), tmp_path / "a.tif")
    with warnings.catch_warnings(action="error"), monkeypatch.context() as patch:
        patch.delattr(warnings, "catch_warnings")
        for name in ("a.npy", "a.png", "a.tif"):
            assert read_map(tmp_path / name).weights.tolist() == WEIGHTS


def test_the_public_warehouse_has_open_stations(public_maps):
    found = read_map(public_maps / "quirks" / "warehouse_long_corridor_large.map")
    assert ((found.weights == 1).sum(), found.unknown) == (38_643, set())


def test_a_truncated_image(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (40, 40), dtype=np.uint8)
    path = saved(Image.fromarray(noise), tmp_path / "a.png")
    path.write_bytes(path.read_bytes()[:800])
    with pytest.raises(ValueError, match="truncated"):
        read_map(path)


def test_an_image_past_the_limit_is_refused_from_its_header(tmp_path):
    (tmp_path / "a.pgm").write_bytes(b"P5 60000 60000 255 ")
    with pytest.raises(ValueError, match="too large"):
        read_map(tmp_path / "a.pgm")


def test_options_that_cannot_apply_are_refused(tmp_path):
    path = saved(Image.fromarray(OPEN), tmp_path / "a.png")
    with pytest.raises(ValueError, match="threshold is 128"):
        read_map(path, threshold=128)
    with pytest.raises(ValueError, match="legend"):
        read_map(path, {"~": 4})


def test_scenario_lines():
    first, second = parse_scenario(
        "\ufeffVersion 1.0\r\n0\told\\my map.map\t5\t3\t4\t1\t0\t2\t4.41\r\n\r\n"
        "7 maps/dao/b.map 5 3 1 1 1 1 0"
    )
    assert first == (2, "my map.map", (3, 5), (1, 4), (2, 0), 4.41)
    assert second == (4, "b.map", (3, 5), (1, 1), (1, 1), 0)
    assert first.agrees_with(3 + 2**0.5)
    assert not first.agrees_with(4.4)
    assert not first.agrees_with(4.42)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A.B", "line 1 is 'A.B'"),
        ("version 1\n", "no query"),
        ("version 1\n0 a.map 5 3 4 1", "line 2 is truncated"),
        ("version 1\n0 a.map 5 3 -4 1 0 2 4", "line 2: start x is '-4'"),
        ("version 1\n0 a.map 5 3 4 1 0 2 4,41", "line 2: length is '4,41'"),
        ("version 1\n0 a.map 5 3 4 1 0 3 4", "line 2: the goal, x=0 y=3, lies outside"),
    ],
)
def test_bad_scenarios(text, words):
    with pytest.raises(ValueError, match=words):
        parse_scenario(text)


def test_every_public_scenario_fits_its_map(public_maps):
    scenarios = sorted(public_maps.glob("*.scen"))
    assert scenarios
    for scenario in scenarios:
        queries = parse_scenario(scenario.read_text())
        found = read_map(public_maps / queries[0].map_name)
        assert not found.unknown
        assert {query.shape for query in queries} == {found.weights.shape}
        assert all(found.weights[query.start] == 1 for query in queries)


def test_the_public_maze_image_gives_its_published_length(public_maps):
    weights = read_map(public_maps / "maze_small.png").weights
    start, goal = (0, weights[0].argmin()), (weights[:, -1].argmin(), weights.shape[1] - 1)
    assert len(astar(weights, start, goal)) == 10_032
