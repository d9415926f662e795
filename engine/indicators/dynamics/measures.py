"""The measures of dynamics, from the means of the links' terms, and their intervals."""

import math

import numpy as np

from ...core.variables import Variable
from ...support.arrays import Columns, Floats, Ints
from ...support.statistics import t_quantile
from .links import COVARIANCES, GROWTH, LEAD, NOISE, SHARED, TRAVEL, TURNING, Links

MEASURES = {
    "follow_lag": Variable("Lag behind the bird ahead", "s", "lag", ".3f"),
    "travel_time": Variable("Travel time from the bird ahead", "s", "travel", ".3f"),
    "sway_gain": Variable("Gain in turning for each place", "1", "gain", ".2f"),
    "turning": Variable("Shared rate of turning", "°/s", format=".1f"),
    "jitter": Variable("Sideways jitter", "length", format=".3f"),
    "jitter_time": Variable("Time in which jitter fades", "s", "fading", ".2f"),
    "tracker_noise": Variable("Tracker's noise", "length", "noise", ".3f"),
}
FEWEST_GROUPS = 3


def measures(means: Floats, bin_seconds: float) -> Columns:
    """Each measure for each row of mean terms, whether or not it can be trusted."""
    shared, turning = (np.where(term > 0, term, np.nan) for term in means.T[[SHARED, TURNING]])
    curves = autocovariances(means)
    return {
        "follow_lag": means[:, LEAD] / shared,
        "travel_time": means[:, TRAVEL],
        "sway_gain": np.exp(np.arcsinh(means[:, GROWTH] / shared)),
        "turning": np.degrees(np.sqrt(turning)),
        "jitter": np.sqrt(curves[:, 0].clip(min=0)),
        "jitter_time": _fading(curves) * bin_seconds,
        "tracker_noise": np.sqrt(means[:, NOISE]),
    }


def autocovariances(means: Floats) -> Floats:
    """(row, lag), from a lag of 0. That one is a parabola's, as noise would swell the variance."""
    lagged = means[:, COVARIANCES:]
    return np.column_stack([(4 * lagged[:, 0] - lagged[:, 1]) / 3, lagged])


def _fading(curves: Floats) -> Floats:
    """The lag at which each curve first falls to 1/e of its start, or NaN."""
    rows, level = np.arange(len(curves)), curves[:, 0] / math.e
    lag = (curves < level[:, None]).argmax(axis=1)
    before, after = curves[rows, lag - 1], curves[rows, lag]
    return np.asarray(
        lag - (level - after) / np.where((level > 0) & (lag > 0), before - after, np.nan)
    )


def sums_by(groups: Ints, terms: Floats) -> tuple[Floats, Ints]:
    """The sums of the (row, term) values in each group that occurs, and its number of rows."""
    _, group, counts = np.unique(groups, return_inverse=True, return_counts=True)
    return np.column_stack([np.bincount(group, column) for column in terms.T]), counts


def margins(links: Links, bin_seconds: float) -> dict[str, float]:
    """Half the width of each measure's 95% interval. It is NaN if the flight is too short.

    Followers differ, and all of them meet the same gusts. So one jackknife leaves out each follower
    and another each stretch of time, and the wider result counts. Those stretches are the blocks,
    or if there are few, their parts.
    """
    _, parts, terms = links.terms.shape
    times = links.block.repeat(parts)
    if len(np.unique(links.block)) < FEWEST_GROUPS:
        times = (links.block[:, None] * parts + np.arange(parts)).ravel()
    by_follower, by_time = (
        _jackknife(groups, links.terms.reshape(-1, terms), bin_seconds)
        for groups in (links.follower.repeat(parts), times)
    )
    return {
        name: by_follower[name] if by_follower[name] > by_time[name] else by_time[name]
        for name in MEASURES
    }


def _jackknife(groups: Ints, terms: Floats, bin_seconds: float) -> dict[str, float]:
    sums, counts = sums_by(groups, terms)
    if len(counts) < FEWEST_GROUPS:
        return dict.fromkeys(MEASURES, math.nan)
    without_each = (sums.sum(axis=0) - sums) / (counts.sum() - counts)[:, None]
    factor = t_quantile(len(counts) - 1) * math.sqrt(len(counts) - 1)
    return {
        name: factor * float(values.std())
        for name, values in measures(without_each, bin_seconds).items()
    }
