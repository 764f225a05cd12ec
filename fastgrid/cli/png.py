"""Pictures for ``--png``, drawn with Pillow. Every cell gets at least one whole pixel."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from .. import Path
from .. import _palette as palette
from .._types import Cell
from .problem import Problem

_WANTED_SIDE = 1000
_LARGEST_CELL = 48


class _Picture:
    """A map enlarged by a whole factor, `scale`, to be drawn on in cell coordinates."""

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        height, width, _ = pixels.shape
        self.scale = max(1, min(_LARGEST_CELL, round(_WANTED_SIDE / max(height, width))))
        self._image = Image.fromarray(pixels).resize(
            (width * self.scale, height * self.scale), Image.Resampling.NEAREST
        )
        self._pen = ImageDraw.Draw(self._image)
        # Thick enough to be seen when a large picture is shrunk to fit a screen.
        self._stroke = max(3, self.scale // 4, max(self._image.size) // 350)

    def _centre(self, cell: Cell) -> tuple[int, int]:
        row, col = cell
        return col * self.scale + self.scale // 2, row * self.scale + self.scale // 2

    def line(self, cells: Sequence[Cell], colour: palette.Colour) -> None:
        self._pen.line([self._centre(cell) for cell in cells], colour, self._stroke, "curve")

    def shape(self, cells: Sequence[Cell], colour: palette.Colour) -> None:
        """Fill joined cells, leaving a margin that parts them from the next shape."""
        margin = self.scale // 16
        for first in cells:
            for second in cells:
                if (second[0] - first[0], second[1] - first[1]) in ((0, 1), (1, 0)):
                    top, left = (index * self.scale + margin for index in first)
                    bottom, right = ((index + 1) * self.scale - 1 - margin for index in second)
                    self._pen.rectangle((left, top, right, bottom), colour)

    def with_ends(self, problem: Problem) -> bytes:
        """Mark the start and the goal, and return the PNG file."""
        radius = max(self._stroke * 3 // 2, max(self._image.size) // 110)
        ends = ((problem.start, palette.START_COLOUR), (problem.goal, palette.GOAL_COLOUR))
        for cell, colour in ends:
            x, y = self._centre(cell)
            box = (x - radius, y - radius, x + radius, y + radius)
            self._pen.ellipse(box, colour, "white", max(1, radius // 6))
        file = io.BytesIO()
        self._image.save(file, "PNG")
        return file.getvalue()


def route_png(problem: Problem, path: Path | None, explored: NDArray[np.bool_]) -> bytes:
    pixels = palette.paint_terrain(problem.weights)
    palette.tint_explored(pixels, explored)
    picture = _Picture(pixels)
    if path is not None:
        picture.line(path.waypoints(), palette.ROUTE_COLOUR)
    return picture.with_ends(problem)


def pieces_png(problem: Problem, pieces: Sequence[Sequence[Cell]]) -> bytes:
    picture = _Picture(palette.paint_terrain(problem.weights))
    for index, piece in enumerate(pieces):
        picture.shape(piece, palette.piece_colour(index))
    return picture.with_ends(problem)
