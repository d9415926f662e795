"""The induced drag that each bird of a frame saves."""

import numpy as np

from ...core.space import LONGEST_WAKE
from ...core.wake import added_drags
from ...support.arrays import Flags, Floats, Ints
from ...support.jit import compiled


@compiled
def bird_savings(
    x: Floats, y: Floats, z: Floats, flock: Ints, apart: Flags, wingspan: float, one_heading: bool
) -> Floats:
    """Each bird's share of induced drag saved, for birds that fly along +y.

    Unless `one_heading`, only birds of the same flock interact. A bird that is `apart` saves
    nothing, and changes no other bird's drag.
    """
    saving = np.empty(len(x))
    for i in range(len(x)):
        saving[i] = 0
        for j in range(i):
            dy = y[j] - y[i]
            is_near = abs(dy) < LONGEST_WAKE * wingspan if one_heading else flock[i] == flock[j]
            if is_near and not (apart[i] or apart[j]):
                added_to_i, added_to_j = added_drags(x[j] - x[i], dy, z[j] - z[i], wingspan)
                saving[i] -= added_to_i
                saving[j] -= added_to_j
    return saving
