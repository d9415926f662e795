"""Fits candidates to real birds or to published numbers, and gives each a verdict."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ...core.design import Analysis, Range
from ...core.run import Run
from ...core.setup import Setup
from ...core.space import Space
from ...core.units import WINGSPANS
from ...core.variables import SPACE, Variables, merge_variables
from ...indicators.frames import Frames
from ...indicators.kernels.shapes import is_headline
from ...indicators.measuring import measure_flight, measure_frames
from ...indicators.registry import INDICATORS
from ...indicators.summary import Runs, Values
from ...inference.null_models import evenly_spaced
from ...inference.rejection import (
    FEWEST_COMPLETE,
    QUANTILES,
    Posterior,
    Simulations,
    fit_by_rejection,
    scales,
)
from ...support.arrays import Columns, Floats, has_value, mean_of_known
from ...support.statistics import ALPHA, never_varies

LEAST_ADEQUACY, LEAST_SHAPE_SHARE, LEAST_COVERAGE = ALPHA, 0.05, 0.85
_END_OF_RANGE, _CROWDING = 0.1, 2
"""The test for an estimate that presses on an end: that tenth of its range has twice its share."""
_OTHER_SCALE, _FRAMES_SCALED = 32, 20  # about as many px as a metre has
_NEGLIGIBLE = 0.005  # as a share of a value
_BARELY_NARROWER = 0.72  # of a range, nine tenths of which the interval covers with no data at all

Objection = Literal["incomplete", "distance", "formation", "untested"]


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    runs: Runs
    posterior: Posterior
    accepted: Values
    """The accepted runs, with lengths in wingspans, the nearest first."""
    formations: Counter[str]
    real_formation: str
    """The flight's commonest formation, or "" for published numbers."""
    is_tested: bool
    """Whether any matched number varies between the runs of the fit."""

    @property
    def setup(self) -> Setup:
        return self.runs.setup

    @property
    def ranges(self) -> dict[str, Range]:
        return self.setup.ranges

    @property
    def shape_share(self) -> float:
        """The share of its accepted runs that have the flight's commonest formation."""
        total = len(self.posterior.accepted)
        return (
            self.formations[self.real_formation] / total
            if total and self.real_formation
            else np.nan
        )

    @property
    def objections(self) -> list[Objection]:
        """The reasons why it cannot explain the birds. If it can, there are none."""
        if self.posterior.complete < FEWEST_COMPLETE:
            return ["incomplete"]
        tests: dict[Objection, bool] = {
            "distance": self.posterior.adequacy < LEAST_ADEQUACY,
            "formation": self.shape_share < LEAST_SHAPE_SHARE,
        }
        objections = [objection for objection, holds in tests.items() if holds]
        return objections if objections or self.is_tested else ["untested"]

    def known_values(self, name: str) -> Floats:
        """An indicator's values in those accepted runs that have one."""
        values = self.accepted.columns.get(name, np.array([]))
        return values[has_value(values)]

    def estimate(self, parameter: str) -> Floats:
        return np.asarray(self.posterior.estimate[list(self.ranges).index(parameter)])

    def coverage(self, parameter: str) -> float:
        return float(self.posterior.coverage[list(self.ranges).index(parameter)])

    def is_barely_narrowed(self, parameter: str) -> bool:
        low, _, high = self.ranges[parameter].shares_of(self.estimate(parameter))
        return bool(high - low > _BARELY_NARROWER)

    def pressed_ends(self, parameter: str) -> list[float]:
        """The ends of the range against which the accepted values crowd."""
        bounds, ends = self.ranges[parameter], []
        for end in bounds.ends:
            before, after = (
                np.mean(np.abs(bounds.shares_of(values) - bounds.shares_of(end)) <= _END_OF_RANGE)
                for values in (self.runs.values.points[parameter], self.accepted.points[parameter])
            )
            if after >= min(_CROWDING * before, (1 + before) / 2):  # there may be few whole numbers
                ends.append(end)
        return ends

    def shape_share_by_own_lengths(self) -> float:
        """The `shape_share` if the accepted runs are measured by their model's lengths."""
        states, rows = self.runs.final_states(), self.posterior.accepted
        lengths = states.points[SPACE][rows]
        frames = Frames.of_final_states(states)[rows]
        frames = replace(frames, space=Space(*lengths[0]), lengths=lengths)
        shapes = measure_frames(frames, [INDICATORS["formation"]])["formation"]
        return float(np.mean(shapes == self.real_formation))


class Fit:
    def __init__(self, analysis: Analysis, parts: Mapping[str, Runs], flight: Runs | None) -> None:
        self.analysis, self.matched, self.flight = analysis, analysis.indicators, flight
        self.published: dict[str, dict[str, float]] = analysis.settings.get("published", {})
        self._parts, self._summaries = parts, [runs.values.summary() for runs in parts.values()]
        self._lengths = {
            name
            for runs in parts.values()
            for name, variable in runs.values.variables.items()
            if variable.unit == runs.setup.units["length"]
        }

    @cached_property
    def variables(self) -> Variables:
        """The variables of the runs' numbers, with lengths in wingspans."""
        variables = merge_variables(summary.variables for summary in self._summaries)
        for name in self._lengths & variables.keys():
            variables[name] = variables[name]._replace(unit="wingspans", format=".2f")
        return variables

    @cached_property
    def observed(self) -> dict[str, float]:
        """The published means, or every mean that the flight has."""
        if self.flight is None:
            return {name: published["mean"] for name, published in self.published.items()}
        columns = self._in_wingspans(self.flight.setup, self.flight.values)
        return {name: float(means[0]) for name, means in columns.items() if not np.isnan(means[0])}

    @cached_property
    def _simulations(self) -> list[Simulations]:
        simulations = []
        for runs in self._parts.values():
            columns = self._in_wingspans(runs.setup, runs.values)
            matched = [columns.get(name, np.full(len(runs), np.nan)) for name in self.matched]
            parameters = [runs.values.points[name] for name in runs.setup.ranges]
            simulations.append(Simulations(np.column_stack(parameters), np.column_stack(matched)))
        return simulations

    @cached_property
    def scales(self) -> dict[str, float]:
        return dict(zip(self.matched, scales(self._simulations), strict=True))

    @cached_property
    def candidates(self) -> list[Candidate]:
        rng = np.random.default_rng(next(iter(self._parts.values())).seed)
        noise = [self.published[name]["sd"] if self.published else 0 for name in self.matched]
        noisy = [runs._replace(values=rng.normal(runs.values, noise)) for runs in self._simulations]
        observed = np.array([self.observed[name] for name in self.matched])
        posteriors = fit_by_rejection(observed, noisy, rng)
        real = str(self.flight.values.columns["formation"][0]) if self.flight else ""
        matched = np.concatenate([runs.values for runs in self._simulations])
        is_tested = not all(map(never_varies, matched.T))
        candidates = []
        for (name, runs), posterior in zip(self._parts.items(), posteriors, strict=True):
            values = runs.values[posterior.accepted]
            accepted = Values(self._in_wingspans(runs.setup, values), self.variables, values.points)
            formations = Counter(values.columns["formation"].tolist())
            candidates.append(
                Candidate(name, runs, posterior, accepted, formations, real, is_tested)
            )
        return candidates

    @property
    def explaining(self) -> list[Candidate]:
        """The candidates that can explain the birds, the most probable first."""
        able = (candidate for candidate in self.candidates if not candidate.objections)
        return sorted(able, key=lambda candidate: -candidate.posterior.probability)

    @cached_property
    def unmatched(self) -> list[str]:
        """The other numbers that vary in the runs, and that the flight has, if there is one."""
        informative = {name for summary in self._summaries for name in summary.shown}
        return [
            name
            for name, variable in self.variables.items()
            if name in informative and name not in self.matched and is_headline(name)
            if variable.dimension != "time"
            if self._can_compare(name)
            if any(len(candidate.known_values(name)) for candidate in self.candidates)
        ]

    def other_units(self, candidate: Candidate, parameter: str) -> dict[str, float]:
        """The size of a length's unit in wingspans, and in metres if there are real birds."""
        size = candidate.setup.unit_in_wingspans(parameter)
        if math.isnan(size):
            return {}
        if self.flight and self.flight.setup.units["length"] == "m":
            return {WINGSPANS: size, "m": size * self.flight.setup.space.wingspan}
        return {WINGSPANS: size}

    @cached_property
    def _real_run(self) -> Run:
        assert self.flight
        return self.flight.run(0)

    def _can_compare(self, name: str) -> bool:
        """Whether the flight has a value of this number that means the same as a run's."""
        if self.flight is None:
            return True
        if name not in self.observed or name not in INDICATORS or is_of_whole_flights(name):
            return False
        return name in self._lengths or not changes_with_scale(name, self._real_run)

    def is_share(self, name: str) -> bool:
        """Whether each run has only a yes or a no."""
        return any(
            summary.moments[name].is_share for summary in self._summaries if name in summary.moments
        )

    def missed_by(self, candidate: Candidate) -> list[str]:
        """The unmatched numbers in which the flight lies outside 90% of the accepted runs."""
        missed = []
        for name in self.unmatched:
            if self.flight and len(values := candidate.known_values(name)):
                low, _, high = np.quantile(values, QUANTILES)
                # A mean over time of a count, such as 2.1 segments, is no miss of runs that have 2.
                margin = 0.5 if (values == values.round()).all() and not self.is_share(name) else 0
                margin += _NEGLIGIBLE * abs(self.observed[name])
                if not low - margin <= self.observed[name] <= high + margin:
                    missed.append(name)
        return missed

    def _in_wingspans(self, setup: Setup, values: Values) -> Columns:
        wingspan = values.points.get("wingspan", setup.space.wingspan)
        return {
            name: column.astype(float) / (wingspan if name in self._lengths else 1)
            for name, column in values.numbers.columns.items()
            if name in self.variables
        }


def is_of_whole_flights(name: str) -> bool:
    return name in INDICATORS and INDICATORS[name].of == "flight"


def changes_with_scale(name: str, run: Run) -> bool:
    """Whether a user's indicator gives a flight another value in another unit of length."""
    indicator = INDICATORS[name]
    if not indicator.location:
        return False

    def mean_at(scale: float) -> float:
        tracks = {
            key: track * scale if key in ("x", "y", "z") else track
            for key, track in run.tracks.items()
        }
        setup = replace(run.setup, space=run.setup.space.scaled(scale))
        scaled = replace(run, tracks=tracks, setup=setup)
        if indicator.of == "flight":
            values = measure_flight(scaled, [indicator])[name]
        else:
            frames = evenly_spaced(Frames.of_run(scaled).in_window("all"), _FRAMES_SCALED)
            values = measure_frames(frames, [indicator])[name]
        return float(mean_of_known(values, 0))

    # An indicator may draw random numbers, which the least change of scale renews.
    alike = [mean_at(1 + step * 1e-6) for step in range(4)]
    return bool(
        abs(mean_at(_OTHER_SCALE) - alike[0]) > 10 * np.ptp(alike) + 0.01 * abs(alike[0]) + 1e-6
    )
