"""The difference between two sets of runs: its interval, its size, and its test against none."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..support.arrays import Array, Floats, is_boolean, mean_of_known
from ..support.statistics import ROUNDING, Estimate, estimate, t_quantile


class Contrast(NamedTuple):
    ours: Estimate
    baseline: Estimate
    difference: Estimate
    """Ours minus the baseline. Its `runs` counts those with a value, in the set that has fewer."""
    p: float

    @property
    def effect_size(self) -> float:
        """The difference over the pooled standard deviation, if that is more than rounding."""
        sets = self.ours, self.baseline
        freedom = sum(sample.runs - 1 for sample in sets)
        squares = sum((sample.runs - 1) * sample.sd**2 for sample in sets)
        pooled = math.sqrt(squares / freedom) if squares > 0 else 0
        if pooled > ROUNDING * max(abs(sample.mean) for sample in sets):
            return self.difference.mean / pooled
        return math.nan

    def runs_needed(self, within: float) -> float:
        """How many runs with a value would give an interval of ± `within`, at today's spread."""
        runs, _, _, low, high = self.difference
        if runs < 2 or not high >= low:
            return math.nan
        spread = (high - low) / 2 / t_quantile(runs - 1) * math.sqrt(runs)
        needed = max(2, math.floor((t_quantile(math.inf) * spread / within) ** 2))
        while needed < 10**6 and t_quantile(needed - 1) * spread / math.sqrt(needed) > within:
            needed += 1
        return needed


def contrast(values: Array, baseline: Array, *, is_paired: bool) -> Contrast:
    """The difference between two sets of runs, with its interval and its p.

    The interval is Student's for pairs and Welch's otherwise, or for two shares Newcombe's.
    Each mean is of all its runs with a value. Whole pairs alone would be a biased choice of runs.
    """
    if is_paired:
        values, baseline = values[: len(baseline)], baseline[: len(values)]
    ours, theirs = estimate(values), estimate(baseline)
    runs = min(ours.runs, theirs.runs)
    if runs < 2:
        return Contrast(
            ours, theirs, Estimate(runs, ours.mean - theirs.mean, *[math.nan] * 3), math.nan
        )
    a, b = values.astype(float), baseline.astype(float)
    if is_paired:
        difference, p = paired_difference(pseudo_values(a), pseudo_values(b), runs)
    else:
        difference, p = _unpaired(a[~np.isnan(a)], b[~np.isnan(b)])
    if is_boolean(values) and is_boolean(baseline):
        difference = _newcombe(difference, ours, theirs, _phi(a, b) if is_paired else 0)
    return Contrast(ours, theirs, difference, p)


def pseudo_values(values: Floats) -> Floats:
    """Fills the gaps along the last axis, so that the mean and its standard error stay the same."""
    is_known, size = ~np.isnan(values), values.shape[-1]
    known, mean = is_known.sum(axis=-1, keepdims=True), mean_of_known(values, -1)[..., None]
    widening = np.sqrt(size * (size - 1) / np.maximum(1, known * (known - 1)))
    filled = mean + np.where(is_known, values - mean, 0) * widening
    return np.where(known == size, values, filled)


def paired_difference(values: Floats, baseline: Floats, runs: int) -> tuple[Estimate, float]:
    """The mean difference and its p. The values have no gaps, but only `runs` may be real."""
    differences = values - baseline
    differences[np.abs(differences) <= ROUNDING * np.abs(baseline)] = 0
    mean, sd = float(differences.mean()), float(differences.std(ddof=1))
    error = sd / math.sqrt(len(differences))
    margin, p = t_quantile(runs - 1) * error, _p(mean, error, runs - 1)
    if _has_ties(np.abs(differences)):
        p = max(p, _p(mean, math.sqrt((differences**2).sum()) / len(differences), math.inf))
    return Estimate(runs, mean, sd, mean - margin, mean + margin), p


def _unpaired(values: Floats, baseline: Floats) -> tuple[Estimate, float]:
    sizes = len(values), len(baseline)
    a, b = (float(sample.var(ddof=1)) / len(sample) for sample in (values, baseline))
    freedom = (a + b) ** 2 / (a**2 / (sizes[0] - 1) + b**2 / (sizes[1] - 1)) if a + b else 1
    mean, error = float(values.mean() - baseline.mean()), math.sqrt(a + b)
    mean = mean if abs(mean) > ROUNDING * abs(baseline.mean()) else 0
    margin, p = t_quantile(freedom) * error, _p(mean, error, freedom)
    if _has_ties(both := np.r_[values, baseline]):
        error = float(both.std(ddof=1)) * math.sqrt(1 / sizes[0] + 1 / sizes[1])
        p = max(p, _p(mean, error, math.inf))
    return Estimate(min(sizes), mean, math.nan, mean - margin, mean + margin), p


def _has_ties(values: Floats) -> bool:
    """Whether any two values are the same, but for rounding.

    A few counts or shares often agree by chance, which the t-test takes for certainty.
    So these get the score test, whose error is the one that would hold with no effect.
    """
    return len(np.unique(values.round(9))) < len(values)


def _p(difference: float, error: float, freedom: float) -> float:
    from scipy.special import stdtr  # slow to import

    if not (difference and error):
        return float(not difference)
    return float(2 * stdtr(freedom, -abs(difference) / error))


def _phi(values: Floats, baseline: Floats) -> float:
    """The correlation of paired outcomes, with the continuity correction of Newcombe (1998)."""
    is_pair = ~np.isnan(values + baseline)
    (neither, theirs), (ours, both) = np.histogram2d(
        values[is_pair], baseline[is_pair], 2, [(0, 1), (0, 1)]
    )[0]
    margins = (both + ours) * (theirs + neither) * (both + theirs) * (ours + neither)
    cross = both * neither - ours * theirs
    cross = max(0, cross - is_pair.sum() / 2) if cross > 0 else cross
    return float(cross / math.sqrt(margins) * is_pair.mean()) if margins else 0


def _newcombe(difference: Estimate, ours: Estimate, theirs: Estimate, phi: float) -> Estimate:
    """Combines the two shares' Wilson intervals."""
    below, above = (
        math.sqrt(max(0, a**2 - 2 * phi * a * b + b**2))
        for a, b in (
            (ours.mean - ours.low, theirs.high - theirs.mean),
            (ours.high - ours.mean, theirs.mean - theirs.low),
        )
    )
    return difference._replace(low=difference.mean - below, high=difference.mean + above)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values. A test that could not be made is NaN, and does not count."""
    p, adjusted = np.array(p_values, float), np.full(len(p_values), np.nan)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted[order] = np.maximum.accumulate(np.minimum(1, p[order] * np.arange(len(order), 0, -1)))
    return list(adjusted.tolist())
