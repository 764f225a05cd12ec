"""The terminal pictures of ``solve --show`` and ``solve --watch``."""

import numpy as np
from numpy.typing import NDArray
from rich.console import Group

from .. import Path, Search
from .. import _palette as palette
from .animation import SKIP_HELP, play
from .canvas import Canvas, Mark
from .console import Console
from .output import counted
from .problem import Problem

_SLOWEST_CELLS_A_SECOND = 16
_LONGEST_PAUSE_SECONDS = 0.2  # after a node that has explored many cells at once
# From this first pace, flooding a map of any size takes about 9 s.
_SHARE_OF_CELLS_A_SECOND = 1 / 60


class RouteView:
    def __init__(self, problem: Problem, *, on_stderr: bool) -> None:
        self._console = Console(stderr=on_stderr)
        self._canvas = Canvas(problem.weights, self._console)
        self._cell_count = problem.weights.size
        self._ends = [
            Mark(problem.start, "A", palette.START_COLOUR),
            Mark(problem.goal, "B", palette.GOAL_COLOUR),
        ]

    def animate(self, search: Search) -> None:
        pace = max(_SLOWEST_CELLS_A_SECOND, self._cell_count * _SHARE_OF_CELLS_A_SECOND)
        due = 0

        def draw() -> Group:
            explored = search.explored
            return self._canvas.draw(self._ends, _count(explored), SKIP_HELP, explored=explored)

        def explore(cells: int) -> bool:
            """A node may stand for any number of cells, so it feels its way."""
            nonlocal due
            due += cells
            while (behind := due - int(np.count_nonzero(search.explored))) > 0:
                if search.step(min(behind, search.expanded // 4 + 1)):
                    return True
            due = max(due, due - behind - int(pace * _LONGEST_PAUSE_SECONDS))
            return False

        play(self._console, explore, draw, pace)

    def would_scroll_away(self, text: str) -> bool:
        """Whether printing `text` under the picture might push it off the screen."""
        return self._console.file.isatty() and len(text) > self._console.width

    def show(self, path: Path | None, explored: NDArray[np.bool_] | None) -> None:
        marks, caption = self._ends, "no route"
        if path is not None:
            marks = [Mark(np.asarray(path), "*", palette.ROUTE_COLOUR), *marks]
            caption = f"{counted(len(path) - 1, 'step')}, cost {path.cost:.10g}"
        if explored is not None:
            caption += f", {_count(explored)}"
        self._console.print(self._canvas.draw(marks, caption, explored=explored), crop=False)


def _count(explored: NDArray[np.bool_]) -> str:
    return f"{counted(int(np.count_nonzero(explored)), 'cell')} explored"
