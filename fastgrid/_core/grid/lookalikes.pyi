from typing import Literal

import numpy as np
from numpy.typing import NDArray

def lookalike(
    weights: NDArray[np.float32],
) -> Literal["occupancy", "zero walls", "ROS picture", "ROS costmap"] | None: ...
