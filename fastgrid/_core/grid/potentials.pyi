import numpy as np
from numpy.typing import NDArray

def quantise(
    field: NDArray[np.float64], plane: NDArray[np.int32], quantum: float, backwards: bool
) -> bool: ...
def interleave(
    planes: NDArray[np.int32], table: NDArray[np.int32], first_lane: int, count: int, first: int
) -> None: ...
