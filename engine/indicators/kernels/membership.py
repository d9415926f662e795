"""Which flock each bird belongs to."""

import math

import numpy as np

from ...core.space import COLUMNS
from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import compiled_if_worthwhile, kernel
from .links import parts, plain_seconds, space_in_row


def label_flocks(x: Floats, y: Floats, lengths: Floats) -> tuple[Ints, Floats]:
    """Label as one flock the birds within `flock_radius` of each other, as seen from above.

    Takes (frame, bird) arrays, and a row of `Space` for each frame. Returns each bird's flock, or
    NOBODY for an absent bird, and each bird's (x, y) from one bird of its flock. On a torus, these
    offsets are unwrapped.
    """
    labels, offsets = np.full(x.shape, NOBODY), np.full((*x.shape, 2), np.nan)
    without_regions = lengths.copy()
    without_regions[:, COLUMNS.reach] = math.nan
    x, y = (np.require(axis, float, ["C", "W"]) for axis in (x, y))
    compiled_if_worthwhile(_label, plain_seconds(*x.shape))(x, y, without_regions, labels, offsets)
    return labels, offsets


@kernel
def _label(xs: Floats, ys: Floats, lengths: Floats, labels: Ints, offsets: Floats) -> None:
    most = xs.shape[1]
    present, x, y, level = np.empty(most, np.int64), np.empty(most), np.empty(most), np.empty(most)
    for frame in range(len(xs)):
        count, space = 0, space_in_row(lengths, frame)
        for bird in range(most):
            if not math.isnan(xs[frame, bird]):
                present[count], level[count] = bird, 0
                x[count], y[count] = xs[frame, bird], ys[frame, bird]
                count += 1
        _, flock, unwrapped = parts(x[:count], y[:count], level[:count], space, space.flock_radius)
        for index in range(count):
            bird = present[index]
            labels[frame, bird] = flock[index]
            offsets[frame, bird, 0], offsets[frame, bird, 1] = (
                unwrapped[index, 0],
                unwrapped[index, 1],
            )
