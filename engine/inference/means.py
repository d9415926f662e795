"""A flight's means over time, with intervals only where the flight is long enough for them."""

import numpy as np

from ..indicators.flocks import seen_from_largest_flock
from ..indicators.frames import Frames
from ..support.arrays import Array, mean_of_known
from ..support.statistics import Estimate
from ..support.time_series import independent_spans, time_mean
from .null_models import evenly_spaced

_FRAMES = 500
_FEWEST_SPANS = 9  # for three blocks, each three times as long as the birds' memory of their places


class FlightMeans:
    """An indicator may flicker, and so seem to forget its past, while the birds have hardly moved.

    So a flight is also too short if its birds' places in the flock have not had time to change.
    """

    def __init__(self, frames: Frames) -> None:
        self.is_too_short = not len(frames) or _spans_of_places(frames) < _FEWEST_SPANS

    def of(self, series: Array) -> Estimate:
        """`series` has a value, or NaN, for each frame."""
        return time_mean(series, is_too_short=self.is_too_short)


def _spans_of_places(frames: Frames) -> float:
    tracks, is_member = seen_from_largest_flock(evenly_spaced(frames, _FRAMES))
    axes = (np.where(is_member, tracks[axis], np.nan) for axis in "xy")
    return independent_spans(np.hstack([own - mean_of_known(own, 1)[:, None] for own in axes]))
