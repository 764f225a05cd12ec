"""Names for the types that the public functions take."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = Sequence[SupportsIndex] | NDArray[np.integer[Any]]
CellsLike: TypeAlias = CellLike | Iterable[CellLike] | NDArray[np.bool_]
Heuristic: TypeAlias = Literal["manhattan", "euclidean", "chebyshev", "octile"]
Algorithm: TypeAlias = Literal["astar", "dijkstra", "greedy"]
Weights: TypeAlias = NDArray[np.float32]
