"""The induced drag that each bird of a frame saves."""

import math

import numpy as np

from ...core.flock_drag import add_drags, pairs_for
from ...core.space import LONGEST_WAKE
from ...support.arrays import NOBODY, Flags, Floats, Ints
from ...support.jit import compiled


@compiled
def bird_savings(
    x: Floats, y: Floats, z: Floats, flock: Ints, apart: Flags, wingspan: float, one_heading: bool
) -> Floats:
    """Each bird's share of induced drag saved, for birds that fly along +y.

    Unless `one_heading`, only birds of the same flock interact. A bird that is `apart` saves
    nothing, and changes no other bird's drag.
    """
    saving, group = np.empty(len(x)), np.empty(len(x), np.int64)
    for bird in range(len(x)):
        saving[bird], group[bird] = 0, NOBODY if apart[bird] else 0 if one_heading else flock[bird]
    longest = LONGEST_WAKE * wingspan if one_heading else math.inf
    add_drags(x, y, z, group, wingspan, longest, pairs_for(len(x)), saving)
    for bird in range(len(x)):
        saving[bird] = 0 - saving[bird]  # and so never -0
    return saving
