import numpy as np
import pandas as pd
import pytest

from fastgrid import WALL, parse_map, read_map

X = WALL
TABLE = [[1, 12, 1], [2.5, X, 1000], [3, 1, 1]]
CLEAN = "1,12,1\n2.5,x,1000\n3,1,1\n"


@pytest.fixture
def read(tmp_path):
    def read(text, legend=None, name="a.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return read_map(tmp_path / name, legend).weights.tolist()

    return read


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r\r\n"),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", " ", "   ", ", ", " , ")),
        *(CLEAN.replace("x", wall) for wall in ("", " ", "inf", "NaN", "NA", "X", "#", "#N/A")),
        CLEAN.replace(",", "\t").replace("x", ""),
        CLEAN.replace(",", " ").replace("x", "#"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace("2.5", '"2,5"'),
        CLEAN.replace("1000", "1e3"),
        CLEAN.replace("1000", "1\xa0000"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",\n", 2),
        '"1","12","1"\n"2.5","","1000"\n"3","1","1"',
        "Costs of 2024\n" + CLEAN,
        "Site 7, north part\n" + CLEAN,
        "Costs,,\n,,\n" + CLEAN + ",,\n,,\n",
        "sep=,\n" + CLEAN + "Source: the survey\n",
        "Rows,3\n" + CLEAN,
        "```csv\n" + CLEAN + "```",
        "a,b,c\n" + CLEAN,
        "x,y,z\n" + CLEAN,
        "Costs\nA,B,C\n" + CLEAN,
        "My cost map\n" + CLEAN.replace(",", " "),
        "north,1,12,1\nmiddle,2.5,x,1000\nsouth,3,1,1",
        ",1,2,3\n1,1,12,1\n2,2.5,x,1000\n3,3,1,1",
        "id,a,b,c\n1,1,12,1\n2,2.5,x,1000\n3,3,1,1",
        "y,0.5,1.5,2.5\n30,1,12,1\n20,2.5,x,1000\n10,3,1,1",
        '"","V1","V2","V3"\n"1",1,12,1\n"2",2.5,NA,1000\n"3",3,1,1',
        '"V1" "V2" "V3"\n"1" 1 12 1\n"2" 2.5 NA 1000\n"3" 3 1 1',
    ],
)
def test_a_table_as_people_save_it(read, text, name):
    assert read(text, name=name) == TABLE


@pytest.mark.parametrize("shape", [(1, 4), (4, 1), (3, 3), (300, 250)])
@pytest.mark.parametrize(
    "options", [{}, {"delimiter": ","}, {"delimiter": ";", "header": "costs 2", "footer": "end"}]
)
def test_savetxt(tmp_path, shape, options):
    weights = np.random.default_rng(0).uniform(1, 9, shape).astype(np.float32)
    weights.flat[1] = X
    np.savetxt(tmp_path / "a.txt", weights, **options)
    assert np.array_equal(read_map(tmp_path / "a.txt").weights, weights)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(TABLE, dtype=float).replace(X, np.nan),
        pd.DataFrame([[1.0, 2.0], [4.0, 1.0]]),
        pd.DataFrame([[1, 12, 1], [5, 1, 1], [1, 1, 7]]),
        pd.DataFrame(TABLE, index=["r0", "r1", "r2"], columns=["west", "middle", "east"]),
        pd.DataFrame(TABLE, columns=["west", "middle", "east"]),
    ],
    ids=["floats", "two columns", "integers", "labels", "named columns"],
)
def test_to_csv(read, frame, options, index, header):
    text = frame.to_csv(index=index, header=header, **options)
    assert read(text) == frame.fillna(X).to_numpy().tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("0,1,2\n3,4,5", [[0, 1, 2], [3, 4, 5]]),
        ("0,1,2\n0,1,2", [[0, 1, 2], [0, 1, 2]]),
        ("0.0,1,2\n1,1,1", [[0, 1, 2], [1, 1, 1]]),
        ("a,b\n1,5\n2,5\n3,5", [[1, 5], [2, 5], [3, 5]]),
        (",1,1\n1,1,", [[X, 1, 1], [1, 1, X]]),
        ("x,x,x\n1,1,1\n#,#,#", [[X, X, X], [1, 1, 1], [X, X, X]]),
        ("1,1\n,\n1,1", [[1, 1], [X, X], [1, 1]]),
        ("1\t1\n\t\n1\t1", [[1, 1], [X, X], [1, 1]]),
        ("a,b,c\n1,2,\n1,2,", [[1, 2, X], [1, 2, X]]),
        (",a,b\n0,1,5\n1,2,5", [[1, 5], [2, 5]]),
        ("cost\n12\n3", [[12], [3]]),
        ("1,250;2,500\n1,000;3,125", [[1.25, 2.5], [1, 3.125]]),
    ],
)
def test_weights_are_not_taken_for_their_frame(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,1O,1\n1,1,1", "line 1, column 2: '1O' is not a number"),
        ("about 1,1,1\n1,1,1", "line 1, column 1: 'about 1'"),
        ("1,1,1\n\n1,#DIV/0!,1", "line 3, column 2"),
        ("1,1,1\n1,b,1", "line 2, column 2: 'b' is not a number"),
        ("1,1,1\nfoo,bar,baz", "line 2, column 1"),
        ("1,1,1\n1,\x1b[31m,1", r"'\\x1b\[31m'"),
        ("S,.,#\n.,.,G", "line 1, column 2: '.'.*legend"),
        ("1,1,1\n1,1", "line 2 has 2 cells, but the table is 3 wide"),
        ("1,1\n1,1,1", "line 2 has 3 cells"),
        ("1\t1,000\n1\t2", "line 1: 1,000 may be 1000 or 1.0000"),
        ("1;1.000\n1;2", "line 1: 1.000 may be 1000"),
        ('1,"1,000.5"\n1,2', "one decimal mark"),
        ("0,1,2\n1,2,3\n2,3,4", "line 1 counts.*write its 0 as 0.0"),
        ("0,1\n5,7", "line 1 counts"),
        ("1,-9999\n1,1", r"\(0, 1\) is negative \(-9999\).*--legend=-9999=wall"),
        ("1,0,1\n1,0,1", "occupancy.*--legend 0=wall"),
        ("x,y,cost\n0,0,5\n0,1,6\n1,0,7\n1,1,8", "list points"),
        ("A,1,A\n1,1,B", "'A' stands twice"),
        ("name,town\nsome,where", "no row of numbers|seems to be"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(read, text, words):
    with pytest.raises(ValueError, match=words):
        read(text)


def test_a_legend_names_whole_cells(read):
    tiled = "-1,-1,12\n-1,1,2\n"
    assert read(tiled, {"-1": 1, "12": WALL, "1": 2}) == [[1, 1, X], [1, 2, 2]]
    assert read("1.0,mud\nx,", {"1": 3, "mud": 4, "x": 5, "": 6}) == [[3, 4], [5, 6]]
    assert read("g,w,g\ng,g,g", {"g": 1, "w": WALL}, "a.txt") == [[1, X, 1], [1, 1, 1]]


def test_the_mends_for_zeros_work(read):
    bits = "1,0,1\n1,0,0"
    assert read(bits, {"0": WALL}) == [[1, X, 1], [1, X, X]]
    assert read(bits, {"0": 1, "1": WALL}) == [[X, 1, X], [X, 1, 1]]
    assert read(bits, {"0": 0}) == [[1, 0, 1], [1, 0, 0]]
    with pytest.raises(ValueError, match="which is the wall"):
        read(bits, {"0": 1})


def test_a_pair_of_markers():
    found = parse_map("S,x,G\n1,2,1")
    assert (found.weights.tolist(), found.start, found.goal) == (
        [[1, X, 1], [1, 2, 1]],
        (0, 0),
        (0, 2),
    )


@pytest.mark.parametrize(
    ("text", "legend", "shape"),
    [
        ("#####\n# 2 #\n#A B#\n#####", None, (4, 5)),
        ("# # #\n#A B#", None, (2, 5)),
        ("1,1\n1,1", {",": 2}, (2, 3)),
        ("A..,,1,.\n..,,...B", None, (2, 8)),
        ("123\n456", None, (2, 3)),
        ("Sabqponm\nabcryxxl\naccszExk", None, (3, 8)),
    ],
)
def test_drawings_are_still_read_a_character_at_a_time(text, legend, shape):
    legend = dict.fromkeys("abcs", 1) if text.startswith("Sab") else legend
    assert parse_map(text, legend).weights.shape == shape


@pytest.mark.parametrize("separator", ",;\t")
def test_runs_of_empty_cells_at_either_end_of_a_row(separator):
    rows = ["2,3,4,5", ",,,6", "7,,,", ",8,,9", "5,4,3,2"]
    expected = [[float(cell or "inf") for cell in row.split(",")] for row in rows]
    assert parse_map("\n".join(rows).replace(",", separator)).weights.tolist() == expected
