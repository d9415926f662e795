"""Means with 95% confidence intervals."""

import math
from functools import cache
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import is_boolean

ALPHA = 0.05
ROUNDING = 1e-9
"""Numbers that differ by less than this share of their size count as the same."""
_UPPER_QUANTILE = 1 - ALPHA / 2
Z = NormalDist().inv_cdf(_UPPER_QUANTILE)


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
            return Estimate(runs, mean, sd, *wilson_interval(mean, Z**2 / runs))
        margin = t_quantile(runs - 1) * sd / math.sqrt(runs) if runs > 1 else sd
        return Estimate(runs, mean, sd, mean - margin, mean + margin)


def estimate(values: NDArray[Any]) -> Estimate:
    return Moments.of(values).estimate()


def never_varies(values: NDArray[Any]) -> bool:
    """Whether the values, without their NaNs, are all the same but for rounding."""
    known = values[~np.isnan(values)].astype(float)
    return not len(known) or bool(np.ptp(known) <= ROUNDING * np.abs(known).max())


@cache
def t_quantile(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, _UPPER_QUANTILE))


def wilson_interval(share: float, z2_over_n: float) -> tuple[float, float]:
    """Wilson's interval for a share of n trials, where z is the normal quantile."""
    half = math.sqrt(z2_over_n * share * (1 - share) + z2_over_n**2 / 4)
    low, high = ((share + z2_over_n / 2 + way * half) / (1 + z2_over_n) for way in (-1, 1))
    return low if share > 0 else 0.0, high if share < 1 else 1.0  # exactly, despite rounding
