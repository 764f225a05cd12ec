"""The terminal view of ``tetromino``: the search as it runs, then the solution piece by piece."""

from collections.abc import Sequence

from rich.console import Group

from .. import _palette as palette
from .._types import Cell
from ..tetromino import Search
from .animation import SKIP_HELP, can_animate, in_place, play
from .canvas import Canvas, Mark
from .console import Console
from .keyboard import Keyboard
from .output import counted
from .problem import Problem

# Without the letters that the map file uses: o, s, t and x.
_PIECE_GLYPHS = "abcdefghijklmnpqruvwyz"
_NEWEST_GLYPH = "@"
_STATES_A_SECOND = 8
_QUIT_KEYS = ("q", "enter", "escape", "ctrl-d")
_PIECES_MOVED = {
    **dict.fromkeys(("right", "down", "n", "l", " "), 1),
    **dict.fromkeys(("left", "up", "p", "h", "b"), -1),
}
_KEY_HELP = "left/right: step   home/end: jump   q: quit"


class TetrominoView:
    def __init__(self, problem: Problem) -> None:
        self._console = Console()
        self._canvas = Canvas(problem.weights, self._console)
        self._has_quit = False
        self._ends = [
            Mark(problem.start, "S", palette.START_COLOUR),
            Mark(problem.goal, "T", palette.GOAL_COLOUR),
        ]

    def animate(self, search: Search) -> None:
        def draw() -> Group:
            chain = search.chain
            caption = f"trying {counted(len(chain), 'piece')}; {_counts(search)}"
            return self._draw(chain, caption, SKIP_HELP)

        self._has_quit = "q" in play(self._console, search.step, draw, _STATES_A_SECOND)

    def browse(self, search: Search) -> None:
        """Let the user step through a finished search's solution, and leave it on the screen."""
        pieces = search.pieces or []
        keyboard = Keyboard()
        if pieces and not self._has_quit and keyboard.is_present and can_animate(self._console):
            with keyboard, in_place(self._console) as live:
                keys, shown = keyboard.keys(), len(pieces)
                while True:
                    caption = f"piece {shown} of {len(pieces)}; {_counts(search)}"
                    live.update(self._draw(pieces[:shown], caption, _KEY_HELP), refresh=True)
                    if (key := next(keys)) in _QUIT_KEYS:
                        break
                    shown = _after_key(key, shown, len(pieces))
        self._console.print(self._draw(pieces, _counts(search), mark_newest=False))

    def _draw(
        self, pieces: Sequence[Sequence[Cell]], *captions: str, mark_newest: bool = True
    ) -> Group:
        marks = [
            Mark(piece, _PIECE_GLYPHS[index % len(_PIECE_GLYPHS)], palette.piece_colour(index))
            for index, piece in enumerate(pieces)
        ]
        if marks and mark_newest:
            marks[-1] = Mark(pieces[-1], _NEWEST_GLYPH, palette.ROUTE_COLOUR)
        return self._canvas.draw(marks + self._ends, *captions)


def _counts(search: Search) -> str:
    return f"{counted(search.expanded, 'state')} expanded, {search.generated:,} generated"


def _after_key(key: str, shown: int, total: int) -> int:
    if key in ("home", "end"):
        return 0 if key == "home" else total
    return min(max(shown + _PIECES_MOVED.get(key, 0), 0), total)
