import sys

import matplotlib
import numpy as np
import pytest
from cli_support import ROOT, run
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from fastgrid import WALL, Moves, astar, plot
from fastgrid._palette import GROUND_COLOURS, ROUTE_COLOUR, WALL_COLOUR


@pytest.fixture
def ax():
    return Figure().add_subplot()


def colour_at(ax, row, col):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())
    x, y = ax.transData.transform((col, row))
    return pixels[int(len(pixels) - y), int(x), :3].tolist()


def near(colour):
    return pytest.approx(list(colour), abs=2)


def test_weights_walls_explored_cells_and_route_are_where_they_belong(ax):
    weights = np.array([[1, 1, 1, 1], [WALL, np.nan, 3.5e38, 9], [1, 1, 1, 9]])
    explored = np.zeros((3, 4), dtype=bool)
    explored[2, 1] = True
    assert plot(weights, astar(weights, (0, 0), (0, 3)), explored=explored, ax=ax) is ax
    assert ax.yaxis_inverted()
    assert colour_at(ax, 0, 1) == near(ROUTE_COLOUR)
    assert [colour_at(ax, 1, col) for col in range(3)] == [near(WALL_COLOUR)] * 3
    assert colour_at(ax, 2, 0) == near(GROUND_COLOURS[0])
    assert colour_at(ax, 2, 3) == near(GROUND_COLOURS[-1])
    red, _, blue = colour_at(ax, 2, 1)
    assert blue > red


def test_the_route_is_visible_on_a_map_with_more_cells_than_pixels(ax):
    plot(np.ones((1500, 1500), dtype=bool), [(700, 0), (700, 1499)], ax=ax)
    assert colour_at(ax, 700, 750) == near(ROUTE_COLOUR)


def test_a_wrapping_route_is_not_drawn_across_the_map(ax):
    weights = np.ones((3, 9), dtype=np.float32)
    plot(weights, astar(weights, (1, 1), (1, 7), moves=Moves(wrap=(False, True))), ax=ax)
    assert colour_at(ax, 1, 4) == near(GROUND_COLOURS[0])
    assert colour_at(ax, 1, 0.5) == near(ROUTE_COLOUR)


@pytest.mark.parametrize(
    ("weight", "colour"), [(WALL, WALL_COLOUR), (0, GROUND_COLOURS[0]), (3e38, GROUND_COLOURS[0])]
)
def test_a_map_of_one_value(ax, weight, colour):
    plot(np.full((2, 2), weight, dtype=np.float32), None, ax=ax)
    assert colour_at(ax, 0, 0) == near(colour)


def test_one_very_dear_cell_does_not_wash_out_the_rest(ax):
    weights = np.tile(np.float32([1, 2]), (20, 10))
    weights[0, 0] = 1e8
    plot(weights, ax=ax)
    assert colour_at(ax, 5, 5) == near(GROUND_COLOURS[-1])


def test_a_new_figure_by_default():
    matplotlib.use("agg")
    from matplotlib import pyplot

    first, second = plot([[1, 2]]), plot([[1, 2]])
    pyplot.close("all")
    assert first.figure is not second.figure


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"path": [1, 2, 3]}, ValueError, r"shape \(3,\)"),
        ({"path": [(0, 0), (2, 1)]}, IndexError, r"\(2, 1\)"),
        ({"explored": np.ones((3, 2), dtype=bool)}, ValueError, r"shape \(3, 2\)"),
    ],
)
def test_bad_arguments_draw_nothing(ax, options, error, words):
    with pytest.raises(error, match=words):
        plot(np.ones((2, 3)), ax=ax, **options)
    assert not ax.images


def test_without_matplotlib_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"fastgrid\[plot\]"):
        plot([[1]])


def test_the_example_draws_a_route(tmp_path):
    result = run(ROOT / "examples" / "draw_route.py", tmp_path / "a.png", command=[sys.executable])
    assert result.returncode == 0, result.stderr
    pixels = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"))
    assert (pixels == ROUTE_COLOUR).all(axis=2).sum() > 500
