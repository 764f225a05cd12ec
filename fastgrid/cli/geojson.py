"""A route as GeoJSON (RFC 7946), for ``--geojson``."""

import json

import numpy as np
from numpy.typing import NDArray
lazy import pyproj

from .. import Map, Path
from .._extras import require


def route_geojson(found: Map, path: Path) -> bytes:
    cells = np.asarray(path)[[0, 0] if len(path) == 1 else slice(None)]  # a line needs two points
    points = np.asarray(found.xy(cells))
    if found._frame.wkt:
        points = _in_degrees(points, found._frame.wkt)
    line = {"type": "LineString", "coordinates": points.tolist()}
    route = {"type": "Feature", "properties": {"cost": path.cost}, "geometry": line}
    return (json.dumps({"type": "FeatureCollection", "features": [route]}) + "\n").encode()


def _in_degrees(points: NDArray[np.float64], wkt: str) -> NDArray[np.float64]:
    require("pyproj", "--geojson on a map with a CRS")
    if pyproj.CRS(wkt).is_engineering:  # such as a building's, which lies nowhere on the globe
        return points
    try:
        to_degrees = pyproj.Transformer.from_crs(wkt, "OGC:CRS84", always_xy=True)
        east, north = to_degrees.transform(points[:, 0], points[:, 1], errcheck=True)
    except pyproj.exceptions.ProjError as error:
        raise ValueError(f"the route cannot be put in longitude and latitude ({error})") from error
    # A line that jumped from 180 to -180 would be drawn across the whole world.
    east = np.unwrap(east, period=360)
    return np.column_stack((east - 360 * round(east[0] / 360), north))
