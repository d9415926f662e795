"""Approximate Bayesian computation by rejection, with checks on runs that are held out in turn.

The runs that lie nearest to the observed numbers are accepted, and their parameters are the
estimate. Each check treats one simulated run, whose truth is known, as if it had been observed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..support.arrays import Floats, Ints, has_value
from ..support.statistics import never_varies

ACCEPTED, FEWEST_COMPLETE, MOST_HELD_OUT = 100, 200, 1000
QUANTILES = (0.05, 0.5, 0.95)
_TIE_BREAKING, _TIE = 1e-9, 1e-6  # in standard deviations


class Simulations(NamedTuple):
    """A candidate's runs, from a uniform prior. Each array has a row for each run."""

    parameters: Floats
    values: Floats
    """The matched numbers. A run that lacks any of them is incomplete."""


class Posterior(NamedTuple):
    """What the runs of one candidate say. With too few complete runs, most of it is NaN."""

    complete: int
    accepted: Ints
    """The rows of the nearest runs, the nearest first."""
    distances: Floats
    estimate: Floats
    """The quantiles of the accepted parameters, as (parameter, quantile)."""
    coverage: Floats
    """For each parameter, the share of held-out runs whose interval holds their true value."""
    adequacy: float
    """The share of held-out runs that lie as far from their nearest runs as the observed do."""
    probability: float
    """Its share of the nearest runs of all the candidates together."""
    confusion: Floats
    """The share of its held-out runs that are taken for each candidate."""


def scales(candidates: Sequence[Simulations]) -> Floats:
    """The standard deviation of each number over all runs, or 1 for one that never varies."""
    columns = np.concatenate([runs.values for runs in candidates]).T
    return np.array(
        [1.0 if never_varies(column) else column[has_value(column)].std() for column in columns]
    )


def fit_by_rejection(
    observed: Floats, candidates: Sequence[Simulations], rng: np.random.Generator
) -> list[Posterior]:
    """Each candidate's posterior. They must have equally many runs, as their priors are equal."""
    scale = scales(candidates)
    rows = [np.flatnonzero(has_value(runs.values).all(axis=1)) for runs in candidates]
    # Without a little noise, runs that tie would be accepted by their order, and so by candidate.
    scaled = [
        (runs.values[complete] - observed) / scale
        + rng.normal(0, _TIE_BREAKING, (len(complete), len(scale)))
        for runs, complete in zip(candidates, rows, strict=True)
    ]
    probabilities, confusion = _choose(scaled, rng)
    return [
        _posterior(candidate.parameters[complete], values, complete, *choice)
        for candidate, complete, values, *choice in zip(
            candidates, rows, scaled, probabilities, confusion, strict=True
        )
    ]


def _posterior(
    parameters: Floats, values: Floats, rows: Ints, probability: float, confusion: Floats
) -> Posterior:
    """A candidate's posterior. `values` are scaled, with the observed numbers at the origin."""
    distances, nearest = _nearest_to_origin(values)
    estimate = np.full((parameters.shape[1], len(QUANTILES)), np.nan)
    coverage, adequacy = estimate[:, 0].copy(), np.nan
    if len(rows) >= FEWEST_COMPLETE:
        estimate = np.quantile(parameters[nearest], QUANTILES, axis=0).T
        held_out = np.arange(min(len(rows), MOST_HELD_OUT))  # the first points are spread evenly
        theirs, neighbours = _nearest_others(_tree(values), held_out)
        low, _, high = np.quantile(parameters[neighbours], QUANTILES, axis=1)
        coverage = ((low <= parameters[held_out]) & (parameters[held_out] <= high)).mean(axis=0)
        adequacy = float((theirs.mean(axis=1) >= distances.mean() - _TIE).mean())
    return Posterior(
        len(rows), rows[nearest], distances, estimate, coverage, adequacy, probability, confusion
    )


def _choose(scaled: list[Floats], rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Each candidate's probability, and how often its held-out runs are taken for each one."""
    count, sizes = len(scaled), list(map(len, scaled))
    pooled, owners = np.concatenate(scaled), np.repeat(np.arange(count), sizes)
    probabilities, confusion = np.full(count, np.nan), np.full((count, count), np.nan)
    if len(pooled):
        nearest = owners[_nearest_to_origin(pooled)[1]]
        probabilities = np.bincount(nearest, minlength=count) / len(nearest)
    tree = _tree(pooled)
    for candidate in np.flatnonzero(np.array(sizes) >= FEWEST_COMPLETE):
        held_out = np.flatnonzero(owners == candidate)[:MOST_HELD_OUT]
        votes = (owners[_nearest_others(tree, held_out)[1], None] == np.arange(count)).sum(axis=1)
        chosen = (votes + rng.random(votes.shape)).argmax(axis=1)  # a lot decides a draw
        confusion[candidate] = np.bincount(chosen, minlength=count) / len(chosen)
    return probabilities, confusion


def _nearest_to_origin(values: Floats) -> tuple[Floats, Ints]:
    distances = np.linalg.norm(values, axis=1)
    nearest = np.argsort(distances, kind="stable")[:ACCEPTED]
    return distances[nearest], nearest


def _tree(values: Floats) -> Any:
    from scipy.spatial import KDTree  # slow to import

    return KDTree(values)


def _nearest_others(tree: Any, held_out: Ints) -> tuple[Floats, Ints]:
    distances, nearest = tree.query(tree.data[held_out], ACCEPTED + 1)
    return distances[:, 1:], nearest[:, 1:]  # each run is its own nearest
