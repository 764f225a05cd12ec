"""Names for the types that the public functions take."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

type Cell = tuple[int, int]
type CellLike = Sequence[SupportsIndex] | NDArray[np.integer[Any]]
type CellsLike = CellLike | Iterable[CellLike] | NDArray[np.bool_]
type Heuristic = Literal["manhattan", "euclidean", "chebyshev", "octile"]
type Algorithm = Literal["astar", "dijkstra", "greedy"]
type Weights = NDArray[np.float32]
