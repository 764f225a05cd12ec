"""The ways to name many cells, through every call that takes them."""

import numpy as np
import pandas as pd
import pytest
import xarray

import fastgrid
from fastgrid import WALL, Grid

ONES = np.ones((6, 7), np.float32)
CELLS = [(0, 3), (4, 5)]
MASK = np.zeros(ONES.shape, bool)
MASK[0, 3] = MASK[4, 5] = True
FORMS = {
    "tuples": tuple(CELLS),
    "array": np.array(CELLS, np.uint8),
    "arrays in a list": list(np.array(CELLS)),
    "set": set(CELLS),
    "mask": MASK,
    "mask as lists": MASK.tolist(),
    "masked mask": np.ma.masked_array(np.ones_like(MASK), ~MASK),
    "mask as an xarray": xarray.DataArray(MASK),
    "mask as a DataFrame": pd.DataFrame(MASK),
    "DataFrame": pd.DataFrame(CELLS, columns=["row", "col"], index=[9, 5]),
    "nullable DataFrame": pd.DataFrame(CELLS, dtype="Int64"),
    "Series": pd.Series(CELLS, index=[9, 5]),
    "keys": dict.fromkeys(CELLS).keys(),
}


def walled(cells):
    grid = Grid(ONES)
    grid[cells] = WALL
    return grid[:, :]


CALLS = {
    "astar": lambda cells: fastgrid.astar(ONES, (5, 0), cells),
    "implicit": lambda cells: fastgrid.astar_implicit(ONES.shape, (5, 0), cells),
    "sliced": lambda cells: (search := Grid(ONES).search((5, 0), cells)).step() and search.path,
    "batch": lambda cells: sorted(map(len, Grid(ONES).astar_many(cells, (5, 0)))),
    "distances": lambda cells: fastgrid.distance_field(ONES, cells).tolist(),
    "flow": lambda cells: fastgrid.flow_field(ONES, cells).cost.tolist(),
    "step": lambda cells: sorted(fastgrid.flow_field(ONES, (5, 0)).step(cells).tolist()),
    "smooth": lambda cells: sorted(fastgrid.smooth(ONES, cells)),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_names_the_same_cells(form, call):
    assert CALLS[call](FORMS[form]) == CALLS[call](CELLS)


@pytest.mark.parametrize("form", [form for form in FORMS if form != "tuples"])
def test_every_form_is_a_key(form):
    assert np.array_equal(walled(FORMS[form]) == WALL, MASK)


def test_cells_count_in_the_order_given_or_that_of_argwhere():
    grid = Grid(ONES)
    for cells, expected in [(MASK, CELLS), (pd.Series(CELLS[::-1]), CELLS[::-1])]:
        assert [path[0] for path in grid.astar_many(cells, (5, 0))] == expected


def test_a_row_of_a_dataframe_is_one_cell():
    row = FORMS["DataFrame"].iloc[1]
    assert fastgrid.astar(ONES, row, row) == [(4, 5)]
    assert np.argwhere(walled(row) == WALL).tolist() == [[4, 5]]


def test_rows_and_columns_as_a_key_keep_numpys_meaning():
    assert np.array_equal(walled(np.nonzero(MASK)) == WALL, MASK)
    assert np.array_equal(walled(([0, 4], [3, 5])) == WALL, MASK)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("cells", "error", "words"),
    [
        (np.nonzero(MASK), TypeError, "two ways.*the mask itself.*in a list"),
        ((pd.Series([0, 4]), pd.Series([3, 5])), TypeError, "two ways"),
        ({(0, 0): 5, (0, 5): 0}, TypeError, "dict.*keys.*values"),
        (MASK.T, IndexError, r"mask of shape \(7, 6\)"),
        (MASK.astype(int), TypeError, "must hold bools"),
        (pd.DataFrame([[0.5, 1]]), TypeError, "integers"),
        ({1, 2}, TypeError, "pair"),
    ],
    ids=range(7),
)
def test_unclear_forms_are_refused(call, cells, error, words):
    with pytest.raises(error, match=words):
        CALLS[call](cells)
