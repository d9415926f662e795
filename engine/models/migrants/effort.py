"""Each bird's power, relative to a lone bird's. A pair is recomputed only if a bird changed."""

from typing import NamedTuple

import numpy as np

from ...core.flock_drag import Pairs, add_drags, pairs_for
from ...core.space import LONGEST_WAKE
from ...core.wake import added_drags, relative_power
from ...support.arrays import NOBODY, Flags, Floats, Ints
from ...support.jit import compiled, inlined
from .view import X, Y, Z


class Effort(NamedTuple):
    added: Floats
    """`added[j, i]` is what bird j adds to the relative drag of bird i. Empty if all birds move."""
    changed: Flags
    power: Floats
    group: Ints
    pairs: Pairs
    """`group` and `pairs` are the buffers of `_update_every_power`."""


@compiled
def initial_effort(birds: int, all_move: bool) -> Effort:
    """The effort at the start, with every power yet to be computed.

    `all_move` says that every bird moves in every step, so that no pair is worth keeping.
    """
    kept = 0 if all_move else birds
    added, changed = np.empty((kept, kept)), np.empty(birds, np.bool_)
    for bird in range(kept):
        added[bird, bird], changed[bird] = 0, True
    return Effort(added, changed, np.empty(birds), np.empty(birds, np.int64), pairs_for(birds))


@inlined
def update_power(
    effort: Effort, positions: Floats, dropping: Flags, wingspan: float, induced: float
) -> None:
    if not len(effort.added):
        _update_every_power(effort, positions, dropping, wingspan, induced)
        return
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
        effort.power[i] = relative_power(effort.power[i], induced)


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


@inlined
def _update_every_power(
    effort: Effort, positions: Floats, dropping: Flags, wingspan: float, induced: float
) -> None:
    """Gives exactly the powers that the pairs give one by one, and sooner."""
    power, longest = effort.power, LONGEST_WAKE * wingspan
    for bird in range(len(power)):
        power[bird], effort.group[bird] = 1, NOBODY if dropping[bird] else 0
    x, y, z = positions[X], positions[Y], positions[Z]
    add_drags(x, y, z, effort.group, wingspan, longest, effort.pairs, power)
    for bird in range(len(power)):
        power[bird] = relative_power(power[bird], induced)
