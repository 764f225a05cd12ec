"""Drawing a map with rich, shrunk if need be to fit the terminal."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.color import Color
from rich.console import Console, Group
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from .. import _palette as palette
from .._types import Weights
from .._weights import open_cells

# Two captions, the result and the shell's next prompt.
_LINES_BELOW = 4
_UPPER_HALF = "\u2580"


class Mark(NamedTuple):
    """Cells drawn over the terrain. `glyph` tells them apart where there is no colour."""

    cells: ArrayLike
    glyph: str
    colour: palette.Colour


class _Layout(NamedTuple):
    """A tile covers `rows` by `cols` cells, and takes `characters`: 2, 1 or the half of one."""

    rows: int
    cols: int
    characters: float


class Canvas:
    def __init__(self, weights: Weights, console: Console) -> None:
        self._weights = weights
        self._console = console
        self._in_colour = bool(console.color_system) and not console.no_color
        self._layout = _Layout(0, 0, 0)

    def draw(
        self, marks: Iterable[Mark], *captions: str, explored: NDArray[np.bool_] | None = None
    ) -> Group:
        """Return the map with later marks over earlier ones, and a line for each caption."""
        if (layout := self._choose_layout()) != self._layout:
            self._layout = layout
            self._glyphs, self._colours = self._shrink_terrain()
        glyphs, colours = self._glyphs.copy(), self._colours.copy()
        if explored is not None:
            reached = self._over_tiles(np.logical_or, explored)
            glyphs[reached & (glyphs == ".")] = "+"
            palette.tint_explored(colours, reached)
        if self._in_colour:
            glyphs[np.isin(glyphs, (".", "+"))] = " "
        for mark in marks:
            tiles = tuple((np.reshape(mark.cells, (-1, 2)) // (layout.rows, layout.cols)).T)
            glyphs[tiles], colours[tiles] = mark.glyph, mark.colour

        lines = list(captions)
        if layout.rows * layout.cols > 1:
            lines[0] += f" (shown at 1:{layout.rows})"
        segments = (
            _half_block_lines(colours)
            if layout.characters < 1
            else self._glyph_lines(glyphs, colours)
        )
        return Group(
            Segments(segments), *(Text(line, no_wrap=True, overflow="crop") for line in lines)
        )

    def _choose_layout(self) -> _Layout:
        height, width = self._weights.shape
        if not self._console.file.isatty():
            return _Layout(1, 1, 1)
        columns, lines = self._console.width, max(1, self._console.height - _LINES_BELOW)
        if height <= lines and width <= columns:
            # Two characters side by side are about square.
            return _Layout(1, 1, 2 if 2 * width <= columns else 1)
        across = math.ceil(width / columns)
        blends = self._in_colour and self._console.color_system in ("256", "truecolor")
        if blends and not self._console.options.ascii_only:
            side = max(across, math.ceil(height / (2 * lines)))
            return _Layout(side, side, 0.5)
        down = max(across, math.ceil(height / lines))
        return _Layout(down, max(across, down // 2), 1)

    def _over_tiles(
        self, combine: np.ufunc, cells: NDArray[Any], dtype: Any = None
    ) -> NDArray[Any]:
        # Along the rows first, where the cells are next to each other in memory.
        for axis, step in ((1, self._layout.cols), (0, self._layout.rows)):
            if step > 1:
                cells = combine.reduceat(cells, np.arange(0, cells.shape[axis], step), axis, dtype)
        return cells

    def _shrink_terrain(self) -> tuple[NDArray[np.str_], NDArray[np.uint8]]:
        weights = self._weights
        area = self._over_tiles(np.add, np.ones(weights.shape, dtype=np.uint8), np.uint32)
        walls = self._over_tiles(np.add, ~open_cells(weights), np.uint32)
        glyphs = np.where(2 * walls > area, "#", ".")
        if area.shape == weights.shape:
            for digit in range(2, 10):
                glyphs[weights == digit] = str(digit)
            glyphs[(glyphs == ".") & (weights != 1)] = "~"
            return glyphs, palette.paint_terrain(weights)
        colours = self._over_tiles(np.add, palette.paint_terrain(weights), np.float32)
        return glyphs, (colours / area[..., np.newaxis]).round().astype(np.uint8)

    def _glyph_lines(
        self, glyphs: NDArray[np.str_], colours: NDArray[np.uint8]
    ) -> Iterator[Segment]:
        for glyph_row, colour_row in zip(glyphs, colours, strict=True):
            tiles = glyph_row.tolist()
            if self._layout.characters == 2:
                tiles = [glyph + (glyph if glyph == "#" else " ") for glyph in tiles]
            if self._in_colour:
                for tile, colour in zip(tiles, map(tuple, colour_row.tolist()), strict=True):
                    yield Segment(tile, _style(colour if "#" in tile else _ink_on(colour), colour))
            else:
                yield Segment("".join(tiles))
            yield Segment.line()


def _half_block_lines(colours: NDArray[np.uint8]) -> Iterator[Segment]:
    rows: list[list[Any]] = [list(map(tuple, row)) for row in colours.tolist()]
    if len(rows) % 2:
        rows.append([None] * len(rows[0]))
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        for pair, run in groupby(zip(upper, lower, strict=True)):
            yield Segment(_UPPER_HALF * len(list(run)), _style(*pair))
        yield Segment.line()


def _ink_on(paper: palette.Colour) -> palette.Colour:
    red, green, blue = paper
    return (0, 0, 0) if 0.3 * red + 0.6 * green + 0.1 * blue > 120 else (255, 255, 255)


@lru_cache(maxsize=4096)
def _style(ink: palette.Colour, paper: palette.Colour | None) -> Style:
    return Style(color=Color.from_rgb(*ink), bgcolor=Color.from_rgb(*paper) if paper else None)
