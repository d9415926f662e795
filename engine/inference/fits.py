"""Fits a study's candidates to real birds or to published numbers, and gives each a verdict."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..core.space import Space
from ..core.variables import SPACE, UNITS, Variable, Variables, merge_variables
from ..indicators.frames import Frames
from ..indicators.kernels.shapes import is_headline
from ..indicators.measuring import measure_frames
from ..indicators.registry import INDICATORS
from ..indicators.summary import Values
from ..store.manifest import Cell
from ..store.questions import FitQuestion
from ..store.results import Results
from ..support.arrays import Columns, Floats, has_value
from ..support.statistics import ALPHA, never_varies
from .rejection import FEWEST_COMPLETE, QUANTILES, Posterior, Simulations, fit_by_rejection, scales

LEAST_ADEQUACY, LEAST_SHAPE_SHARE, LEAST_COVERAGE = ALPHA, 0.05, 0.85
_END_OF_RANGE, _CROWDING = 0.1, 2
"""An estimate presses on an end if that tenth of its range holds twice its share."""
_NEGLIGIBLE = 0.005  # as a share of a value
_BARELY_NARROWER = 0.72  # of a range, nine tenths of which the interval covers with no data at all

Objection = Literal["incomplete", "distance", "formation", "untested"]


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    cell: Cell
    posterior: Posterior
    accepted: Values
    """The accepted runs, with lengths in wingspans, the nearest first."""
    formations: Counter[str]
    real_formation: str
    """The flight's commonest formation, or "" for published numbers."""
    is_tested: bool
    """Whether any matched number varies between the runs of the fit."""

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        assert self.cell.design
        return {name: bounds.ends for name, bounds in self.cell.design.ranges.items()}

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
        """Why it cannot explain the birds. If it can, there are none."""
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
        (low, _, high), (least, most) = self.estimate(parameter), self.ranges[parameter]
        return bool(high - low > _BARELY_NARROWER * (most - least))

    def pressed_ends(self, parameter: str) -> list[float]:
        """The ends of the range against which the accepted values crowd."""
        values, (least, most) = self.accepted.points[parameter], self.ranges[parameter]
        margin = _END_OF_RANGE * (most - least)
        expected = (
            (int(margin) + 1) / (most - least + 1) if isinstance(least, int) else _END_OF_RANGE
        )
        limit = min(_CROWDING * expected, (1 + expected) / 2)  # a range may have few whole numbers
        return [end for end in (least, most) if (np.abs(values - end) <= margin).mean() >= limit]


class Fit:
    def __init__(self, results: Results, name: str) -> None:
        question = results.manifest.analyses[name]
        assert isinstance(question, FitQuestion)
        self._results, self.question = results, question
        self.cells = results.manifest.parts_of(name)
        self.flight = results.manifest.flight(question.tracks) if question.tracks else None

    @cached_property
    def _stored_variables(self) -> Variables:
        return merge_variables(self._results.summary(one).variables for one in self.cells.values())

    @cached_property
    def variables(self) -> Variables:
        """Of the runs' numbers, with lengths in wingspans."""
        return {
            name: own._replace(unit="wingspans", format=".2f") if _is_length(own) else own
            for name, own in self._stored_variables.items()
        }

    @cached_property
    def observed(self) -> dict[str, float]:
        """The published means, or every mean that the flight has."""
        if self.flight is None:
            return {name: one.mean for name, one in self.question.published.items()}
        columns = self._in_wingspans(self.flight, self._results.values(self.flight))
        return {name: float(own[0]) for name, own in columns.items() if not np.isnan(own[0])}

    @cached_property
    def _simulations(self) -> list[Simulations]:
        simulations = []
        for cell in self.cells.values():
            assert cell.design
            values = self._results.values(cell)
            columns = self._in_wingspans(cell, values)
            matched = [
                columns.get(name, np.full(cell.runs, np.nan)) for name in self.question.indicators
            ]
            parameters = [values.points[name] for name in cell.design.ranges]
            simulations.append(Simulations(np.column_stack(parameters), np.column_stack(matched)))
        return simulations

    @cached_property
    def scales(self) -> dict[str, float]:
        return dict(zip(self.question.indicators, scales(self._simulations), strict=True))

    @cached_property
    def candidates(self) -> list[Candidate]:
        question, rng = self.question, np.random.default_rng(self._results.manifest.seed)
        noise = [
            question.published[name].sd if question.published else 0 for name in question.indicators
        ]
        noisy = [one._replace(values=rng.normal(one.values, noise)) for one in self._simulations]
        observed = np.array([self.observed[name] for name in question.indicators])
        posteriors = fit_by_rejection(observed, noisy, rng)
        real = str(self._results.column(self.flight, "formation")[0]) if self.flight else ""
        matched = np.concatenate([one.values for one in self._simulations])
        is_tested = not all(map(never_varies, matched.T))
        candidates = []
        for (name, cell), posterior in zip(self.cells.items(), posteriors, strict=True):
            values = self._results.values(cell)[posterior.accepted]
            accepted = Values(self._in_wingspans(cell, values), self.variables, values.points)
            formations = Counter(values.columns["formation"].tolist())
            candidates.append(
                Candidate(name, cell, posterior, accepted, formations, real, is_tested)
            )
        return candidates

    @property
    def explaining(self) -> list[Candidate]:
        """The candidates that can explain the birds, the most probable first."""
        able = (one for one in self.candidates if not one.objections)
        return sorted(able, key=lambda one: -one.posterior.probability)

    @cached_property
    def unmatched(self) -> list[str]:
        """The other numbers that vary in the runs, and that the flight has, if there is one."""
        return [
            name
            for name, variable in self._results.informative_variables(
                list(self.cells.values())
            ).items()
            if name not in self.question.indicators
            and is_headline(name)
            and variable.unit != UNITS["time"]
            if not self.flight or (name in self.observed and not is_of_whole_flights(name))
            if any(len(one.known_values(name)) for one in self.candidates)
        ]

    def is_share(self, name: str) -> bool:
        """Whether each run has only a yes or a no."""
        moments = (self._results.summary(cell).moments.get(name) for cell in self.cells.values())
        return any(one.is_share for one in moments if one)

    def missed_by(self, candidate: Candidate) -> list[str]:
        """The unmatched numbers in which the flight lies outside 90% of the accepted runs."""
        missed = []
        for name in self.unmatched if self.flight else ():
            if len(values := candidate.known_values(name)):
                low, _, high = np.quantile(values, QUANTILES)
                # A mean over time of a count, such as 2.1 segments, is no miss of runs that have 2.
                margin = 0.5 if (values == values.round()).all() and not self.is_share(name) else 0
                margin += _NEGLIGIBLE * abs(self.observed[name])
                missed += [] if low - margin <= self.observed[name] <= high + margin else [name]
        return missed

    def shape_share_by_own_lengths(self, candidate: Candidate) -> float:
        """As `Candidate.shape_share`, if the accepted runs are measured as their model's are."""
        stored, rows = self._results.stored(candidate.cell), np.sort(candidate.posterior.accepted)
        shapes = []
        for file in candidate.cell.files:
            if len(own := rows[(file.first <= rows) & (rows <= file.last)]):
                states = stored.final_states([file])
                lengths = states.points[SPACE][own - file.first]
                frames = Frames.of_final_states(states)[own - file.first]
                frames = replace(frames, space=Space(*lengths[0]), lengths=lengths)
                shapes += measure_frames(frames, [INDICATORS["formation"]])["formation"].tolist()
        return shapes.count(candidate.real_formation) / len(rows)

    def _in_wingspans(self, cell: Cell, values: Values) -> Columns:
        wingspan = values.points.get("wingspan", cell.setup.space.wingspan)
        return {
            name: own.astype(float) / (wingspan if _is_length(self._stored_variables[name]) else 1)
            for name, own in values.numbers.columns.items()
            if name in self._stored_variables
        }


def is_of_whole_flights(name: str) -> bool:
    return name in INDICATORS and INDICATORS[name].of == "flight"


def _is_length(simulated: Variable) -> bool:
    return simulated.unit == UNITS["length"]
