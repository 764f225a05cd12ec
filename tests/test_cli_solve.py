import json
import os
import subprocess
import sys

import numpy as np
import pytest
from cli_support import COMMAND, EXAMPLES, command_without, complaint, environment, run, write
from PIL import Image

from fastgrid._palette import GROUND_COLOURS, ROUTE_COLOUR, WALL_COLOUR

MUD = EXAMPLES / "mud.txt"
BARE = command_without("rich", "PIL", "matplotlib")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.mark.parametrize(
    ("words", "directions"),
    [
        (["corridor.txt"], "EEEE"),
        (["corridor.txt", "greedy"], "EEEE"),
        (["ragged.txt", "A*"], "WWWNNNEEE"),
        (["mud.txt", "--moves", "4", "Dijkstra"], "WWNNNEEN"),
        (["winding.txt"], "NEEEEEEEEEEEEEEEEENNWWWNNEEENNWWWWWWWWWWSSSSWWWWWWWNNEEENNWWWWWN"),
        (["corridor.txt", "--start", "1,4", "--goal", "(1, 2)"], "WW"),
        (["corridor.txt", "--goal", "1,1"], ""),
    ],
)
def test_directions_alone_are_printed(words, directions):
    result = run("solve", *words, cwd=EXAMPLES)
    assert (result.returncode, result.stdout, result.stderr) == (0, directions + "\n", "")


def test_json_with_diagonals(tmp_path):
    result = run("solve", write(tmp_path, "A..\n..9\n..B"), "--moves", "8", "--json")
    assert json.loads(result.stdout) == {
        "cost": pytest.approx(2 * 2**0.5),
        "directions": "SE SE",
        "points": [[0, 0], [1, 1], [2, 2]],
    }


def test_json_without_a_route(tmp_path):
    result = run("solve", write(tmp_path, "AxB"), "--json")
    assert result.returncode == 1
    assert json.loads(result.stdout) == {"cost": None, "directions": None, "points": None}
    assert result.stderr == "fastgrid: no route from (0, 0) to (0, 2)\n"


def test_no_route_lists_unfamiliar_characters_as_text(tmp_path):
    line = complaint(run("solve", write(tmp_path, "A~\x1bxB")), status=1)
    assert "'\\x1b', '~'" in line
    assert "--legend '~=1'" in line


def test_a_goal_on_a_wall_is_no_route():
    assert "the goal is a wall" in complaint(run("solve", MUD, "--goal", "0,0"), status=1)


def test_legend_takes_any_character(tmp_path):
    path = write(tmp_path, "A~,= B\nTTTTTT")
    result = run("solve", path, "--legend", "~=4, ,=0.5,==2", "--legend", " =3,T=wall", "--json")
    assert json.loads(result.stdout)["cost"] == 4 + 0.5 + 2 + 3 + 1


def test_arrays_and_images(tmp_path):
    is_open = np.array([[1, 0, 1], [1, 1, 1]], dtype=bool)
    np.save(tmp_path / "a.npy", is_open)
    Image.fromarray(is_open).save(tmp_path / "a.png")
    for name in ("a.npy", "a.png"):
        assert run("solve", tmp_path / name, "--start", "0,0", "--goal", "0,2").stdout == "SEEN\n"
    assert "--start ROW,COL" in complaint(run("solve", tmp_path / "a.png"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "COMMAND"),
        (["solve", MUD, "fastest"], "'fastest'"),
        (["solve", MUD, "--moves", "6"], "invalid choice"),
        (["solve", MUD, "--start", "1.5,2"], "'1.5,2'"),
        (["solve", MUD, "--start", "9,9"], "(9, 9)"),
        (["solve", MUD, "--start", "0,0"], "wall"),
        (["solve", MUD, "--legend", "~4"], "'~4'"),
        (["solve", MUD, "--legend", "~=-4"], "negative"),
        (["solve", MUD, "--png", "nowhere/a.png"], "no folder nowhere"),
        (["solve", "missing.txt"], "missing.txt: No such file"),
        (["solve", EXAMPLES], str(EXAMPLES)),
    ],
)
def test_bad_input_is_one_line(tmp_path, words, cause):
    assert cause in complaint(run(*words, cwd=tmp_path))


@posix_only
def test_a_file_name_stays_text(tmp_path):
    line = complaint(run("solve", write(tmp_path, "", name="[red]\x1b[2J\n.txt")))
    assert "[red]\\x1b[2J\\n.txt: it is empty" in line


@pytest.mark.parametrize("option", ["--show", "--watch"])
def test_a_piped_picture_is_plain_whole_and_printed_once(tmp_path, option):
    result = run("solve", write(tmp_path, "A" + "." * 300 + "B\n" + "x\n" * 60), option)
    *picture, caption, directions = result.stdout.splitlines()
    assert picture == ["A" + "*" * 300 + "B"] + ["#" * 302] * 60
    assert caption.startswith("301 steps, cost 301")
    assert directions == "E" * 301


def test_a_picture_stays_out_of_the_json():
    result = run("solve", MUD, "--show", "--json")
    assert json.loads(result.stdout)["cost"] == 8
    assert "#**A..#" in result.stderr


def test_png_shows_walls_explored_cells_and_the_route(tmp_path):
    path = write(tmp_path, "A..B\n.xxx\n.x..")
    assert run("solve", path, "dijkstra", "--png", tmp_path / "a.png").stdout == "EEE\n"
    pixels = np.asarray(Image.open(tmp_path / "a.png"))
    side = len(pixels) // 3
    centres = pixels[side // 2 :: side, side // 2 :: side]
    assert tuple(centres[0, 1]) == ROUTE_COLOUR
    assert tuple(centres[1, 1]) == WALL_COLOUR
    assert tuple(centres[2, 3]) == GROUND_COLOURS[0]
    assert centres[1, 0, 2] > centres[1, 0, 0], "explored cells are blue"
    assert sorted(os.listdir(tmp_path)) == ["a.png", "map.txt"]


def test_png_never_replaces_the_map(tmp_path):
    path = write(tmp_path, "A.B")
    assert "overwrite the input" in complaint(run("solve", path, "--png", path))
    assert path.read_text() == "A.B"


def test_plain_results_need_no_extra():
    assert run("solve", MUD, command=BARE).stdout == "WWNNNEEN\n"
    assert run("tetromino", EXAMPLES / "tetromino.txt", command=BARE).stdout.startswith("24 pieces")


@pytest.mark.parametrize(
    "words", [[MUD, "--show"], [MUD, "--watch"], [MUD, "--png", "b.png"], ["a.png"]]
)
def test_what_needs_an_extra_names_it(tmp_path, words):
    Image.new("L", (2, 2)).save(tmp_path / "a.png")
    assert "fastgrid[cli]" in complaint(run("solve", *words, cwd=tmp_path, command=BARE))


def test_importing_loads_no_extra():
    code = "import sys, fastgrid.cli; print({'rich', 'PIL', 'matplotlib'} & set(sys.modules))"
    assert run(command=[sys.executable, "-c", code]).stdout == "set()\n"


@posix_only
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        result = subprocess.run(
            [*COMMAND, "solve", MUD], env=environment(), stdout=closed, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (141, b"")


def test_a_spreadsheet_with_a_legend_of_whole_cells(tmp_path):
    sheet = write(tmp_path, "\ufeffYard;;\r\n-1;12;-1\r\n-1;0,5;-1\r\n", "yard.csv")
    result = run("solve", sheet, "--start", "0,0", "--goal", "0,2", "--legend", "-1=1,12=wall")
    assert (result.returncode, result.stdout) == (0, "SEEN\n")


def test_a_start_on_a_wall_gets_a_hint_for_the_command_line(tmp_path):
    line = complaint(run("solve", write(tmp_path, "Ax.B"), "--start", "0,1"))
    assert line.endswith("the start (0, 1) is a wall; give --start ROW,COL on an open cell")


@pytest.mark.parametrize(
    ("command", "text", "answer"), [("solve", "A..B", "EEE\n"), ("tetromino", "s...t", "1 piece\n")]
)
def test_the_answer_survives_a_picture_that_does_not_fit(tmp_path, command, text, answer):
    script = (
        "import sys, fastgrid.cli, PIL.Image\n"
        "def refuse(*_): raise MemoryError\n"
        "PIL.Image.fromarray = refuse\n"
        "sys.exit(fastgrid.cli.main())"
    )
    words = [command, write(tmp_path, text), "--png", tmp_path / "a.png"]
    result = run(*words, command=[sys.executable, "-c", script])
    assert (result.returncode, result.stdout[: len(answer)]) == (2, answer)
    assert "not enough memory to draw" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe otherwise")
def test_a_picture_into_a_closed_pipe_is_quiet_and_the_png_is_saved(tmp_path):
    large = write(tmp_path, "A" + ("." * 500 + "\n") * 500 + "B")
    words = [*COMMAND, "solve", large, "--show", "--png", tmp_path / "a.png"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, env=environment(), **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    assert (tmp_path / "a.png").exists()
