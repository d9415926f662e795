"""Narrows the tab of a finished analysis to the runs that its answer is about."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from flocktui.engine.core.design import Analysis
from flocktui.engine.core.variables import Variable
from flocktui.engine.indicators.summary import Values
from flocktui.engine.store import layout
from flocktui.engine.store.analysis_files import read_analysis
from flocktui.engine.store.netcdf import UnreadableError
from flocktui.engine.support.arrays import NOBODY, Columns, Floats, Ints

from .entries import CellEntry, StudyEntry
from .findings import candidate_in, indices_in, optimum_in

DISTANCE = "distance from the birds"
"""The column that ranks a fit's accepted runs. No indicator can have this name."""


def with_findings(
    tab: StudyEntry, name: str, analysis: Analysis, flights: Mapping[str, CellEntry]
) -> StudyEntry:
    """Add the answer to a tab, which has a cell for each part."""
    try:
        arrays, attributes = read_analysis(tab.folder / layout.analysis_file(name))
    except UnreadableError as error:
        return replace(tab, answer=[f"Its answer cannot be read. {error}"])
    answer = attributes.get("answer", "").splitlines()
    if any(cell.count < cell.stored.cell.runs or cell.remark for cell in tab.cells):
        return replace(tab, answer=answer)
    if "accepted" in arrays:
        shown = list(_accepted_runs(tab, analysis, arrays, flights))
        hint = "Enter lists a candidate's accepted runs, the nearest first."
        return replace(tab, cells=shown, answer=[*answer, hint])
    tab = replace(tab, indicators=analysis.indicators)
    if "first_order" in arrays:
        rows = [
            replace(tab.cells[0], title=name, finding=indices_in(arrays, index))
            for index, name in enumerate(arrays["indicator"].tolist())
        ]
        return replace(tab, cells=rows, answer=answer)
    for cell in tab.cells:
        if (design := cell.setup.design) and design.method == "confirmation":
            optimum = optimum_in(arrays, cell.setup) if "profile_value" in arrays else None
            best = replace(_only(cell, np.arange(design.runs)), title="best", finding=optimum)
            others = tab.cells[::-1]  # the defaults, the confirmation, and then the rounds
            return replace(tab, cells=[best, *others], answer=answer)
    return replace(tab, answer=answer)


def _accepted_runs(
    tab: StudyEntry, fit: Analysis, arrays: Columns, flights: Mapping[str, CellEntry]
) -> Iterator[CellEntry]:
    """Each part of a fit with only its accepted runs, beside the flight that they imitate."""
    groups, candidates = fit.settings["groups"], fit.settings["candidates"]
    group_of = {flight: index for index, names in enumerate(groups.values()) for flight in names}
    cells = dict(zip(fit.parts, tab.cells, strict=True))
    for index, candidate in enumerate(candidates.values()):
        for flight, part in candidate["parts"].items():
            place = (group_of.get(flight, 0), index) if "group" in arrays else (index,)
            is_run = arrays["accepted"][place] != NOBODY
            rows, distances = (arrays[key][place][is_run] for key in ("accepted", "distance"))
            runs = _only(cells[part], rows, distances)
            found = candidate_in(arrays, place, runs.setup, runs.read().points)
            yield replace(runs, beside=flights.get(flight), finding=found)


def _only(cell: CellEntry, rows: Ints, distances: Floats | None = None) -> CellEntry:
    read = partial(_values, cell, rows, distances)
    runs = [range(row, row + 1) for row in rows.tolist()]
    return replace(cell, runs=runs, read=read, summary=_values(cell, rows, None).summary())


def _values(cell: CellEntry, rows: Ints, distances: Floats | None) -> Values:
    values = cell.read()[rows]
    if distances is None:
        return values
    about = {DISTANCE: Variable("Distance from the birds", short="off by", format=".2f")}
    return replace(
        values, columns=values.columns | {DISTANCE: distances}, variables=values.variables | about
    )
