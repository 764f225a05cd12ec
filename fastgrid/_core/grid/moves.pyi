from collections.abc import Sequence

class MoveTable:
    def _fill(
        self,
        steps: Sequence[tuple[int, int]],
        lengths: Sequence[float],
        *,
        compass: int,
        crossings: Sequence[object],
        corner_walls: int,
        mean: bool,
        cell_size: tuple[float, float],
        wrap: tuple[bool, bool],
        factors: object,
        facts: object,
        metrics: Sequence[tuple[bool, Sequence[tuple[float, float]]]],
    ) -> None: ...
    @property
    def _is_symmetric(self) -> bool: ...
