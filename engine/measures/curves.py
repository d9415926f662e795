"""Single measures at every step of a run. x and y are (time, bird)."""

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from ..yardstick import Yardstick
from .frames import anatomy, prepared
from .links import compactness
from .segments import mean_distance


def distance_over_time(x: Floats, y: Floats, yardstick: Yardstick) -> Floats:
    """The birds' mean distance to where their segments end up."""
    x, y, _, yardstick = prepared(x, y, None, yardstick)
    final = anatomy(x[-1], y[-1], None, yardstick)
    distances = np.empty(len(x))
    _distances(x, y, final.segments, final.nearest_segments, distances)
    return distances


def compactness_over_time(x: Floats, y: Floats, yardstick: Yardstick) -> Floats:
    changed = np.r_[True, ((x[1:] != x[:-1]) | (y[1:] != y[:-1])).any(axis=1)]
    x, y, _, yardstick = prepared(x[changed], y[changed], None, yardstick)
    widths = np.empty(len(x))
    _widths(x, y, yardstick, widths)
    return np.asarray(widths[changed.cumsum() - 1])


@kernel
def _distances(xs: Floats, ys: Floats, segments: Ints, nearest: Ints, distances: Floats) -> None:
    for frame in range(len(xs)):
        distances[frame] = mean_distance(xs[frame], ys[frame], xs[-1], ys[-1], segments, nearest)


@kernel
def _widths(xs: Floats, ys: Floats, yardstick: Yardstick, widths: Floats) -> None:
    for frame in range(len(xs)):
        widths[frame] = compactness(xs[frame], ys[frame], yardstick)
