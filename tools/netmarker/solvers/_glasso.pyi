import numpy as np
from numpy.typing import NDArray

from netmarker.arrays import Floats, Ints

def workspace(features: int, single: bool, /) -> NDArray[np.floating]: ...
def solve(
    correlation: NDArray[np.floating], covariance: NDArray[np.floating], penalty: float, tolerance: float, /
) -> tuple[Ints, Floats, Floats] | None: ...
def set_changes(
    unit: NDArray[np.float32],
    ends: Ints,
    weights: Floats,
    members: Ints,
    starts: Ints,
    hubs: NDArray[np.uint8],
    penalties: Floats,
    sweeps: int,
    /,
) -> NDArray[np.float32] | None: ...
