"""Each bird's power, relative to a lone bird's. A pair is recomputed only if a bird changed."""

from typing import NamedTuple

import numpy as np

from ...core.space import LONGEST_WAKE
from ...core.wake import added_drags
from ...support.arrays import Flags, Floats
from ...support.jit import compiled, inlined
from .view import X, Y, Z


class Effort(NamedTuple):
    added: Floats
    """`added[j, i]` is what bird j adds to the relative drag of bird i."""
    changed: Flags
    power: Floats


@compiled
def initial_effort(birds: int) -> Effort:
    effort = Effort(np.empty((birds, birds)), np.empty(birds, np.bool_), np.empty(birds))
    for bird in range(birds):
        effort.added[bird, bird], effort.changed[bird] = 0, True
    return effort


@inlined
def update_power(
    effort: Effort, positions: Floats, dropping: Flags, wingspan: float, induced: float
) -> None:
    birds, any_changed = len(dropping), False
    for i in range(birds):
        if effort.changed[i]:
            any_changed = True
            for j in range(birds):
                if j > i or not effort.changed[j]:
                    _update_pair(effort, positions, dropping, wingspan, i, j)
    if not any_changed:
        return
    for i in range(birds):
        effort.power[i], effort.changed[i] = 1, False
    for j in range(birds):
        for i in range(birds):
            effort.power[i] += effort.added[j, i]
    for i in range(birds):
        effort.power[i] = 1 - induced * (1 - max(0.0, effort.power[i]))


@inlined
def _update_pair(
    effort: Effort, positions: Floats, dropping: Flags, wingspan: float, i: int, j: int
) -> None:
    dy = positions[Y, j] - positions[Y, i]
    if dropping[i] or dropping[j] or abs(dy) >= LONGEST_WAKE * wingspan:
        effort.added[j, i] = effort.added[i, j] = 0
    else:
        dx, dz = positions[X, j] - positions[X, i], positions[Z, j] - positions[Z, i]
        effort.added[j, i], effort.added[i, j] = added_drags(dx, dy, dz, wingspan)
