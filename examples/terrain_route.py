"""The quickest walk over a landscape, at Tobler's hiking speed for each cell's slope."""

import numpy as np

import fastgrid

METRES = 30.0  # on a cell's side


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


def main() -> None:
    height = landscape()
    slope = np.hypot(*np.gradient(height, METRES))
    metres_an_hour = 6000 * np.exp(-3.5 * (slope + 0.05))
    hours_a_metre = np.ma.masked_where(height < 0, 1 / metres_an_hour)

    dry = np.argwhere(height >= 0)
    moves = fastgrid.Moves(8, cost="mean", cell_size=METRES)
    path = fastgrid.astar(hours_a_metre, dry[0], dry[-1], moves=moves, closest=True)

    kilometres = np.hypot(*np.diff(path, axis=0).T).sum() * METRES / 1000
    climb = np.diff(height[path.rows, path.cols]).clip(0).sum()
    print(f"{kilometres:.1f} km in {path.cost:.1f} hours, climbing {climb:.0f} m")
    print(f"{len(fastgrid.smooth(hours_a_metre, path))} waypoints for {len(path)} cells")


if __name__ == "__main__":
    main()
