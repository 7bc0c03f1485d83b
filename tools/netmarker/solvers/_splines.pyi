from typing import Any

import numpy as np
from numpy.typing import NDArray

from netmarker.arrays import Ints

def kernel_sums(
    samples: NDArray[Any], queries: NDArray[Any], nodes: Ints, pairs: Ints, own: Ints
) -> NDArray[np.float32]: ...
