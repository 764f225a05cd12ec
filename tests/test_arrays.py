"""The arrays that people have: other libraries' containers, and codes that are not costs."""

import dask.array
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xarray
from test_known_faults import find  # noqa: F401

import fastgrid
from fastgrid import WALL, Grid

# ruff: noqa: F811
HOLED = np.array([[1, 0, 1], [1, 2, 1]])


def with_hole(value, dtype):
    return np.where(HOLED == 0, value, HOLED).astype(dtype)


NO_DATA = {
    "Dask, masked": dask.array.ma.masked_equal(dask.array.from_array(HOLED, chunks=2), 0),
    "xarray of masked Dask": xarray.DataArray(
        dask.array.ma.masked_equal(dask.array.from_array(HOLED), 0)
    ),
    "_FillValue": xarray.DataArray(with_hole(0, "f4"), attrs={"_FillValue": 0}),
    "nodata": xarray.DataArray(with_hole(-9999, "i2"), attrs={"nodata": -9999.0}),
    "nodata, rounded": xarray.DataArray(with_hole(0.1, "f4"), attrs={"nodata": np.float64(0.1)}),
    "nodatavals": xarray.DataArray(with_hole(255, "u1"), attrs={"nodatavals": (255,)}).chunk(),
    "pandas' NA": pd.DataFrame([[1, None, 1], [1, 2, 1]], dtype="Int64"),
    "a column of bools": pd.DataFrame({"a": [1, 1], "b": [False, 2], "c": [True, True]}),
}


@pytest.mark.parametrize("name", NO_DATA)
def test_no_data_is_a_wall(find, name):
    assert find(NO_DATA[name], (0, 0), (0, 2)).cost == 5


@pytest.mark.parametrize("name", NO_DATA)
def test_no_data_is_a_wall_in_an_edit(name):
    grid = Grid(np.ones((4, 4)))
    grid[:2, :3] = NO_DATA[name]
    assert grid.astar((0, 0), (0, 2)).cost == 5


def test_a_lazy_array_past_the_limit_is_not_computed():
    with pytest.raises(ValueError, match="the limit is"):
        fastgrid.astar(dask.array.ones((10**5, 10**5), chunks=10**4), (0, 0), (0, 1))


def test_hints_fit_the_container(tmp_path):
    np.savez(tmp_path / "a.npz", costs=HOLED)
    with np.load(tmp_path / "a.npz") as archive:
        for weights, hint in [
            (scipy.sparse.csr_array(HOLED), "toarray"),
            (scipy.sparse.csr_matrix(HOLED), "toarray"),
            (archive, r"weights\[name\] for one of \['costs'\]"),
            (tmp_path / "a.npz", "read_map"),
        ]:
            with pytest.raises((TypeError, ValueError), match=hint):
                fastgrid.astar(weights, (0, 0), (0, 1))


def tcod_costs():
    costs = np.ones((5, 7), int)
    costs[:4, 3], costs[4, 0] = 0, 10
    return costs


def dungeon(size, levels):
    costs = np.random.default_rng(0).choice(levels, (size, size))
    costs[size // 2, 1:] = 0
    return costs


def costmap(size):
    apart = np.abs(np.indices((size, size)) - size // 2).max(axis=0)
    ramp = 252 * np.exp(-0.4 * np.maximum(apart - size // 8, 0))
    bands = [apart < size // 20, apart < size // 12, apart < size // 8]
    return np.select(bands, [255, 254, 253], ramp).astype(np.uint8)


CODES = {
    "tcod": tcod_costs(),
    "tcod, as a list": tcod_costs().tolist(),
    "tcod, scattered walls": np.random.default_rng(0).choice([0, 0, 1, 1, 1, 1, 1, 1, 5], (99, 99)),
    "tcod, mixed ground": dungeon(30, [1, 2, 3]),
    "tcod, large and dear": dungeon(700, [100, 300, 1000]),
    "ROS picture": np.uint8([[254, 0, 254], [254, 205, 254]]),
    "ROS picture, no obstacle": np.uint8([[254, 205, 254]]),
    "ROS costmap": costmap(40),
    "ROS costmap, large": costmap(400),
}


@pytest.mark.parametrize("name", CODES)
def test_codes_for_obstacles_are_not_taken_for_costs(find, name):
    with pytest.raises(ValueError, match="looks like an occupancy map"):
        find(CODES[name], (0, 0), (0, 1))
    assert find(np.float32(CODES[name]), (0, 0), (0, 1)) is not None


@pytest.mark.parametrize(
    ("name", "mend", "walls"),
    [
        ("tcod", "np.where(grid == 0, fastgrid.WALL, grid)", [0]),
        ("ROS picture", "grid == 254", [0, 205]),
        ("ROS costmap", "np.where(grid >= 253, fastgrid.WALL, 1.0 + grid)", [253, 254, 255]),
    ],
)
def test_the_error_gives_the_line_that_converts(name, mend, walls):
    grid = CODES[name]
    with pytest.raises(ValueError, match="occupancy") as refusal:
        Grid(grid)
    assert f"`{mend}`" in str(refusal.value)
    assert np.array_equal(Grid(eval(mend))[:, :] == WALL, np.isin(grid, walls))


@pytest.mark.parametrize("size", [8, 30, 300])
def test_noise_and_photographs_pass(size):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        relief = np.add.outer(*np.sin(rng.uniform(3, 9, (2, 1)) * np.linspace(0, 1, size)))
        photograph = (128 + 80 * relief + rng.normal(0, 9, relief.shape)).clip(0, 255)
        noises = (rng.integers(0, top, (size, size)) for top in (5, 10, 256, 5000))
        for costs in (photograph.astype(np.uint8), *noises):
            assert np.array_equal(Grid(costs)[:, :], costs)


def test_a_mask_in_any_layout():
    mask = np.random.default_rng(0).random((700, 333)) < 0.5
    odd_bytes = (mask * np.uint8(7)).view(bool)
    for view in (mask, mask.T, mask[::-2, 1::3], np.broadcast_to(mask[0], (9, 333)), odd_bytes):
        assert np.array_equal(fastgrid.Grid(view)[:, :], np.where(view, 1, np.inf))
