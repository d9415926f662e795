"""Means with 95% confidence intervals."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import is_boolean

_UPPER_QUANTILE = 0.975


class Estimate(NamedTuple):
    runs: int
    """The number of runs that have a value."""
    mean: float
    sd: float
    low: float
    high: float

    def within(self, bounds: tuple[float, float]) -> "Estimate":
        """Cuts the interval to the values that are possible, which Student's knows nothing of."""
        low, high = np.clip([self.low, self.high], *bounds).tolist()
        return self._replace(low=low, high=high)


class Moments(NamedTuple):
    """The summary statistics from which a confidence interval is computed.

    scipy is slow to import, so the interval itself is computed only on demand.
    """

    runs: int
    mean: float
    sd: float
    is_share: bool

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Moments":
        """The moments of these values, with NaNs left out."""
        known = values[~np.isnan(values)].astype(float)
        runs = len(known)
        mean = float(known.mean()) if runs else math.nan
        return cls(
            runs, mean, float(known.std(ddof=1)) if runs > 1 else math.nan, is_boolean(values)
        )

    def estimate(self) -> Estimate:
        """The mean with Student's t interval, or with Wilson's for a share of true values."""
        runs, mean, sd, is_share = self
        if is_share and runs:
            return Estimate(runs, mean, sd, *_wilson_interval(round(mean * runs), runs))
        margin = t_quantile(runs - 1) * sd / math.sqrt(runs) if runs > 1 else sd
        return Estimate(runs, mean, sd, mean - margin, mean + margin)


def estimate(values: NDArray[Any]) -> Estimate:
    return Moments.of(values).estimate()


@cache
def t_quantile(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, _UPPER_QUANTILE))


def paired_difference(values: NDArray[Any], baseline: NDArray[Any]) -> Estimate:
    """The mean run-by-run difference between two cells whose runs share their starts."""
    shared = min(len(values), len(baseline))
    return estimate(values[:shared].astype(float) - baseline[:shared].astype(float))


@cache
def _wilson_interval(count: int, runs: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(count, runs).proportion_ci(method="wilson")
    return float(low), float(high)


def difference_of_means(ours: Estimate, theirs: Estimate) -> Estimate:
    """The difference between the means of unpaired runs, with Welch's interval."""
    if min(ours.runs, theirs.runs) < 2:
        return Estimate(0, *[math.nan] * 4)
    a, b = (one.sd**2 / one.runs for one in (ours, theirs))
    freedom = (a + b) ** 2 / (a**2 / (ours.runs - 1) + b**2 / (theirs.runs - 1)) if a + b else 1
    mean, margin = ours.mean - theirs.mean, t_quantile(freedom) * math.sqrt(a + b)
    return Estimate(min(ours.runs, theirs.runs), mean, math.nan, mean - margin, mean + margin)
