"""Where a bird's flock mates are, seen from that bird."""

from collections.abc import Iterable

import numpy as np

from ..indicators.flocks import Flocks
from ..support.arrays import Floats

REACH, BIN = 5, 0.2  # wingspans
_BINS = round(2 * REACH / BIN) + 1
EXTENT = _BINS * BIN / 2
"""One bin is centred on the bird, so the map goes half a bin beyond REACH."""


def neighbour_density(batches: Iterable[Flocks]) -> Floats:
    """(along, across): flock mates in each square wingspan around a bird, as seen from above."""
    counts, birds = np.zeros(_BINS * _BINS), 0
    for flocks in batches:
        x, y = (flocks.tracks[axis] / flocks.space.wingspan / BIN for axis in "xy")
        members = x.shape[1]
        for shift in range(1, members):
            column, row = (
                np.rint(np.roll(axis, shift, 1) - axis).astype(int) + _BINS // 2 for axis in (x, y)
            )
            is_inside = (np.minimum(column, row) >= 0) & (np.maximum(column, row) < _BINS)
            counts += np.bincount((row * _BINS + column)[is_inside], minlength=len(counts))
        birds += x.size * (members > 1)
    return counts.reshape(_BINS, _BINS) / max(1, birds) / BIN**2
