"""The colours that plots, PNG files and the terminal share."""

import colorsys

import numpy as np
from numpy.typing import NDArray

from ._types import Weights
from ._weights import open_cells

type Colour = tuple[int, int, int]

WALL_COLOUR: Colour = (50, 55, 64)  # any bluer, and a 256-colour terminal shows it as teal
ROUTE_COLOUR: Colour = (222, 36, 64)
START_COLOUR: Colour = (16, 150, 72)
GOAL_COLOUR: Colour = (124, 58, 237)
EXPLORED_COLOUR: Colour = (40, 150, 235)
EXPLORED_OPACITY = 0.3
# From the cheapest ground to the dearest, which stays well lighter than a wall.
GROUND_COLOURS: tuple[Colour, ...] = ((250, 247, 236), (226, 204, 146), (166, 122, 76))

_GOLDEN_TURN = 0.381966


def cost_range(weights: Weights) -> tuple[float, float]:
    """Return the weights that get the first and the last ground colour."""
    costs = weights[open_cells(weights)]
    if costs.size == 0:
        return 1.0, 2.0
    cheapest = float(costs.min())
    # A few very dear cells must not wash out the rest.
    for dear in (np.quantile(costs, 0.98, method="lower"), costs.max()):
        if dear > cheapest:
            return cheapest, float(dear)
    return cheapest, 2 * cheapest + 1


def ground_ramp() -> NDArray[np.uint8]:
    """Return 256 RGB colours that run through `GROUND_COLOURS`."""
    positions = np.linspace(0, len(GROUND_COLOURS) - 1, 256)
    stops = np.arange(len(GROUND_COLOURS))
    channels = [np.interp(positions, stops, channel) for channel in np.transpose(GROUND_COLOURS)]
    return np.stack(channels, axis=-1).round().astype(np.uint8)


def paint_terrain(weights: Weights) -> NDArray[np.uint8]:
    """Return an RGB picture with a pixel for each cell."""
    cheap, dear = cost_range(weights)
    share = (np.fmin(weights, dear, dtype=np.float64) - cheap) / (dear - cheap)
    pixels: NDArray[np.uint8] = ground_ramp()[(share * 255).astype(np.uint8)]
    pixels[~open_cells(weights)] = WALL_COLOUR
    return pixels


def tint_explored(pixels: NDArray[np.uint8], explored: NDArray[np.bool_]) -> None:
    tinted = pixels[explored] * (1 - EXPLORED_OPACITY)
    pixels[explored] = tinted + np.multiply(EXPLORED_COLOUR, EXPLORED_OPACITY)


def piece_colour(index: int) -> Colour:
    """Return a colour whose hue is far from those of the pieces just before and after."""
    red, green, blue = colorsys.hsv_to_rgb((0.08 + index * _GOLDEN_TURN) % 1, 0.6, 0.92)
    return round(red * 255), round(green * 255), round(blue * 255)
