"""The rules of movement."""

import math
import numbers
import operator
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any, Final, Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _compass
from ._core.grid.moves import MoveTable
from ._factors import Factors, Pace, by_cell, read_factors, slope_factors
from ._metrics import metrics_for
from ._move_facts import facts_of

type Corners = Literal["never", "one", "any"]
type CostModel = Literal["enter", "mean"]
type Steps = int | Iterable[Sequence[int]]

MAX_STEPS: Final = 4096
_LONGEST_STEP: Final = 2**30
_CORNERS: Final = ("never", "one", "any")


class Moves(MoveTable):
    """Which steps a path may take, and what they cost. Immutable.

    Args:
        steps: 4 (N, E, S, W), 8 (then NE, SE, SW, NW), 16 (then the knight's), 32, or a list of
            `(drow, dcol)`. Those of 16 and 32 pay for each cell that they cross. Listed steps are
            jumps: only the cell that they land on matters.
        lengths: One for each step. One number, in cells, sets the diagonals of `steps=8`, or else
            every step. By default Euclidean. `cell_size` scales all but a list.
        corners: A step through a corner may pass `"never"` a wall, `"one"` wall, or `"any"`.
        cost: A step pays for the cell that it enters (`"enter"`), or the `"mean"` of its two cells.
        cell_size: `(row height, column width)`.
        wrap: Whether the last row joins the first, and the last column the first.
        factors: `factors[k, row, col]` multiplies the cost of `steps[k]` out of that cell. It need
            only broadcast to that shape. inf, NaN and False bar the step.

    >>> import fastgrid
    >>> knight = Moves([(r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if r * c % 2 == 0
    ...                 and abs(r) != abs(c)], lengths=1)
    >>> fastgrid.astar([[1] * 8] * 8, (0, 0), (7, 7), moves=knight).cost
    6.0
    """

    __slots__ = (
        "_compass",
        "_stretches",
        "cell_size",
        "corners",
        "cost",
        "factors",
        "lengths",
        "steps",
        "wrap",
    )

    steps: tuple[tuple[int, int], ...]
    lengths: tuple[float, ...]
    corners: Corners
    cost: CostModel
    cell_size: tuple[float, float]
    wrap: tuple[bool, bool]
    factors: Factors | None
    _compass: int
    _stretches: Factors | None  # the part of the factors that is length on the ground

    def __init__(
        self,
        steps: Steps = 4,
        *,
        lengths: float | Iterable[float] | None = None,
        corners: Corners = "never",
        cost: CostModel = "enter",
        cell_size: float | Sequence[float] = (1, 1),
        wrap: bool | Sequence[bool] = (False, False),
        factors: ArrayLike | None = None,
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
        self._settle(
            _compass=compass,
            steps=offsets,
            lengths=sizes,
            corners=corners,
            cost=cost,
            cell_size=(height, width),
            wrap=(bool(wrap_rows), bool(wrap_cols)),
            factors=None if factors is None else read_factors(factors, len(offsets)),
            _stretches=None,
        )

    def _settle(self, **fields: Any) -> None:
        """From checked fields. It takes over their arrays."""
        steps, lengths, factors = fields["steps"], fields["lengths"], fields["factors"]
        if factors is not None:
            factors = fields["factors"] = by_cell(factors)
            factors.flags.writeable = False
        facts = facts_of(steps, lengths, factors, fields["wrap"])
        self._fill(
            steps,
            lengths,
            compass=fields["_compass"],
            crossings=_compass.CROSSINGS[: max(fields["_compass"] - 8, 0)],
            corner_walls=_CORNERS.index(fields["corners"]),
            mean=fields["cost"] == "mean",
            cell_size=fields["cell_size"],
            wrap=fields["wrap"],
            factors=factors,
            facts=facts,
            metrics=metrics_for(steps, facts.least, fields["cell_size"]),
        )
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    def with_slope(self, elevation: ArrayLike, pace: Pace = "tobler") -> Moves:
        """The same moves, with each step's factor multiplied by `pace(rise / length)`.

        Args:
            elevation: Each cell's height, in the unit of `cell_size`. No step leads to or from a
                cell that has none: NaN, inf or masked.
            pace: A function from an array of slopes to one of factors. `"tobler"` is the hiking
                function, in seconds a metre.

        >>> import fastgrid
        >>> walk = Moves(cell_size=100).with_slope([[0, 10, 20]])
        >>> up, down = (0, 2), (0, 0)
        >>> [round(fastgrid.astar([[1, 1, 1]], *ends, moves=walk).cost) for ends in
        ...  [(down, up), (up, down)]]
        [203, 143]
        """
        factors = slope_factors(
            elevation, pace, self.steps, self.lengths, self.wrap, self.factors, self._stretches
        )
        return _restore(self._fields() | {"factors": factors})

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"Moves cannot be changed; make a new one with another {name}")

    __delattr__ = __setattr__

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Moves.__slots__}

    def _rules(self) -> dict[str, Any]:
        """The arguments, but for the factors."""
        names = ("lengths", "corners", "cost", "cell_size", "wrap")
        return {"steps": self._compass or self.steps} | {n: getattr(self, n) for n in names}

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Moves)
            and self._rules() == other._rules()
            and _are_same(self.factors, other.factors)
            and _are_same(self._stretches, other._stretches)
        )

    def __hash__(self) -> int:
        return hash(tuple(self._rules().values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._fields(),)

    def __repr__(self) -> str:
        rules = self._rules()
        steps = rules.pop("steps")
        usual = STANDARD[4]._rules()
        usual["lengths"] = _read_lengths(None, self._compass, self.steps, self.cell_size)
        options = [f", {n}={value!r}" for n, value in rules.items() if value != usual[n]]
        if self.factors is not None:
            options.append(f", factors=<array of shape {self.factors.shape}>")
        return f"Moves({self._compass or list(steps)}{''.join(options)})"


type MovesLike = Moves | Steps


def _restore(fields: dict[str, Any]) -> Moves:
    moves = Moves.__new__(Moves)
    moves._settle(**fields)
    return moves


def _are_same(a: Factors | None, b: Factors | None) -> bool:
    return a is b or (a is not None and b is not None and np.array_equal(a, b))


def with_mean_cost(moves: Moves) -> Moves:
    """The same moves, paying the mean of their two cells."""
    return _restore(moves._fields() | {"cost": "mean"})


def end_share(moves: Moves) -> float | None:
    """A route costs more than its reverse by this times its last weight less its first. None if
    no number does."""
    if not moves._is_symmetric:
        return None
    if moves.cost == "mean":
        return 0
    pay_alike = len(set(moves.lengths)) == 1 and moves.factors is None and moves._compass <= 8
    return moves.lengths[0] if pay_alike else None


def stretched(moves: Moves, stretches: ArrayLike) -> Moves:
    """Moves without factors, for cells whose size on the ground varies by these."""
    factors = read_factors(stretches, len(moves.steps))
    return _restore(moves._fields() | {"factors": factors, "_stretches": factors})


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
    wanted = (
        f"moves must be 4, 8, 16, 32 or a list of (drow, dcol) integers, not {reprlib.repr(steps)}"
    )
    if isinstance(steps, numbers.Integral):
        if steps not in _compass.COUNTS:
            raise ValueError(wanted)
        return int(steps), _compass.STEPS[: int(steps)]
    try:
        offsets = tuple((operator.index(drow), operator.index(dcol)) for drow, dcol in steps)
    except TypeError, ValueError:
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


STANDARD: Final = {count: Moves(count) for count in (4, 8)}
"""The others join these when first used."""


def as_moves(moves: MovesLike) -> Moves:
    """The `Moves` that a `moves` argument stands for."""
    if type(moves) is int:
        return STANDARD.get(moves) or STANDARD.setdefault(moves, Moves(moves))
    return moves if isinstance(moves, Moves) else Moves(moves)
