"""The mean of a series in time, with a 95% interval that allows for its autocorrelation."""

import math

import numpy as np

from .arrays import Array, Floats, is_boolean, mean_of_known
from .statistics import ROUNDING, Estimate, t_quantile, wilson_interval

_BINS = 100
_FEWEST_BLOCKS, _MOST_BLOCKS = 3, 10
_SHORTEST_BLOCK, _BEST_BLOCK = 5, 15  # in autocorrelation times


def time_mean(series: Array, *, is_too_short: bool = False) -> Estimate:
    """The mean of the known values, with Student's interval from the means of long blocks.

    `runs` counts the values. The interval is NaN if the series is too short to tell, or if it never
    varies, and then `sd` is 0. For true and false it is Wilson's, which stays within 0 and 1.
    """
    known = series[~np.isnan(series)].astype(float)
    if len(known) < 2:
        return Estimate(len(known), float(known[0]) if len(known) else math.nan, *[math.nan] * 3)
    mean, sd = float(known.mean()), float(known.std(ddof=1))
    if sd <= ROUNDING * max(1, abs(mean)):
        return Estimate(len(known), mean, 0, math.nan, math.nan)
    spans = independent_spans(known[:, None])
    if is_too_short or spans < _FEWEST_BLOCKS * _SHORTEST_BLOCK:
        return Estimate(len(known), mean, sd, math.nan, math.nan)
    blocks = int(np.clip(spans / _BEST_BLOCK, _FEWEST_BLOCKS, _MOST_BLOCKS))
    margin = margin_from_blocks(_block_means(known, blocks))
    ends = mean - margin, mean + margin
    if is_boolean(series):  # as for so many independent frames as would give this margin
        ends = wilson_interval(mean, margin**2 / (mean * (1 - mean)))
    low, high = map(float, np.clip(ends, known.min(), known.max()))  # so that both are possible
    return Estimate(len(known), mean, sd, low, high)


def why_no_interval(mean: Estimate) -> str:
    if not math.isnan(mean.low):
        return ""
    return "no value" if not mean.runs else "never varies" if mean.sd == 0 else "too short to tell"


def margin_from_blocks(means: Floats) -> float:
    """Half the width of the interval of a mean, from the means of its independent blocks."""
    known = means[~np.isnan(means)]
    if len(known) < _FEWEST_BLOCKS:
        return math.nan
    return t_quantile(len(known) - 1) * float(known.std(ddof=1)) / math.sqrt(len(known))


def _block_means(values: Floats, blocks: int) -> Floats:
    block = np.arange(len(values)) * blocks // len(values)
    return np.asarray(np.bincount(block, values) / np.bincount(block))


def independent_spans(series: Floats) -> float:
    """How many autocorrelation times long these (time, series) values are, pooled over the series.

    That time is one plus twice the sum of the autocorrelations, up to the first negative one.
    """
    bins = min(_BINS, len(series))
    pooled = np.zeros(bins)
    for deviations in np.nan_to_num(series - mean_of_known(series, 0)).T:
        # Binning averages out the noise of single frames, which would hide a slow drift.
        binned = _block_means(deviations, bins)
        if (covariances := np.correlate(binned, binned, "full")[bins - 1 :])[0] > ROUNDING**2:
            pooled += covariances / covariances[0]
    positive = pooled[: np.argmax(pooled <= 0)]
    return bins / float(2 * positive.sum() / positive[0] - 1) if len(positive) else bins
