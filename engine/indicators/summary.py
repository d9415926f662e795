"""The values of many runs, and their means."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..core.design import POINT
from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.setup import Setup
from ..core.variables import (
    Variable,
    Variables,
    default_title,
    informative_columns,
    merge_variables,
)
from ..support.arrays import NULLABLE_BOOL, Array, Columns, concatenate, mean_by_group, select_rows
from ..support.statistics import Estimate, Moments
from .kernels.shapes import SHARES, formation_title
from .registry import INDICATORS


@dataclass(frozen=True, eq=False)
class Values:
    """The results and indicators of some runs, as columns with a row for each run."""

    columns: Columns
    variables: Variables
    points: Columns = field(default_factory=dict)
    """For a design: each run's point, with its seed and its varied parameters."""

    @classmethod
    def concatenate(cls, parts: Sequence["Values"], runs: Sequence[range]) -> "Values":
        rows = list(map(len, runs))
        return cls(
            concatenate([part.columns for part in parts], rows),
            merge_variables(part.variables for part in parts),
            concatenate([part.points for part in parts], rows),
        )

    def __getitem__(self, rows: slice | Array) -> "Values":
        columns, points = (
            {name: column[rows] for name, column in part.items()}
            for part in (self.columns, self.points)
        )
        return Values(columns, self.variables, points)

    def select(self, held: range, wanted: range) -> "Values":
        """The rows of the `wanted` runs, if these values are those of the `held` runs."""
        columns, points = (select_rows(part, held, wanted) for part in (self.columns, self.points))
        return Values(columns, self.variables, points)

    def with_shares(self) -> "Values":
        """Adds the `share_*` columns that are not stored, from each run's formation."""
        columns, variables = dict(self.columns), dict(self.variables)
        for share, formation in SHARES.items():
            if share not in columns and (formations := columns.get("formation")) is not None:
                has_formation = np.where(formations == "", np.nan, formations == formation)
                columns[share] = has_formation.astype(NULLABLE_BOOL)
                title = f"Share of runs: {formation_title(formation)}"
                variables[share] = INDICATORS[share].variable._replace(title=title)
        return replace(self, columns=columns, variables=variables)

    @cached_property
    def numbers(self) -> "Values":
        """The columns that have a mean."""
        every = self.with_shares()
        columns = {
            name: column for name, column in every.columns.items() if column.dtype.kind != "U"
        }
        return Values(columns, {name: every.variables[name] for name in columns}, self.points)

    def by_point(self) -> "Values":
        """A design's numbers with a row for each point, which holds the means of its runs."""
        numbers = self.numbers
        _, first, groups = np.unique(self.points[POINT], return_index=True, return_inverse=True)
        if len(first) == len(groups):
            return numbers
        means = {name: mean_by_group(column, groups) for name, column in numbers.columns.items()}
        return replace(numbers[first], columns=means)

    def summary(self) -> "Summary":
        """The means of the runs. In a design each point counts once, as its runs are alike."""
        has_points = len(self.points.get(POINT, ())) and np.ptp(self.points[POINT])
        numbers = self.by_point() if has_points else self.numbers
        return Summary(
            {name: Moments.of(column) for name, column in numbers.columns.items()},
            numbers.variables,
            informative_columns(numbers.columns, numbers.variables),
            Counter(filter(None, self.columns.get("formation", np.array([])).tolist())),
        )


@dataclass(frozen=True, eq=False)
class Runs:
    """The runs of one cell as an analysis reads them, which is alike from memory and from disk."""

    setup: Setup
    seed: int
    values: Values
    final_states: Callable[[], FinalStates]
    run: Callable[[int], Run]
    """Gives a run by its row, with its frames if those were kept."""

    @classmethod
    def in_memory(cls, states: FinalStates, values: Values, run: Callable[[int], Run]) -> "Runs":
        return cls(states.setup, states.seed, values, lambda: states, run)

    def __len__(self) -> int:
        return len(self.values.columns["stable"])

    def number(self, name: str) -> Array:
        """A numeric result or indicator of each run. It is NaN if no run has it."""
        return self.values.numbers.columns.get(name, np.full(len(self), np.nan))

    def variable(self, name: str) -> Variable:
        return self.values.numbers.variables.get(name, Variable(default_title(name)))


@dataclass(frozen=True)
class Summary:
    moments: dict[str, Moments]
    variables: Variables
    shown: list[str]
    formations: Counter[str]

    def mean(self, name: str) -> Estimate:
        mean = self.moments.get(name, Moments.of(np.array([]))).estimate()
        if name in SHARES:  # over a window its interval is Student's, which knows no bounds
            return mean._replace(
                low=float(np.clip(mean.low, 0, 1)), high=float(np.clip(mean.high, 0, 1))
            )
        return mean

    def average(self, name: str) -> float:
        """The mean alone, which is quicker."""
        return self.moments[name].mean if name in self.moments else np.nan


def possible_values(name: str, setup: Setup, seen: Array | None = None) -> tuple[float, float]:
    """The bounds of a number. One that states none is taken to be positive if all `seen` are."""
    indicator = INDICATORS.get(name)
    if indicator and not indicator.location:
        return indicator.bounds(setup.birds)
    if name == "stabilization_time":
        return 0, setup.time_of(setup.steps)
    return 0 if seen is not None and not (seen < 0).any() else -np.inf, np.inf
