"""The hot loops on arrays, compiled for what every processor of its kind has: SSE2 or NEON."""

include "kernels.pxi"
