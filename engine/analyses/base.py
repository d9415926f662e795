"""What a kind of analysis provides, and the dataset in which it answers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from ..core.design import Analysis, Range
from ..core.run import Run
from ..core.setup import Setup, Tracker
from ..core.space import Space
from ..core.variables import Variable
from ..core.wording import axis_name
from ..indicators.registry import Indicator
from ..indicators.summary import Runs
from ..simulation.designs import CellRequest
from ..support.arrays import Columns
from ..support.statistics import Estimate

if TYPE_CHECKING:  # it is slow to import, and neither planning nor flying needs it
    import xarray as xr

THE_BIRDS = "these birds"
"""An answer's words for the real birds. Their name is the study's, and is not in the dataset."""
Arrays = dict[str, tuple[Sequence[str], Any, str]]
"""The dimensions, the values and the title of each array of an answer, by its name."""


class RealBirds(Protocol):
    @property
    def space(self) -> Space: ...

    @property
    def length_unit(self) -> str: ...

    @property
    def run(self) -> Run:
        """The flight, which may be read only now."""

    @property
    def tracker(self) -> Tracker: ...


@dataclass(frozen=True)
class SharedSettings:
    """What an analysis takes from the rest of its study, or of its call."""

    defaults: Mapping[str, Any]
    overrides: Mapping[str, Any]
    indicators: list[Indicator]
    tracks: Mapping[str, RealBirds]


class AnalysisRequest(NamedTuple):
    analysis: Analysis
    parts: dict[str, CellRequest]
    """What to fly, by the name of a candidate or a round, and in order of stage."""


class Kind(NamedTuple):
    """A kind of analysis. Each module that kinds.py lists has one, as `KIND`."""

    keys: tuple[str, ...]
    """The keys that ask for it, such as "maximize"."""
    parse: Callable[[str, dict[str, Any], SharedSettings], AnalysisRequest]
    """The function from one of those keys and the analysis's settings to what it flies."""
    answer: Callable[[Analysis, Mapping[str, Runs], Mapping[str, Run]], xr.Dataset]
    """The function from the runs of each part, and its real flights, to its dataset."""
    next_points: Callable[[Analysis, Setup, int, int, Mapping[str, Runs]], Columns] | None = None
    """The function that gives each run's point, seed, run number and parameters, in a part that is
    not sampled. It takes the part's setup, seed and number of runs, and earlier stages' parts."""
    check: Callable[[AnalysisRequest, Mapping[str, Run]], None] | None = None
    """A check, before the long work, of what only real flights or a trial flight can show."""
    restore: (
        Callable[[Analysis, Mapping[str, Runs], Mapping[str, Run], xr.Dataset], xr.Dataset] | None
    ) = None
    """The function that completes format 3's dataset, if `answer` would now find another."""


def answer_dataset(
    analysis: Analysis,
    arrays: Arrays,
    *,
    question: str,
    findings: Sequence[str],
    headlines: Sequence[str],
    method: str,
) -> xr.Dataset:
    """The dataset of an answer. `findings` are all its words, and `headlines` the main ones."""
    import xarray as xr

    variables = {
        name: (dimensions, np.asarray(values), {"long_name": title})
        for name, (dimensions, values, title) in arrays.items()
    }
    words = {"answer": "\n".join(findings), "headline": "\n".join(headlines), "method": method}
    return xr.Dataset(variables, attrs={"analysis": analysis.kind, "question": question, **words})


# Each pair below puts something into an answer's arrays, and takes it out again to be drawn.


def estimate_arrays(name: str, dimension: str, estimates: Sequence[Estimate], title: str) -> Arrays:
    parts = {
        "": ("mean", title),
        "_low": ("low", "Its lower 95% bound"),
        "_high": ("high", "Its upper 95% bound"),
        "_runs": ("runs", "Its runs that have a value"),
    }
    return {
        name + suffix: ([dimension], [getattr(estimate, field) for estimate in estimates], words)
        for suffix, (field, words) in parts.items()
    }


def estimates_in(answer: xr.Dataset, name: str) -> list[Estimate]:
    columns = (answer[name + suffix].values.tolist() for suffix in ("_runs", "", "_low", "_high"))
    return [
        Estimate(runs, mean, np.nan, low, high)
        for runs, mean, low, high in zip(*columns, strict=True)
    ]


def variable_arrays(dimensions: Sequence[str], variables: Sequence[Variable]) -> Arrays:
    """The titles, units and formats of indicators, along one dimension or for a single one."""
    shape = [len(variables)] if dimensions else []
    return {
        f"indicator_{field}": (
            dimensions,
            np.reshape([getattr(variable, field) for variable in variables], shape),
            f"The indicator's {field}",
        )
        for field in ("title", "unit", "format")
    }


def variable_in(answer: xr.Dataset) -> Variable:
    """The variable of an answer in which one indicator is selected."""
    title, unit, spec = (
        answer[f"indicator_{field}"].item() for field in ("title", "unit", "format")
    )
    return Variable(title, unit, format=spec)


def range_arrays(
    dimensions: Sequence[str], setups: Sequence[Setup], parameters: Sequence[str]
) -> Arrays:
    """The ranges of parameters, for one setup or for each along the first dimension."""

    def fields(setup: Setup, name: str) -> tuple[Any, ...]:
        if name not in setup.ranges:
            return np.nan, np.nan, False, False, ""
        low, high, is_log = bounds = setup.ranges[name]
        return float(low), float(high), is_log, bounds.is_whole, axis_name(setup, name)

    titles = {
        "range_from": "The least value of the range",
        "range_to": "The greatest value of the range",
        "is_log": "Whether the range is spread evenly in its logarithm",
        "is_whole": "Whether the parameter takes only whole numbers",
        "parameter_label": "The parameter's meaning and unit",
    }
    columns = zip(*(fields(setup, name) for setup in setups for name in parameters), strict=True)
    shape = (len(setups), len(parameters))[-len(dimensions) :]
    return {
        name: (dimensions, np.reshape(column, shape), title)
        for (name, title), column in zip(titles.items(), columns, strict=True)
    }


def range_in(answer: xr.Dataset) -> Range:
    """The range of an answer in which one parameter is selected."""
    number = int if answer.is_whole else float
    return Range(number(answer.range_from), number(answer.range_to), bool(answer.is_log))
