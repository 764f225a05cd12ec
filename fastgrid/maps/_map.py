"""What every map format is read into."""

import math
import numbers
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
lazy from rasterio.crs import CRS

from .._core.bindings.arguments import flat_cells, is_cell
from .._moves import Moves
from .._types import Cell, CellsLike, Weights
from ._frame import Frame


@dataclass(frozen=True, eq=False)
class Map:
    """A grid of weights, and what its file said about its place and the ends of a route.

    Attributes:
        weights: The cost of entering each cell, as C-ordered float32.
        start: The (row, col) of the start marker, or None without one.
        goal: The (row, col) of the goal marker, or None without one.
        unknown: The unfamiliar characters that were read as walls.
    """

    weights: Weights
    start: Cell | None = None
    goal: Cell | None = None
    unknown: frozenset[str] = frozenset()
    _frame: Frame = field(default=Frame(), repr=False, kw_only=True)

    @cached_property
    def moves(self) -> Moves:
        """What the file implies.

        For a raster or a ROS map that is 8 moves that pay the mean of their cells, with the cell
        size: on longitude and latitude, metres on the ellipsoid. For a Moving AI map it is 8 moves,
        and for any other 4.
        """
        return self.moves_with(self._frame.steps)

    def moves_with(self, steps: int) -> Moves:
        """As `moves`, but with 4, 8, 16 or 32 steps."""
        return self._frame.moves(steps, self.weights.shape)

    @cached_property
    def crs(self) -> str | None:
        """A raster's coordinate reference system, as a code such as "EPSG:4326" or else as WKT."""
        if self._frame.wkt is None:
            return None
        code = CRS.from_wkt(self._frame.wkt).to_authority(confidence_threshold=90)
        return ":".join(code) if code else self._frame.wkt

    def cell(self, x: float, y: float) -> Cell:
        """The (row, col) at a point in the file's own coordinates. IndexError if it is off the map.

        Where the file has none, x is the column and y the row.
        """
        if not (isinstance(x, numbers.Real) and isinstance(y, numbers.Real)):
            raise TypeError(f"x and y must be two numbers, not {x!r} and {y!r}")
        x, y, shape = float(x), float(y), self.weights.shape
        if not math.isfinite(x + y):
            raise ValueError(f"x and y must be finite, not {x} and {y}")
        cell = self._frame.cell_at(x, y, shape)
        if cell is not None:
            return cell
        (west, east), (south, north) = np.sort(self._frame.corners(shape), axis=0)[[0, -1]].T
        message = (
            f"the point ({x:.10g}, {y:.10g}) is off the map, whose bounds are x from {west:.10g} "
            f"to {east:.10g} and y from {south:.10g} to {north:.10g}"
        )
        if self._frame.cell_at(y, x, shape):
            message += f". Are x and y swapped? ({y:.10g}, {x:.10g}) is on it"
        elif west <= x <= east and south <= y <= north:
            message += ". The map is rotated, and does not fill them"
        elif self._frame.wkt and not self._frame.is_geographic and max(abs(x), abs(y)) <= 180:
            message += ". It is projected: give its own coordinates, not longitude and latitude"
        raise IndexError(message)

    def xy(self, cells: CellsLike) -> tuple[float, float] | NDArray[np.float64]:
        """The cells' centres in the file's own coordinates: a tuple for one, an array for many."""
        flat = flat_cells(cells, self.weights.shape, "cells")
        points = self._frame.points(*np.divmod(flat, self.weights.shape[1]))
        return (float(points[0, 0]), float(points[0, 1])) if is_cell(cells) else points
