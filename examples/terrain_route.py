"""The quickest walk over a landscape and back, and which hut is nearest from each place.

With a file's name as its argument, it also draws them; that needs matplotlib.
"""

import sys

import numpy as np

import fastgrid

METRES = 30.0  # on a cell's side
HUTS = [(40, 45), (365, 350), (70, 330), (300, 70), (200, 200)]


def landscape(size: int = 400) -> np.ndarray:
    """Heights in metres, from a few dozen random waves. Below 0 is a lake."""
    rng = np.random.default_rng(3)
    rows, cols = np.indices((size, size))
    height = np.full((size, size), 140.0)
    for length in np.geomspace(300, 25, 30):
        angle, phase = rng.uniform(0, 2 * np.pi, 2)
        along = rows * np.sin(angle) + cols * np.cos(angle)
        height += 0.2 * length * np.sin(2 * np.pi * along / length + phase)
    return height


def draw(
    height: np.ndarray, walks: list[fastgrid.Path], flow: fastgrid.FlowField, file: str
) -> None:
    from matplotlib.colors import LightSource
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.7), layout="constrained")
    left, right = figure.subplots(ncols=2)
    shade = LightSource().hillshade(height, vert_exag=2, dx=METRES, dy=METRES)
    for ax, title in (
        (left, "The quickest walks"),
        (right, "The nearest hut, and each quarter hour from it"),
    ):
        ax.imshow(shade, cmap="gray", vmin=-0.6)
        ax.imshow(np.where(height < 0, 1.0, np.nan), cmap="Blues", vmin=0, vmax=1.8)
        ax.set(title=title, xticks=[], yticks=[])
    for walk, name, colour in zip(walks, ("Out", "Back"), ("tab:red", "tab:purple"), strict=True):
        left.plot(walk.cols, walk.rows, color=colour, label=f"{name}, {walk.cost / 3600:.2f} hours")
    left.legend(loc="upper right")
    right.imshow(np.ma.masked_less(flow.nearest, 0), cmap="Set2", alpha=0.55, interpolation="none")
    right.contour(flow.cost / 3600, np.arange(0.25, 4, 0.25), colors="black", linewidths=0.4)
    right.plot(*np.argwhere(flow.cost == 0).T[::-1], "k^")
    figure.savefig(file, dpi=90, bbox_inches="tight")


def main() -> None:
    height = landscape()
    grid = fastgrid.Grid(height >= 0, fastgrid.Moves(16, cell_size=METRES).with_slope(height))
    huts = grid.nearest_open(HUTS)

    walks = [grid.astar(huts[0], huts[1]), grid.astar(huts[1], huts[0])]
    for walk in walks:
        kilometres = np.hypot(*np.diff(walk, axis=0).T).sum() * METRES / 1000
        climb = np.diff(height[walk.rows, walk.cols]).clip(0).sum()
        print(f"{kilometres:.1f} km in {walk.cost / 3600:.2f} hours, climbing {climb:.0f} m")
    if sys.argv[1:]:
        draw(height, walks, grid.flow_field(huts), sys.argv[1])


if __name__ == "__main__":
    main()
