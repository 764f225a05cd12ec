from typing import Any

import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

def field(
    terrain: Terrain,
    cells: object,
    role: str,
    max_cost: float,
    workers: int | None,
    initial: object = 0,
    *,
    backwards: bool = False,
    with_moves: bool = False,
) -> tuple[NDArray[np.float64], Any, Any]: ...
