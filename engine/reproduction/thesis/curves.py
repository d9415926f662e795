"""Time series of single indicators over a run. x and y have the shape (time, bird)."""

import numpy as np

from ...core.space import Space
from ...indicators.kernels.links import compactness
from ...indicators.kernels.scores import structure
from ...indicators.kernels.segments import mean_distance
from ...store.manifest import Cell
from ...store.results import Results
from ...support.arrays import Floats, Ints
from ...support.jit import kernel


def distance_over_time(x: Floats, y: Floats, space: Space) -> Floats:
    """The birds' mean distance, at each step, to the segments of the final frame."""
    x, y = np.ascontiguousarray(x), np.ascontiguousarray(y)
    final = structure({"x": x[-1], "y": y[-1]}, space)
    distances = np.empty(len(x))
    _distances(x, y, final.segments, final.nearest_segments, distances)
    return distances


def compactness_curves(results: Results, cell: Cell, most: int) -> Floats:
    """Compactness as a (run, time) array, for the first `most` runs that kept their frames."""
    paths = (
        (run.full_track("x").T, run.full_track("y").T) for run in results.with_frames(cell, most)
    )
    return np.array([compactness_over_time(x, y, cell.setup.space) for x, y in paths])


def compactness_over_time(x: Floats, y: Floats, space: Space) -> Floats:
    changed = np.r_[True, ((x[1:] != x[:-1]) | (y[1:] != y[:-1])).any(axis=1)]
    x, y = np.ascontiguousarray(x[changed]), np.ascontiguousarray(y[changed])
    widths = np.empty(len(x))
    _compactness_by_frame(x, y, np.zeros(x.shape[1]), space, widths)
    return np.asarray(widths[changed.cumsum() - 1])


@kernel
def _distances(xs: Floats, ys: Floats, segments: Ints, nearest: Ints, distances: Floats) -> None:
    for frame in range(len(xs)):
        distances[frame] = mean_distance(xs[frame], ys[frame], xs[-1], ys[-1], segments, nearest)


@kernel
def _compactness_by_frame(xs: Floats, ys: Floats, z: Floats, space: Space, widths: Floats) -> None:
    for frame in range(len(xs)):
        widths[frame] = compactness(xs[frame], ys[frame], z, space)
