"""The tables that any study gets."""

import numpy as np

from ..core.design import POINT, is_listed_range
from ..core.labels import value_text
from ..core.variables import SETTLING, Variables
from ..core.wording import cell_name
from ..indicators.by_chance import random_line_share
from ..indicators.field_savings import DRAG_CAVEAT
from ..indicators.kernels.shapes import FORMATIONS, SHARES, formation_title
from ..store.manifest import Cell
from ..store.results import Results
from ..support.arrays import NULLABLE_BOOL, has_value, mean_by_group
from ..support.statistics import Estimate, estimate
from .table import Entry, Heading, ReportTable

IN_LINES = 0.9
"""The `line_share` from which a run counts as having formed lines."""
_CELL_HEADINGS = [Heading("Cell"), Heading("Runs", ",d")]
_LINES_AND_DRAG = ("line_share", "drag_saving", "polarization", "flocks")


def tables(results: Results) -> dict[str, ReportTable]:
    cells = results.manifest.simulated
    has_lines = set(_LINES_AND_DRAG) <= results.manifest.indicators.keys()
    named = [cell for cell in cells if results.summary(cell).formations]
    models = dict.fromkeys(cell.setup.model for cell in cells)
    return {
        "means": _means(results, without=_LINES_AND_DRAG if has_lines else ()),
        **({"formations": _formations(results, named)} if named else {}),
        **({"lines-and-drag": _lines_and_drag(results)} if has_lines else {}),
        **{f"parameters-{model}": parameters(results, model) for model in models},
    }


def parameters(results: Results, model: str) -> ReportTable:
    cells = [cell for cell in results.manifest.simulated if cell.setup.model == model]
    rows: list[list[Entry]] = []
    for name, about in results.manifest.models[model].parameters.items():
        if name != "model":
            used = [cell.parameters[name] for cell in cells]
            are_numbers = all(isinstance(value, int | float) for value in used)
            texts = list(dict.fromkeys(map(value_text, sorted(used) if are_numbers else used)))
            values = ", ".join(texts if len(texts) <= 12 else [*texts[:3], "…", texts[-1]])
            rows.append(
                [name, about.symbol, about.meaning, about.unit, value_text(about.default), values]
            )
    headers = ("Parameter", "Symbol", "Meaning", "Unit", "Default", "In this study")
    return ReportTable(
        f"Parameters of the model {model}", "", [Heading(header) for header in headers], rows
    )


def _headings(variables: Variables, names: list[str] | tuple[str, ...]) -> list[Heading]:
    return [Heading(variables[name].label, variables[name].format) for name in names]


def _units(cell: Cell) -> int:
    """How many independent values its means rest on: its runs, or the points of its sample."""
    points = cell.runs // cell.design.runs if cell.design else 1
    return points if points > 1 else cell.runs


def _of_samples(cells: list[Cell]) -> str:
    has_samples = any(_units(cell) < cell.runs for cell in cells)
    return " In a sample, the mean of each point counts as one run." if has_samples else ""


def _means(results: Results, without: tuple[str, ...]) -> ReportTable:
    cells = results.manifest.simulated
    variables = results.informative_variables(cells)
    named = results.manifest.named_indicators
    unasked = [name for name in SETTLING if named and name not in named]
    names = [name for name in variables if name not in (*without, *unasked, *SHARES)]
    headings = _CELL_HEADINGS + _headings(variables, names)
    rows: list[list[Entry]] = [
        [cell_name(cell.setup), _units(cell), *(results.mean(cell, name) for name in names)]
        for cell in cells
    ]
    if any(variables[name].has_mixed_units for name in names):
        headings.append(Heading("Units"))
        for row, cell in zip(rows, cells, strict=True):
            row.append(", ".join(cell.setup.units.values()))
    note = "With 95% intervals. A run that never settles counts as its full length."
    return ReportTable("Means of the indicators", note + _of_samples(cells), headings, rows)


def _formations(results: Results, cells: list[Cell]) -> ReportTable:
    return ReportTable(
        "How often each formation occurs",
        "The number of runs that end in it, or with a window, in which it is the commonest.",
        _CELL_HEADINGS + [Heading(formation_title(name), ",d") for name in FORMATIONS],
        [
            [
                cell_name(cell.setup),
                cell.runs,
                *(results.summary(cell).formations[name] for name in FORMATIONS),
            ]
            for cell in cells
        ],
    )


def in_lines(results: Results, cell: Cell) -> Estimate:
    """The share of a cell's runs that have formed lines."""
    shares = results.column(cell, "line_share")
    formed = np.where(has_value(shares), shares >= IN_LINES, np.nan).astype(NULLABLE_BOOL)
    if _units(cell) < cell.runs:
        return estimate(mean_by_group(formed, results.values(cell).points[POINT])).within((0, 1))
    return estimate(formed)


def _lines_and_drag(results: Results) -> ReportTable:
    cells = results.manifest.simulated
    lines, *others = _headings(results.summary(cells[0]).variables, _LINES_AND_DRAG)
    chance = (
        Heading("The same for random positions", ".2f"),
        Heading(f"Runs that reach {IN_LINES}", ".1%"),
    )
    rows: list[list[Entry]] = []
    for cell in cells:
        share, *means = (results.mean(cell, name) for name in _LINES_AND_DRAG)
        has_one_size = not is_listed_range(cell.parameters["birds"])
        by_chance = random_line_share(cell.setup).mean if has_one_size else np.nan
        rows.append(
            [cell_name(cell.setup), _units(cell), share, by_chance, in_lines(results, cell), *means]
        )
    note = f"Means with 95% intervals.{_of_samples(cells)} {DRAG_CAVEAT}"
    return ReportTable("Lines and drag", note, [*_CELL_HEADINGS, lines, *chance, *others], rows)
