import os
from pathlib import Path

import numpy as np
import pytest
from cli_support import complaint, run, write

from fastgrid import WALL
from fastgrid.cli import main
from fastgrid.maps.board import parse_board

BOARD = "A*\n3\nADB\nRRR\nWWD\n"


def answer(folder, text):
    write(folder, text, "input.txt")
    main(["board", str(folder / "input.txt"), "-o", str(folder / "output.txt")])
    return (folder / "output.txt").read_text().splitlines()[1]


def test_input_txt_becomes_output_txt(tmp_path):
    write(tmp_path, BOARD, "input.txt")
    result = run("board", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "D-R-R-U 3\n")
    report = (tmp_path / "output.txt").read_text()
    assert report == "The output for the A* algorithm is:\nD-R-R-U 3\n"
    assert sorted(os.listdir(tmp_path)) == ["input.txt", "output.txt"]


def test_no_path(tmp_path):
    path = write(tmp_path, "greedy best first\n2\nAW\nWB")
    assert run("board", path, "-o", tmp_path / "out").returncode == 1
    report = (tmp_path / "out").read_text()
    assert report == "The output for the greedy best first algorithm is:\nno path\n"


def test_the_public_board(public_maps, tmp_path):
    text = (public_maps / "board-input.txt").read_text()
    assert answer(tmp_path, text).endswith(" 21")
    assert answer(tmp_path, text.replace("A*", "Greedy Best First")) == "R-R-R-D-D-D-R-R-D-D 30"


def plain_greedy(cells, start, goal):
    routes, frontier = {start: ([], 0)}, [start]
    while frontier:
        cell = min(reversed(frontier), key=lambda c: abs(c[0] - goal[0]) + abs(c[1] - goal[1]))
        frontier.remove(cell)
        letters, cost = routes[cell]
        if cell == goal:
            return f"{'-'.join(letters)} {cost}"
        for letter, down, right in (("U", -1, 0), ("D", 1, 0), ("L", 0, -1), ("R", 0, 1)):
            to = cell[0] + down, cell[1] + right
            if min(to) >= 0 and max(to) < len(cells) and cells[to] != "W" and to not in routes:
                routes[to] = [*letters, letter], cost + {"R": 1, "D": 4, "B": 0}[cells[to]]
                frontier.append(to)
    return "no path"


def test_greedy_breaks_ties_as_the_plain_algorithm_does(tmp_path):
    random = np.random.default_rng(0)
    for size in random.integers(2, 14, 100):
        cells = random.choice(list("RRDW"), (size, size))
        start, goal = (divmod(int(i), size) for i in random.choice(size**2, 2, replace=False))
        cells[start], cells[goal] = "A", "B"
        text = "\n".join(["Greedy", str(size), *map("".join, cells)])
        assert answer(tmp_path, text) == plain_greedy(cells, start, goal), text


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        BOARD.lower(),
        "\ufeff\r\n A* \r\n\r\n3 \r\nADB \r\nRRR\r\nWWD",
        "A*\n3\nA D B\nR\tR\tR\nW, W, D\n",
        "A*,,\n3,,\nA,D,B\nR,R,R\nW,W,D\n,,\n",
    ],
)
def test_boards_as_people_save_them(text):
    board = parse_board(text)
    assert board.weights.tolist() == [[1, 4, 0], [1, 1, 1], [WALL, WALL, 4]]
    assert (board.title.upper(), board.start, board.goal) == ("A*", (0, 0), (0, 2))


@pytest.mark.parametrize(
    ("algorithm", "spellings"),
    [
        ("astar", ["a*", "A *", "Astar", "A-Star", "a_star", "A* search"]),
        ("greedy", ["Greedy Best First", "GREEDY", "greedy best-first search", "GBFS"]),
    ],
)
def test_spellings_of_the_algorithm(algorithm, spellings):
    for spelling in spellings:
        board = parse_board(BOARD.replace("A*", spelling))
        assert (board.title, board.algorithm) == (spelling, algorithm)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("A*", "BFS", "line 1, column 1: unknown algorithm 'BFS'"),
        ("3", "three", "line 2, column 1: the size is 'three'"),
        ("3", "0", "the size is '0'"),
        ("3", "70000", "limit"),
        ("3", "4", "line 3, column 4: the row has 3 cells, but line 2 gives the size as 4"),
        ("RRR", "R R R R", "line 4, column 7: the row has 4 cells"),
        ("RRR", "R, Q, R", "line 4, column 4: 'Q' is not a cell"),
        ("WWD\n", "", "line 2, column 1: the size is 3, but 2 rows follow"),
        ("WWD", "WWD\nRRR", "line 6, column 1: the board has 4 rows"),
        ("WWD", "W W A", "A stands twice, at line 3, column 1 and at line 5, column 5"),
        ("B", "R", "no B"),
        (BOARD, "A*", "truncated"),
    ],
)
def test_errors_give_the_place(old, new, words):
    with pytest.raises(ValueError, match=words):
        parse_board(BOARD.replace(old, new))


def test_an_error_leaves_the_old_output(tmp_path):
    write(tmp_path, BOARD.replace("RRR", "RQR"), "input.txt")
    output = write(tmp_path, "earlier", "output.txt")
    assert "input.txt: line 4, column 2" in complaint(run("board", cwd=tmp_path))
    assert output.read_text() == "earlier"


def test_a_full_disk_leaves_the_old_output(tmp_path, monkeypatch, capsys):
    def write_half(path, mode="r", *args, real_open=Path.open, **options):
        if mode != "wb":
            return real_open(path, mode, *args, **options)
        path.write_text("half")
        raise OSError(28, "No space left on device")

    source, output = write(tmp_path, BOARD), write(tmp_path, "earlier", "output.txt")
    monkeypatch.setattr(Path, "open", write_half)
    assert main(["board", str(source), "-o", str(output)]) == 2
    assert "output.txt: No space left" in capsys.readouterr().err
    assert output.read_text() == "earlier"
    assert sorted(os.listdir(tmp_path)) == ["map.txt", "output.txt"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_an_output_keeps_its_link_and_permissions(tmp_path):
    real = write(tmp_path, "earlier", "real.txt")
    real.chmod(0o640)
    (tmp_path / "output.txt").symlink_to(real)
    answer(tmp_path, BOARD)
    assert real.read_text().endswith("D-R-R-U 3\n")
    assert real.stat().st_mode & 0o777 == 0o640
