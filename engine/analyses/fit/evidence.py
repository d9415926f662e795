"""The numbers that a fit compares: those of the birds, and the same of each candidate's runs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...core.design import Analysis
from ...core.run import Run
from ...core.space import COLUMNS
from ...core.units import WINGSPANS
from ...core.variables import Variables, merge_variables
from ...indicators.frames import Frames
from ...indicators.kernels.shapes import SHARES, is_headline
from ...indicators.measuring import concatenate_values, measure_flight
from ...indicators.registry import INDICATORS
from ...indicators.summary import Runs
from ...simulation.again import simulate_again
from ...simulation.observing import Conditions, observed
from ...support.arrays import Columns, Floats, Ints, mean_of_known
from .question import NO_NAME, Question, Tracking
from .real_flights import frames_to_fit
from .summaries import DEFAULT_SUMMARIES, is_main_summary, summaries, summary_variables
from .whole_flights import as_tracked, has_seconds, is_of_whole_flights

_CONDITIONS, _NOISE, _WHOLE_RUNS = range(3)  # the streams of random numbers


class Evidence(ABC):
    """What one group of flights, or a set of published numbers, gives a fit to go on."""

    matched: list[str]
    others: list[str]
    """The numbers that are shown beside the matched ones."""
    observed: dict[str, float]
    variables: Variables
    """With lengths in wingspans, as all the numbers have them."""
    flights: Sequence["TrackedFlight"] = ()

    @abstractmethod
    def runs(self, candidate: str) -> Runs:
        """A candidate's runs, or of several flights those for the first."""

    @abstractmethod
    def simulated(self, candidate: str) -> Columns:
        """The matched numbers of all of a candidate's points."""

    @abstractmethod
    def predicted(self, candidate: str, rows: Ints) -> Columns:
        """All the numbers of some of its points."""

    def noise(self, candidate: str) -> Floats | None:
        """How badly each point's runs were observed, from 0 to 1, if that varies."""
        return None


class PublishedNumbers(Evidence):
    def __init__(self, question: Question, parts: Mapping[str, Runs]) -> None:
        self._published = question.published
        self._runs = {
            name: parts[candidate.parts[NO_NAME]] for name, candidate in question.candidates.items()
        }
        self.observed = {name: number.mean for name, number in self._published.items()}
        self.matched = list(self._published)
        means = [runs.values.summary() for runs in self._runs.values()]
        self.variables = merge_variables(summary.variables for summary in means)
        for runs in self._runs.values():
            for name in filter(lambda name: _is_length(runs, name), self.variables):
                self.variables[name] = self.variables[name]._replace(unit=WINGSPANS, format=".2f")
        informative = {name for summary in means for name in summary.shown} - set(self.matched)
        self.others = [
            name
            for name, variable in self.variables.items()
            if name in informative and is_headline(name) and variable.dimension != "time"
        ]

    def runs(self, candidate: str) -> Runs:
        return self._runs[candidate]

    def simulated(self, candidate: str) -> Columns:
        runs = self.runs(candidate)
        rng = np.random.default_rng([runs.seed, _NOISE])
        return {
            name: rng.normal(_stored(runs, name), self._published[name].sd)
            for name in sorted(self.matched)
        }

    def predicted(self, candidate: str, rows: Ints) -> Columns:
        runs = self.runs(candidate)
        return {name: _stored(runs, name)[rows] for name in (*self.matched, *self.others)}


@dataclass(frozen=True, eq=False)
class TrackedFlight:
    """A real flight, and each candidate's runs as its tracker would have reported them."""

    run: Run
    tracking: Tracking
    runs: Mapping[str, Runs]
    position: int
    """Its place in its group, which picks its random errors."""
    has_heights: bool
    _summaries: dict[str, Columns] = field(default_factory=dict)
    _of_whole_runs: dict[str, Columns] = field(default_factory=dict)

    @cached_property
    def frames(self) -> Frames:
        return frames_to_fit(self.run, with_heights=self.has_heights)

    def observed(self, names: Sequence[str]) -> Columns:
        of_frames = [name for name in names if not is_of_whole_flights(name)]
        columns = summaries(self.frames, 1, of_frames, must_work=False)
        return columns | self._of_whole_flight(self.run, names)

    def _of_whole_flight(self, run: Run, names: Sequence[str]) -> Columns:
        """One row of those of these numbers that take a whole flight, with lengths in wingspans."""
        indicators = [INDICATORS[name] for name in names if is_of_whole_flights(name)]
        lengths, values = ("length", run.setup.units["length"]), measure_flight(run, indicators)
        return {
            indicator.name: values[indicator.name].astype(float)
            / (run.setup.space.wingspan if indicator.variable.unit in lengths else 1)
            for indicator in indicators
        }

    def simulated(self, candidate: str, names: Sequence[str]) -> Columns:
        if candidate not in self._summaries:
            rows = np.arange(len(self.runs[candidate]))
            self._summaries[candidate] = self.predicted(candidate, rows, names, must_work=True)
        return self._summaries[candidate]

    def predicted(
        self, candidate: str, rows: Ints, names: Sequence[str], *, must_work: bool
    ) -> Columns:
        of_frames = [name for name in names if not is_of_whole_flights(name)]
        columns = summaries(self.seen(candidate, rows), len(rows), of_frames, must_work=must_work)
        if whole := list(filter(is_of_whole_flights, names)):
            columns |= {
                name: column[rows] for name, column in self._whole(candidate, whole).items()
            }
        return columns

    def is_imitated_by(self, candidate: str) -> bool:
        """Whether its whole runs are observed as this flight was. If not, they count as flown."""
        return self.tracking.seconds > 0 and has_seconds(self.runs[candidate].setup)

    def _whole(self, candidate: str, names: Sequence[str]) -> Columns:
        """The matched numbers of whole runs. No frames were stored, so the runs are flown again."""
        runs = self.runs[candidate]
        if not self.is_imitated_by(candidate):
            return {name: _stored(runs, name) for name in names}
        if candidate not in self._of_whole_runs:
            states, conditions, rows = runs.final_states(), self.conditions(candidate), []
            for row, number in enumerate(states.runs):
                seen = as_tracked(
                    simulate_again(states.run(number)),
                    self.run.setup,
                    self.tracking,
                    conditions.of_run(row),
                    np.random.default_rng([runs.seed, _WHOLE_RUNS, self.position, row]),
                    with_heights=self.has_heights,
                )
                rows.append(self._of_whole_flight(seen, names))
            self._of_whole_runs[candidate] = concatenate_values(rows)
        return self._of_whole_runs[candidate]

    def unsettled_share(self, candidate: str) -> float:
        """The share of runs that still draw together or apart in their last frames.

        Gusts shorten as many flocks as they lengthen, so only the excess of one kind counts.
        """
        states = self.runs[candidate].final_states()
        if not states.recent or states.lengths is None:
            return 0
        x, y = (states.recent[axis][..., [0, -1]] for axis in "xy")
        extents = (np.fmax.reduce(axis, axis=1) - np.fmin.reduce(axis, axis=1) for axis in (x, y))
        growth = np.diff(np.hypot(*extents)).ravel() / states.lengths[:, COLUMNS.wingspan]
        return float(abs(np.mean(growth > 1) - np.mean(growth < -1)))

    def conditions(self, candidate: str) -> Conditions:
        """They are alike for all flights, as a study's flights mostly share their trackers."""
        runs = self.runs[candidate]
        return Conditions.drawn(len(runs), np.random.default_rng([runs.seed, _CONDITIONS]))

    def seen(self, candidate: str, rows: Ints) -> Frames:
        """The frames of these runs, one run after another, in the real birds' unit of length."""
        runs, space, tracking = self.runs[candidate], self.frames.space, self.tracking
        states = runs.final_states()
        assert states.lengths is not None
        scale = space.wingspan / states.lengths[:, [COLUMNS.wingspan]]
        recent = states.recent or {name: final[..., None] for name, final in states.finals.items()}
        positions = {
            name: track[..., -len(self.frames) :] * (1 if name == "heading" else scale[..., None])
            for name, track in recent.items()
            if name in ("x", "y", "heading") or (name == "z" and self.has_heights)
        }
        flown = (~np.isnan(positions["x"][..., -1])).sum(axis=1)
        tracks = observed(
            positions,
            self.conditions(candidate),
            tracking.error,
            tracking.heading_error,
            (flown - tracking.birds).clip(0, tracking.missed),
            np.random.default_rng([runs.seed, _NOISE, self.position]),
        )
        _, birds, frames = tracks["x"].shape
        lengths = np.tile(space, (len(rows), 1))
        torus = [COLUMNS.torus_width, COLUMNS.torus_height]
        lengths[:, torus] = (states.lengths[:, torus] * scale)[rows]
        return Frames(
            {name: track[rows].swapaxes(1, 2).reshape(-1, birds) for name, track in tracks.items()},
            runs.setup.space.with_wingspan(space.wingspan).like(space),
            lengths=lengths.repeat(frames, axis=0),
        )


class TrackedFlights(Evidence):
    """Flights that share one setting. Their numbers are averaged."""

    def __init__(self, analysis: Analysis, flights: Sequence[TrackedFlight]) -> None:
        self.flights = flights
        heights = ["height_spread"] * flights[0].has_heights
        self.matched = analysis.indicators or [*DEFAULT_SUMMARIES, *heights]
        users = [
            name
            for name in analysis.other_indicators
            if name in INDICATORS and INDICATORS[name].location
            if (INDICATORS[name].of, INDICATORS[name].per) == ("frame", "flock")
        ]
        self.others = [
            name
            for name in (*DEFAULT_SUMMARIES, *users)
            if name not in self.matched and is_main_summary(name)
        ]
        self._names = list(dict.fromkeys([*self.matched, *self.others, *SHARES]))
        self.variables = summary_variables(self._names, flights[0].run.setup.units)
        means = self._mean([flight.observed(self._names) for flight in flights])
        self.observed = {name: float(mean[0]) for name, mean in means.items()}

    def runs(self, candidate: str) -> Runs:
        return self.flights[0].runs[candidate]

    def simulated(self, candidate: str) -> Columns:
        return self._mean([flight.simulated(candidate, self.matched) for flight in self.flights])

    def predicted(self, candidate: str, rows: Ints) -> Columns:
        return self._mean(
            [
                flight.predicted(candidate, rows, self._names, must_work=False)
                for flight in self.flights
            ]
        )

    def noise(self, candidate: str) -> Floats | None:
        if all(np.ptp(flight.tracking.error) == 0 for flight in self.flights):
            return None
        return self.flights[0].conditions(candidate).severity.ravel()

    @staticmethod
    def _mean(flights: Sequence[Columns]) -> Columns:
        """Each number's mean. The terms are sorted, so that the flights' order changes no digit."""
        names = [name for name in flights[0] if all(name in columns for columns in flights)]
        return {
            name: mean_of_known(np.sort([columns[name] for columns in flights], axis=0), axis=0)
            for name in names
        }


def evidence_of_groups(
    analysis: Analysis, question: Question, parts: Mapping[str, Runs], flights: Mapping[str, Run]
) -> dict[str, Evidence]:
    if question.published:
        return {NO_NAME: PublishedNumbers(question, parts)}
    has_heights = all("z" in flight.tracks for flight in flights.values()) and all(
        "z" in runs.final_states().finals for runs in parts.values()
    )

    def tracked(position: int, name: str) -> TrackedFlight:
        runs = {key: parts[candidate.parts[name]] for key, candidate in question.candidates.items()}
        return TrackedFlight(flights[name], question.flights[name], runs, position, has_heights)

    return {
        group: TrackedFlights(analysis, [tracked(*entry) for entry in enumerate(names)])
        for group, names in question.groups.items()
    }


def _is_length(runs: Runs, name: str) -> bool:
    return runs.variable(name).unit == runs.setup.units["length"]


def _stored(runs: Runs, name: str) -> Floats:
    """A number as it was measured of each run itself, with a length in wingspans."""
    wingspan = runs.values.points.get("wingspan", runs.setup.space.wingspan)
    return np.asarray(runs.number(name).astype(float) / (wingspan if _is_length(runs, name) else 1))
