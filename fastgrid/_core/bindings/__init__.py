"""The classes and functions that Python calls."""
