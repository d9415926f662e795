"""Fits the candidates to one group's evidence, and gives each a verdict."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ...core.design import Range
from ...core.setup import Setup
from ...core.units import WINGSPANS
from ...indicators.kernels.shapes import SHARES
from ...inference.abc import (
    FEWEST_COMPLETE,
    LEAST_ADEQUACY,
    Checks,
    Posterior,
    ReferenceTable,
    Simulations,
    quantiles,
)
from ...support.arrays import Columns, Floats, has_value, mean_of_known
from ...support.statistics import never_varies
from .evidence import Evidence
from .question import Candidate
from .summaries import has_default_summaries

LEAST_COVERAGE = 0.85
_END_OF_RANGE, _CROWDING = 0.1, 2
"""The test for an estimate that presses on an end: that tenth of its range has twice its share."""
_NEGLIGIBLE = 0.005  # as a share of a value
_BARELY_NARROWER = 0.75  # of a range, nine tenths of which the interval covers with no data at all
_VALLEY, _IN_THE_VALLEY, _IN_A_PEAK = 0.25, 0.04, 0.2
"""Two peaks: a quarter of the interval holds hardly any draws, and each side of it a fifth."""

Verdict = Literal["yes", "no", "too few runs", "not tested"]


@dataclass(frozen=True, eq=False)
class FittedCandidate:
    name: str
    asked: Candidate
    evidence: Evidence
    posterior: Posterior
    checks: Checks
    verdict: Verdict
    """Whether it can explain the birds."""

    @property
    def setup(self) -> Setup:
        return self.evidence.runs(self.name).setup

    @property
    def ranges(self) -> dict[str, Range]:
        return {name: self.setup.ranges[name] for name in self.asked.estimated}

    @cached_property
    def predicted(self) -> Columns:
        """Each number's values in those accepted runs that have one."""
        return {name: values[has_value(values)] for name, values in self._accepted.items()}

    @cached_property
    def _accepted(self) -> Columns:
        rows = self.posterior.accepted
        return self.evidence.predicted(self.name, rows) if len(rows) else {}

    @property
    def formation_share(self) -> float:
        """The share of the accepted runs' frames that have the flights' commonest formation."""
        if not (self.evidence.flights and self._accepted):
            return np.nan
        commonest = max(SHARES, key=self.evidence.observed.__getitem__)
        return float(mean_of_known(self._accepted[commonest], axis=0))

    def draws(self, parameter: str) -> Floats:
        """A sample of the parameter's posterior, in its own unit."""
        bounds = self.ranges[parameter]
        values = bounds.edges_at(self._shares(parameter))
        return np.floor(values).clip(max=bounds.high) if bounds.is_whole else values

    def _shares(self, parameter: str) -> Floats:
        return self.posterior.draws[:, self.asked.estimated.index(parameter)]

    def estimate(self, parameter: str) -> Floats:
        estimate = quantiles(self.draws(parameter))
        return estimate.round() if self.ranges[parameter].is_whole else estimate

    def coverage(self, parameter: str) -> float:
        return float(self.checks.coverage[self.asked.estimated.index(parameter)])

    def is_barely_narrowed(self, parameter: str) -> bool:
        low, _, high = self.ranges[parameter].shares_of(self.estimate(parameter))
        return bool(high - low > _BARELY_NARROWER and self.peaks(parameter) is None)

    def peaks(self, parameter: str) -> tuple[float, float] | None:
        """The medians of the posterior's two peaks, if it has two that lie well apart."""
        bounds, draws = self.ranges[parameter], np.sort(self.draws(parameter))
        shares, count = bounds.shares_of(draws), len(draws)
        inside, least = round(_IN_THE_VALLEY * count), round(_IN_A_PEAK * count)
        starts = np.arange(least - 1, count - least - inside)
        start = starts[np.argmax(shares[starts + inside + 1] - shares[starts])]
        end = start + inside + 1
        is_wide = shares[end] - shares[start] > _VALLEY * np.ptp(quantiles(shares)) + _NEGLIGIBLE
        if not is_wide or (bounds.is_whole and draws[end] - draws[start] < 3):
            return None
        return float(np.median(draws[: start + 1])), float(np.median(draws[end:]))

    def pressed_ends(self, parameter: str) -> list[float]:
        """The ends of the range against which the posterior crowds."""
        bounds, ends = self.ranges[parameter], []
        prior = self.evidence.runs(self.name).values.points[parameter]
        for end in bounds.ends:
            before, after = (
                np.mean(np.abs(bounds.shares_of(values) - bounds.shares_of(end)) <= _END_OF_RANGE)
                for values in (prior, self.draws(parameter))
            )
            if after >= min(_CROWDING * before, (1 + before) / 2):  # there may be few whole numbers
                ends.append(end)
        return ends

    def other_units(self, parameter: str) -> dict[str, float]:
        """The size of a length's unit in the birds' metres, if they have any, and in wingspans."""
        size = self.setup.unit_in_wingspans(parameter)
        if math.isnan(size):
            return {}
        wingspans = {flight.run.setup.wingspan for flight in self.evidence.flights}
        if len(wingspans) == 1 and (wingspan := wingspans.pop()).unit == "m":
            return {"m": size * wingspan.size, WINGSPANS: size}
        return {WINGSPANS: size}

    def unmatched_misses(self) -> list[str]:
        """The unmatched numbers in which the birds lie outside all of the accepted runs."""
        missed = []
        for name in self.evidence.others:
            observed = self.evidence.observed.get(name, np.nan)
            values = self.predicted.get(name, ())
            margin = _NEGLIGIBLE * abs(observed)
            if len(values) and (observed < min(values) - margin or observed > max(values) + margin):
                missed.append(name)
        return missed


class Fit:
    """The candidates against one group of flights, or against published numbers."""

    def __init__(self, candidates: Mapping[str, Candidate], evidence: Evidence) -> None:
        self._asked, self.evidence = candidates, evidence

    @cached_property
    def _simulations(self) -> dict[str, Simulations]:
        """Each candidate's runs. They are in the order of their names, so no other order counts."""
        simulations = {}
        for name in sorted(self._asked):
            runs, columns = self.evidence.runs(name), self.evidence.simulated(name)
            shares = [
                runs.setup.ranges[key].shares_of(runs.values.points[key])
                for key in self._asked[name].estimated
            ]
            matched = np.column_stack([columns[key] for key in self._matched])
            simulations[name] = Simulations(
                np.column_stack(shares), matched, self.evidence.noise(name)
            )
        return simulations

    @property
    def _matched(self) -> list[str]:
        return sorted(self.evidence.matched)

    @cached_property
    def _pooled(self) -> Floats:
        return np.concatenate([runs.summaries for runs in self._simulations.values()])

    @cached_property
    def _fill_values(self) -> Floats:
        """What stands for a missing value: the median of a default summary, and else nothing.

        Many a flock lacks one of those, such as an opening angle, and the others say so.
        """
        if not has_default_summaries(self._matched):
            return np.full(len(self._matched), np.nan)
        known = (column[has_value(column)] for column in self._pooled.T)
        return np.array([np.median(column) if len(column) else 0 for column in known])

    @cached_property
    def table(self) -> ReferenceTable:
        filled = [
            runs._replace(summaries=self._filled(runs.summaries))
            for runs in self._simulations.values()
        ]
        rng = np.random.default_rng([self.evidence.runs(name).seed for name in self._simulations])
        return ReferenceTable(filled, np.isin(self._matched, list(SHARES)), rng)

    def _filled(self, summaries: Floats) -> Floats:
        return np.where(np.isnan(summaries), self._fill_values, summaries)

    @cached_property
    def scales(self) -> dict[str, float]:
        return dict(zip(self._matched, self.table.scale, strict=True))

    @cached_property
    def checks(self) -> dict[str, Checks]:
        """How the method does on each candidate's own runs."""
        names = list(self._simulations)
        order = list(map(names.index, self._asked))
        return {
            name: checks._replace(confusion=checks.confusion[order])
            for name, checks in zip(names, self.table.checks(), strict=True)
        }

    def posteriors(self, observed: Columns) -> list[dict[str, Posterior]]:
        """Each candidate's posterior, for each row of matched numbers."""
        summaries = self._filled(np.column_stack([observed[name] for name in self._matched]))
        return [
            dict(zip(self._simulations, posteriors, strict=True))
            for posteriors in self.table.posteriors(summaries)
        ]

    @cached_property
    def candidates(self) -> list[FittedCandidate]:
        observed = {name: np.array([value]) for name, value in self.evidence.observed.items()}
        (posteriors,) = self.posteriors(observed)
        return [
            FittedCandidate(
                name,
                asked,
                self.evidence,
                posteriors[name],
                self.checks[name],
                self._verdict(posteriors[name]),
            )
            for name, asked in self._asked.items()
        ]

    def candidate(self, name: str) -> FittedCandidate:
        return self.candidates[list(self._asked).index(name)]

    def _verdict(self, posterior: Posterior) -> Verdict:
        if posterior.complete < FEWEST_COMPLETE:
            return "too few runs"
        if posterior.adequacy < LEAST_ADEQUACY:
            return "no"
        return "yes" if self._is_tested else "not tested"

    @cached_property
    def _is_tested(self) -> bool:
        """Whether any matched number varies between the runs, other than by a published spread."""
        if self.evidence.flights:
            return not all(map(never_varies, self._pooled.T))
        every = [self.evidence.runs(name) for name in self._asked]
        columns = (np.concatenate([runs.number(key) for runs in every]) for key in self._matched)
        return not all(map(never_varies, columns))

    @property
    def ranked(self) -> list[FittedCandidate]:
        """All the candidates, the most probable first."""
        return sorted(self.candidates, key=lambda candidate: -candidate.posterior.probability)

    @property
    def explaining(self) -> list[FittedCandidate]:
        return [candidate for candidate in self.ranked if candidate.verdict == "yes"]
