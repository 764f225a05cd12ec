import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

def fill_costs(
    terrain: Terrain,
    source: int,
    goals: NDArray[np.int64],
    backwards: bool,
    out: NDArray[np.float64],
) -> None: ...
