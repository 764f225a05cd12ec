"""``fastgrid field``: the cost of reaching every cell, as a raster."""

import io
import math
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray
lazy from rasterio import Affine, MemoryFile

from .. import Map, distance_field
from .._extras import require
from .._types import Cell
from .ground import add_moves_arguments, load_moves, open_cell_at, parse_point
from .output import Status, check_destination, write_atomically
from .problem import add_map_arguments, check_start, load_map, parse_cell
from .progress import Progress

SUMMARY = "Save the cost of reaching each cell from the nearest of some points."

NO_DATA: Final = -9999.0
_BLOCK: Final = 256  # cells on a side


def add_arguments(parser: ArgumentParser) -> None:
    add_map_arguments(parser)
    parser.add_argument(
        "--from",
        dest="points",
        type=parse_point,
        action="append",
        default=[],
        metavar="X,Y",
        help="a source in the map's own coordinates; may be repeated",
    )
    parser.add_argument(
        "--start",
        dest="cells",
        type=parse_cell,
        action="append",
        default=[],
        metavar="R,C",
        help="a source's row and column, counted from 0; may be repeated",
    )
    parser.add_argument(
        "--max-cost", type=float, default=math.inf, metavar="C", help="leave out what costs more"
    )
    add_moves_arguments(parser, "what the map implies")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="a .tif or .npy to write"
    )


def run(arguments: Namespace) -> Status:
    ending = arguments.output.suffix.lower()
    if ending not in (".tif", ".tiff", ".npy"):
        raise ValueError(f"cannot write {arguments.output}: end its name with .tif or .npy")
    if ending != ".npy":
        require("rasterio", "writing a GeoTIFF")
    if not arguments.max_cost >= 0:
        raise ValueError(f"--max-cost must be 0 or more, not {arguments.max_cost:g}")
    check_destination(arguments.output, arguments.map, arguments.elevation)
    os.environ.setdefault("GDAL_CACHEMAX", "64")  # MB; each block is used just once
    with Progress("reading the map") as progress:
        found = load_map(arguments)
        sources = _sources(arguments, found)
        moves = load_moves(arguments, found, found._frame.steps, sources, progress)
        progress.stage = "searching"
        costs = distance_field(found.weights, sources, moves=moves, max_cost=arguments.max_cost)
        del moves  # its factors may be most of the memory
        progress.stage = "writing"
        if ending == ".npy":
            _write_array(arguments.output, costs)
        else:
            _write_geotiff(arguments.output, costs, found, progress)
    return Status.SOLVED


def _sources(arguments: Namespace, found: Map) -> list[Cell]:
    cells = arguments.cells or ([found.start] if found.start and not arguments.points else [])
    for cell in cells:
        check_start(found, cell)
    sources = cells + [open_cell_at(found, point, "--from") for point in arguments.points]
    if not sources:
        raise ValueError(f"{arguments.map} marks no start; give --from X,Y or --start ROW,COL")
    return sources


def _write_array(path: Path, costs: NDArray[np.float64]) -> None:
    """np.save can miss that the disk is full."""
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(costs))
    write_atomically(path, header.getvalue(), costs.data)


def _write_geotiff(path: Path, costs: NDArray[np.float64], found: Map, progress: Progress) -> None:
    """By way of memory, as GDAL too can miss that."""
    rows, cols = len(costs), costs.shape[1] + found._frame.repeats_meridian
    profile = {
        "driver": "GTiff",
        "count": 1,
        "dtype": "float64",
        "nodata": NO_DATA,
        "crs": found._frame.wkt,
        "transform": Affine(*found._frame.transform),
        "tiled": min(rows, cols) > _BLOCK,
        "bigtiff": "if_safer",
    }
    with MemoryFile() as file:
        with file.open(height=rows, width=cols, **profile) as dataset:
            for top in range(0, rows, _BLOCK):
                progress.stage = f"writing, {top / rows:.0%}"
                band = costs[top : top + _BLOCK]
                if found._frame.repeats_meridian:
                    band = np.hstack([band, band[:, :1]])
                window = ((top, top + len(band)), (0, cols))
                dataset.write(np.where(band < math.inf, band, NO_DATA), 1, window=window)
        write_atomically(path, file.getbuffer())
