"""ROS maps: a YAML file and the picture that it names, read as Nav2's map server reads them."""

import math
import reprlib
from pathlib import Path
from typing import Any, Final

import numpy as np
lazy import yaml

from .._constants import WALL
from .._extras import require
from ._characters import excerpt, read_text
from ._frame import Frame
from ._map import Map
from .image import decode_image, grey_and_opaque

_KEYS: Final = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")
_MODES: Final = ("trinary", "scale", "raw")
_OCCUPIED: Final = 100


def read_ros_map(path: Path) -> Map:
    require("yaml", "reading a ROS map")
    require("PIL", "reading a ROS map")
    settings = _load(path)
    mode = settings.get("mode", "trinary")
    if not isinstance(mode, str) or mode.lower() not in _MODES:
        raise ValueError(f"mode is {reprlib.repr(mode)}; write {', '.join(_MODES)}")
    free, occupied = (_fraction(settings, key) for key in ("free_thresh", "occupied_thresh"))
    if free > occupied:
        raise ValueError(f"free_thresh {free} is above occupied_thresh {occupied}; swap them")
    negate = _fraction(settings, "negate")
    if negate not in (0, 1):
        raise ValueError(f"negate is {negate}; write 0 or 1")

    picture = path.parent / settings["image"]
    if not picture.is_file():
        raise ValueError(
            f"its picture {excerpt(settings['image'])} is not a file; `image` is a path from the "
            "YAML file's folder"
        )
    try:
        levels, white, opaque = grey_and_opaque(decode_image(picture))
    except ValueError as error:
        raise ValueError(f"its picture {excerpt(settings['image'])}: {error}") from error

    shade = np.arange(white + 1) / white
    if mode.lower() == "raw":
        percent = np.rint(255 * shade)
    else:
        occupancy = shade if negate else 1 - shade
        percent = np.full(white + 1, float(_OCCUPIED))
        if mode.lower() == "scale" and free < occupied:
            percent = np.rint((occupancy - free) / (occupied - free) * _OCCUPIED)
        percent[occupancy <= free] = 0
    weights = np.where(percent < _OCCUPIED, 1 + percent, WALL).astype(np.float32)[levels]
    weights[~opaque] = WALL
    return Map(weights, _frame=_frame(settings, len(weights)))


def _frame(settings: dict[str, Any], rows: int) -> Frame:
    """The origin is the picture's bottom left corner, about which the yaw turns it."""
    side, origin = _number(settings["resolution"]), settings["origin"]
    if not 0 < side < math.inf:
        raise ValueError(
            f"resolution is {reprlib.repr(settings['resolution'])}; write a cell's side in metres"
        )
    x, y, yaw = map(
        _number, origin if isinstance(origin, list) and len(origin) == 3 else [None] * 3
    )
    if not math.isfinite(x + y + yaw):
        raise ValueError(f"origin is {reprlib.repr(origin)}; write three numbers, as [x, y, yaw]")
    cos, sin = side * math.cos(yaw), side * math.sin(yaw)
    return Frame((cos, sin, x - rows * sin, sin, -cos, y + rows * cos), is_ground=True, steps=8)


def _load(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        settings = yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = ascii(getattr(error, "problem", None) or str(error))[1:-1]
        raise ValueError(
            f"it is not valid YAML{f' at line {mark.line + 1}' if mark else ''} ({problem})"
        ) from error
    missing = [key for key in _KEYS if not isinstance(settings, dict) or settings.get(key) is None]
    if missing:
        raise ValueError(
            f"the only YAML that can be read is a ROS map's, and this lacks {', '.join(missing)}"
        )
    if not isinstance(settings["image"], str) or "\0" in settings["image"]:
        raise ValueError(f"image is {reprlib.repr(settings['image'])}; write the picture's path")
    return dict(settings)


def _number(value: Any) -> float:
    try:
        return float(value)  # YAML takes 5e-2 for a string
    except TypeError, ValueError, OverflowError:
        return math.nan


def _fraction(settings: dict[str, Any], key: str) -> float:
    value = _number(settings[key])
    if not 0 <= value <= 1:
        raise ValueError(f"{key} is {reprlib.repr(settings[key])}; write a number from 0 to 1")
    return value
