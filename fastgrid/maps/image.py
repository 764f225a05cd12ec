"""Maze images: light pixels are open, dark ones are walls."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
lazy from PIL import Image, ImageOps, UnidentifiedImageError
lazy from PIL.TiffImagePlugin import ImageFileDirectory_v2

from .._constants import WALL
from .._core.bindings.terrain import check_size
from .._extras import require
from ._map import Map

# Pillow's name for the decoder of each ending. No other decoder is let near a file.
IMAGE_FORMATS = {
    ".png": "PNG",
    ".gif": "GIF",
    ".bmp": "BMP",
    ".webp": "WEBP",
    **dict.fromkeys((".jpg", ".jpeg"), "JPEG"),
    **dict.fromkeys((".tif", ".tiff"), "TIFF"),
    **dict.fromkeys((".pbm", ".pgm", ".ppm", ".pnm"), "PPM"),
}
_DEEP_WHITE: Final = 65535
_PHOTOMETRIC: Final = 262  # a TIFF tag, which is 0 if white is 0
_ROS_OCCUPIED, _ROS_UNKNOWN, _ROS_FREE = 0, 205, 254


def read_image(path: Path, threshold: float) -> Map:
    return thresholded(*_on_white_paper(decode_image(path, upright=True)), threshold)


def thresholded(levels: NDArray[Any], white: int, threshold: float) -> Map:
    is_open = levels >= threshold * white
    # In a picture of just ROS's three greys, the middle one is unknown space.
    if white == 255 and levels.max() == _ROS_FREE:
        is_free = levels == _ROS_FREE
        if (is_free | (levels == _ROS_UNKNOWN) | (levels == _ROS_OCCUPIED)).all():
            is_open &= levels != _ROS_UNKNOWN
    return Map(np.where(is_open, np.float32(1), np.float32(WALL)))


def decode_image(path: Path, *, upright: bool = False) -> Image.Image:
    require("PIL", "reading an image")
    with path.open("rb") as file:
        try:
            image: Image.Image = Image.open(
                file, formats=list(dict.fromkeys(IMAGE_FORMATS.values()))
            )
            check_size(image.size[::-1])
            image.load()
            if upright:
                ImageOps.exif_transpose(image, in_place=True)
        except Image.DecompressionBombError as error:
            raise ValueError(f"the image is too large; crop it or use .npy ({error})") from error
        except UnidentifiedImageError as error:
            raise ValueError("it is not an image, or its header is truncated") from error
        except MemoryError:
            raise
        except Exception as error:  # each decoder fails in its own way
            raise ValueError(f"the image is truncated or damaged ({error})") from error
    return image


def tiff_tags(path: Path) -> Mapping[int, Any]:
    """The tags of a TIFF's first picture, even if Pillow could not decode it."""
    with path.open("rb") as file:
        try:
            header = file.read(16)
            tags = ImageFileDirectory_v2(header if b"+" in header[:4] else header[:8])
            file.seek(tags.next)
            tags.load(file)
            return dict(tags)
        except Exception as error:
            raise ValueError(f"the TIFF is truncated or damaged ({error})") from error


def _on_white_paper(image: Image.Image) -> tuple[NDArray[Any], int]:
    """The brightness of each pixel, and the level of white."""
    if image.mode.startswith(("I", "F")):
        levels, opaque = _deep_grey(image)
        return np.where(opaque, levels, _DEEP_WHITE), _DEEP_WHITE
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return np.asarray(image.convert("L")), 255


def grey_and_opaque(image: Image.Image) -> tuple[NDArray[Any], int, NDArray[np.bool_]]:
    """The sum of each pixel's colours, that of white, and which pixels are fully opaque."""
    if image.mode.startswith(("I", "F")):
        levels, opaque = _deep_grey(image)
        return levels, _DEEP_WHITE, opaque
    if image.mode == "L" and not image.has_transparency_data:
        return np.asarray(image), 255, np.ones(image.size[::-1], bool)
    pixels = np.asarray(image.convert("RGBA"))
    return pixels[..., :3].sum(axis=2, dtype=np.uint16), 3 * 255, pixels[..., 3] == 255


def _deep_grey(image: Image.Image) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """16-bit levels, which Pillow's own conversion would clip at 255, and which are opaque."""
    levels = np.asarray(image)
    if image.mode == "F":
        levels = np.rint(levels * _DEEP_WHITE)
    if not 0 <= levels.min() <= levels.max() <= _DEEP_WHITE:
        raise ValueError(
            "its pixels do not lie between black and white; if they are costs, save them as .npy"
        )
    opaque = levels != image.info.get("transparency", -1)
    # Pillow turns over only 8 bits or fewer.
    if getattr(image, "tag_v2", {}).get(_PHOTOMETRIC) == 0:
        levels = _DEEP_WHITE - levels
    return levels.astype(np.uint16), opaque
