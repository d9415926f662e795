"""The values of many runs, and their means."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.variables import Variable, Variables, informative_columns, merge_variables
from ..support.arrays import Columns, concatenate
from ..support.statistics import Estimate, Moments
from .kernels.shapes import FORMATIONS, formation_title

SHARES = {f"share_{name}": name for name in FORMATIONS}
"""The share of runs that end in a formation is a number like any other."""


@dataclass(frozen=True, eq=False)
class Values:
    """The results and indicators of some runs, a row for each."""

    columns: Columns
    variables: Variables

    @classmethod
    def concatenate(cls, parts: Sequence["Values"], runs: Sequence[range]) -> "Values":
        columns = concatenate([part.columns for part in parts], list(map(len, runs)))
        return cls(columns, merge_variables(part.variables for part in parts))

    def first(self, runs: int | None) -> "Values":
        return Values(
            {name: column[:runs] for name, column in self.columns.items()}, self.variables
        )

    @cached_property
    def numbers(self) -> "Values":
        """Those that have a mean."""
        columns = {name: own for name, own in self.columns.items() if own.dtype.kind != "U"}
        variables = {name: self.variables[name] for name in columns}
        named = self.columns.get("formation", np.array([], str))
        for share, formation in SHARES.items():
            columns[share] = named[named != ""] == formation
            title = f"Share of runs: {formation_title(formation)}"
            variables[share] = Variable(title, "1", formation, ".1%", same_as="0")
        return Values(columns, variables)

    def summary(self) -> "Summary":
        numbers = self.numbers
        return Summary(
            {name: Moments.of(column) for name, column in numbers.columns.items()},
            numbers.variables,
            informative_columns(numbers.columns, numbers.variables),
            Counter(filter(None, self.columns.get("formation", np.array([])).tolist())),
        )


@dataclass(frozen=True)
class Summary:
    moments: dict[str, Moments]
    variables: Variables
    shown: list[str]
    formations: Counter[str]

    def mean(self, name: str) -> Estimate:
        return self.moments.get(name, Moments.of(np.array([]))).estimate()

    def average(self, name: str) -> float:
        """The mean alone, which is quicker."""
        return self.moments[name].mean if name in self.moments else np.nan
