import numpy as np
from numpy.typing import NDArray

def quantise(
    field: NDArray[np.float64], plane: NDArray[np.uint16], quantum: float, backwards: bool
) -> bool: ...
def interleave(
    planes: NDArray[np.uint16], table: NDArray[np.uint16], first_lane: int, first: int, end: int
) -> None: ...
