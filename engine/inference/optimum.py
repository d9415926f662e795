"""What a search's winner gives on fresh seeds, and which settings cannot be told from it."""

from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..indicators.summary import possible_values
from ..store.manifest import Cell
from ..store.questions import CONFIRMATION, DEFAULTS, SearchQuestion
from ..store.results import Results
from ..support.arrays import Array
from ..support.statistics import ALPHA, Estimate, estimate, never_varies
from .contrasts import Contrast, contrast, holm
from .search import LEAST_SHARE_WITH_A_VALUE, profile_points

_END_OF_RANGE = 0.02  # as a share of the range


class Trial(NamedTuple):
    """One parameter at one value, with the others at their best."""

    setting: float
    value: Estimate
    difference: Estimate
    """From the winner, in runs with the same seeds."""
    is_worse: bool = False
    is_better: bool = False


class Optimum:
    def __init__(self, results: Results, name: str) -> None:
        question = results.manifest.analyses[name]
        assert isinstance(question, SearchQuestion)
        self._results, self.question, self.indicator = results, question, question.indicators[0]
        self.cells = results.manifest.parts_of(name)
        cell = self.cells[CONFIRMATION]
        assert cell.design
        self.ranges = {name: bounds.ends for name, bounds in cell.design.ranges.items()}
        self.runs = cell.design.runs
        self._values = self._column(cell).reshape(-1, self.runs)
        self._settings = results.values(cell)[:: self.runs].points
        self.best: dict[str, float] = {key: self._settings[key][0].item() for key in self.ranges}
        self.value = self._estimate(self._values[0])

    @cached_property
    def is_constant(self) -> bool:
        """Whether every run of the search that has a value has the same one."""
        return never_varies(np.concatenate([self._column(cell) for cell in self.cells.values()]))

    @property
    def is_found(self) -> bool:
        return self.value.runs > 0 and not self.is_constant

    @property
    def fell_short(self) -> bool:
        """Whether a setting that was tried again is clearly better than the winner."""
        return any(trial.is_better for trials in self.profiles.values() for trial in trials)

    def has_room_beyond(self, parameter: str) -> bool:
        """Whether the winner lies at an end of the range, which the model would let it pass."""
        least, most = self.ranges[parameter]
        limits = self.question.limits.get(CONFIRMATION, {}).get(parameter, [])
        return any(
            abs(self.best[parameter] - end) <= _END_OF_RANGE * (most - least)
            for end in (least, most)
            if end not in limits
        )

    @cached_property
    def against_defaults(self) -> Contrast | None:
        """None if the defaults are not valid beside the fixed parameters."""
        if DEFAULTS not in self.cells:
            return None
        defaults = self._column(self.cells[DEFAULTS])
        found = contrast(self._values[0], defaults, is_paired=True)
        return found._replace(baseline=self._estimate(defaults))

    @cached_property
    def profiles(self) -> dict[str, list[Trial]]:
        """For each parameter, its trials in ascending order, with the winner among them.

        All the trials are tested against the winner together, with Holm's correction.
        """
        points = {
            (key, self._settings[key][point].item()): point
            for index, key in enumerate(self.ranges)
            for point in profile_points(index)
            if self._settings[key][point] != self.best[key]
        }
        found = [
            contrast(self._values[one], self._values[0], is_paired=True) for one in points.values()
        ]
        profiles = {
            key: [Trial(best, self.value, estimate(np.array([])))]
            for key, best in self.best.items()
        }
        for ((key, setting), point), one, p in zip(
            points.items(), found, holm([one.p for one in found]), strict=True
        ):
            value = self._estimate(self._values[point])
            gain = (
                self.question.sign * one.difference.mean
                if p <= ALPHA and self.has_enough(value)
                else 0
            )
            profiles[key].append(Trial(setting, value, one.difference, gain < 0, gain > 0))
        return {
            key: sorted(trials, key=lambda trial: trial.setting) for key, trials in profiles.items()
        }

    def has_enough(self, value: Estimate) -> bool:
        """Whether enough of a setting's runs have a value for its mean to count."""
        return value.runs >= LEAST_SHARE_WITH_A_VALUE * self.runs

    def as_good(self, parameter: str) -> list[tuple[float, float]]:
        """The stretches of a range in which no trial is clearly worse than the winner."""
        stretches = groupby(
            self.profiles[parameter], lambda one: self.has_enough(one.value) and not one.is_worse
        )
        trials = (list(own) for is_as_good, own in stretches if is_as_good)
        return [(own[0].setting, own[-1].setting) for own in trials]

    def _column(self, cell: Cell) -> Array:
        return self._results.values(cell).numbers.columns.get(
            self.indicator, np.full(cell.runs, np.nan)
        )

    def _estimate(self, values: Array) -> Estimate:
        bounds = possible_values(self.indicator, self.cells[CONFIRMATION].setup, self._values)
        return estimate(values).within(bounds)
