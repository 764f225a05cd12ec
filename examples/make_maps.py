"""Writes the island and the depot in examples/maps, which are invented. It needs the extra geo."""

from pathlib import Path

import numpy as np
import rasterio
import yaml
from PIL import Image
from terrain_route import landscape

FOLDER = Path(__file__).parent / "maps"
NO_DATA = -9999


def write_island() -> None:
    """Heights and friction in cells of 100 m, with no data at sea."""
    rows, cols = np.indices((120, 160))
    inland = 1 - np.hypot((rows - 60) / 56, (cols - 80) / 76)
    height = np.round(900 * inland + landscape(400)[::3, ::2][:120, :160] - 140)
    friction = np.where(height > 550, 3, np.where(height > 250, 2, 1))  # scree, forest and fields
    for name, values in (("heights", height), ("friction", friction)):
        with rasterio.open(
            FOLDER / f"island_{name}.tif",
            "w",
            height=120,
            width=160,
            count=1,
            dtype="int16",
            nodata=NO_DATA,
            crs="EPSG:32633",
            transform=rasterio.Affine(100, 0, 400_000, 0, -100, 4_330_000),
            compress="deflate",
        ) as file:
            file.write(np.where(height > 0, values, NO_DATA).astype(np.int16), 1)


def write_depot() -> None:
    """10 m by 6 m, with two shelves."""
    greys = np.zeros((120, 200), np.uint8)
    greys[2:-2, 2:-2] = 254
    greys[:85, 60:70] = greys[35:, 130:140] = 0
    Image.fromarray(greys).save(FOLDER / "depot.png")
    settings = {"image": "depot.png", "resolution": 0.05, "origin": [-5.0, -3.0, 0.0], "negate": 0}
    settings |= {"occupied_thresh": 0.65, "free_thresh": 0.196}
    (FOLDER / "depot.yaml").write_text(yaml.safe_dump(settings, default_flow_style=None))


if __name__ == "__main__":
    write_island()
    write_depot()
