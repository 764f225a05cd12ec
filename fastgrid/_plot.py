"""Drawing a grid and a route with matplotlib."""

from __future__ import annotations  # so that reading plot's signature needs no matplotlib

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from matplotlib import pyplot
lazy from matplotlib.axes import Axes
lazy from matplotlib.colors import ListedColormap
lazy from matplotlib.ticker import MaxNLocator

from . import _palette as palette
from ._core.bindings.arguments import refuse_ambiguous
from ._core.bindings.path import Path
from ._extras import require
from ._types import Weights
from ._weights import checked_weights, open_cells


def plot(
    weights: ArrayLike,
    path: ArrayLike | None = None,
    *,
    explored: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the weights, the walls, the explored cells and a route. Needs the extra ``plot``.

    Dearer ground is darker, and row 0 is at the top. The first image on the axes holds the
    weights, so ``ax.figure.colorbar(ax.images[0])`` adds their scale.

    Args:
        weights: A grid, as `astar` takes it.
        path: A `Path`, or any (row, col) cells such as the waypoints from `smooth`.
        explored: A bool array of the grid's shape, such as `Grid.search` gives.
        ax: Where to draw. By default, on a new pyplot figure.

    >>> import fastgrid
    >>> mud = fastgrid.read_map("examples/maps/mud.txt")
    >>> ax = fastgrid.plot(mud.weights, fastgrid.astar(mud.weights, mud.start, mud.goal))
    >>> [line.get_label() for line in ax.lines]
    ['route', 'start', 'goal']
    """
    require("matplotlib", "fastgrid.plot")
    grid = checked_weights(weights)
    cells = None if path is None else _checked_cells(path, grid.shape)
    mask = None if explored is None else _checked_mask(explored, grid.shape)
    if ax is None:
        _, ax = pyplot.subplots(layout="constrained")

    _draw_terrain(ax, grid, mask)
    if cells is not None:
        wrap = path.moves.wrap if isinstance(path, Path) else (False, False)
        _draw_route(ax, cells, grid.shape, wrap)
    ax.set(xlabel="col", ylabel="row")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    return ax


def _checked_cells(path: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64] | None:
    refuse_ambiguous(path, "path")
    cells = np.asarray(path, dtype=np.float64)
    if cells.size == 0:
        return None
    if cells.ndim != 2 or cells.shape[1] != 2:
        raise ValueError(f"path has shape {cells.shape}; give (row, col) pairs, shape (n, 2)")
    outside = ((cells < 0) | (cells >= shape)).any(axis=1)
    if outside.any():
        row, col = cells[outside.argmax()]
        raise IndexError(
            f"the path's cell ({row:g}, {col:g}) is outside a grid of shape {shape}; "
            "cells are (row, col)"
        )
    return cells


def _checked_mask(explored: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    mask = np.asarray(explored)
    if mask.shape != shape or mask.dtype != np.bool_:
        raise ValueError(
            f"explored is a {mask.dtype} array of shape {mask.shape}; "
            f"give a bool array of the grid's shape, {shape}"
        )
    return mask


def _unit_rgb(colour: palette.Colour) -> tuple[float, float, float]:
    red, green, blue = colour
    return red / 255, green / 255, blue / 255


def _draw_terrain(ax: Axes, weights: Weights, explored: NDArray[np.bool_] | None) -> None:
    colours = ListedColormap(palette.ground_ramp() / 255)
    cheap, dear = palette.cost_range(weights)
    ax.imshow(
        np.where(open_cells(weights), weights.astype(np.float64), np.nan),
        cmap=colours.with_extremes(bad=_unit_rgb(palette.WALL_COLOUR)),
        vmin=cheap,
        vmax=dear,
        origin="upper",
        # Shrinking colours, not weights, keeps walls thinner than a pixel in the picture.
        interpolation_stage="rgba",
    )
    if explored is not None:
        tint = np.empty((*explored.shape, 4), dtype=np.uint8)
        tint[..., :3] = palette.EXPLORED_COLOUR
        tint[..., 3] = explored * np.uint8(255 * palette.EXPLORED_OPACITY)
        ax.imshow(tint, origin="upper")


def _draw_route(
    ax: Axes, cells: NDArray[np.float64], shape: tuple[int, ...], wrap: tuple[bool, bool]
) -> None:
    # A step over a wrapping edge would draw a line across the whole map: lift the pen there.
    crosses_edge = ((2 * np.abs(np.diff(cells, axis=0)) > shape) & wrap).any(axis=1)
    broken = np.insert(cells, np.flatnonzero(crosses_edge) + 1, np.nan, axis=0)
    ax.plot(
        broken[:, 1],
        broken[:, 0],
        color=_unit_rgb(palette.ROUTE_COLOUR),
        linewidth=3 if max(shape) <= 64 else 1.8,
        solid_capstyle="round",
        label="route",
    )
    ends = (
        ("start", cells[0], "o", palette.START_COLOUR),
        ("goal", cells[-1], "D", palette.GOAL_COLOUR),
    )
    for label, (row, col), marker, colour in ends:
        ax.plot(
            [col],
            [row],
            marker,
            color=_unit_rgb(colour),
            markersize=9,
            markeredgecolor="white",
            clip_on=False,
            label=label,
        )
