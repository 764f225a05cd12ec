"""The hot loops on arrays, compiled for AVX2 and BMI2. Only imported where the processor has them."""

include "loops.pxi"
