from typing import Final, final

from ._grid import Grid

FOUND: Final[int]
NO_ROUTE: Final[int]
BUFFER_TOO_SMALL: Final[int]
OUTSIDE_GRID: Final[int]
START_ON_WALL: Final[int]
NO_MEMORY: Final[int]

@final
class Finder:
    def __init__(self, grid: Grid) -> None: ...
    @property
    def handle(self) -> int: ...
