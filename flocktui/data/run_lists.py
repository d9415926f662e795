"""The runs of one cell or of many, as a table lists them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from flocktui.engine.core.design import POINT, POINT_RUN
from flocktui.engine.core.labels import varying
from flocktui.engine.core.variables import (
    POINT_LABELS,
    Variable,
    Variables,
    informative_columns,
    number_text,
)
from flocktui.engine.core.wording import unit_text
from flocktui.engine.indicators.summary import Values
from flocktui.engine.store.gather import parameter_column
from flocktui.engine.support.arrays import Array, Columns, Floats, Ints, has_value
from flocktui.engine.support.inputs import InputError

from .analysis_tabs import DISTANCE
from .common_units import in_wingspans, lengths_differ
from .entries import CellEntry

WHY = "why unusual"
_MOST_UNUSUAL = 200
_MIN_SAMPLE_SIZE = 10
_MOST_RUNS = 3_000_000


@dataclass(frozen=True)
class RunList:
    cells: Sequence[CellEntry]
    cell: Ints
    """Each row's index in `cells`."""
    number: Ints
    """Each row's number in its cell. In a design, the column `run` counts within a point."""
    columns: Columns
    """`run`, the parameters in which the cells differ, and then the runs' values."""
    variables: Variables
    shown: list[str]

    def rows(self, rows: Array) -> "RunList":
        columns = {name: column[rows] for name, column in self.columns.items()}
        return replace(self, cell=self.cell[rows], number=self.number[rows], columns=columns)


def parameter_columns(cells: Sequence[CellEntry]) -> Values:
    setups = [cell.setup for cell in cells]
    names = dict.fromkeys(name for setup in setups for name in setup.parameters)
    return Values(
        {name: parameter_column(setups, name) for name in names},
        {name: Variable(name) for name in names},
    )


def runs_of(cells: Sequence[CellEntry]) -> RunList:
    counts = [cell.count for cell in cells]
    if not sum(counts):
        raise InputError("None of these runs can be read yet.")
    if len(cells) > 1 and sum(counts) > _MOST_RUNS:
        raise InputError(
            f"That is over {_MOST_RUNS:,} runs. Filter the cells by their parameters first."
        )
    readable = [cell for cell in cells if cell.count]
    values = Values.concatenate(
        _in_common_units(readable), [range(cell.count) for cell in readable]
    )
    index = np.repeat(np.arange(len(cells)), counts)
    parameters = parameter_columns(cells)
    numbers = np.concatenate(
        [np.arange(runs.start, runs.stop) for cell in cells for runs in cell.runs]
    )
    informative = sorted(
        informative_columns(values.columns, values.variables), key=lambda name: name != "formation"
    )
    sampled = [name for name in values.points if name not in POINT_LABELS]
    differing = list(dict.fromkeys([*varying([cell.setup for cell in cells]), *sampled]))
    labels = {"run": numbers} | {name: parameters.columns[name][index] for name in differing}
    first = ["run"]
    if values.points:
        in_design = ~np.isnan(values.points[POINT])
        for name, key in {"run": POINT_RUN, **dict(zip(sampled, sampled, strict=True))}.items():
            is_varied = in_design & has_value(values.points[key])
            labels[name] = np.where(is_varied, values.points[key], labels[name])
        labels[POINT] = values.points[POINT]
        first = [DISTANCE, POINT] if DISTANCE in values.columns else [POINT]
        if labels["run"].any():
            first.append("run")
    return RunList(
        cells,
        index,
        numbers,
        labels | values.columns,
        {
            "run": Variable("Run", format=".0f"),
            **POINT_LABELS,
            **parameters.variables,
            **values.variables,
        },
        list(dict.fromkeys([*first, *differing, *informative])),
    )


def _in_common_units(cells: Sequence[CellEntry]) -> list[Values]:
    parts = [cell.read() for cell in cells]
    if not lengths_differ([cell.setup for cell in cells]):
        return parts
    for index, (cell, part) in enumerate(zip(cells, parts, strict=True)):
        columns, variables = dict(part.columns), dict(part.variables)
        for name in part.columns:
            variables[name], size = in_wingspans(variables[name], cell.setup)
            columns[name] = columns[name] if size == 1 else columns[name] / size
        parts[index] = replace(part, columns=columns, variables=variables)
    return parts


def most_unusual(runs: RunList) -> RunList:
    """The runs that differ most from the rest of their cell, in formation or in any one value."""
    scores, reasons = np.zeros(len(runs.cell)), np.full(len(runs.cell), "", object)
    for index, cell in enumerate(runs.cells):
        rows = np.flatnonzero(runs.cell == index)
        if len(rows) < _MIN_SAMPLE_SIZE:
            continue
        for name in runs.shown:
            if name not in ("run", POINT, *cell.setup.parameters):
                variable = runs.variables[name]
                if variable.has_mixed_units:
                    variable = cell.summary.variables.get(name, variable)
                column_scores, words = _outlier_scores(runs.columns[name][rows], variable, name)
                for row in np.flatnonzero(column_scores > np.maximum(scores[rows], 2)):
                    scores[rows[row]], reasons[rows[row]] = column_scores[row], words(int(row))
    order = np.argsort(-scores, kind="stable")[: min(_MOST_UNUSUAL, np.count_nonzero(scores))]
    if not len(order):
        raise InputError("No run stands out from its cell.")
    chosen = runs.rows(order)
    return replace(
        chosen,
        columns={**chosen.columns, WHY: reasons[order].astype(str)},
        variables={**runs.variables, WHY: Variable("Why")},
        shown=list(dict.fromkeys(["run", WHY, *runs.shown])),
    )


def _outlier_scores(
    values: Array, variable: Variable, name: str
) -> tuple[Floats, Callable[[int], str]]:
    """An outlier score for each value, and a function that describes a row's value.

    Scores are roughly in standard deviations: a category with a share of 1 in 1,000 scores about 4.
    """
    short = variable.short or name
    if values.dtype.kind in "Ub":
        _, kinds, counts = np.unique(values, return_inverse=True, return_counts=True)
        shares = counts[kinds] / len(values)
        texts = values if values.dtype.kind == "U" else np.where(values, short, f"not {short}")
        return np.sqrt(
            -2 * np.log(shares)
        ), lambda row: f"{texts[row]}, 1 in {1 / shares[row]:,.0f}"
    known = values[~np.isnan(values)]
    if len(known) < _MIN_SAMPLE_SIZE:
        return np.zeros(len(values)), str
    median = float(np.median(known))
    # Floor the spread at 1% of the median, so that rounding noise makes no outliers.
    z_scores = np.nan_to_num(np.abs(values - median) / max(known.std(), abs(median) / 100, 1e-12))

    def words(row: int) -> str:
        its_value, others = (
            number_text(float(f"{value:.3g}"), "") for value in (values[row], median)
        )
        return f"{short} {its_value}{unit_text(variable)}, mostly {others}"

    return np.where(z_scores > 3, 3 + np.log(np.maximum(z_scores - 2, 1)), z_scores), words
