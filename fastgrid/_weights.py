"""The one way from any array-like, or a file's numbers, to the core's checked float32."""

from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import real_array
from ._constants import WALL
from ._core.bindings.terrain import Terrain, check_shape, weigh_mask
from ._core.grid.lookalikes import lookalike
from ._moves import STANDARD, MovesLike, as_moves
from ._types import Weights

_ARRAY: Final = np.ndarray
_FLOAT32: Final = np.dtype(np.float32)
LARGEST: Final = np.finfo(np.float32).max
_WALL_BITS: Final = np.float32(WALL).view(np.uint32)
_BLOCK_CELLS: Final = 1 << 16


class Mends(NamedTuple):
    """What errors advise, which differs between arrays and files."""

    negative: str  # may quote the {weight}
    lookalikes: dict[str, str]  # by kind; a kind that is left out passes as costs


_ROS_UNKNOWN: Final = 205
_SIGNS: Final = {
    "occupancy": "its open cells are mostly 0, or just 0 and one other value",
    "zero walls": "its zeros lie as walls would, which is what they are to tcod",
    "ROS picture": "it holds just the greys of a ROS map, 254 free, 0 occupied and 205 unknown",
    "ROS costmap": "as in a ROS costmap, it has 0 for free space and bands of 253 and 254",
}
_ZERO_MENDS: Final = (
    "Pass `grid == 0` if 0 is free, `grid != 0` if 0 is blocked, "
    "`np.where(grid == 0, fastgrid.WALL, grid)` to keep the other costs too, "
)
_AS_COSTS: Final = 'or `grid.astype("float32")` if these really are costs'
ARRAY_MENDS: Final = Mends(
    "to make walls of such cells, pass np.where(weights < 0, fastgrid.WALL, weights)",
    {
        "occupancy": _ZERO_MENDS + _AS_COSTS,
        "zero walls": _ZERO_MENDS + _AS_COSTS,
        "ROS picture": f"Pass `grid == 254`, {_AS_COSTS}",
        "ROS costmap": f"Pass `np.where(grid >= 253, fastgrid.WALL, 1.0 + grid)`, {_AS_COSTS}",
    },
)


def terrain_of(weights: Any, moves: MovesLike, mends: Mends = ARRAY_MENDS) -> Terrain:
    """Checked weights, ready to search. C-ordered float32 is not copied."""
    # The common case comes first and calls nothing: this is much of the time of a short query.
    rules = STANDARD[moves] if type(moves) is int and moves in STANDARD else as_moves(moves)
    if type(weights) is _ARRAY and weights.dtype is _FLOAT32:
        try:
            return Terrain(weights, rules)
        except ValueError, BufferError:
            pass  # not C-ordered, or an error that the general way below explains
    given = real_array(weights)
    check_shape(given.shape)
    converted = as_float32(given)
    try:
        terrain = Terrain(converted, rules)
    except ValueError:
        _refuse_negative(given, mends)
        raise
    if terrain.lowest in (0, _ROS_UNKNOWN) and (given.dtype.kind, given.itemsize) != ("f", 4):
        if given.dtype.kind == "f":
            _refuse_negative(given, mends)  # one too small for float32 has become -0.0
        kind = lookalike(converted)
        if kind in mends.lookalikes:
            raise ValueError(
                f"this grid looks like an occupancy map: {_SIGNS[kind]}. Read as costs, its "
                f"obstacles would be walked through. {mends.lookalikes[kind]}"
            )
    return terrain


def checked_weights(weights: ArrayLike, mends: Mends = ARRAY_MENDS) -> Weights:
    """The weights as C-ordered float32, which may be the caller's own array."""
    return terrain_of(weights, 4, mends).weights


def owned_weights(weights: ArrayLike) -> Weights:
    """The same, as an array that nobody else holds."""
    given = real_array(weights)
    checked = checked_weights(given)
    return checked.copy() if np.may_share_memory(checked, given) else checked


def open_cells(weights: Weights) -> NDArray[np.bool_]:
    """Where checked weights are not walls."""
    return weights < LARGEST


def as_float32(given: NDArray[Any]) -> Weights:
    """A 2D array as C-ordered float32, with False and masked cells as walls."""
    mask: Any = getattr(given, "mask", None)
    data = np.asarray(given)
    if mask is None and data.dtype == _FLOAT32 and data.flags.c_contiguous and data.flags.aligned:
        return data
    result = np.empty(data.shape, np.float32)
    # Blocks let Ctrl-C in, and keep a transposing copy within the cache.
    width = min(data.shape[1], 128 if abs(data.strides[0]) < abs(data.strides[1]) else 1 << 22)
    height = max(_BLOCK_CELLS // width, 1)
    with np.errstate(over="ignore", under="ignore", invalid="ignore"):
        for row in range(0, data.shape[0], height):
            for col in range(0, data.shape[1], width):
                block = np.s_[row : row + height, col : col + width]
                if data.dtype.kind == "b":
                    weigh_mask(np.ascontiguousarray(data[block]), result[block])
                else:
                    result[block] = data[block]
                if mask is not None:
                    _wall_off(result[block], np.broadcast_to(mask, data.shape)[block])
    return result


def _wall_off(weights: Weights, mask: NDArray[np.bool_]) -> None:
    """On the bits, since `np.copyto(where=)` is five times slower if the mask is scattered."""
    if mask.any():
        bits = weights.view(np.uint32)
        change = bits ^ _WALL_BITS
        change *= mask
        bits ^= change


def _refuse_negative(given: NDArray[Any], mends: Mends) -> None:
    negative = np.ma.filled(given < 0, False)
    if negative.any():
        cell = tuple(map(int, np.unravel_index(negative.argmax(), given.shape)))
        weight = str(given[cell]).removesuffix(".0")
        raise ValueError(
            f"the weight at {cell} is negative ({weight}); {mends.negative.format(weight=weight)}"
        ) from None
