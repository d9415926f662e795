"""Means with 95% intervals."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

_UPPER_QUANTILE = 0.975


class Estimate(NamedTuple):
    runs: int
    """Those that have a value."""
    mean: float
    sd: float
    low: float
    high: float


def estimate(values: NDArray[Any]) -> Estimate:
    """Student's interval, or Wilson's for the share of true values. NaNs are left out."""
    known = values[~np.isnan(values)].astype(float)
    runs = len(known)
    mean = float(known.mean()) if runs else math.nan
    sd = float(known.std(ddof=1)) if runs > 1 else math.nan
    if values.dtype == bool and runs:
        return Estimate(runs, mean, sd, *_wilson(mean, runs))
    margin = float(stdtrit(runs - 1, _UPPER_QUANTILE)) * sd / math.sqrt(runs) if runs > 1 else sd
    return Estimate(runs, mean, sd, mean - margin, mean + margin)


def paired_difference(values: NDArray[Any], baseline: NDArray[Any]) -> Estimate:
    """For two cells whose runs share their starts: the difference, run by run."""
    shared = min(len(values), len(baseline))
    return estimate(values[:shared].astype(float) - baseline[:shared].astype(float))


def _wilson(share: float, runs: int) -> tuple[float, float]:
    weight = float(ndtri(_UPPER_QUANTILE)) ** 2 / runs
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))
