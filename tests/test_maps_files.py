import io

import numpy as np
import pytest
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
        (np.float32([[0, 0.3, 0.7, 1]]), "a.tif"),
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


def test_a_raster_of_costs_is_not_taken_for_a_maze(tmp_path):
    path = saved(Image.fromarray(np.float32([[1, 40]])), tmp_path / "a.tif")
    with pytest.raises(ValueError, match=r"from 1.0 to 40.0.*\.npy"):
        read_map(path)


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
