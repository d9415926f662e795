"""A flight's means over time, with intervals only where the flight is long enough."""

from typing import NamedTuple

import numpy as np

from ..core.run import Run
from ..indicators.delays import longest_lag, turn_delay_within
from ..indicators.flocks import seen_from_largest_flock
from ..indicators.frames import Frames
from ..support.arrays import Array, Columns, Flags, Floats, Ints, mean_of_known
from ..support.statistics import Estimate
from ..support.time_series import independent_spans, margin_from_blocks, time_mean
from .null_models import evenly_spaced

_FRAMES = 500
_FEWEST_SPANS = 9  # for three blocks, each three times as long as the birds' memory of their places
_MOST_PARTS = 5
_SHORTEST_PART = 10  # in longest lags
ARM_INDICATORS = ("arm_place", "across", "along", "opening_angle")
_FEWEST_FRAMES, _PLENTY_OF_FRAMES = 10, 200
_RARE = 0.1  # as a share of the frames


class FlightMeans:
    """Takes means over a flight's frames, with no interval if the flight is too short.

    An indicator may flicker, and so seem to forget its past, while the birds have hardly moved.
    So a flight is also too short if its birds' places in the flock have not had time to change.
    """

    def __init__(self, frames: Frames) -> None:
        self.is_too_short = not len(frames) or _spans_of_places(frames) < _FEWEST_SPANS

    def of(self, series: Array) -> Estimate:
        """The mean of a series, which has a value, or NaN, for each frame."""
        return time_mean(series, is_too_short=self.is_too_short)


def _spans_of_places(frames: Frames) -> float:
    tracks, is_member = seen_from_largest_flock(evenly_spaced(frames, _FRAMES))
    axes = (np.where(is_member, tracks[axis], np.nan) for axis in "xy")
    return independent_spans(
        np.hstack([places - mean_of_known(places, 1)[:, None] for places in axes])
    )


def turn_order(run: Run, delays: Floats) -> dict[int, Estimate]:
    """Each bird's mean turn delay, the first to turn first. `delays` is the run's `turn_delay`.

    The interval comes from the delays in separate parts of the flight. `runs` counts the partners.
    """
    means, frames = mean_of_known(delays, 1), run.with_birds(2)
    count = min(_MOST_PARTS, len(frames) // max(1, _SHORTEST_PART * longest_lag(run)))
    parts = np.array_split(frames, count) if count and not np.isnan(means).all() else []
    in_parts = np.reshape(
        [mean_of_known(turn_delay_within(run, slice(part[0], part[-1] + 1)), 1) for part in parts],
        (len(parts), len(means)),
    )
    order, longest = {}, longest_lag(run) * run.setup.interval
    for bird in np.argsort(-means, kind="stable"):
        if partners := int((~np.isnan(delays[bird])).sum()):
            mean, margin = float(means[bird]), margin_from_blocks(in_parts[:, bird])
            delay = Estimate(partners, mean, np.nan, mean - margin, mean + margin)
            order[int(bird)] = delay.within((-longest, longest))
    return order


class Spacing(NamedTuple):
    """One distance to the bird ahead, sideways or along the flight, in wingspans."""

    left: Estimate
    right: Estimate
    difference: Estimate
    """The right arm's distance minus the left's, frame by frame."""
    means: dict[int, Estimate]
    """The mean at each place, which is negative on the left."""
    deviations: dict[int, Estimate]
    """By place, the mean absolute deviation from that place's own mean."""
    growth: Estimate
    """How much that deviation grows with each place toward the rear."""


class Arms(NamedTuple):
    frames: int
    across: Spacing
    along: Spacing


def arms_of(frames: Frames, values: Columns, means: FlightMeans) -> Arms | None:
    """The spacing in the frames where the largest flock has arms. `values` has ARM_INDICATORS."""
    has_arms = ~np.isnan(values["opening_angle"])
    count = int(has_arms.sum())
    if count < np.clip(_RARE * len(frames), _FEWEST_FRAMES, _PLENTY_OF_FRAMES):
        return None
    is_member = seen_from_largest_flock(frames[has_arms])[1]
    places = np.where(is_member, values["arm_place"][has_arms], 0).astype(int)
    common = [
        int(place)
        for place in np.unique(places)
        if place and (places == place).any(axis=1).mean() >= _RARE
    ]
    across, along = np.abs(values["across"][has_arms]), values["along"][has_arms]
    return Arms(
        count, *(_spacing(distances, places, common, means) for distances in (across, along))
    )


def _spacing(distances: Floats, places: Ints, common: list[int], means: FlightMeans) -> Spacing:
    def by_frame(values: Floats, is_wanted: Flags) -> Floats:
        return mean_of_known(np.where(is_wanted, values, np.nan), 1)

    left, right = by_frame(distances, places < 0), by_frame(distances, places > 0)
    at_place = {place: means.of(by_frame(distances, places == place)) for place in common}
    deviations = np.full(distances.shape, np.nan)
    for place, mean in at_place.items():
        deviations[places == place] = np.abs(distances[places == place] - mean.mean)
    # The least-squares slope within each frame, so that the slopes are a series in time too.
    ranks = np.abs(places) + 0 * deviations
    ranks -= mean_of_known(ranks, 1)[:, None]
    spread = mean_of_known(ranks**2, 1)
    slopes = mean_of_known(ranks * deviations, 1) / np.where(spread > 0, spread, np.nan)
    return Spacing(
        means.of(left),
        means.of(right),
        means.of(right - left),
        at_place,
        {place: means.of(by_frame(deviations, places == place)) for place in common},
        means.of(slopes),
    )
