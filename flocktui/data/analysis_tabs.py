"""Narrows the tab of a finished analysis to the runs that its answer is about."""

from dataclasses import replace
from functools import partial

import numpy as np

from flocktui.engine.core.variables import Variable
from flocktui.engine.indicators.summary import Values
from flocktui.engine.store import layout
from flocktui.engine.store.analysis_files import read_analysis
from flocktui.engine.store.netcdf import UnreadableError
from flocktui.engine.support.arrays import NOBODY, Floats, Ints

from .entries import CellEntry, StudyEntry

DISTANCE = "distance from the birds"
"""The column that ranks a fit's accepted runs. No indicator can have this name."""


def with_findings(tab: StudyEntry, name: str, flight: CellEntry | None) -> StudyEntry:
    """Add the answer to a tab, which has a cell for each part. A fit is to the `flight`."""
    try:
        arrays, attributes = read_analysis(tab.folder / layout.analysis_file(name))
    except UnreadableError as error:
        return replace(tab, answer=[f"Its answer cannot be read. {error}"])
    answer = attributes.get("answer", "").splitlines()
    if any(cell.count < cell.stored.cell.runs or cell.remark for cell in tab.cells):
        return replace(tab, answer=answer)
    if "accepted" in arrays:
        accepted = zip(tab.cells, arrays["accepted"], arrays["distance"], strict=True)
        shown = [
            replace(_only(cell, rows[rows != NOBODY], distances[rows != NOBODY]), beside=flight)
            for cell, rows, distances in accepted
        ]
        hint = "Enter lists a candidate's accepted runs, the nearest first."
        return replace(tab, cells=shown, answer=[*answer, hint])
    for cell in tab.cells:
        if (design := cell.setup.design) and design.method == "confirmation":
            best = replace(_only(cell, np.arange(design.runs)), title="best")
            others = tab.cells[::-1]  # the defaults, the confirmation, and then the rounds
            return replace(tab, cells=[best, *others], answer=answer)
    return replace(tab, answer=answer)


def _only(cell: CellEntry, rows: Ints, distances: Floats | None = None) -> CellEntry:
    read = partial(_values, cell, rows, distances)
    runs = [range(row, row + 1) for row in rows.tolist()]
    return replace(cell, runs=runs, read=read, summary=_values(cell, rows, None).summary())


def _values(cell: CellEntry, rows: Ints, distances: Floats | None) -> Values:
    values = cell.read()[rows]
    if distances is None:
        return values
    about = {
        DISTANCE: Variable(
            "Distance from the birds, in standard deviations", short="off by", format=".2f"
        )
    }
    return replace(
        values, columns=values.columns | {DISTANCE: distances}, variables=values.variables | about
    )
