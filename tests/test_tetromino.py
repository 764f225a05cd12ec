import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from worlds import seeds

import fastgrid
from fastgrid import tetromino

EXAMPLE = "examples/maps/tetromino.txt"


def board(text):
    cells = np.array([list(row) for row in text.replace("/", " ").split()])
    start, target = (tuple(np.argwhere(cells == mark)[0].tolist()) for mark in "st")
    return cells != "o", start, target


def beside(cells):
    return {(r + dr, c + dc) for r, c in cells for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]}


def check_rules(is_open, start, target, pieces):
    occupied = {start}
    for piece in pieces:
        assert target not in occupied
        cells = set(piece)
        assert len(piece) == len(cells) == 4
        assert all(min(cell) >= 0 and is_open[cell] for cell in cells)
        assert not cells & occupied
        assert cells & beside(occupied)
        joined = {piece[0]}
        for _ in range(3):
            joined |= beside(joined) & cells
        assert joined == cells
        occupied |= cells
    assert target in occupied


def brute_force(is_open, start, target):
    """Breadth first over the sets of occupied cells, with no assumption about chains."""
    free = {tuple(cell) for cell in np.argwhere(is_open).tolist()} - {start}
    pieces = {frozenset([cell]) for cell in free}
    for _ in range(3):
        pieces = {piece | {cell} for piece in pieces for cell in beside(piece) & free - piece}
    touching = {piece: beside(piece) for piece in pieces}
    layer, count = {frozenset([start])}, 0
    while layer and not any(target in occupied for occupied in layer):
        layer = {
            occupied | piece
            for occupied in layer
            for piece, around in touching.items()
            if occupied.isdisjoint(piece) and not occupied.isdisjoint(around)
        }
        count += 1
    return count if layer else None


def count_pieces(is_open, start, target, **options):
    pieces = tetromino.solve(is_open, start, target, **options)
    if pieces is None:
        return None
    check_rules(is_open, start, target, pieces)
    return len(pieces)


@pytest.mark.parametrize(
    ("text", "fewest"),
    [
        ("s...t", 1),
        ("s....t", None),
        ("s......t/ooooooo.", 2),
        (".s...o/o.oo.t/..oo.o/......", 3),
        ("s" + "." * 23 + ("/" + "." * 24) * 14 + "/" + "." * 23 + "t", 10),
        ("t.s" + "." * 21 + "/ooo" + "." * 21 + ("/" + "." * 24) * 14, None),
    ],
)
def test_known_boards(text, fewest):
    assert count_pieces(*board(text)) == fewest


def test_the_example():
    with open(EXAMPLE) as file:
        assert count_pieces(*board(file.read())) == 24


@given(seeds, st.sampled_from([(5, 5), (4, 7), (3, 9), (2, 12)]))
def test_small_boards_against_brute_force(rng, shape):
    is_open = rng.random(shape) > 0.3
    start, target = map(tuple, rng.integers(shape, size=(2, 2)).tolist())
    is_open[start] = True
    assert count_pieces(is_open, start, target) == brute_force(is_open, start, target)


@given(seeds)
def test_corridors_with_pockets_against_brute_force(rng):
    """Here a chain can seem to change its phase by doubling back over itself."""
    is_open = rng.random((5, 13)) < np.array([0.1, 0.25, 1, 0.25, 0.1])[:, None]
    ends = (2, 0), (2, 12 - int(rng.integers(2)))
    is_open[:, ends[1][1] + 1 :] = False
    start = (2, int(rng.integers(3)))
    assert count_pieces(is_open, start, ends[1]) == brute_force(is_open, start, ends[1])


@pytest.mark.parametrize("density", [0, 0.25])
def test_large_boards_take_few_states(density):
    is_open = np.random.default_rng(0).random((300, 300)) >= density
    is_open[:5, :5] = is_open[-5:, -5:] = True
    assert count_pieces(is_open, (0, 0), (299, 299), max_states=100_000) == 150


def test_none_is_proved_without_entering_an_open_area_off_the_route():
    is_open = np.ones((300, 300), bool)
    is_open[:2] = False
    is_open[0, :7] = is_open[1, 4] = True
    assert count_pieces(is_open, (0, 0), (0, 6), max_states=1000) is None


def test_enclosed_is_told_from_not_fitting():
    assert tetromino.Search(*board("s.o.t")).enclosed
    assert not tetromino.Search(*board("s....t")).enclosed


def test_the_limit_is_an_error_and_not_a_none():
    with pytest.raises(fastgrid.SearchLimitError, match="limit of 50 states"):
        tetromino.solve(np.ones((2, 20_000)), (0, 0), (1, 19_999), max_states=50)


def test_steps_keep_to_their_budget():
    search = tetromino.Search(np.ones((30, 30)), (0, 0), (29, 29))
    assert not search.step(3)
    assert (search.expanded, len(search.chain), search.pieces) == (3, 2, None)
    assert search.step(10_000)
    assert search.chain == search.pieces == tetromino.solve(np.ones((30, 30)), (0, 0), (29, 29))


def test_ends():
    assert tetromino.solve([[1]], (0, 0), (0, 0)) == []
    assert tetromino.solve([[1, 1, 1, 1, np.inf]], (0, 0), (0, 4)) is None
    with pytest.raises(ValueError, match=r"start \(0, 0\) is a wall"):
        tetromino.solve([[np.inf, 1]], (0, 0), (0, 1))
    with pytest.raises(IndexError, match="goal"):
        tetromino.solve([[1, 1]], (0, 0), (0, 2))


def test_a_nook_that_tempts_chains_to_overlap():
    nook = "......../...oo.o./...ooo../.oo.o.../...o.o../....s..o/.o.oo.../.o.to..."
    is_open = np.pad(board(nook)[0], ((8, 0), (16, 0)), constant_values=True)
    assert count_pieces(is_open, (13, 20), (15, 19), max_states=100_000) == 7
