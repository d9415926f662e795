"""Sobol's indices from the runs of Saltelli's design, with chance as the last factor."""

from typing import NamedTuple

import numpy as np

from ..simulation.points import saltelli_block
from ..support.arrays import Flags, Floats, mean_by_group
from ..support.statistics import ALPHA, never_varies

RESAMPLES, BINS = 500, 5


class Indices(NamedTuple):
    """Shares of the variance. Each array has the rows estimate, low and high, over the factors."""

    first_order: Floats
    total: Floats
    interaction: Floats
    """The total less the first order, which is what a factor does only together with others."""


def sobol_indices(values: Floats, parameters: int, rng: np.random.Generator) -> Indices:
    """Sobol's indices, which are NaN if a run has no value, or if the values never vary.

    scipy's own bootstrap takes no seed, so the blocks of the design are resampled here.
    """
    blocks = values.reshape(-1, saltelli_block(parameters))
    if np.isnan(values).any() or never_varies(values):
        return Indices(*np.full((3, 3, parameters + 1), np.nan))

    def indices_of(sample: Floats) -> Floats:
        first_order, total = point_estimate(sample)
        return np.array([first_order, total, total - first_order])

    resampled = [
        indices_of(blocks[rng.integers(len(blocks), size=len(blocks))]) for _ in range(RESAMPLES)
    ]
    low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    return Indices(*np.stack([indices_of(blocks), low, high], axis=1))


def point_estimate(blocks: Floats) -> Floats:
    """The first-order and the total indices, from values with a row for each block."""
    from scipy import stats  # slow to import

    outputs = blocks.T[:, None].copy()  # scipy changes them in place
    with np.errstate(all="ignore"):  # a resample may have no variance
        found = stats.sobol_indices(
            func={"f_A": outputs[0], "f_B": outputs[1], "f_AB": outputs[2:]}, n=len(blocks)
        )
    return np.array([found.first_order, found.total_order])


def missing_by_bin(is_missing: Flags, shares: Floats) -> Floats:
    """The share of runs with no value in equal parts of a range, through which they lie so far."""
    means = mean_by_group(is_missing.astype(float), (shares * BINS).astype(int).clip(max=BINS - 1))
    return np.asarray(np.r_[means, np.full(BINS - len(means), np.nan)])
