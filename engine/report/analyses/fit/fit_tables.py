"""The tables of a fit."""

import math

import xarray as xr

from ....analyses.base import range_in
from ....analyses.fit.verdicts import LEAST_COVERAGE
from ....core.units import WINGSPANS, with_length_unit
from ....core.wording import range_text
from ....inference.abc import LEAST_ADEQUACY
from ...table import Entry, Heading, ReportTable
from .selection import (
    estimates_of,
    explained_groups,
    groups_of,
    metres_in_unit,
    plausible_candidates,
)


def tables(answer: xr.Dataset) -> dict[str, ReportTable]:
    found = {"candidates": _candidates(answer), "estimates": _estimates(answer)}
    if "difference" in answer:
        found["differences"] = _differences(answer)
    if answer.sizes["candidate"] > 1:
        found["confusion"] = _confusion(answer)
    return {name: _without_empty_columns(table) for name, table in found.items() if table.rows}


def _without_empty_columns(table: ReportTable) -> ReportTable:
    def is_empty(entry: Entry) -> bool:
        return entry == "" or (isinstance(entry, float) and math.isnan(entry))

    kept = [
        index
        for index, column in enumerate(zip(*table.rows, strict=True))
        if not all(map(is_empty, column))
    ]
    rows = [[row[index] for index in kept] for row in table.rows]
    return table._replace(columns=[table.columns[index] for index in kept], rows=rows)


def _candidates(answer: xr.Dataset) -> ReportTable:
    columns = [Heading(header) for header in ("Group", "Candidate", "Can explain")]
    columns += [Heading("Adequacy", ".3f"), Heading("Probability", ".2f")]
    rows: list[list[Entry]] = []
    for name, group in groups_of(answer).items():
        for candidate in (group.isel(candidate=index) for index in range(group.sizes["candidate"])):
            probability = float(candidate.probability) if group.sizes["candidate"] > 1 else math.nan
            words = name, candidate.candidate.item(), candidate.verdict.item()
            rows.append([*words, float(candidate.adequacy), probability])
    note = (
        "Adequacy is a p value: the share of a candidate's own runs that are as unlike its other "
        f"runs as the birds are. Under {LEAST_ADEQUACY}, the candidate cannot explain the birds."
    )
    return ReportTable("The candidates", note, columns, rows)


def _units(estimate: xr.Dataset) -> dict[str, float]:
    """Each unit in which a parameter is listed, with the size of its own unit in that one."""
    sizes = {"m": metres_in_unit(estimate), WINGSPANS: float(estimate.unit_in_wingspans.max())}
    unit = estimate.unit.item()
    known = {with_length_unit(unit, length): size for length, size in sizes.items() if size > 0}
    return known | {unit: 1.0}


def _quantile_columns(rows: list[list[float]]) -> list[Heading]:
    """The headings of a median and its interval. A narrow interval far from 0 needs more digits."""
    needed = (
        2 + math.ceil(math.log10(max(-low, high) / (high - low)))
        for _, low, high in rows
        if high > low
    )
    digits = max([3, *needed])
    return [Heading(header, f".{digits}g") for header in ("Median", "5%", "95%")]


def _median_first(quantiles: xr.DataArray) -> list[float]:
    low, median, high = quantiles.values.tolist()
    return [median, low, high]


def _estimates(answer: xr.Dataset) -> ReportTable:
    rows, values = list[list[Entry]](), []
    for candidate in plausible_candidates(answer):
        for estimate in estimates_of(candidate):
            names = estimate.candidate.item(), estimate.parameter.item()
            for name, group in explained_groups(estimate).items():
                for unit, size in _units(estimate).items():
                    least, most = range_in(estimate).ends
                    ends = range_text(least * size, most * size)
                    values.append(_median_first(group.estimate * size))
                    rows.append([*names, name, unit, ends, *values[-1], float(group.coverage)])
    columns = [Heading(header) for header in ("Candidate", "Parameter", "Group", "Unit", "Range")]
    columns += [*_quantile_columns(values), Heading("Coverage", ".2f")]
    note = (
        "A length has a row for each unit. Coverage is the share of held-out runs whose own 90% "
        "interval holds their true value. An interval can be trusted if that is at least "
        f"{LEAST_COVERAGE}."
    )
    return ReportTable("The estimates", note, columns, rows)


def _differences(answer: xr.Dataset) -> ReportTable:
    (first, *later), rows, values = groups_of(answer), list[list[Entry]](), []
    for candidate in plausible_candidates(answer):
        for estimate in estimates_of(candidate):
            names = estimate.candidate.item(), estimate.parameter.item()
            unit, size = next(iter(_units(estimate).items()))
            for name in later:
                if {first, name} <= explained_groups(estimate).keys():
                    found = estimate.sel(later=name) if "later" in answer.dims else estimate
                    values.append(_median_first(found.difference * size))
                    rows.append([*names, name, unit, *values[-1]])
    columns = [Heading(header) for header in ("Candidate", "Parameter", "Group", "Unit")]
    note = f"Each is the group's value less that of the group {first}."
    return ReportTable("The differences", note, columns + _quantile_columns(values), rows)


def _confusion(answer: xr.Dataset) -> ReportTable:
    names = answer.candidate.values.tolist()
    columns = [Heading("Group"), Heading("A run of")]
    columns += (Heading(f"Taken for {name}", ".0%") for name in names)
    rows = [
        [group, name, *shares]
        for group, found in groups_of(answer).items()
        for name, shares in zip(names, found.confusion.values.tolist(), strict=True)
    ]
    note = "A held-out run is taken for the candidate that is the most probable for it."
    return ReportTable("How often the method confuses the candidates", note, columns, rows)
