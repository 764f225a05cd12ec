from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

class ChainSearch:
    def __init__(
        self,
        distances: NDArray[np.float64],
        useful: NDArray[np.bool_],
        start: int,
        shapes: Sequence[Sequence[tuple[int, int]]],
        followers: NDArray[np.int64],
    ) -> None: ...
    def advance(self, budget: int) -> bool: ...
    def chain(self) -> list[list[int]]: ...
    @property
    def solved(self) -> bool: ...
    @property
    def expanded(self) -> int: ...
    @property
    def generated(self) -> int: ...
