import numpy as np
from numpy.typing import NDArray

from netmarker.arrays import Floats, Ints

def solve(
    correlation: Floats, penalty: float, tolerance: float, single: bool, /
) -> tuple[Ints, Floats, Floats, NDArray[np.floating]] | None: ...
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
