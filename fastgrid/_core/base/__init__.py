"""Vectors, the heap, buffers, threads and the error budget."""
