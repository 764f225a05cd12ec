"""GIS rasters, through rasterio."""

import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import rasterio
lazy from rasterio.enums import MaskFlags
lazy from rasterio.errors import RasterioError
lazy from rasterio.io import DatasetReader, MemoryFile

from .._core.bindings.terrain import check_size
from .._extras import is_installed, require
from .._weights import as_float32
from ._characters import Legend, excerpt
from ._frame import Frame
from ._map import Map
from ._numbers import file_weights, numeric_legend, relabelled
from .image import thresholded, tiff_tags

# GDAL's drivers for each ending. Those that can name other files or hosts, as VRT and WMS do, are
# never let near a file.
_ASCII_GRIDS: Final = ("AAIGrid", "GRASSASCIIGrid")
_ELEVATION_DRIVERS: Final = {
    ".dem": ("USGSDEM",),
    ".hgt": ("SRTMHGT",),
    **dict.fromkeys((".dt0", ".dt1", ".dt2"), ("DTED",)),
}
RASTER_DRIVERS: Final = {
    ".asc": (),
    ".img": ("HFA",),
    **dict.fromkeys((".bil", ".flt"), ("EHdr",)),
    ".grd": ("RRASTER", "GSAG", "GSBG", "GS7BG"),
    ".sdat": ("SAGA",),
    ".rst": ("RST",),
    ".nc": ("netCDF",),
    ".jp2": ("JP2OpenJPEG",),
    **_ELEVATION_DRIVERS,
}
ASCII_HEADER: Final = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*(?P<key>ncols|nrows|north:)[ \t]+-?\d")
_ASCII_HEADER_LINES: Final = re.compile(
    rb"(?i)[\xef\xbb\xbf]*(\s*(?!nan|inf|null\s)[a-z][^\r\n]*)+"
)
_ASCII_NUMBERS: Final = b"0123456789+-.,eE* \t\r\n\x1a"
_ASCII_WORD: Final = re.compile(
    rb"(?i)(?<!\S)(?![-+]?(nan|inf|null)(?!\S))\S*?[^\s\d.,e*\x1a+-]\S*"
)
# Pixel scale, tie points, transformation, keys, and GDAL's no-data value.
_GEOTIFF_TAGS: Final = frozenset((33550, 33922, 34264, 34735, 42113))
_BITS_PER_SAMPLE: Final = 258
_SAMPLE_FORMAT: Final = 339
_FLOATING_POINT: Final = 3


def is_raster_tiff(path: Path) -> bool:
    """Whether a TIFF is georeferenced, has a no-data value, or holds floats or 32-bit integers."""
    if is_installed("rasterio"):
        with _opened(path) as dataset:
            return _is_declared(dataset) or dataset.dtypes[0].strip("u") not in ("int8", "int16")
    if not is_installed("PIL"):
        require("rasterio", "reading a TIFF, which may be a raster,")
    tags = tiff_tags(path)
    sidecars = (f"{path.stem}.tfw", f"{path.name}w", f"{path.stem}.wld", f"{path.name}.aux.xml")
    return (
        not _GEOTIFF_TAGS.isdisjoint(tags)
        or bool(np.max(tags.get(_BITS_PER_SAMPLE, 1)) > 16)
        or bool(np.max(tags.get(_SAMPLE_FORMAT, 1)) >= _FLOATING_POINT)
        or not _beside(path).keys().isdisjoint(name.lower() for name in sidecars)
    )


class Band(NamedTuple):
    values: NDArray[Any]  # scaled as the file says, and masked where it has no data
    frame: Frame
    may_be_picture: bool


def read_band(path: Path) -> Band:
    require("rasterio", "reading a raster")
    with _opened(path) as dataset:
        if dataset.count == 0:
            raise ValueError("it holds several rasters, or none; save one with gdal_translate")
        check_size(dataset.shape)
        if dataset.driver in _ASCII_GRIDS:
            _check_ascii_values(path.read_bytes(), *dataset.shape)
        values = _first_band(dataset)
        scale, offset = dataset.scales[0], dataset.offsets[0]
        may_be_picture = dataset.driver == "GTiff" and not _is_declared(dataset)
        frame = Frame(
            dataset.transform[:6],
            dataset.crs.to_wkt(version="WKT2_2019") if dataset.crs else None,
            is_geographic=bool(dataset.crs and dataset.crs.is_geographic),
            is_ground=True,
            steps=8,
        )
    if frame.spans_globe(values.shape[1] - 1):  # a step between the two would go nowhere
        values, frame = values[:, :-1], replace(frame, repeats_meridian=True)
    if values.dtype.kind == "c":
        raise ValueError(f"it holds complex numbers ({values.dtype}); weights are real")
    if (scale, offset) != (1, 0):
        return Band(values.astype(np.float64) * scale + offset, frame, False)
    return Band(values, frame, may_be_picture)


def read_raster(path: Path, legend: Legend, threshold: float, *, threshold_chosen: bool) -> Map:
    numbered = numeric_legend(legend)
    values, frame, may_be_picture = read_band(path)
    if may_be_picture and not legend and (white := _white_of_picture(values)):
        return thresholded(values, white, threshold)
    if threshold_chosen:
        raise ValueError("it is a raster of weights, not a picture; leave the threshold out")
    if path.suffix.lower() in _ELEVATION_DRIVERS:
        # Heights are for making costs from, and may be negative. A search checks them itself.
        return Map(as_float32(relabelled(values, numbered)), _frame=frame)
    return Map(file_weights(values, numbered), _frame=frame)


def _first_band(dataset: Any) -> NDArray[Any]:
    """Masked only if it has to be."""
    values: NDArray[Any] = dataset.read(1)
    flags = dataset.mask_flag_enums[0]
    if MaskFlags.all_valid in flags:
        return values
    if flags == [MaskFlags.nodata] and values.dtype.kind in "iu":
        mask = values == int(dataset.nodata)  # GDAL would read the band again
    else:
        mask = dataset.read_masks(1) == 0
    return np.ma.masked_array(values, mask) if mask.any() else values


def _is_declared(dataset: Any) -> bool:
    return bool(
        dataset.nodata is not None
        or dataset.crs
        or not dataset.transform.is_identity
        or dataset.gcps[0]
        or dataset.rpcs
    )


def _white_of_picture(values: NDArray[Any]) -> int | None:
    """Deep pixels are shades if they run from 0 to 255, or are just black and white."""
    brightest = values.max()
    if brightest not in (255, 1 if values.dtype.kind == "f" else 65535) or values.min() != 0:
        return None
    is_picture = brightest == 255 or ((values == 0) | (values == brightest)).all()
    return int(brightest) if is_picture else None


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    # GDAL opens a mask or an overview beside the file with any driver at all.
    beside = _beside(path)
    for ending in (".msk", ".ovr"):
        if sidecar := beside.get(path.name.lower() + ending):
            with sidecar.open("rb") as file:
                if file.read(4) not in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"):
                    raise ValueError(f"{sidecar.name!r} beside it is not a TIFF; remove that")
    drivers = ["GTiff", *_ASCII_GRIDS, *RASTER_DRIVERS.get(path.suffix.lower(), ())]
    try:
        with (
            rasterio.Env(CPL_VSIL_CURL_ALLOWED_FILENAME="none"),
            _tidied(path) as source,
            _quiet_reader()(source, driver=drivers) as dataset,
        ):
            if dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS"):
                raise ValueError("it keeps its overviews elsewhere; copy it with gdal_translate")
            yield dataset
    except (RasterioError, rasterio.errors.CRSError, UnicodeError) as error:
        cause = ascii(str(error.__cause__ or error))[1:-1]
        raise ValueError(f"the raster is truncated or damaged ({cause})") from error


@contextmanager
def _tidied(path: Path) -> Iterator[Path | str]:
    """GDAL knows an ASCII grid only if nothing stands before its header."""
    with path.open("rb") as file:
        header = ASCII_HEADER.match(file.read(64))
        if header is None or header.start("key") == 0:
            yield path.absolute()
            return
        file.seek(header.start("key"))
        crs = _beside(path).get(f"{path.stem}.prj".lower())
        with MemoryFile(file.read(), filename="grid.asc") as tidy:
            folder = PurePosixPath(tidy.name).parent.name
            with MemoryFile(crs and crs.read_bytes(), dirname=folder, filename="grid.prj"):
                yield tidy.name


def _check_ascii_values(text: bytes, rows: int, cols: int) -> None:
    """GDAL would read a stray word as 0, and pass over values that the header leaves out."""
    header = _ASCII_HEADER_LINES.match(text)
    body = text[header.end() if header else 0 :]
    stray = body.translate(None, _ASCII_NUMBERS) and _ASCII_WORD.search(body)
    if stray:
        line = len(text[: len(text) - len(body) + stray.end()].splitlines())
        raise ValueError(
            f"line {line}: {excerpt(stray[0].decode('latin-1'))} is not a number; write a weight, "
            "or the header's no-data value"
        )
    is_gap = np.frombuffer(b" " + body, np.uint8) <= ord(" ")
    count = np.count_nonzero(is_gap[:-1] > is_gap[1:])
    if count != rows * cols:
        raise ValueError(
            f"it has {count:,} values, but its header says {rows:,} rows of {cols:,}; the file is "
            "truncated or the header is wrong"
        )


def _beside(path: Path) -> dict[str, Path]:
    """The files that share its name, by their names in small letters."""
    stem = path.stem.lower()
    try:
        found = [other for other in path.parent.iterdir() if other.name.lower().startswith(stem)]
    except PermissionError:
        endings = (".msk", ".MSK", ".ovr", ".OVR")
        found = [other for end in endings if (other := Path(f"{path}{end}")).exists()]
    return {other.name.lower(): other for other in found}


@functools.cache
def _quiet_reader() -> Any:
    class Reader(DatasetReader):  # type: ignore[misc]
        def _has_gcps_or_rpcs(self) -> bool:
            """Stops the warning about a plain TIFF, which otherwise takes a global filter."""
            return True

    return Reader
