"""Arbitrary text and bytes give every parser's result or its ValueError, and nothing else.

For a longer, unseeded run, set FASTGRID_FUZZ_EXAMPLES to the number of examples for each test.
"""

import io
import os
from contextlib import redirect_stderr, redirect_stdout

import numpy as np
import pytest
from cli_support import EXAMPLES
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from fastgrid import parse_map, read_map
from fastgrid.cli import main
from fastgrid.maps.board import parse_board
from fastgrid.maps.scenario import parse_scenario

LONG_RUN = int(os.environ.get("FASTGRID_FUZZ_EXAMPLES", 0))
fuzz = settings(
    max_examples=LONG_RUN or 100, derandomize=not LONG_RUN, deadline=None, database=None
)


def sample_text(name):
    return (EXAMPLES / name).read_text()


@st.composite
def damaged(draw, sample, scraps):
    """Splice scraps into a good sample, to get further than pure noise does."""
    for _ in range(draw(st.integers(1, 4))):
        at, removed = draw(st.integers(0, len(sample))), draw(st.sampled_from([0, 1, 2, 4, 999]))
        sample = sample[:at] + draw(scraps) + sample[at + removed :]
    return sample


def texts(*names):
    scraps = st.text("ABSGTst.x#RDW0129 ,-\t\r\n\0\ufeff\x1b\x85ß²", max_size=4) | st.text(
        st.characters(), max_size=3
    )
    return st.one_of(st.text(), *(damaged(sample_text(name), scraps) for name in names))


def npy_file(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def image_file(mode, kind):
    file = io.BytesIO()
    Image.fromarray(np.eye(5, dtype=np.uint8) * 255).convert(mode).save(file, kind)
    return file.getvalue()


FILES = [
    (".txt", sample_text("mud.txt").encode()),
    (".csv", b'Costs,,\r\n,a,b\r\n0,1.5,x\r\n1,"2",\r\n'),
    (".csv", b"0;1;2\n1,5;A;3\n4;B;NA\n"),
    (".txt", b"# costs\n1 2 #\n4 5e0 6\n"),
    (".asc", b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n"),
    (".yaml", sample_text("office.yaml").encode()),
    (".npy", npy_file(np.full((2, 3), 2.5))),
    (".npy", npy_file(np.eye(3, dtype=bool))),
    *((".png", image_file(mode, "PNG")) for mode in ("P", "RGBA", "I;16")),
    *((".tif", image_file(mode, "TIFF")) for mode in ("RGB", "F")),
    (".gif", image_file("P", "GIF")),
    (".bmp", image_file("L", "BMP")),
    (".jpg", image_file("L", "JPEG")),
    (".pgm", image_file("L", "PPM")),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz")
    (path / "yard.map").write_text(sample_text("yard.map"))
    (path / "office.pgm").write_text(sample_text("office.pgm"))
    return path


def check_map(found):
    weights = found.weights
    assert weights.dtype == np.float32
    assert weights.ndim == 2
    assert not (weights < 0).any()
    assert all(weights[cell] < np.inf for cell in (found.start, found.goal) if cell)


def result_or_none(parse, *arguments):
    try:
        return parse(*arguments)
    except ValueError as error:
        # Subclasses, such as UnicodeError, are a library's words and not ours.
        assert type(error) is ValueError
        return None


@fuzz
@given(
    texts("mud.txt", "ragged.txt", "yard.map"),
    st.dictionaries(st.sampled_from(" .#A01é"), st.floats(min_value=0), max_size=2),
)
def test_text_maps(text, legend):
    if found := result_or_none(parse_map, text, legend):
        check_map(found)


@settings(fuzz, max_examples=LONG_RUN or 400)
@given(st.text(',;\t "\n\n0112.x#ABa-e', max_size=30), st.sampled_from([{}, {"0": 1}, {"a": 2}]))
def test_tables(folder, text, legend):
    (folder / "fuzz.csv").write_text(text)
    if found := result_or_none(read_map, folder / "fuzz.csv", legend):
        check_map(found)


@fuzz
@given(texts("board.txt"))
@example("A\t*\n2\nAB\nRR")
def test_boards(text):
    if board := result_or_none(parse_board, text):
        check_map(board)
        assert board.title.isprintable()


@fuzz
@given(texts("yard.map.scen"))
def test_scenarios(text):
    for query in result_or_none(parse_scenario, text) or []:
        assert np.less([query.start, query.goal], query.shape).all()


@settings(fuzz, max_examples=LONG_RUN or 400)
@given(st.sampled_from(FILES), st.data())
def test_files(folder, file, data):
    ending, sample = file
    path = folder / f"fuzz{ending}"
    path.write_bytes(data.draw(damaged(sample, st.binary(max_size=4))))
    with pytest.MonkeyPatch.context() as patch:
        # A damaged header may claim a size that takes seconds to fill.
        patch.setattr(Image, "MAX_IMAGE_PIXELS", 10**5)
        found = result_or_none(read_map, path)
    if found:
        check_map(found)


@fuzz
@given(
    st.sampled_from([("solve", "mud.txt"), ("board", "board.txt"), ("scen", "yard.map.scen")]),
    st.data(),
)
def test_commands(folder, command_and_sample, data):
    command, sample = command_and_sample
    path = folder / "input"
    path.write_bytes(
        data.draw(st.binary() | texts(sample).map(lambda t: t.encode(errors="replace")))
    )
    words = [command, str(path)]
    if command == "board":
        words += ["-o", str(folder / "output")]
    if command == "solve":
        options = st.sampled_from(["--legend", "--start", "--threshold"])
        values = st.text("~x=,. -019einf\n", max_size=6)
        words += data.draw(st.lists(st.tuples(options, values).map("=".join), max_size=1))
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        status = main(words)
    assert status in (0, 1, 2)
    assert errors.getvalue().removesuffix("\n").isprintable()
    assert errors.getvalue() or status != 2
