from typing import Any

import numpy as np
from numpy.typing import NDArray

from .path import Path
from .terrain import Terrain

ALGORITHMS: dict[str, int]

def find(
    terrain: Terrain,
    start: object,
    goal: object,
    algorithm: int,
    heuristic: str | None,
    greed: float,
    max_cost: float,
    closest: bool,
) -> Path | None: ...
def field(
    terrain: Terrain,
    cells: object,
    role: str,
    max_cost: float,
    *,
    backwards: bool,
    with_moves: bool,
) -> tuple[NDArray[np.float64], Any]: ...
