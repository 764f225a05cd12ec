"""Weights saved with ``numpy.save``."""

import warnings
from pathlib import Path

import numpy as np
from numpy.lib.format import open_memmap

from .._weights import checked_weights
from ._map import Map


def read_npy(path: Path) -> Map:
    # Mapping never unpickles, and checks the header against the file before allocating.
    try:
        with warnings.catch_warnings(action="ignore"):
            mapped = open_memmap(path, mode="r")
    except OSError:
        raise
    except Exception as error:  # a damaged header fails in many ways
        raise ValueError(
            f"it is truncated, or not an array of numbers written by numpy.save ({error})"
        ) from error
    try:
        weights = checked_weights(mapped)
    except TypeError as error:
        raise ValueError(str(error)) from error
    # The result must not change, or fault, when the file does.
    return Map(np.array(weights) if np.may_share_memory(weights, mapped) else weights)
