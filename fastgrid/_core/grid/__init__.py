"""Weights and moves, and what is known about them."""
