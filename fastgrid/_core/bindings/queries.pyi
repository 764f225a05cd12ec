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
def strategy_for(
    terrain: Terrain,
    start: object,
    goal: object,
    algorithm: int = ...,
    greed: float = ...,
) -> list[str]: ...
