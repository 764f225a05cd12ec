import math

import pytest

import fastgrid
from fastgrid import astar_implicit

HUGE = (10**9, 10**9)


def test_a_huge_world():
    far = 10**9 - 1
    path = astar_implicit(HUGE, (far, far), (far - 3, far - 4), moves=8)
    assert (len(path), path[-1]) == (5, (far - 3, far - 4))
    assert path.cost == pytest.approx(3 * math.sqrt(2) + 1)


def test_callbacks_get_cells_and_move_indices():
    asked, priced = [], []

    def step_cost(source, target, move):
        priced.append((source, target, move))
        return 2

    path = astar_implicit(
        (1, 3), (0, 0), (0, 2), moves=[(0, -1), (0, 1)], blocked=asked.append, step_cost=step_cost
    )
    assert path.cost == 4
    assert sorted(asked) == [(0, 0), (0, 1), (0, 2)]
    assert priced == [((0, 0), (0, 1), 1), ((0, 1), (0, 2), 1)]


def test_an_inconsistent_heuristic_still_gives_the_optimum():
    prices = [[1, 1, 1, 9], [5, 1, 1, 1]]
    options = {"step_cost": lambda _, cell, __: prices[cell[0]][cell[1]]}
    path = astar_implicit(
        (2, 4), (0, 0), (0, 3), heuristic=lambda cell, _: 10 * (cell == (0, 1)), **options
    )
    assert path.cost == 11


def test_a_negative_heuristic_is_still_a_lower_bound():
    options = {"step_cost": lambda a, b, _: 50 if (a, b) == ((0, 0), (0, 1)) else 1}
    path = astar_implicit(
        (2, 2), (0, 0), (0, 1), heuristic=lambda cell, goal: -99 * (cell == goal), **options
    )
    assert path.cost == 3


@pytest.mark.parametrize("value", [-1, math.nan])
def test_a_bad_step_cost(value):
    with pytest.raises(ValueError, match=rf"step_cost\(\(0, 0\), \(0, 1\), 1\) returned {value}"):
        astar_implicit((1, 3), (0, 0), (0, 2), step_cost=lambda *_: value)


def test_other_bad_returns():
    with pytest.raises(TypeError, match="returned None; it must return a number"):
        astar_implicit((1, 3), (0, 0), (0, 2), step_cost=lambda *_: None)
    with pytest.raises(ValueError, match=r"heuristic.*nan"):
        astar_implicit((1, 3), (0, 0), (0, 2), heuristic=lambda *_: math.nan)
    with pytest.raises(ValueError, match="less than the move's length"):
        astar_implicit((1, 3), (0, 0), (0, 2), step_cost=lambda *_: 0.5, heuristic="euclidean")


def test_no_route():
    assert astar_implicit((1, 3), (0, 0), (0, 2), step_cost=lambda *_: math.inf) is None
    assert astar_implicit(HUGE, (0, 0), (5, 5), blocked=lambda cell: cell == (5, 5)) is None
    with pytest.raises(ValueError, match=r"start \(0, 0\) is blocked"):
        astar_implicit(HUGE, (0, 0), (5, 5), blocked=lambda _: True)


def test_the_limit():
    assert astar_implicit((1, 9), (0, 0), (0, 8), max_expanded=9).expanded == 9
    with pytest.raises(fastgrid.SearchLimitError, match="max_expanded=8"):
        astar_implicit((1, 9), (0, 0), (0, 8), max_expanded=8)


@pytest.mark.parametrize("name", ["blocked", "step_cost", "heuristic"])
@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt(), StopIteration()])
def test_exceptions_come_out_unchanged(name, error):
    def callback(cell, *_):
        if cell == (0, 2):
            raise error
        return 0

    with pytest.raises(type(error)) as caught:
        astar_implicit((1, 9), (0, 0), (0, 8), **{name: callback})
    assert caught.value is error


def test_a_callback_may_search():
    def heuristic(cell, goal):
        assert fastgrid.astar([[1, 1]], (0, 0), (0, 1)).cost == 1
        return astar_implicit((9, 9), cell, goal).cost

    assert astar_implicit((9, 9), (0, 0), (8, 8), heuristic=heuristic).cost == 16


@pytest.mark.parametrize(
    ("shape", "error"), [((0, 3), ValueError), ((2**40, 2**40), ValueError), (7, TypeError)]
)
def test_bad_shapes(shape, error):
    with pytest.raises(error, match="shape"):
        astar_implicit(shape, (0, 0), (0, 0))
