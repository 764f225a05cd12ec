import numpy as np
from numpy.typing import NDArray

from ..grid.moves import MoveTable

def nearest_goals(
    field_moves: NDArray[np.uint16], table: MoveTable, goals: object
) -> NDArray[np.int32]: ...
