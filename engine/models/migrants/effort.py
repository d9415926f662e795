"""Each bird's power, relative to a lone bird's. A pair is recomputed only if a bird changed."""

from typing import NamedTuple

import numpy as np

from ...core.space import LONGEST_WAKE
from ...core.wake import added_drags, coplanar_interferences, relative_power, stagger
from ...support.arrays import Flags, Floats, Ints
from ...support.jit import compiled, inlined
from .view import X, Y, Z

_MOST_BIRDS_IN_A_BATCH, _BUFFERS = 300, 10


class Effort(NamedTuple):
    added: Floats
    """`added[j, i]` is what bird j adds to the relative drag of bird i."""
    changed: Flags
    power: Floats
    near: Ints
    work: Floats
    """`near` and `work` are the buffers of `_update_every_power`, and empty if that is not used."""


@compiled
def initial_effort(birds: int, is_batched: bool) -> Effort:
    """The effort at the start, with every power yet to be computed.

    `is_batched` says that the birds fly in a plane, and that all of them move in every step.
    """
    pairs = birds * (birds - 1) // 2 if is_batched and birds <= _MOST_BIRDS_IN_A_BATCH else 0
    near, work = np.empty(pairs, np.int64), np.empty((_BUFFERS, pairs))
    effort = Effort(
        np.empty((birds, birds)), np.empty(birds, np.bool_), np.empty(birds), near, work
    )
    for bird in range(birds):
        effort.added[bird, bird], effort.changed[bird] = 0, True
    return effort


@inlined
def update_power(
    effort: Effort, positions: Floats, dropping: Flags, wingspan: float, induced: float
) -> None:
    if len(effort.near):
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
    """Gives exactly the powers that the pairs give one by one, and sooner, for birds in a plane."""
    birds, drag, work, pair = len(dropping), effort.power, effort.work, 0
    spacings, dys, staggers, sigmas = work[6], work[7], work[8], work[9]
    for i in range(birds):
        for j in range(i + 1, birds):
            spacings[pair] = positions[X, j] - positions[X, i]
            dys[pair], pair = positions[Y, j] - positions[Y, i], pair + 1
    for pair in range(len(spacings)):
        staggers[pair] = stagger(spacings[pair], dys[pair], 0.0)
        spacings[pair] = abs(spacings[pair]) / wingspan
    coplanar_interferences(spacings, sigmas, effort.near, work)
    for i in range(birds):
        drag[i], pair = 1, 0
    for i in range(birds):  # each bird's terms are added in the order of the others' numbers
        total = drag[i]
        for j in range(i + 1, birds):
            is_apart = dropping[i] | dropping[j] | (abs(dys[pair]) >= LONGEST_WAKE * wingspan)
            sigma = 0.0 if is_apart else sigmas[pair]
            total += sigma * (1 + staggers[pair])
            drag[j] += sigma * (1 - staggers[pair])
            pair += 1
        effort.power[i] = relative_power(total, induced)
