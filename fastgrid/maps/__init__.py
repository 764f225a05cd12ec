"""Map files and text, turned into weights."""

from ._map import Map
from .files import parse_map, read_map

__all__ = ["Map", "parse_map", "read_map"]
