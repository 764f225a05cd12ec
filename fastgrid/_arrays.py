"""Any array-like as a NumPy array of real numbers, masked where it has no data or a False."""

import os
import reprlib
from collections.abc import Mapping
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from ._core.bindings.terrain import check_size

# The attributes in which xarray, netCDF and HDF5 name the value that stands for no data.
_NO_DATA_ATTRIBUTES: Final = ("_FillValue", "missing_value", "nodata", "nodatavals")
_BOOLS: Final = frozenset((bool, np.bool_))


def real_array(values: Any, role: str = "weights") -> NDArray[Any]:
    """An array of real numbers or bools. A masked array, if any cell is to be a wall that way."""
    if type(values) is np.ndarray and values.dtype.kind in "biuf":
        return values
    if hasattr(values, "__dask_graph__") and hasattr(values, "dtype"):
        check_size(values.shape)  # before it is computed
    try:
        if type(values) is list or type(values) is tuple:
            array = _from_rows(values)
        else:
            array = _from_container(values)
        if array.dtype.kind == "O" and None not in array.flat:  # such as integers past int64
            array = _mask_false(array.astype(np.float64), array)
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(
            f"{role} must be rows of numbers, all of one length, not {reprlib.repr(values)}"
            + _hint(values)
        ) from error
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"{role} must be real numbers or bools, not {array.dtype} as in {reprlib.repr(values)}"
            + _hint(values, array.dtype.kind in "US")
        )
    return array if hasattr(array, "mask") else np.asarray(array)


def _from_rows(rows: list[Any] | tuple[Any, ...]) -> NDArray[Any]:
    has_masks = any(isinstance(row, np.ma.MaskedArray) for row in rows if type(row) is not list)
    array = np.ma.asarray(rows) if has_masks else np.asarray(rows)
    return _mask_false(array, rows) if array.dtype.kind in "iuf" else array


def _from_container(values: Any) -> NDArray[Any]:
    source = values
    if hasattr(values, "__dask_graph__"):
        # Converting a lazy array, on its own or inside an xarray, would drop its mask.
        source = getattr(values, "data", values)
        source = source.compute() if hasattr(source, "compute") else source
    array: NDArray[Any] = np.asanyarray(source)
    if array.dtype.kind == "O" and hasattr(values, "isna"):  # pandas' NA is no number
        array = np.where(values.isna(), np.nan, array)
    attributes = getattr(values, "attrs", None)
    if isinstance(attributes, Mapping) and array.dtype.kind in "iuf":
        for name in _NO_DATA_ATTRIBUTES:
            no_data = np.ravel(attributes.get(name, ()))
            for value in no_data if no_data.dtype.kind in "iuf" else ():
                array = np.ma.masked_array(array, equal_as_stored(array, value))
    return array


def equal_as_stored(array: NDArray[Any], value: float) -> NDArray[np.bool_]:
    """Where the array holds this value, as nearly as its dtype can."""
    with np.errstate(over="ignore"):
        stored = array.dtype.type(value) if array.dtype.kind == "f" else value
    return np.asarray(np.asarray(array) == stored)


def _mask_false(array: NDArray[Any], original: Any) -> NDArray[Any]:
    """False is a wall, but beside numbers NumPy has made it a cost of 0."""
    if np.count_nonzero(array) == array.size:
        return array
    cells = np.asarray(original, object)
    zeros = np.asarray(np.asarray(array) == 0)
    if _BOOLS.isdisjoint(map(type, cells[zeros])):
        return array
    zeros[zeros] = [type(cell) in _BOOLS for cell in cells[zeros]]
    return np.ma.masked_array(array, zeros)


def _hint(values: Any, is_text: bool = False) -> str:
    if hasattr(values, "toarray"):
        return (
            "; for a sparse matrix pass weights.toarray(), or if its empty cells are walls "
            "np.ma.masked_equal(weights.toarray(), 0)"
        )
    if isinstance(values, np.lib.npyio.NpzFile):
        return f"; an .npz holds named arrays, so pass weights[name] for one of {values.files}"
    if hasattr(values, "weights"):
        return "; pass its .weights"
    if isinstance(values, os.PathLike) or (isinstance(values, str) and os.path.isfile(values)):
        return "; for a file use read_map(file).weights"
    return "; for a map of characters use parse_map(text).weights" if is_text else ""
