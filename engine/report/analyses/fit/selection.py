"""The parts of a fit's dataset that its figures and tables show."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

_LEAST_PROBABILITY = 0.05


def groups_of(answer: xr.Dataset) -> dict[str, xr.Dataset]:
    """The answer for each group of flights. Without groups, the only one has no name."""
    if "group" not in answer.dims:
        return {"": answer}
    return {group: answer.sel(group=group) for group in answer.group.values.tolist()}


def plausible_candidates(answer: xr.Dataset) -> Iterator[xr.Dataset]:
    """The candidates that can explain some group and are not improbable, the best first."""
    probability = answer.probability.where(answer.can_explain, 0).fillna(0)
    best = probability.max("group") if "group" in answer.dims else probability
    for index in np.argsort(-best.values, kind="stable"):
        if best[index] >= _LEAST_PROBABILITY:
            yield answer.isel(candidate=index)


def estimates_of(candidate: xr.Dataset) -> list[xr.Dataset]:
    """A candidate's findings for each parameter that it has a range of, in alphabetical order."""
    names = candidate.parameter.values[candidate.range_from.notnull()]
    return [candidate.sel(parameter=name) for name in sorted(names)]


def explained_groups(estimate: xr.Dataset) -> dict[str, xr.Dataset]:
    return {name: group for name, group in groups_of(estimate).items() if group.can_explain}


def metres_in_unit(estimate: xr.Dataset) -> float:
    """The metres in a parameter's unit, or NaN unless it is a length and all groups agree."""
    sizes = np.unique(estimate.unit_in_metres.values)
    return float(sizes[0]) if len(sizes) == 1 else np.nan
