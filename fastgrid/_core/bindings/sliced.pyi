from typing import final

import numpy as np
from numpy.typing import NDArray

from .editable_terrain import EditableTerrain
from .path import Path

@final
class Search:
    def __init__(
        self,
        terrain: EditableTerrain,
        start: object,
        goal: object,
        algorithm: int,
        heuristic: str | None,
        greed: float,
        max_cost: float,
        closest: bool,
    ) -> None: ...
    def step(self, budget: int = 1000) -> bool: ...
    @property
    def path(self) -> Path | None: ...
    @property
    def expanded(self) -> int: ...
    @property
    def explored(self) -> NDArray[np.bool_]: ...
