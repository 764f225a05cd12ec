import numpy as np
from numpy.typing import NDArray

from .path import Path
from .terrain import Terrain

def find_many(
    terrain: Terrain,
    starts: NDArray[np.int64],
    goals: NDArray[np.int64],
    workers: int,
    heuristic: str | None,
    greed: float,
    max_cost: float,
    closest: bool,
) -> list[Path | None]: ...
