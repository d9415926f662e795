"""Simulated birds as a tracker would report them: misplaced, and some of them unseen."""

import math
from typing import NamedTuple, Self

import numpy as np

from ..support.arrays import Columns, Floats, Ints

_WORST_IN_HEIGHT = 2
_QUICKEST_DRIFT, _SLOWEST_DRIFT = 1, 100  # seconds


class Conditions(NamedTuple):
    """What nobody knows of a tracker and its day. Each is drawn for each run, as (run, 1, 1)."""

    severity: Floats
    """How far through its range the error lies, from 0 to 1, on a logarithmic scale."""
    lasting: Floats
    """The share of the error's variance that is an offset which each bird keeps."""
    height: Floats
    """How many times larger the error is in height than in the plane."""
    wind: Floats
    """The angle between the flock's course and its heading, in standard deviations."""

    @classmethod
    def drawn(cls, runs: int, rng: np.random.Generator) -> Self:
        shape = runs, 1, 1
        height = rng.uniform(1, _WORST_IN_HEIGHT, shape)
        return cls(rng.random(shape), rng.random(shape), height, rng.normal(size=shape))

    def of_run(self, row: int) -> "Conditions":
        return Conditions(*(values[row : row + 1] for values in self))


def observed(
    positions: Columns,
    conditions: Conditions,
    error: tuple[float, float],
    heading_error: float,
    unseen: Ints,
    rng: np.random.Generator,
    interval: float | None = None,
) -> Columns:
    """Observe positions of the shape (run, bird, frame). The `unseen` of each run become NaN.

    `error` is the range of the SD of a position's error along one axis, and `heading_error` the SD
    of the flock's heading in degrees. If frames are `interval` seconds apart, the lasting error
    drifts, in a time that is drawn anew at each call.
    """
    runs, birds, _ = shape = positions["x"].shape
    sd = error[0] ** (1 - conditions.severity) * error[1] ** conditions.severity
    lots, seen = rng.random((runs, birds)), {}
    if interval:
        drift_time = _QUICKEST_DRIFT * (_SLOWEST_DRIFT / _QUICKEST_DRIFT) ** rng.random()
    for axis in [axis for axis in "xyz" if axis in positions]:
        offset, jitter = rng.normal(size=(runs, birds, 1)), rng.normal(size=shape)
        if interval:
            offset = _drifting(offset, rng.normal(size=shape), math.exp(-interval / drift_time))
        noise = np.sqrt(conditions.lasting) * offset + np.sqrt(1 - conditions.lasting) * jitter
        seen[axis] = positions[axis] + noise * (sd * conditions.height if axis == "z" else sd)
    if heading_error:
        heading = positions.get("heading", np.full(shape, np.pi / 2))
        turned = heading + np.radians(heading_error) * conditions.wind
        seen["heading"] = np.arctan2(np.sin(turned), np.cos(turned))
    lots[np.isnan(positions["x"]).all(axis=2)] = np.inf  # an absent bird cannot be missed
    is_unseen = (lots.argsort(axis=1).argsort(axis=1) < unseen[:, None])[..., None]
    return {name: np.where(is_unseen, np.nan, track) for name, track in (positions | seen).items()}


def _drifting(start: Floats, shocks: Floats, memory: float) -> Floats:
    """An error with an SD of 1, which keeps the share `memory` from one frame to the next."""
    from scipy.signal import lfilter  # slow to import

    return np.asarray(
        lfilter([math.sqrt(1 - memory**2)], [1, -memory], shocks, zi=memory * start)[0]
    )
