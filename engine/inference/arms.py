"""How birds are spaced on each arm of a formation, and at each place along it."""

from typing import NamedTuple

import numpy as np

from ..indicators.flocks import seen_from_largest_flock
from ..indicators.frames import Frames
from ..support.arrays import Columns, Flags, Floats, Ints, mean_of_known
from ..support.statistics import Estimate
from .means import FlightMeans

ARM_INDICATORS = ("arm_place", "across", "along", "opening_angle")
_FEWEST_FRAMES, _PLENTY_OF_FRAMES = 10, 200
_RARE = 0.1  # as a share of the frames


class Spacing(NamedTuple):
    """One distance to the bird ahead, sideways or along the flight, in wingspans."""

    left: Estimate
    right: Estimate
    difference: Estimate
    """The right arm's minus the left's, frame by frame."""
    means: dict[int, Estimate]
    """By place, which is negative on the left."""
    deviations: dict[int, Estimate]
    """By place, the mean absolute deviation from that place's own mean."""
    growth: Estimate
    """How much that deviation grows with each place toward the rear."""


class Arms(NamedTuple):
    frames: int
    across: Spacing
    along: Spacing


def arms_of(frames: Frames, values: Columns, means: FlightMeans) -> Arms | None:
    """From the frames in which the largest flock has arms. `values` has ARM_INDICATORS."""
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
    return Arms(count, *(_spacing(one, places, common, means) for one in (across, along)))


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
