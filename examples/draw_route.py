"""Draw the cheapest route over generated hills and lakes.

python examples/draw_route.py docs/images/route.png
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import fastgrid

SHAPE = (300, 720)
START, GOAL = (255, 90), (70, 680)
CONTOURS = np.arange(0.42, 1, 0.08)


def generate_heights(seed: int) -> NDArray[np.float64]:
    """Return rolling land from 0 to 1: noise with its short waves damped."""
    noise = np.random.default_rng(seed).normal(size=SHAPE)
    frequency = np.hypot(np.fft.fftfreq(SHAPE[0])[:, np.newaxis], np.fft.rfftfreq(SHAPE[1]))
    heights = np.fft.irfft2(np.fft.rfft2(noise) / (1 + (frequency * 70) ** 2) ** 1.6, SHAPE)
    heights -= heights.min()
    heights /= heights.max()
    return heights


def main(destination: str) -> None:
    heights = generate_heights(seed=1)
    terraces = np.digitize(heights, CONTOURS)
    weights = 1.0 + terraces
    weights[heights < 0.33] = fastgrid.WALL
    path = fastgrid.astar(weights, START, GOAL, moves=8)

    figure = Figure(figsize=(SHAPE[1] / 100, SHAPE[0] / 100))
    ax = figure.add_axes((0, 0, 1, 1))
    fastgrid.plot(weights, path, ax=ax)
    ax.contour(heights, CONTOURS, colors="#8a6a3c", linewidths=0.4, alpha=0.6, zorder=1)
    ax.set_axis_off()
    figure.savefig(destination, dpi=100)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "route.png")
