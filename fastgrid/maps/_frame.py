"""Where a map's cells lie in its file's own coordinates, and how long its steps are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import pyproj
lazy from rasterio.crs import CRS

from .._extras import require
from .._moves import Moves, stretched
from .._types import Cell

_ON_THE_LINE: Final = 1e-9  # cells; a point typed as on an edge may be rounded to either side


@dataclass(frozen=True)
class Frame:
    """By default x is the column and y the row, with whole numbers at the cells' centres."""

    # x = a * col + b * row + c, and y = d * col + e * row + f, from the first cell's outer corner.
    transform: tuple[float, float, float, float, float, float] = (1, 0, -0.5, 0, 1, -0.5)
    wkt: str | None = None
    is_geographic: bool = False  # x and y are longitude and latitude
    is_ground: bool = False  # a weight is a cost for each unit of distance
    steps: int = 4
    repeats_meridian: bool = False  # the file has the first column again, after the map's last

    def points(self, rows: ArrayLike, cols: ArrayLike) -> NDArray[np.float64]:
        """The x and y of some cells' centres, on a new last axis."""
        a, b, c, d, e, f = self.transform
        down, across = np.add(rows, 0.5), np.add(cols, 0.5)
        return np.stack([a * across + b * down + c, d * across + e * down + f], axis=-1)

    def corners(self, shape: Sequence[int]) -> NDArray[np.float64]:
        rows, cols = shape
        return self.points(np.array([0, 0, rows, rows]) - 0.5, np.array([0, cols, 0, cols]) - 0.5)

    def cell_at(self, x: float, y: float, shape: Sequence[int]) -> Cell | None:
        """None if the point is off the map. Its outer edge is on it."""
        a, b, c, d, e, f = self.transform
        area = self._cell_area()
        for east in (x, x + 360, x - 360) if self.is_geographic and abs(x) <= 360 else (x,):
            row = (a * (y - f) - d * (east - c)) / area + _ON_THE_LINE
            col = (e * (east - c) - b * (y - f)) / area + _ON_THE_LINE
            if 0 <= row <= shape[0] + 2 * _ON_THE_LINE and 0 <= col <= shape[1] + 2 * _ON_THE_LINE:
                return min(int(row), shape[0] - 1), min(int(col), shape[1] - 1)
        return None

    def spans_globe(self, cols: int) -> bool:
        a, _, _, d, _, _ = self.transform
        if not self.is_geographic or d:
            return False
        width = abs(a) * self._unit_in_degrees()
        return abs(cols * width - 360) < width / 2

    def _unit_in_degrees(self) -> float:
        """A few maps are in grads."""
        return math.degrees(CRS.from_wkt(self.wkt).units_factor[1])

    def _cell_area(self) -> float:
        a, b, _, d, e, _ = self.transform
        if not 0 < abs(a * e - b * d) < math.inf:
            raise ValueError(
                f"the map's transform {self.transform} gives its cells no area; correct its "
                "georeferencing, as with gdal_edit"
            )
        return a * e - b * d

    def moves(self, steps: int, shape: Sequence[int]) -> Moves:
        if not self.is_ground:
            return Moves(steps)
        self._cell_area()
        if self.is_geographic:
            return self._moves_on_the_ellipsoid(steps, shape)
        a, b, _, d, e, _ = self.transform
        height, width = math.hypot(b, e), math.hypot(a, d)
        if b or d:  # rotating them has rounded the sides
            height, width = float(f"{height:.14g}"), float(f"{width:.14g}")
        lengths = None
        if abs(a * b + d * e) > 1e-9 * height * width:  # the cells are sheared
            lengths = [
                math.hypot(a * dc + b * dr, d * dc + e * dr) for dr, dc in Moves(steps).steps
            ]
        return Moves(steps, lengths=lengths, cost="mean", cell_size=(height, width))

    def _moves_on_the_ellipsoid(self, steps: int, shape: Sequence[int]) -> Moves:
        """The cell size is that in the middle of the map, and a factor for each row corrects it."""
        require("pyproj", "measuring a map on longitude and latitude")
        degrees = self._unit_in_degrees()
        a, b, _, d, e, _ = (degrees * term for term in self.transform)
        furthest = degrees * np.abs(self.corners(shape)[:, 1]).max()
        if furthest > 90 + abs(d) + abs(e):
            raise ValueError(
                f"the map's CRS is longitude and latitude, but it reaches latitude {furthest:g}; "
                "give it its true CRS, as with gdal_edit -a_srs"
            )
        ellipsoid: Any = pyproj.CRS(self.wkt).get_geod()

        def metres(rows: ArrayLike, cols: ArrayLike, drow: int, dcol: int) -> NDArray[np.float64]:
            ends = [
                self.points(np.add(rows, way * drow), np.add(cols, way * dcol)) for way in (0, 1)
            ]
            # In one order, so that a step and its opposite are exactly as long.
            south, north = np.sort(degrees * np.array(ends)[..., 1], axis=0).clip(-90, 90)
            apart = np.full(south.shape, abs(a * dcol + b * drow))
            return np.reshape(ellipsoid.inv(0 * apart, south, apart, north)[2], south.shape)

        middle = np.full(2, (shape[0] - 1) / 2), np.full(2, (shape[1] - 1) / 2)
        moves = Moves(
            steps,
            cost="mean",
            cell_size=[metres(*middle, *step)[0] or 1 for step in ((1, 0), (0, 1))],
            wrap=(False, self.spans_globe(shape[1])),
        )
        rows, cols = np.indices((shape[0], shape[1] if d else 1))
        return stretched(
            moves,
            np.array(
                [
                    metres(rows, cols, *step) / length
                    for step, length in zip(moves.steps, moves.lengths, strict=True)
                ]
            ),
        )
