import numpy as np
from numpy.typing import NDArray

from ..grid.moves import MoveTable
from .path import Path

def step_agents(
    field_moves: NDArray[np.uint16], table: MoveTable, agents: NDArray[np.int64]
) -> NDArray[np.int64]: ...
def follow(
    field_moves: NDArray[np.uint16], costs: NDArray[np.float64], table: MoveTable, start: object
) -> Path | None: ...
