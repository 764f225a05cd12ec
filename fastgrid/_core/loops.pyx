"""The hot loops on arrays, compiled for any processor."""

include "loops.pxi"
