"""Lower bounds on the length of a route, derived from the steps that make it."""

import itertools
import math
from collections.abc import Sequence

type Pair = tuple[float, float]
type Metric = tuple[bool, list[Pair]]
"""Whether it is Euclidean, and factors for |drow| and |dcol|; the greatest of the sums counts."""


def metrics_for(steps: Sequence[Pair], lengths: Sequence[float], cell_size: Pair) -> list[Metric]:
    """The tightest, Manhattan, Euclidean, Chebyshev and octile bounds, in the core's order."""
    if min(lengths) == 0:  # a factor makes some step free
        return [(False, [(0, 0)])] * 5
    spans = [(abs(drow), abs(dcol)) for drow, dcol in steps]
    height, width = cell_size
    diagonal = math.hypot(height, width)
    shapes: list[Metric] = [
        (False, _hull_facets(spans, lengths)),
        (False, [(height, width)]),
        (True, [(height, width)]),
        (False, [(height, 0), (0, width)]),
        (False, [(height, diagonal - height), (diagonal - width, width)]),
    ]
    return [_fitted(shape, spans, lengths) for shape in shapes]


def _fitted(metric: Metric, spans: Sequence[Pair], lengths: Sequence[float]) -> Metric:
    """The metric, scaled as high as it goes without any step measuring more than its length."""
    euclidean, factors = metric

    def measure(rows: float, cols: float) -> float:
        if euclidean:
            return math.hypot(factors[0][0] * rows, factors[0][1] * cols)
        return max(per_row * rows + per_col * cols for per_row, per_col in factors)

    scale = min(length / measure(*span) for span, length in zip(spans, lengths, strict=True))
    return euclidean, [(scale * per_row, scale * per_col) for per_row, per_col in factors]


def _hull_facets(spans: Sequence[Pair], lengths: Sequence[float]) -> list[Pair]:
    """The edges of the convex hull of how far each step goes for a unit of length.

    The hull is mirrored in both axes, so one quadrant describes it.
    """
    reaches = [
        (rows / size, cols / size) for (rows, cols), size in zip(spans, lengths, strict=True)
    ]
    # Moves that keep to one axis put no limit on the other, so any reach will do for it.
    most_rows = max(rows for rows, _ in reaches) or max(cols for _, cols in reaches)
    most_cols = max(cols for _, cols in reaches) or most_rows
    hull = [(0.0, most_cols)]
    inner = sorted({reach for reach in reaches if all(reach)}, key=lambda p: (p[0], -p[1]))
    for point in [*inner, (most_rows, 0.0)]:
        while len(hull) > 1 and not _bulges(hull[-2], hull[-1], point):
            hull.pop()
        hull.append(point)
    facets = []
    for (rows_a, cols_a), (rows_b, cols_b) in itertools.pairwise(hull):
        area = rows_b * cols_a - rows_a * cols_b
        if area > 0:
            facets.append((max(cols_a - cols_b, 0) / area, (rows_b - rows_a) / area))
    return facets


def _bulges(before: Pair, middle: Pair, after: Pair) -> bool:
    """Whether `middle` lies beyond the line between the others, seen from the origin."""
    return (middle[0] - before[0]) * (after[1] - before[1]) < (middle[1] - before[1]) * (
        after[0] - before[0]
    )
