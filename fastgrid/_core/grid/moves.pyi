from collections.abc import Sequence

class MoveTable:
    def _fill(
        self,
        steps: Sequence[tuple[int, int]],
        lengths: Sequence[float],
        *,
        compass: int,
        corner_walls: int,
        mean: bool,
        cell_size: tuple[float, float],
        wrap: tuple[bool, bool],
        metrics: Sequence[tuple[bool, Sequence[tuple[float, float]]]],
    ) -> None: ...
