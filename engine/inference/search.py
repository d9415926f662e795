"""A search by the cross-entropy method that ends in a race, and the settings that confirm it.

Settings are rows of shares, from 0 to 1 through each range. A greater score is better.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.design import Range
from ..simulation.points import sobol_points
from ..support.arrays import Array, Floats, Ints, has_value, mean_by_group, mean_of_known

MOVING_ROUNDS, FINALISTS = 10, (16, 4, 2)
"""The rounds that draw new settings, and how many settings share each round of the race."""
ROUNDS = MOVING_ROUNDS + len(FINALISTS)
LEAST_SHARE_WITH_A_VALUE = 0.5
_ELITE, _MOST_NEIGHBOURS = 0.25, 16
_KEPT_SPREAD = 0.3
"""The weight of the last covariance in the next, so that a round of bad luck is not the end."""
_PROFILE_POINTS = 13


class Round(NamedTuple):
    shares: Floats
    """The settings, as (run, parameter)."""
    scores: Floats
    """Each run's score, or NaN if it has no value."""


def next_round(earlier: Sequence[Round], runs: int, parameters: int, seed: int) -> Floats:
    """The setting of each run of the round that follows these."""
    if not earlier:
        return sobol_points(parameters, seed, np.arange(runs))
    if len(earlier) < MOVING_ROUNDS:
        centres, covariance = _fit_gaussians(earlier)
        draws = np.random.default_rng([seed, len(earlier)]).normal(size=(runs, parameters))
        return np.asarray(centres[-1] + draws @ np.linalg.cholesky(covariance).T).clip(0, 1)
    leading = _finalists(earlier) if len(earlier) == MOVING_ROUNDS else standings(earlier)
    return np.resize(leading[: FINALISTS[len(earlier) - MOVING_ROUNDS]], (runs, parameters))


def standings(rounds: Sequence[Round]) -> Floats:
    """The settings that are still in the race, by their means in it, the best first.

    A mean of few runs says little, so a setting comes last if most of its runs have no score.
    """
    shares, scores = map(np.concatenate, zip(*rounds[MOVING_ROUNDS:], strict=True))
    settings, groups = np.unique(shares, axis=0, return_inverse=True)
    groups = groups.ravel()
    means = np.nan_to_num(mean_by_group(scores, groups), nan=-np.inf)
    is_scarce = mean_by_group(has_value(scores).astype(float), groups) < LEAST_SHARE_WITH_A_VALUE
    left = np.unique(groups[-len(rounds[-1].scores) :])
    return np.asarray(settings[left[np.lexsort((-means[left], is_scarce[left]))]])


def _fit_gaussians(rounds: Sequence[Round]) -> tuple[list[Floats], Floats]:
    """The centre of each round's best quarter, and the covariance for the round that follows."""
    identity = np.eye(rounds[0].shares.shape[1])
    centres, covariance = [], identity / 12  # that of the first round
    for shares, scores in rounds:
        order = _best_first(_local_means(shares, scores, covariance))
        elite = shares[order[: max(1, round(_ELITE * len(shares)))]]
        centres.append(elite.mean(axis=0))
        spread = (elite - centres[-1]).T @ (elite - centres[-1]) / len(elite)
        covariance = (1 - _KEPT_SPREAD) * spread + _KEPT_SPREAD * covariance
    return centres, covariance


def _local_means(shares: Floats, scores: Floats, covariance: Floats) -> Floats:
    """Each run's score, averaged with those of the runs nearest to it.

    The best single runs lie where the noise is greatest, and not where the mean is.
    """
    from scipy.spatial import KDTree  # slow to import

    whitened = np.linalg.solve(np.linalg.cholesky(covariance), shares.T).T
    count = np.clip(len(shares) // _MOST_NEIGHBOURS, 1, _MOST_NEIGHBOURS)
    nearby = scores[KDTree(whitened).query(whitened, range(1, count + 1))[1]]
    has_enough = has_value(nearby).mean(axis=1) >= LEAST_SHARE_WITH_A_VALUE
    return np.where(has_enough, mean_of_known(nearby, axis=1), np.nan)


def _best_first(scores: Floats) -> Ints:
    return np.argsort(-scores, kind="stable")  # NaN comes last


def _finalists(rounds: Sequence[Round]) -> Floats:
    """The latest centres, and in turn with them the best runs of all and of the first round.

    A centre may lie between two peaks, or on a broad hill beside a higher and narrower one.
    """
    first, (shares, scores) = rounds[0], map(np.concatenate, zip(*rounds, strict=True))
    local_means = _local_means(*first, np.eye(shares.shape[1]))
    sources = (
        _fit_gaussians(rounds)[0][::-1],
        shares[_best_first(scores)],
        first.shares[_best_first(first.scores)],
        first.shares[_best_first(local_means)],
    )
    in_turn = (tuple(setting) for settings in zip(*sources, strict=False) for setting in settings)
    return np.array(list(dict.fromkeys(in_turn)))


def profile_size(bounds: Range) -> int:
    """At how many other values a parameter is tried again, with the rest at their best."""
    return (
        int(min(_PROFILE_POINTS, bounds.high - bounds.low)) if bounds.is_whole else _PROFILE_POINTS
    )


def profile_values(best: float, bounds: Range) -> Array:
    """The values at which a parameter is tried again: across the range, and beside the best."""
    beside = bounds.shares_of(best) + np.array([-1 / 16, -1 / 64, 1 / 64, 1 / 16])
    # The later values fill in for those that fall together.
    shares = np.r_[np.linspace(0, 1, 9), beside.clip(0, 1), np.linspace(0, 1, 17)]
    values = [*bounds.values_at(shares).tolist(), *(bounds.low + np.arange(_PROFILE_POINTS + 1))]
    others = [value for value in dict.fromkeys(values) if value != best]
    return np.sort(others[: profile_size(bounds)])
