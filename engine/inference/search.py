"""A search by successive halving, and the settings with which its winner is then confirmed."""

from typing import NamedTuple

import numpy as np

from ..core.design import Range
from ..support.arrays import Array, Columns, Floats, Ints, has_value, mean_by_group

LEAST_SHARE_WITH_A_VALUE = 0.5
_FIRST_RUNS, _MOST_RUNS, _SHRINKING = 4, 1000, 4
_ACROSS_THE_RANGE = np.linspace(0, 1, 9)
_BESIDE_THE_BEST = np.array([-1 / 16, -1 / 64, 1 / 64, 1 / 16])
PROFILE_POINTS = len(_ACROSS_THE_RANGE) + len(_BESIDE_THE_BEST)
"""The settings at which each parameter is tried again, with the others at their best."""


class Round(NamedTuple):
    points: int
    first_run: int
    runs: int
    """Of each point."""


def rounds_of(points: int) -> list[Round]:
    """Each round keeps the best quarter of the points, which then have four times the runs."""
    rounds = [Round(points, 0, _FIRST_RUNS)]
    while (last := rounds[-1]).points > _SHRINKING:
        so_far = last.first_run + last.runs
        runs = min(_MOST_RUNS, (_SHRINKING - 1) * so_far)
        rounds.append(Round(-(-last.points // _SHRINKING), so_far, runs))
    return rounds


def best_rows(points: Ints, scores: Floats, among: Ints, count: int) -> Ints:
    """A row for each of the `count` best points `among` some, by their mean scores, best first.

    `points` and `scores` have a row for each run so far. A mean of few runs says little, so a
    point comes last if most of its runs have no score.
    """
    distinct, rows, groups = np.unique(points, return_index=True, return_inverse=True)
    means = np.nan_to_num(mean_by_group(scores, groups), nan=-np.inf)
    is_left = np.isin(distinct, among)
    is_scarce = mean_by_group(has_value(scores).astype(float), groups) < LEAST_SHARE_WITH_A_VALUE
    return rows[is_left][np.lexsort((-means[is_left], is_scarce[is_left]))[:count]]


def profile(best: dict[str, float], ranges: dict[str, Range]) -> Columns:
    """The best setting, and then settings that differ from it in one parameter each."""
    settings = {name: np.full(1 + len(ranges) * PROFILE_POINTS, best[name]) for name in ranges}
    for index, (name, bounds) in enumerate(ranges.items()):
        settings[name][profile_points(index)] = _along(best[name], bounds)
    return settings


def profile_points(parameter: int) -> range:
    """The points of a profile at which the parameter with this index varies, in ascending order."""
    return range(1 + parameter * PROFILE_POINTS, 1 + (parameter + 1) * PROFILE_POINTS)


def _along(best: float, bounds: Range) -> Array:
    low, high = bounds.ends
    is_whole = isinstance(low, int)
    share = (best - low + is_whole / 2) / (high - low + is_whole or 1)
    shares = np.r_[_ACROSS_THE_RANGE, np.clip(share + _BESIDE_THE_BEST, 0, 1)]
    return bounds.values_at(np.sort(shares))
