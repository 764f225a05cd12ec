import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from fastgrid import WALL, parse_map

X = WALL
EXAMPLES = Path(__file__).parents[1] / "examples" / "maps"
SPACE_MAZE = "#######\n#A#    \n# # # #\n#   #B#\n#######\n"
MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"

AS_PEOPLE_SAVE = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines around": lambda text: f"\n  \n{text}\n\t\n",
    "trailing spaces": lambda text: text.replace("\n", "   \n"),
    "no last newline": lambda text: text.rstrip("\n"),
    "other case": str.swapcase,
}


def summary(found):
    return found.weights.tolist(), found.start, found.goal


def test_characters_become_weights():
    found = parse_map("A.19\nx#0B")
    assert summary(found) == ([[1, 1, 1, 9], [X, X, X, 1]], (0, 0), (1, 3))
    assert found.weights.dtype == np.float32
    assert found.weights.flags.c_contiguous
    assert found.unknown == {"0"}


def test_missing_cells_and_blank_rows_are_walls():
    found = parse_map("A\n\n..B")
    assert found.weights.tolist() == [[1, X, X], [X, X, X], [1, 1, 1]]
    assert not found.unknown


def test_characters_beyond_ascii_take_one_cell_each():
    found = parse_map("A█🌲B\n.é", {"🌲": 3})
    assert summary(found) == ([[1, X, 3, 1], [1, X, X, X]], (0, 0), (0, 3))
    assert found.unknown == {"█", "é"}


@pytest.mark.parametrize("change", AS_PEOPLE_SAVE)
@pytest.mark.parametrize(
    "text",
    [
        *((EXAMPLES / f"{name}.txt").read_text() for name in ("ragged", "mud", "tetromino")),
        SPACE_MAZE,
        "#####\n#A B#\n###\n",
        MOVING_AI,
    ],
    ids=["ragged", "mud", "tetromino", "space maze", "ragged space maze", "moving ai"],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(text, change):
    assert summary(parse_map(AS_PEOPLE_SAVE[change](text))) == summary(parse_map(text))


def test_spaces_are_floor_only_in_a_maze_without_dots():
    assert parse_map(SPACE_MAZE).weights[1].tolist() == [X, 1, X, 1, 1, 1, 1]
    dotted = parse_map("#A .B#")
    assert dotted.weights.tolist() == [[X, 1, X, 1, 1, X]]
    assert dotted.unknown == {" "}


def test_the_legend_decides_about_spaces():
    assert parse_map("#A B#", {" ": WALL}).weights[0, 2] == X
    assert parse_map("A  \n|.B", {" ": 2}).weights.tolist() == [[1, 2, 2], [X, 1, 1]]


@pytest.mark.parametrize(
    ("text", "start", "goal"),
    [
        ("S.G.A.B", (0, 4), (0, 6)),
        ("T.E.G.S", (0, 6), (0, 4)),
        ("T.E.S", (0, 4), (0, 2)),
        ("T.S.A", (0, 2), (0, 0)),
        ("a.b.S.T", (0, 4), (0, 6)),
        ("s.t.A", (0, 0), (0, 2)),
        ("A.b", (0, 0), (0, 2)),
        ("..A", (0, 2), None),
        ("G..", None, (0, 0)),
        ("...", None, None),
    ],
)
def test_the_first_pair_of_markers_wins(text, start, goal):
    found = parse_map(text)
    assert (found.start, found.goal) == (start, goal)


def test_letters_that_lose_as_markers_are_unknown_walls():
    found = parse_map("ATTB")
    assert found.weights.tolist() == [[1, X, X, 1]]
    assert found.unknown == {"T"}


def test_a_repeated_marker_gives_both_places():
    with pytest.raises(ValueError, match=r"'A' stands twice, at \(0, 0\) on line 2 and \(1, 2\)"):
        parse_map("\nA..\nB.A")


def test_legend_keys_are_exact_and_win():
    found = parse_map("STT.xw\nW2", {"T": WALL, ".": 0.5, "x": 0, "w": 4, "2": False})
    assert summary(found) == ([[1, X, X, 0.5, 0, 4], [X] * 6], (0, 0), None)
    assert found.unknown == {"W"}


@pytest.mark.parametrize(
    "weight", [1e300, pytest.param(10**400, id="huge"), np.nan, np.finfo(np.float32).max]
)
def test_legend_weights_that_are_walls(weight):
    assert parse_map(".~", {"~": weight}).weights.tolist() == [[1, X]]


@pytest.mark.parametrize(
    ("legend", "error", "words"),
    [
        ({"ab": 1}, ValueError, "'ab' must be one character"),
        ({0: 1}, ValueError, "0 must be one character"),
        ({"~": -2}, ValueError, "negative weight -2"),
        ({"~": "4"}, TypeError, "weight '4'"),
        ("~=4", TypeError, "mapping"),
    ],
)
def test_bad_legends(legend, error, words):
    with pytest.raises(error, match=words):
        parse_map("A~B", legend)


@pytest.mark.parametrize("text", ["010\n000", "A01\n10B", "000", "0 1\n1 0", "0,1\n1,0"])
def test_zeros_and_ones_need_a_legend(text):
    with pytest.raises(ValueError, match="legend"):
        parse_map(text)


def test_zeros_and_ones_with_a_legend():
    assert parse_map("010", {"0": 1, "1": WALL}).weights.tolist() == [[1, X, 1]]
    assert parse_map("010", {"0": WALL}).weights.tolist() == [[X, 1, X]]
    with pytest.raises(ValueError, match="which is the wall"):
        parse_map("010", {"0": 1})
    assert parse_map("A11B").weights.tolist() == [[1, 1, 1, 1]]


@pytest.mark.parametrize(
    ("text", "words"), [("", "empty"), ("\ufeff \r\n\n", "empty"), ("A\0B", "binary")]
)
def test_text_that_is_no_map(text, words):
    with pytest.raises(ValueError, match=words):
        parse_map(text)


def test_bytes_are_not_text():
    with pytest.raises(TypeError, match="not bytes"):
        parse_map(b"A.B")


@pytest.mark.parametrize("cell", ".#")
def test_ragged_rows_past_the_limit_are_refused_before_allocating(cell):
    text = cell * 50_000 + f"\n{cell}" * 50_000
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="limit is 2,147,483,647"):
            parse_map(text)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_large_map_equals_a_plain_loop():
    random = np.random.default_rng(0)
    rows = ["".join(random.choice(list("..x#27"), random.integers(1, 400))) for _ in range(300)]
    rows[-1] += "?"
    expected = np.full((300, max(map(len, rows))), X)
    for row, line in enumerate(rows):
        for col, character in enumerate(line):
            expected[row, col] = {".": 1, "2": 2, "7": 7}.get(character, X)
    found = parse_map("\n".join(rows))
    np.testing.assert_array_equal(found.weights, expected)
    assert found.unknown == {"?"}


def test_moving_ai_letters_are_terrain_not_markers():
    found = parse_map(MOVING_AI)
    assert summary(found) == ([[1, 1, 1, X], [X, X, X, 1]], None, None)
    assert not found.unknown
    assert parse_map(MOVING_AI, {"W": 5}).weights[1, 2] == 5


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("height 2", "height 1", "height 1, but 2 rows"),
        ("height 2", "height two", "line 2 is 'height two'"),
        ("width 4", "width 0", "line 3 is 'width 0'"),
        ("map\n", "", "line 4 is '.GS@'"),
        ("octile", "hex", "line 1 is 'type hex'"),
        ("height 2", "height 99999999999", "limit"),
    ],
)
def test_bad_moving_ai_headers(old, new, words):
    with pytest.raises(ValueError, match=words):
        parse_map(MOVING_AI.replace(old, new))


def test_a_moving_ai_map_cut_anywhere_is_truncated():
    for length in range(len("type"), len(MOVING_AI) - 1):
        with pytest.raises(ValueError, match=r"truncated|line 4"):
            parse_map(MOVING_AI[:length])
