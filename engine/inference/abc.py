"""Approximate Bayesian computation: the runs that are most like the birds give the answer.

Forests learn which mixture of many summaries tells each parameter, and which tells the candidates
apart (Fearnhead and Prangle, 2012). The runs that lie nearest in those predictions are accepted,
and their parameters are adjusted by linear regression (Beaumont, Zhang and Balding, 2002).

A run's own prediction comes from the trees that never saw it. So any run can stand in for the
birds, with a truth that is known, which is how the method checks itself.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..support.arrays import Flags, Floats, Ints
from ..support.statistics import ALPHA, never_varies

ACCEPTED, FEWEST_COMPLETE, MOST_HELD_OUT = 100, 200, 1000
QUANTILES = (0.05, 0.5, 0.95)
LEAST_ADEQUACY = ALPHA
PARAMETER_TREES, CANDIDATE_TREES = 64, 200
_FOREST = {"max_features": 1 / 3, "min_samples_leaf": 3, "bootstrap": True, "oob_score": True}
_FEW_SUMMARIES = 3
_MOST_PEERS, _NEIGHBOURS = 4096, 20
_SPREAD_OF_A_SHARE = 0.5
_TIE_BREAKING, _TIE = 1e-9, 1e-6  # in standard deviations
_DISTANCES_AT_ONCE = 4_000_000


class Simulations(NamedTuple):
    """A candidate's runs, from a uniform prior. Each array has a row for each run."""

    parameters: Floats
    """How far through its range each parameter lies, from 0 to 1."""
    summaries: Floats
    """A run that lacks any of them is incomplete, and is left out."""
    noise: Floats | None = None
    """How badly each run was observed, from 0 to 1, if that varies."""


class Checks(NamedTuple):
    """How the method does on a candidate's held-out runs. With too few runs, they are NaN."""

    coverage: Floats
    """For each parameter, the share of the runs whose interval holds their true value."""
    intervals: Floats
    """Those intervals' ends, as shares of the ranges, with the shape (parameter, end, run)."""
    confusion: Floats
    """The share of the runs that are taken for each candidate."""


class Posterior(NamedTuple):
    """What the runs of one candidate say of the birds. With too few runs, most of it is NaN."""

    complete: int
    accepted: Ints
    """The rows of the nearest runs, the nearest first."""
    distances: Floats
    draws: Floats
    """The adjusted parameters of the accepted runs, as (run, parameter)."""
    adequacy: float
    """The share of its own runs that are as remote from their nearest runs as the birds are."""
    peers: int
    """The number of runs that the birds were held against for that."""
    probability: float
    """Its share of the nearest runs of all the candidates together."""

    @property
    def is_borderline(self) -> bool:
        """Whether the adequacy lies within two standard errors of its limit."""
        variance = LEAST_ADEQUACY * (1 - LEAST_ADEQUACY) / max(1, self.peers)
        return abs(self.adequacy - LEAST_ADEQUACY) < 2 * math.sqrt(variance)


class ReferenceTable:
    """The runs of all candidates. Each must have equally many, as their priors are equal."""

    def __init__(
        self, candidates: Sequence[Simulations], is_share: Flags, rng: np.random.Generator
    ) -> None:
        self._rng = rng
        spread = _spread(np.concatenate([runs.summaries for runs in candidates]))
        # By its own small spread, the share of a rare shape would outweigh all else.
        self.scale = np.where(is_share, _SPREAD_OF_A_SHARE, spread)
        self._estimators = [_Estimator(runs, self.scale, rng) for runs in candidates]
        sizes = [len(estimator.rows) for estimator in self._estimators]
        self._owners = np.repeat(np.arange(len(candidates)), sizes)
        pooled = np.concatenate([estimator.summaries for estimator in self._estimators])
        is_owner = self._owners[:, None] == np.arange(len(candidates))
        needs_forest = np.count_nonzero(sizes) > 1 and sum(sizes) >= FEWEST_COMPLETE
        self._votes = _Reduction(pooled, [is_owner] if needs_forest else [], CANDIDATE_TREES, rng)

    def posteriors(self, observed: Floats) -> list[list[Posterior]]:
        """For each row of observed summaries, each candidate's posterior."""
        scaled = observed / self.scale
        shares = self._shares(_nearest(self._votes.of_runs, self._votes(scaled))[1])
        by_candidate = (
            estimator.posteriors(scaled, probabilities)
            for estimator, probabilities in zip(self._estimators, shares.T, strict=True)
        )
        return list(map(list, zip(*by_candidate, strict=True)))

    def checks(self) -> list[Checks]:
        checks, count = [], len(self._estimators)
        for index, estimator in enumerate(self._estimators):
            confusion = np.full(count, np.nan)
            if estimator.has_enough_runs:
                held_out = np.flatnonzero(self._owners == index)[:MOST_HELD_OUT]
                shares = self._shares(_nearest_others(self._votes.of_runs, held_out)[1])
                lots = self._rng.normal(0, _TIE_BREAKING, shares.shape)
                chosen = (shares + lots).argmax(axis=1)
                confusion = np.bincount(chosen, minlength=count) / len(chosen)
            checks.append(Checks(*estimator.coverage_and_intervals(), confusion))
        return checks

    def _shares(self, nearest: Ints) -> Floats:
        """Each candidate's share of these runs. A forest's own votes are too timid for that."""
        is_owner = self._owners[nearest, None] == np.arange(len(self._estimators))
        return np.asarray(is_owner.sum(axis=1) / (nearest.shape[1] or np.nan))


class _Reduction:
    """Maps summaries to a forest's predictions of each target, or leaves a few as they are."""

    def __init__(
        self, summaries: Floats, targets: Sequence[Floats], trees: int, rng: np.random.Generator
    ) -> None:
        self.forests, self.of_runs = list[_Forest](), summaries
        if targets and needs_forests(sum(not never_varies(column) for column in summaries.T)):
            self.forests = [_Forest(summaries, target, trees, rng) for target in targets]
            self.of_runs = np.column_stack([forest.out_of_bag for forest in self.forests])
        # Without a little noise, runs that tie would be accepted by their order.
        self.of_runs = rng.normal(self.of_runs, _TIE_BREAKING)

    def __call__(self, summaries: Floats) -> Floats:
        if not self.forests:
            return summaries
        return np.column_stack([forest.predict(summaries) for forest in self.forests])


class _Forest:
    """Trees split on one summary at a time, so they also get a linear prediction from them all."""

    def __init__(
        self, summaries: Floats, target: Floats, trees: int, rng: np.random.Generator
    ) -> None:
        from sklearn.ensemble import ExtraTreesRegressor  # slow to import
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import KFold, cross_val_predict
        from threadpoolctl import threadpool_limits

        seed, target = rng.integers(2**32), target.astype(float)
        with threadpool_limits(1):  # or the last digits might depend on the cores
            self._line = Ridge().fit(summaries, target)
            folds = KFold(shuffle=True, random_state=seed)
            linear = cross_val_predict(Ridge(), summaries, target, cv=folds)
        self._trees = ExtraTreesRegressor(trees, **_FOREST, random_state=seed)
        self.out_of_bag = self._trees.fit(np.c_[summaries, linear], target).oob_prediction_

    def predict(self, summaries: Floats) -> Floats:
        return np.asarray(self._trees.predict(np.c_[summaries, self._line.predict(summaries)]))


class _Estimator:
    """The complete runs of one candidate, from which its parameters and adequacy are found."""

    def __init__(self, runs: Simulations, scale: Floats, rng: np.random.Generator) -> None:
        self.rows = np.flatnonzero(np.isfinite(runs.summaries).all(axis=1))
        self.summaries = runs.summaries[self.rows] / scale
        self._parameters = runs.parameters[self.rows]
        self.has_enough_runs = len(self.rows) >= FEWEST_COMPLETE
        # The noise is predicted too, so that the accepted runs are as blurred as the birds.
        noise = [] if runs.noise is None else [runs.noise[self.rows]]
        targets = [*self._parameters.T, *noise] if self.has_enough_runs else []
        self._predictions = _Reduction(self.summaries, targets, PARAMETER_TREES, rng)

    def posteriors(self, observed: Floats, probabilities: Floats) -> list[Posterior]:
        predicted = self._predictions(observed)
        distances, nearest = _nearest(self._predictions.of_runs, predicted)
        draws = np.full((len(observed), ACCEPTED, self._parameters.shape[1]), np.nan)
        adequacy, peers = np.full(len(observed), np.nan), 0
        if self.has_enough_runs:
            draws = self._adjusted(predicted, nearest)
            adequacy, peers = self._adequacy(observed)
        return [
            Posterior(
                complete=len(self.rows),
                accepted=self.rows[nearest[row]],
                distances=distances[row],
                draws=draws[row],
                adequacy=float(adequacy[row]),
                peers=peers,
                probability=float(probabilities[row]),
            )
            for row in range(len(observed))
        ]

    def coverage_and_intervals(self) -> tuple[Floats, Floats]:
        if not self.has_enough_runs:
            unknown = np.full(self._parameters.shape[1], np.nan)
            return unknown, np.full((len(unknown), 2, 1), np.nan)
        held_out = np.arange(min(len(self.rows), MOST_HELD_OUT))  # the first are spread evenly
        predicted, truth = self._predictions.of_runs, self._parameters[held_out]
        draws = self._adjusted(predicted[held_out], _nearest_others(predicted, held_out)[1])
        low, _, high = quantiles(draws, axis=1)
        is_covered = (low - _TIE <= truth) & (truth <= high + _TIE)
        return is_covered.mean(axis=0), np.stack([low.T, high.T], axis=1)

    def _adjusted(self, predicted: Floats, nearest: Ints) -> Floats:
        """The parameters that the nearest runs would need to lie right at each prediction."""
        offsets = self._predictions.of_runs[nearest] - predicted[:, None]
        centred = offsets - offsets.mean(axis=1, keepdims=True)
        covariance = np.einsum("ora,orb->oab", centred, centred)
        # The ridge gives no slope to a direction in which the runs differ only by tie-breaking.
        ridge = 1e-6 * np.trace(covariance, axis1=1, axis2=2) + ACCEPTED * _TIE**2
        slopes = np.linalg.solve(
            covariance + ridge[:, None, None] * np.eye(offsets.shape[2]),
            np.einsum("ora,orp->oap", centred, self._parameters[nearest]),
        )
        shifts = np.einsum("ora,oap->orp", offsets, slopes)
        return np.asarray((self._parameters[nearest] - shifts).clip(0, 1))

    def _adequacy(self, observed: Floats) -> tuple[Floats, int]:
        """For each observation, the share of the runs that are as remote, and their number.

        Among many summaries, exact tracks and rare shapes lie far from other runs even if the
        candidate made them. So a distance then counts relative to that of the neighbours, as in the
        local outlier factor (Breunig et al., 2000).
        """
        peers, is_relative = self.summaries[:_MOST_PEERS], bool(self._predictions.forests)
        count = _NEIGHBOURS if is_relative else ACCEPTED
        distances, neighbours = _nearest_others(peers, np.arange(len(peers)), count)
        ours, nearest = _nearest(peers, observed, count)
        theirs, ours = distances.mean(axis=1) + _TIE, ours.mean(axis=1) + _TIE
        if is_relative:
            ours = ours / theirs[nearest].mean(axis=1)
            theirs = theirs / theirs[neighbours].mean(axis=1)
        return (theirs >= ours[:, None] - _TIE).mean(axis=1), len(peers)


def needs_forests(summaries: int) -> bool:
    """Whether so many summaries are first reduced to predictions.

    A few are better left as they are. A forest predicts a mean, and so cannot tell two values of a
    parameter that fit equally well from those between them.
    """
    return summaries > _FEW_SUMMARIES


def quantiles(draws: Floats, axis: int = 0) -> Floats:
    """The QUANTILES of draws. With numpy's usual method, the outer two would hold only 88%."""
    return np.asarray(np.quantile(draws, QUANTILES, axis=axis, method="weibull"))


def _spread(summaries: Floats) -> Floats:
    """Each summary's SD with its outer values drawn in, so that a few wild ones do not count."""
    scale = np.ones(summaries.shape[1])
    for index, column in enumerate(summaries.T):
        known = column[np.isfinite(column)]
        if not never_varies(known):
            drawn_in = known.clip(*np.quantile(known, [0.025, 0.975]))
            scale[index] = known.std() if never_varies(drawn_in) else drawn_in.std()
    return scale


def _nearest(points: Floats, queries: Floats, count: int = ACCEPTED) -> tuple[Floats, Ints]:
    """The distances and the rows of the points that are nearest to each query, in that order."""
    from scipy.spatial.distance import cdist  # a tree is slower in this many dimensions

    count = min(count, len(points))
    distances, rows = np.empty((len(queries), count)), np.empty((len(queries), count), int)
    size = max(1, _DISTANCES_AT_ONCE // max(1, len(points)))
    for first in range(0, len(queries) if count else 0, size):
        part = slice(first, first + size)
        every = cdist(queries[part], points)
        nearest = every.argpartition(count - 1, axis=1)[:, :count]
        order = np.take_along_axis(every, nearest, 1).argsort(axis=1, kind="stable")
        rows[part] = np.take_along_axis(nearest, order, 1)
        distances[part] = np.take_along_axis(every, rows[part], 1)
    return distances, rows


def _nearest_others(points: Floats, held_out: Ints, count: int = ACCEPTED) -> tuple[Floats, Ints]:
    distances, rows = _nearest(points, points[held_out], count + 1)
    return distances[:, 1:], rows[:, 1:]  # each run is its own nearest
