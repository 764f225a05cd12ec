"""The maps and queries that the benchmarks share. Public maps come from FASTGRID_MAPS."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import fastgrid

SEED = int(os.environ.get("FASTGRID_SEED", "0"))
STRUCTURED = [
    "arena",
    "den520d",
    "brc202d",
    "AR0011SR",
    "Aftershock",
    "battleground",
    "TheFrozenSea",
    "Berlin_0_512",
    "Boston_0_1024",
    "16room_000",
    "maze512-8-0",
]
CLUTTERED = ["random512-20-0", "maze512-1-0"]
MOVING_AI = STRUCTURED + CLUTTERED
WEIGHTED = [
    f"{family}-{size}"
    for family in ("noise", "hills", "patches")
    for size in (200, 512, 1024, 2048)
] + ["slope"]
UNTUNED = ["rasters/issue72_resistance.tif", "rasters/SICILY_1000m.tif", "noise-777", "hills-1301"]


def public(name):
    if "FASTGRID_MAPS" not in os.environ:
        pytest.skip("FASTGRID_MAPS is not set")
    return Path(os.environ["FASTGRID_MAPS"], name)


def _smooth(rng, size, scale):
    """Smooth random relief from 0 to 1, with features about `scale` cells across."""
    coarse = rng.random((size // scale + 2, size // scale + 2))
    relief = ndimage.zoom(coarse, scale, order=3)[:size, :size]
    return (relief - relief.min()) / np.ptp(relief)


def noise(rng, size):
    return rng.uniform(1, 10, (size, size))


def hills(rng, size):
    return 1 + 20 * _smooth(rng, size, max(size // 16, 4))


def gentle(rng, size):
    return 1 + hills(rng, size) / 200


def patches(rng, size):
    relief = _smooth(rng, size, max(size // 32, 4))
    low, high = np.quantile(relief, [0.6, 0.85])
    return np.select([relief < low, relief < high], [1, 4], np.inf)


def slope():
    height = np.loadtxt(public("us_25m.dem"), skiprows=6)
    height[height == -999] = np.nan
    return np.nan_to_num(1 + np.hypot(*np.gradient(height)) / 10, nan=np.inf)


def load(name):
    """C-ordered float32 weights, with inf for walls."""
    family, _, size = name.rpartition("-")
    if family in ("noise", "hills", "gentle", "patches"):
        weights = globals()[family](np.random.default_rng(SEED), int(size))
    elif family == "open":
        weights = np.ones((int(size), int(size)))
    elif name == "slope":
        weights = slope()
    else:
        weights = fastgrid.read_map(public(name if "." in name else f"{name}.map")).weights
    return np.array(np.fmin(weights, np.inf), np.float32, order="C")


def random_pairs(weights, count):
    """Pairs of cells drawn evenly from the largest region."""
    regions, _ = ndimage.label(np.isfinite(weights))
    cells = np.argwhere(regions == np.bincount(regions.ravel())[1:].argmax() + 1)
    drawn = cells[np.random.default_rng(SEED + 1).integers(len(cells), size=(count, 2))]
    return [(tuple(start), tuple(goal)) for start, goal in drawn.tolist()]


def serpentine(size):
    """A maze of one corridor through about half of its cells, and its two ends."""
    weights = np.ones((size, size), np.float32)
    weights[1::4, :-1] = weights[3::4, 1:] = np.inf
    return weights, (0, 0), (size - 1, size - 1)
