"""Reading large files, against the library call that reads just their numbers."""

import tempfile
from functools import partial
from pathlib import Path

import maps
import numpy as np
import rasterio
from race import Target, as_test, duel

import fastgrid

TABLES = Target("read_map, a table of 4096 x 4096", least=1 / 1.5)
RASTERS = Target("read_map, a raster of 4096 x 4096", least=1 / 1.5)
SIZE = 4096
FOLDER = tempfile.TemporaryDirectory()


def table(name, number_format, separator, wall=None, decimal="."):
    """NumPy always gets clean numbers, with nan for a wall."""

    def build():
        rng = np.random.default_rng(maps.SEED)
        weights = maps.noise(rng, SIZE)[:64]
        if wall is not None:
            weights[rng.random(weights.shape) < 0.2] = np.nan
        clean, given = Path(FOLDER.name, "clean.csv"), Path(FOLDER.name, "given.csv")
        np.savetxt(clean, weights, number_format, separator)
        text = clean.read_text() * (SIZE // 64)
        clean.write_text(text)
        given.write_text(text.replace("nan", wall or "").replace(".", decimal))
        return {
            "fastgrid": partial(fastgrid.read_map, given),
            "np.loadtxt": partial(np.loadtxt, clean, delimiter=separator.strip() or None),
        }

    return duel(TABLES, name, ["np.loadtxt"], build)


def raster(name, dtype, lowest=1, file="a.tif", **options):
    def read_masked(path):
        with rasterio.open(path) as dataset:
            return dataset.read(1, masked=True)

    def build():
        rng = np.random.default_rng(maps.SEED)
        values = rng.uniform(lowest, 100, (SIZE, SIZE)).astype(dtype)
        values[rng.random(values.shape) < 0.2] = options.get("nodata", 1)
        path = Path(FOLDER.name, file)
        profile = {"count": 1, "dtype": dtype, "transform": rasterio.Affine.scale(30, -30)}
        with rasterio.open(path, "w", width=SIZE, height=SIZE, **profile, **options) as dataset:
            dataset.write(values, 1)
        return {
            "fastgrid": partial(fastgrid.read_map, path),
            "rasterio": partial(read_masked, path),
        }

    return duel(RASTERS, name, ["rasterio"], build)


test_tables = as_test(
    [
        table("digits", "%.0f", ","),
        table("two decimals", "%.2f", ","),
        table("np.savetxt's defaults", "%.18e", " "),
        table("a fifth of the cells empty", "%.2f", ",", wall=""),
        table("digits and x", "%.0f", ",", wall="x"),
        table("decimal commas", "%.2f", ";", decimal=","),
    ]
)
test_rasters = as_test(
    [
        raster("float32 with no data", "float32", nodata=-9999),
        raster("float32", "float32"),
        raster("float64, compressed", "float64", nodata=-9999, compress="deflate"),
        raster("int32 with no data and zeros", "int32", 0, nodata=-1),
        raster("uint8 with no data", "uint8", nodata=255),
        raster("uint8", "uint8"),
        raster("an ASCII grid", "int32", file="a.asc", nodata=-9999),
    ]
)
