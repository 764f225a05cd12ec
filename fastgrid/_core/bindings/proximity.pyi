import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

def wall_distances(terrain: Terrain) -> NDArray[np.float64]: ...
def nearest_open_cells(terrain: Terrain, cells: NDArray[np.int64]) -> None: ...
