"""Sums up what the wakes of a whole flock add to each bird's induced drag."""

from typing import NamedTuple

import numpy as np

from ..support.arrays import NOBODY, Floats, Ints
from ..support.jit import compiled, inlined, unsigned
from .wake import Work, interferences, stagger, work_for

_PAIRS_AT_ONCE = 500


class Pairs(NamedTuple):
    """Buffers for the pairs of birds that feel each other, listed by their first bird."""

    second: Ints
    ends: Ints
    """For each first bird, where its pairs end."""
    values: Floats
    work: Work


@compiled
def pairs_for(birds: int) -> Pairs:
    size = min(birds * birds // 2, _PAIRS_AT_ONCE) + birds
    return Pairs(
        np.empty(size, np.int64), np.empty(birds, np.int64), np.empty((4, size)), work_for(size)
    )


@inlined
def add_drags(
    x: Floats,
    y: Floats,
    z: Floats,
    group: Ints,
    wingspan: float,
    longest_wake: float,
    pairs: Pairs,
    drags: Floats,
) -> None:
    """Adds to `drags` exactly what `added_drags` gives, in the order of the other birds' numbers.

    The birds fly along +y. They feel only their own `group`, and nothing if that is NOBODY.
    """
    dxs, dys, dzs, sigmas = pairs.values[0], pairs.values[1], pairs.values[2], pairs.values[3]
    start = 0
    while start < len(x):
        end, count = start, 0
        while end < len(x) and count <= _PAIRS_AT_ONCE:
            i, end = unsigned(end), end + 1
            x_i, y_i, z_i, group_i = x[i], y[i], z[i], group[i]
            for j in range(i + 1, len(x) if group_i != NOBODY else 0):
                dy = y[j] - y_i
                dxs[count], dys[count], dzs[count] = x[j] - x_i, dy, z[j] - z_i
                pairs.second[count] = j
                count = unsigned(count + ((abs(dy) < longest_wake) & (group[j] == group_i)))
            pairs.ends[i] = count
        for pair in range(count):  # from here on, they are in wingspans, and `dys` has the staggers
            dys[pair] = stagger(dxs[pair], dys[pair], dzs[pair])
            dxs[pair], dzs[pair] = abs(dxs[pair]) / wingspan, abs(dzs[pair]) / wingspan
        interferences(dxs[:count], dzs, sigmas, pairs.work)
        first_pair = 0
        for i in range(start, end):
            total = drags[i]
            for pair in range(unsigned(first_pair), pairs.ends[i]):
                total += sigmas[pair] * (1 + dys[pair])
                drags[unsigned(pairs.second[pair])] += sigmas[pair] * (1 - dys[pair])
            drags[i], first_pair = total, pairs.ends[i]
        start = end
