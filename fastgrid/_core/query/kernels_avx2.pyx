"""The hot loops on arrays, compiled for x86-64-v3. Imported only on processors that have it."""

include "kernels.pxi"
