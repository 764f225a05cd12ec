"""Weights saved with ``numpy.save``."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import open_memmap
from numpy.typing import NDArray

from .._core.bindings.terrain import check_shape
from ._characters import Legend
from ._map import Map
from ._numbers import file_weights, numeric_legend


def load_array(path: Path) -> NDArray[Any]:
    # Mapping never unpickles, and checks the header against the file before allocating.
    try:
        with np.errstate(over="ignore"):
            mapped = open_memmap(path, mode="r")
    except OSError:
        raise
    except Exception as error:  # a damaged header fails in many ways
        raise ValueError(
            f"it is truncated, or not an array of numbers written by numpy.save ({error})"
        ) from error
    check_shape(mapped.shape)
    return mapped


def read_npy(path: Path, legend: Legend) -> Map:
    mapped = load_array(path)
    weights = file_weights(mapped, numeric_legend(legend))
    # The result must not change, or fault, when the file does.
    return Map(np.array(weights) if np.may_share_memory(weights, mapped) else weights)
