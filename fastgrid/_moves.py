"""The rules of movement."""

import math
import numbers
import operator
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any, Final, Literal, NoReturn, TypeAlias

from ._core.grid.moves import MoveTable
from ._metrics import metrics_for

Corners: TypeAlias = Literal["never", "one", "any"]
CostModel: TypeAlias = Literal["enter", "mean"]
Steps: TypeAlias = int | Iterable[Sequence[int]]

MAX_STEPS: Final = 4096
_LONGEST_STEP: Final = 2**30
_COMPASS: Final = ((-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1))
_CORNERS: Final = ("never", "one", "any")


class Moves(MoveTable):
    """Which steps a path may take, and what they cost. Immutable.

    Args:
        steps: 4 (N, E, S, W), 8 (then NE, SE, SW, NW), or a list of `(drow, dcol)`. Listed steps
            are jumps: only the cell that they land on matters.
        lengths: One for each step. One number, in cells, sets the diagonals of `steps=8`, or else
            every step. By default Euclidean. `cell_size` scales all but a list.
        corners: With `steps=8`, a diagonal may pass `"never"` a wall, `"one"` wall, or `"any"`.
        cost: A step pays for the cell that it enters (`"enter"`), or the `"mean"` of its two cells.
        cell_size: `(row height, column width)`.
        wrap: Whether the last row joins the first, and the last column the first.

    >>> import fastgrid
    >>> knight = Moves([(r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if r * c % 2 == 0
    ...                 and abs(r) != abs(c)], lengths=1)
    >>> fastgrid.astar([[1] * 8] * 8, (0, 0), (7, 7), moves=knight).cost
    6.0
    """

    __slots__ = ("_compass", "cell_size", "corners", "cost", "lengths", "steps", "wrap")

    steps: tuple[tuple[int, int], ...]
    lengths: tuple[float, ...]
    corners: Corners
    cost: CostModel
    cell_size: tuple[float, float]
    wrap: tuple[bool, bool]
    _compass: int

    def __init__(
        self,
        steps: Steps = 4,
        *,
        lengths: float | Iterable[float] | None = None,
        corners: Corners = "never",
        cost: CostModel = "enter",
        cell_size: float | Sequence[float] = (1, 1),
        wrap: bool | Sequence[bool] = (False, False),
    ) -> None:
        compass, offsets = _read_steps(steps)
        _check_choice("corners", corners, _CORNERS)
        _check_choice("cost", cost, ("enter", "mean"))
        height, width = (_read_size("cell_size", size) for size in _pair("cell_size", cell_size))
        wrap_rows, wrap_cols = _pair("wrap", wrap)
        if not {wrap_rows, wrap_cols} <= {True, False}:
            raise TypeError(f"wrap must be two bools, for rows and for columns, not {wrap!r}")
        if not compass and corners != "never":
            raise ValueError(
                f"corners={corners!r} has no meaning for listed steps, which are jumps; leave it "
                "out, or use steps=8"
            )
        sizes = _read_lengths(lengths, compass, offsets, (height, width))
        fields = {
            "steps": offsets,
            "lengths": sizes,
            "corners": corners,
            "cost": cost,
            "cell_size": (height, width),
            "wrap": (bool(wrap_rows), bool(wrap_cols)),
            "_compass": compass,
        }
        self._fill(
            offsets,
            sizes,
            compass=compass,
            corner_walls=_CORNERS.index(corners),
            mean=cost == "mean",
            cell_size=(height, width),
            wrap=(wrap_rows, wrap_cols),
            metrics=metrics_for(offsets, sizes, (height, width)),
        )
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"Moves cannot be changed; make a new one with another {name}")

    __delattr__ = __setattr__

    def _arguments(self) -> dict[str, Any]:
        names = ("lengths", "corners", "cost", "cell_size", "wrap")
        return {"steps": self._compass or self.steps} | {n: getattr(self, n) for n in names}

    def __eq__(self, other: object) -> bool:
        return self._arguments() == other._arguments() if isinstance(other, Moves) else False

    def __hash__(self) -> int:
        return hash(tuple(self._arguments().values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._arguments(),)

    def __repr__(self) -> str:
        arguments = self._arguments()
        steps = arguments.pop("steps")
        usual = Moves(steps)._arguments()
        usual["lengths"] = Moves(steps, cell_size=self.cell_size).lengths
        options = (f", {n}={value!r}" for n, value in arguments.items() if value != usual[n])
        return f"Moves({self._compass or list(steps)}{''.join(options)})"


MovesLike: TypeAlias = Moves | Steps


def _restore(arguments: dict[str, Any]) -> Moves:
    return Moves(**arguments)


def with_mean_cost(moves: Moves) -> Moves:
    """The same moves, paying the mean of their two cells."""
    return _restore(moves._arguments() | {"cost": "mean"})


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def _pair(name: str, value: Any) -> tuple[Any, ...]:
    pair = tuple(value) if isinstance(value, Iterable) else (value, value)
    if len(pair) != 2:
        raise ValueError(f"{name} must be a pair, for rows and for columns, not {value!r}")
    return pair


def _read_size(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must hold numbers, not {value!r}")
    if not 1e-60 <= float(value) <= 1e60:
        raise ValueError(f"{name} must be positive, from 1e-60 to 1e60, not {value!r}")
    return float(value)


def _read_steps(steps: Any) -> tuple[int, tuple[tuple[int, int], ...]]:
    wanted = f"moves must be 4, 8 or a list of (drow, dcol) integers, not {reprlib.repr(steps)}"
    if isinstance(steps, numbers.Integral):
        if steps not in (4, 8):
            raise ValueError(wanted)
        return int(steps), _COMPASS[: int(steps)]
    try:
        offsets = tuple((operator.index(drow), operator.index(dcol)) for drow, dcol in steps)
    except (TypeError, ValueError):
        raise TypeError(wanted) from None
    if not 1 <= len(offsets) <= MAX_STEPS:
        raise ValueError(f"moves must list from 1 to {MAX_STEPS} steps, not {len(offsets)}")
    for step in offsets:
        if not 0 < max(map(abs, step)) <= _LONGEST_STEP:
            raise ValueError(
                f"the step {step} must go somewhere, and at most {_LONGEST_STEP} cells; remove it"
            )
    return 0, offsets


def _read_lengths(
    lengths: float | Iterable[float] | None,
    compass: int,
    steps: Sequence[tuple[int, int]],
    cell_size: tuple[float, float],
) -> tuple[float, ...]:
    euclidean = [math.hypot(drow * cell_size[0], dcol * cell_size[1]) for drow, dcol in steps]
    if lengths is None:
        return tuple(euclidean)
    if not isinstance(lengths, Iterable):
        if cell_size[0] != cell_size[1]:
            raise ValueError(
                f"lengths={lengths!r} is in cells, but cells of {cell_size} are not square; give "
                f"a length for each of the {len(steps)} steps"
            )
        length = _read_size("lengths", lengths) * cell_size[0]
        lengths = euclidean[:4] + [length] * 4 if compass == 8 else [length] * len(steps)
    sizes = tuple(_read_size("lengths", length) for length in lengths)
    if len(sizes) != len(steps):
        raise ValueError(f"{len(steps)} steps need {len(steps)} lengths, not {len(sizes)}")
    return sizes


STANDARD: Final = {4: Moves(4), 8: Moves(8)}


def as_moves(moves: MovesLike) -> Moves:
    """The `Moves` that a `moves` argument stands for."""
    if type(moves) is int and moves in STANDARD:
        return STANDARD[moves]
    return moves if isinstance(moves, Moves) else Moves(moves)
