"""Values that every layer shares."""

import math
from typing import Final

WALL: Final = math.inf
"""The weight of a cell that cannot be entered."""

MAX_CELLS: Final = 2**31 - 1
"""The most cells that a grid may have, in any aspect ratio."""
