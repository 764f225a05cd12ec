import numpy as np
import pytest
import yaml
from PIL import Image

from fastgrid import WALL, read_map

X = WALL
GREYS = np.uint8([[254, 205, 0], [255, 128, 50]])
SETTINGS = {
    "image": "a.png",
    "resolution": 0.05,
    "origin": [0, 0, 0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.196,
}


@pytest.fixture
def read(tmp_path):
    def read(pixels=GREYS, **changes):
        Image.fromarray(pixels).save(tmp_path / "a.png")
        (tmp_path / "a.yaml").write_text(yaml.safe_dump(SETTINGS | changes))
        return read_map(tmp_path / "a.yaml").weights.tolist()

    return read


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [[1, X, X], [1, X, X]]),
        ({"free_thresh": "25e-2"}, [[1, 1, X], [1, X, X]]),
        ({"negate": True, "free_thresh": 0.2}, [[X, X, 1], [X, X, 1]]),
        ({"mode": "scale", "free_thresh": 0, "occupied_thresh": 1}, [[1, 21, X], [1, 51, 81]]),
        ({"mode": "Scale", "free_thresh": 0.25, "occupied_thresh": 0.75}, [[1, 1, X], [1, 51, X]]),
        ({"mode": "raw"}, [[X, X, 1], [X, X, 51]]),
    ],
)
@pytest.mark.parametrize(
    "pixels", [GREYS, GREYS * np.uint16(257), np.dstack([GREYS] * 3)], ids=["8", "16", "RGB"]
)
def test_modes(read, pixels, changes, expected):
    assert read(pixels, **changes) == expected


def test_a_pixel_that_is_not_opaque_is_unknown(read):
    assert read(np.uint8([[[254, 255], [254, 254], [254, 0]]])) == [[1, X, X]]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"free_thresh": None}, "lacks free_thresh"),
        ({"free_thresh": "0,2"}, "free_thresh is '0,2'"),
        ({"occupied_thresh": 65}, "occupied_thresh is 65"),
        ({"free_thresh": 0.9}, "above occupied_thresh"),
        ({"mode": "binary"}, "mode is 'binary'"),
        ({"image": "b\x1b.png"}, r"picture 'b\\x1b.png' is not a file"),
        ({"image": "a.yaml"}, "picture 'a.yaml': it is not an image"),
    ],
)
def test_bad_settings(read, changes, words):
    with pytest.raises(ValueError, match=words):
        read(**changes)


def test_yaml_cannot_run_code(tmp_path):
    (tmp_path / "a.yaml").write_text(f"image: !!python/object/apply:os.mkdir ['{tmp_path}/ran']")
    with pytest.raises(ValueError, match="not valid YAML at line 1"):
        read_map(tmp_path / "a.yaml")
    assert not (tmp_path / "ran").exists()


def test_a_picture_of_just_the_three_greys_is_a_ros_map(tmp_path):
    for pixels, expected in [([254, 205, 0], [1, X, X]), ([254, 205, 1], [1, 1, X])]:
        Image.fromarray(np.uint8([pixels])).save(tmp_path / "a.pgm")
        assert read_map(tmp_path / "a.pgm").weights.tolist() == [expected]


@pytest.mark.parametrize(
    ("name", "free"), [("tb3_sandbox.yaml", 7903), ("tb3_sandbox.pgm", 7903), ("testmap.yaml", 71)]
)
def test_public_maps(public_maps, name, free):
    weights = read_map(public_maps / "ros" / name).weights
    assert (weights == 1).sum() == (weights < X).sum() == free
