"""The one place that decides what a file is, from its name and its contents."""

import re
import stat
from enum import Enum, auto
from pathlib import Path
from typing import Final, NoReturn

from ._characters import Legend
from .image import IMAGE_FORMATS
from .raster import ASCII_HEADER, RASTER_DRIVERS, is_raster_tiff
from .table_layout import find_separator


class Kind(Enum):
    ARRAY = auto()
    PICTURE = auto()
    RASTER = auto()
    ROS = auto()
    TEXT = auto()  # which `kind_of_text` divides into the three below
    MOVING_AI = auto()
    TABLE = auto()
    CHARACTERS = auto()


_READABLE: Final = (
    "character maps, tables of numbers such as CSV, Moving AI .map files, .npy arrays, pictures, "
    "rasters such as GeoTIFF and .asc, and ROS maps' .yaml"
)
_ENDINGS: Final = {
    ".npy": Kind.ARRAY,
    **dict.fromkeys(RASTER_DRIVERS, Kind.RASTER),
    **dict.fromkeys(IMAGE_FORMATS, Kind.PICTURE),
    **dict.fromkeys((".yaml", ".yml"), Kind.ROS),
}
_TIFF: Final = re.compile(rb"II[*+]\0|MM\0[*+]")

_VOXELS: Final = "a Moving AI .3dmap of voxels, and grids are 2D"
_SPREADSHEET: Final = "a spreadsheet; save its sheet as CSV"
_FOREIGN_ENDINGS: Final = {
    ".3dmap": _VOXELS,
    ".npz": "an .npz archive of arrays; save one of them with numpy.save",
    **dict.fromkeys((".xlsx", ".xls", ".ods"), _SPREADSHEET),
    **dict.fromkeys((".tmx", ".tmj"), "a Tiled map; export its layer as CSV"),
    ".vrt": "a virtual raster, which may name other hosts; convert it with gdal_translate",
}
_FOREIGN_BYTES: Final = {
    rb"\x93NUMPY": "a NumPy array; end its name with .npy",
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|P[1-6]\s+[#\d]": "a picture; give it its ending, as in .png",
    rb"PK\x03\x04|\x1f\x8b|BZh\d|\xfd7zXZ": "a compressed archive; unpack it",
    rb"%PDF-": "a PDF document",
}
_FOREIGN_TEXT: Final = {
    r"voxel\s+\d+\s+\d+\s+\d+": _VOXELS,
    r"version\s+1(\.0+)?\s*\n": "a Moving AI scenario, for `fastgrid scen`",
    r"(a\W?\*|a\W?star|greedy|gbfs|best)[^\n]*\s+\d+\W*\n\W*[abrdw]": (
        "a terrain board, for `fastgrid board`"
    ),
    r'\{\s*["}]|\[\s*[\[{"\d-]': "JSON or a printed list; load it, and pass its rows as weights",
    r"<(\?xml|!\w|!--|[a-z]{3,}[\s>])": "XML or HTML; export the map as CSV",
    r"(.*\n)*?image:.*\n(.*\n)*?\w+_thresh:": "a ROS map; end its name with .yaml",
    r"(ncols|nrows)\s+\d": "an ASCII raster; give its file to read_map",
}
_MOVING_AI: Final = re.compile(r"\s*(type|height|width)(\s|$)", re.IGNORECASE)
_LOOKED_AT: Final = 2000  # characters


def kind_of_file(path: Path) -> Kind:
    """Only a regular file is looked into, since a pipe can be read just once."""
    ending = path.suffix.lower()
    kind = _ENDINGS.get(ending, Kind.TEXT)
    status = path.stat()
    if ending in _FOREIGN_ENDINGS:
        _refuse(_FOREIGN_ENDINGS[ending])
    if stat.S_ISFIFO(status.st_mode) or stat.S_ISCHR(status.st_mode):
        return kind
    with path.open("rb") as file:
        head = file.read(64)
    if not head:
        raise ValueError("it is empty")
    if _TIFF.match(head):
        return Kind.RASTER if is_raster_tiff(path) else Kind.PICTURE
    if ASCII_HEADER.match(head):
        return Kind.RASTER
    for signature, seeming in _FOREIGN_BYTES.items():
        if kind is Kind.TEXT and re.match(signature, head):
            _refuse(seeming)
    return kind


def kind_of_text(lines: list[str], legend: Legend, ending: str = "") -> Kind:
    if _MOVING_AI.match(lines[0]):
        return Kind.MOVING_AI
    head = "\n".join(line[:_LOOKED_AT] for line in lines[:40])[:_LOOKED_AT].lstrip() + "\n"
    for pattern, seeming in _FOREIGN_TEXT.items():
        if head[0] not in legend and re.match(pattern, head, re.IGNORECASE):
            _refuse(seeming)
    if find_separator(lines, legend, declared=ending in (".csv", ".tsv")):
        return Kind.TABLE
    # Maps have letters too, but few kinds, or few beside their walls and floor.
    letters = [c for c in head if c.isalpha() and c not in "xX" and c not in legend]
    words = set(re.findall(r"(?<![^\W\d_])[^\W\d_]{3,}(?=[ ,;:=(_\t])", head))
    if 5 * len(letters) > 2 * len("".join(head.split())) and words and len(set(letters)) > 6:
        _refuse("prose, code or a table of words")
    return Kind.CHARACTERS


def _refuse(seeming: str) -> NoReturn:
    raise ValueError(f"it seems to be {seeming}. What can be read: {_READABLE}")
