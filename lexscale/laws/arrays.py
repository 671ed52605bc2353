"""The arrays that the laws pass around. The tables' schemas import some of the laws, and must not pay for Numba."""

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
