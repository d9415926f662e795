"""The report's tables."""

from ..baseline import random_line_share
from ..field_estimates import DRAG_CAVEAT
from ..labels import value_text
from ..measures.indicators import FORMATIONS, INDICATORS
from ..store.manifest import Cell
from .contents import PARAMETER_TABLES, parameter_table_name, table_names
from .published import FIVE_INDICATORS, comparisons
from .results import IN_LINES, Results
from .table import Column, Entry, Table
from .verdicts import FEWEST_RUNS, Finding
from .wording import cell_name, format_of, formation_name

_CELL_COLUMNS = [Column("Cell"), Column("Runs", ",d")]


def tables(results: Results, findings: list[Finding]) -> dict[str, Table]:
    cells = results.manifest.cells
    with_regions = [cell for cell in cells if cell.model.yardstick().has_regions]
    every = {
        **{
            parameter_table_name(model): _parameters(
                [cell for cell in cells if cell.model.model == model]
            )
            for model in {cell.model.model for cell in cells}
        },
        "means": _means(results, with_regions),
        "formations": _formations(results, with_regions),
        "lines-and-drag": _lines_and_drag(results, cells),
        "published": _published(results),
        "claims": _claims(findings),
    }
    return {name: every[name] for name in table_names(results.manifest)}


def _parameters(cells: list[Cell]) -> Table:
    model = cells[0].model
    rows: list[list[Entry]] = []
    for name, field in type(model).model_fields.items():
        if name != "model":
            meaning, symbol, unit = model.describe(name)
            used = [cell.parameters[name] for cell in cells]
            texts = dict.fromkeys(
                map(value_text, sorted(used) if isinstance(used[0], int | float) else used)
            )
            rows.append([name, symbol, meaning, unit, value_text(field.default), ", ".join(texts)])
    headers = ("Parameter", "Symbol", "Meaning", "Unit", "Default", "In this study")
    number = PARAMETER_TABLES.get(model.model, "").replace("table-", "Table ")
    title = (
        f"{number}: parameters of {model.title.lower()}"
        if number
        else f"Parameters of the model {model.model}"
    )
    return Table(title, "", [Column(header) for header in headers], rows)


def _indicator_columns(*names: str) -> list[Column]:
    return [Column(INDICATORS[name].label, format_of(name)) for name in names]


def _means(results: Results, cells: list[Cell]) -> Table:
    names = ("stable", *FIVE_INDICATORS, "compactness")
    return Table(
        "Means of the indicators",
        "With 95% intervals. A run that never settles counts as its full length.",
        _CELL_COLUMNS + _indicator_columns(*names),
        [
            [
                cell_name(cell.model),
                cell.runs,
                *(results.summary(cell).means[name] for name in names),
            ]
            for cell in cells
        ],
    )


def _formations(results: Results, cells: list[Cell]) -> Table:
    return Table(
        "How often each formation occurs",
        "The number of runs that end in it.",
        _CELL_COLUMNS + [Column(formation_name(name), ",d") for name in FORMATIONS],
        [
            [
                cell_name(cell.model),
                cell.runs,
                *(results.summary(cell).formations[name] for name in FORMATIONS),
            ]
            for cell in cells
        ],
    )


def _lines_and_drag(results: Results, cells: list[Cell]) -> Table:
    others = ("drag_saving", "polarization", "flocks")
    chance = [
        Column("The same for random positions", ".2f"),
        Column(f"Runs that reach {IN_LINES}", ".1%"),
    ]
    rows: list[list[Entry]] = []
    for cell in cells:
        summary = results.summary(cell)
        lines = summary.means["line_share"], random_line_share(cell.model), summary.in_lines
        rows.append(
            [cell_name(cell.model), cell.runs, *lines, *(summary.means[name] for name in others)]
        )
    return Table(
        "Lines and drag",
        f"Means with 95% intervals. {DRAG_CAVEAT}",
        _CELL_COLUMNS + _indicator_columns("line_share") + chance + _indicator_columns(*others),
        rows,
    )


def _published(results: Results) -> Table:
    numbers = [Column("Ours", ",.2f"), Column("Published", ",.2f"), Column("Difference", "+.1%")]
    return Table(
        "Our means beside the published ones",
        "Large birds, with 95% intervals. The published values are measured from Figure 5 of "
        "Nathan and Barbosa (2008).",
        [Column("Indicator"), Column("n", "d"), Column("α (°)", "d"), *numbers],
        [
            [
                INDICATORS[row.indicator].label,
                row.birds,
                row.search_angle,
                row.ours,
                row.published,
                row.difference,
            ]
            for row in comparisons(results)
        ],
    )


def _claims(findings: list[Finding]) -> Table:
    prose = [Column(header, wraps=True) for header in ("Claim", "Criterion", "Numbers")]
    return Table(
        "The thesis's claims",
        "Each is tested against the stored runs.",
        [Column("Section"), *prose, Column("Verdict")],
        [
            [
                finding.claim.section,
                finding.claim.text,
                finding.claim.criterion,
                "; ".join(
                    f"{check.subject}: {check.numbers} ({check.outcome})"
                    for check in finding.checks
                )
                or f"It needs the thesis's cells, with at least {FEWEST_RUNS} runs each.",
                finding.verdict,
            ]
            for finding in findings
        ],
    )
