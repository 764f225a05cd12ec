"""Choosing a strategy, and running its stages."""
