"""Heights to go with a map. Unlike weights they may be negative, and 0 is never a wall."""

from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
lazy import pyproj
lazy from rasterio.crs import CRS

from .._extras import require
from ._characters import excerpt
from ._frame import Frame
from ._map import Map
from .files import naming_file, read_map
from .kinds import Kind, kind_of_file
from .npy import load_array
from .raster import read_band

_MOST_MISALIGNED: Final = 0.01  # cells, at the map's corners
_STEEPEST_RELIEF: Final = 5  # times the map's width; no land comes near it


def read_elevation(path: Path, beneath: Map) -> NDArray[Any]:
    """From a raster, an array or a table, which must lie on the map's grid."""
    frame = Frame()
    with naming_file(path):
        kind = kind_of_file(path)
        if kind is Kind.RASTER or path.suffix.lower() in (".tif", ".tiff"):
            heights, frame, _ = read_band(path)
        elif kind is Kind.ARRAY:
            heights = load_array(path)
        elif kind is not Kind.TEXT:
            raise ValueError("it holds no heights; give a raster, a .npy array or a table")
    if kind is Kind.TEXT:
        heights = read_map(path, {"0": 0}).weights
    with naming_file(path):
        if heights.dtype.kind not in "iuf":
            raise ValueError(f"heights must be real numbers, not {heights.dtype}")
        _check_grid(heights.shape, frame, beneath)
        _check_units(heights, beneath)
    return heights


def _check_grid(shape: tuple[int, ...], frame: Frame, beneath: Map) -> None:
    wanted, other = beneath.weights.shape, beneath._frame
    are_placed = all(
        each.is_ground and each.transform != (1, 0, 0, 0, 1, 0) for each in (frame, other)
    )
    cell_side = np.hypot(*np.diff(other.points([0, 0, 1], [1, 0, 0]), axis=0).T).min()
    if shape != wanted:
        cause = f"its shape is {shape}, and the map's {wanted}"
    elif frame.wkt and other.wkt and not _are_same_crs(frame.wkt, other.wkt):
        cause = "its CRS is not the map's"
    elif are_placed and not np.allclose(
        frame.corners(shape), other.corners(shape), rtol=0, atol=_MOST_MISALIGNED * cell_side
    ):
        spans = (" to ".join(map(_point, each.corners(shape)[[0, -1]])) for each in (frame, other))
        cause = "it runs from {}, and the map from {}".format(*spans)
    else:
        return
    raise ValueError(
        f"the elevation is on another grid: {cause}; resample it onto the map's, as with gdalwarp"
    )


def _point(point: NDArray[np.float64]) -> str:
    return "({:.10g}, {:.10g})".format(*point)


def _are_same_crs(first: str, second: str) -> bool:
    if first == second:
        return True
    require("pyproj", "comparing two rasters' coordinates")
    return pyproj.CRS(first).to_2d().equals(pyproj.CRS(second).to_2d(), ignore_axis_order=True)


def _check_units(heights: NDArray[Any], beneath: Map) -> None:
    """Slopes and paces need metres. Degrees that are taken for them make a cliff of every step."""
    frame, corners = beneath._frame, beneath._frame.corners(heights.shape)
    if frame.wkt and not frame.is_geographic:
        unit, metres = CRS.from_wkt(frame.wkt).units_factor
        if metres != 1:
            raise ValueError(
                f"walking times need metres, and the map's unit is {excerpt(unit)}; reproject both "
                "files, as with gdalwarp"
            )
    if frame.wkt or not frame.is_ground or (np.abs(corners) > (361, 91)).any():
        return
    known = np.ma.masked_invalid(heights[:: len(heights) // 64 + 1]).compressed().astype(float)
    width = np.ptp(corners, axis=0).max()
    if known.size and np.ptp(np.quantile(known, [0.1, 0.9])) > _STEEPEST_RELIEF * width:
        raise ValueError(
            f"its heights range over far more than the map's width of {width:g}, which seems to be "
            "in degrees; give the map its CRS, as with gdal_edit -a_srs EPSG:4326"
        )
