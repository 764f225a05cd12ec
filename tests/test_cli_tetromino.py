import json

import numpy as np
import pytest
from cli_support import EXAMPLES, complaint, run, write
from PIL import Image


@pytest.mark.parametrize("text", ["s...t\n", "\ufeffS...T \r\n\r\n"])
def test_piped_output_lists_the_pieces(tmp_path, text):
    result = run("tetromino", write(tmp_path, text))
    count, piece = result.stdout.splitlines()
    assert (result.returncode, count, result.stderr) == (0, "1 piece", "")
    assert sorted(piece.split()) == ["0,1", "0,2", "0,3", "0,4"]


def test_json_and_png_show_the_same_pieces(tmp_path):
    result = run("tetromino", EXAMPLES / "tetromino.txt", "--json", "--png", tmp_path / "a.png")
    pieces = json.loads(result.stdout)["pieces"]
    assert np.shape(pieces) == (24, 4, 2)
    assert [15, 0] in pieces[-1]

    pixels = np.asarray(Image.open(tmp_path / "a.png"))
    side = len(pixels) // 16
    corners = pixels[side // 8 :: side, side // 8 :: side]
    colours = [{tuple(corners[row, col]) for row, col in piece} for piece in pieces]
    assert all(len(colour) == 1 for colour in colours)
    assert len(set().union(*colours)) == 24


@pytest.mark.parametrize(
    ("text", "cause"), [("s...ot", "target is enclosed"), ("s....t", "pieces do not fit")]
)
def test_the_two_kinds_of_failure(tmp_path, text, cause):
    line = complaint(run("tetromino", write(tmp_path, text)), status=1)
    assert cause in line
    assert "--legend" not in line


def test_json_without_a_solution(tmp_path):
    result = run("tetromino", write(tmp_path, "s._.t"), "--json")
    assert (result.returncode, json.loads(result.stdout)) == (1, {"pieces": None})
    assert "read as walls: '_'" in result.stderr


def test_a_board_needs_a_target(tmp_path):
    assert "put t on" in complaint(run("tetromino", write(tmp_path, "s....")))


def test_a_search_that_hits_its_limit_is_an_error_not_a_no(tmp_path):
    path = write(tmp_path, "s" + "." * 20_000 + "t")
    assert "limit of 10 states" in complaint(run("tetromino", path, "--json", "--max-states", "10"))
