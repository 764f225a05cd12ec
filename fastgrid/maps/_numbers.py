"""A file's numbers as weights: the legend, and then the checks that arrays get."""

import math
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from .._arrays import equal_as_stored
from .._constants import WALL
from .._types import Weights
from .._weights import Mends, checked_weights
from ._characters import Legend

_AS_COSTS: Final = "{'0': 0} (--legend 0=0) if these really are costs"
_ZERO_MENDS: Final = (
    "Give the legend {'0': WALL} (--legend 0=wall on the command line) if 0 is blocked, such as "
    "{'0': 1, '1': WALL} (--legend 0=1,1=wall) if 0 is free, or " + _AS_COSTS
)
_NEGATIVE_MEND: Final = (
    "to make walls of such cells, give the legend {{'{weight}': WALL}}, or --legend={weight}=wall "
    "on the command line"
)
_LOOKALIKE_MENDS: Final = {
    "occupancy": _ZERO_MENDS,
    "zero walls": _ZERO_MENDS,
    "ROS picture": (
        "Give the legend {'254': 1, '205': WALL, '0': WALL} (--legend 254=1,205=wall,0=wall), or "
        + _AS_COSTS
    ),
    "ROS costmap": (
        "Give the legend {'0': 1, '253': WALL, '254': WALL, '255': WALL} "
        "(--legend 0=1,253=wall,254=wall,255=wall), or " + _AS_COSTS
    ),
}


def number_in(text: str) -> float | None:
    """The finite number that a cell or a legend's key spells, if it does."""
    try:
        number = float(text.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in text else None


def numeric_legend(legend: Legend) -> dict[float, float]:
    """The legend of a file that holds nothing but numbers."""
    numbered = {}
    for key, weight in legend.items():
        if (number := number_in(key)) is None:
            raise ValueError(f"it holds only numbers, so the legend's key {key!r} matches nothing")
        numbered[number] = weight
    return numbered


def relabelled(values: NDArray[Any], legend: dict[float, float]) -> NDArray[Any]:
    """The values with the legend's weights in their places, even where there was no data."""
    if not legend:
        return values
    result = np.ma.filled(values.astype(np.float32 if values.dtype == np.float32 else float), WALL)
    if values.dtype.kind == "b":
        result[~values] = WALL
    for number, weight in legend.items():
        np.copyto(result, weight, where=equal_as_stored(values, number))
    return np.asarray(result)


def file_weights(values: NDArray[Any], legend: dict[float, float]) -> Weights:
    """Checked weights, which may share the values' memory."""
    if values.dtype.kind not in "biuf":
        raise ValueError(f"weights must be real numbers or bools, not {values.dtype}")
    # A legend that only opens 0 would leave 1 open too, and send routes through the walls.
    opens_only_zero = 0 < legend.get(0, 0) < WALL and 1 not in legend
    if opens_only_zero and np.array_equal(
        np.unique(np.ma.masked_invalid(values).compressed()), (0, 1)
    ):
        raise ValueError(f"a map of only 0 and 1 does not say which is the wall. {_ZERO_MENDS}")
    is_settled = 0 in legend or 0 in legend.values()
    mends = Mends(_NEGATIVE_MEND, {} if is_settled else _LOOKALIKE_MENDS)
    return checked_weights(relabelled(values, legend), mends)
