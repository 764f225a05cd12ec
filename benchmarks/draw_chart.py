"""Draws the README's chart: python benchmarks/draw_chart.py RATIOS.json docs/images/ratios.png"""

import json
import statistics
import sys
from pathlib import Path

import matplotlib.pyplot as plt

ROWS = {
    "One-shot, weighted maps": "One-shot, weighted",
    "One-shot, 4 moves, the Moving AI maps": "One-shot, walls only, 4 moves",
    "One-shot, 8 moves, game, street, room and wide-maze maps": "One-shot, game maps, 8 moves",
    "Prepared, weighted maps": "Prepared, weighted",
    "Prepared, 8 moves, game, street, room and wide-maze maps": "Prepared, game maps, 8 moves",
}


def draw(ratios, picture):
    figure, axes = plt.subplots(figsize=(7.5, 2.8), layout="constrained")
    for row, title in enumerate(ROWS):
        values = list(ratios[title].values())
        mean = statistics.geometric_mean(values)
        axes.barh(row, mean - 1, 0.7, left=1, color="#9cc3e6")
        axes.plot(values, [row + 0.15] * len(values), ".", color="#17456e", markersize=5)
        axes.text(1.05, row, f"{mean:.1f}x" if mean < 10 else f"{mean:.0f}x", va="center")
    axes.set(xscale="log", xlim=(1, None), yticks=range(len(ROWS)), yticklabels=ROWS.values())
    axes.set_xlabel("times faster than the fastest peer (bar: geometric mean; dot: one map)")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    draw(json.loads(Path(sys.argv[1]).read_text()), sys.argv[2])
