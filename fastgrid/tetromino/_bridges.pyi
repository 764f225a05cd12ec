import numpy as np
from numpy.typing import NDArray

def on_simple_routes(is_open: NDArray[np.bool_], start: int, goal: int) -> NDArray[np.bool_]: ...
