import numpy as np
from numpy.typing import NDArray

from netmarker.arrays import Floats, Ints

def solve(
    correlation: Floats, penalty: float, tolerance: float, single: bool, /
) -> tuple[Ints, Floats, Floats, NDArray[np.floating]] | None: ...
