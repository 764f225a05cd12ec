import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

MOST_LANES: int

def bytes_needed(rows: int, cols: int, lanes: int) -> int: ...

class Preparation:
    def __init__(
        self,
        baseline: Terrain,
        ceiling: float,
        sources: NDArray[np.int64],
        costs: NDArray[np.float64],
        is_symmetric: bool,
        end_share: float,
    ) -> None: ...
    def measure_lane(
        self, lane: int, plane: NDArray[np.uint16], costs: NDArray[np.float64]
    ) -> None: ...
    def interleave(
        self, planes: NDArray[np.uint16], first_lane: int, count: int, first: int
    ) -> None: ...
