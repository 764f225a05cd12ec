"""Maze images: light pixels are open, dark ones are walls."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._constants import WALL
from .._extras import require
from ._map import Map

if TYPE_CHECKING:
    from PIL.Image import Image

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


def read_image(path: Path, threshold: float) -> Map:
    require("PIL", "reading an image")
    levels, white = _grey_levels(_decode(path))
    return Map(np.where(levels >= threshold * white, np.float32(1), np.float32(WALL)))


def _decode(path: Path) -> Image:
    from PIL import Image, ImageOps, UnidentifiedImageError

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=list(dict.fromkeys(IMAGE_FORMATS.values())))
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
        except Image.DecompressionBombError as error:
            raise ValueError(f"the image is too large; crop it or use .npy ({error})") from error
        except UnidentifiedImageError as error:
            raise ValueError("it is not an image, or its header is truncated") from error
        except Exception as error:  # each decoder fails in its own way
            raise ValueError(f"the image is truncated or damaged ({error})") from error
    return image


def _grey_levels(image: Image) -> tuple[NDArray[Any], int]:
    """Return the brightness of each pixel, seen on white paper, and the level of white."""
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion would clip these at 255.
        levels, white = np.asarray(image), 1 if image.mode == "F" else 65535
        if levels.min() < 0 or levels.max() > white:
            raise ValueError(
                f"its pixels run from {levels.min()} to {levels.max()}, not from 0 (black) to "
                f"{white} (white); if they are costs, save them as .npy"
            )
        if "transparency" in image.info:
            levels = np.where(levels == image.info["transparency"], white, levels)
        return levels, white
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return np.asarray(image.convert("L")), 255
