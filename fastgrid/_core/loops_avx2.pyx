"""The hot loops on arrays, compiled for AVX2 and BMI2. Imported only on processors with them."""

include "loops.pxi"
