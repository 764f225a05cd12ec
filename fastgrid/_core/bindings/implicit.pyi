from ..grid.moves import MoveTable
from .path import Path

def find_implicit(
    rows: int,
    cols: int,
    start: object,
    goal: object,
    table: MoveTable,
    blocked: object,
    step_cost: object,
    heuristic: object,
    max_expanded: int,
) -> Path | None: ...
