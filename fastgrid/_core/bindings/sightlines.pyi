import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

def straighten(terrain: Terrain, path: NDArray[np.int64]) -> list[tuple[int, int]]: ...
def price_lines(terrain: Terrain, waypoints: NDArray[np.int64]) -> float: ...
