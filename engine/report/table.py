"""A table, and its CSV, Markdown and LaTeX."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..core.wording import number, of_runs, with_interval
from ..support.spreadsheets import csv_text
from ..support.statistics import Estimate

Entry = str | float | Estimate

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "–": "--",
    **{character: f"${character}$" for character in "<>|"},
    "−": "$-$",
    "…": r"\dots{}",
    "τ": r"$\tau$",
    "°": r"$^\circ$",
    "α": r"$\alpha$",
    "Δ": r"$\Delta$",
    "δ": r"$\delta$",
    "ε": r"$\varepsilon$",
    "λ": r"$\lambda$",
    "ρ": r"$\rho$",
    "ℓ": r"$\ell$",
}


class Heading(NamedTuple):
    header: str
    format: str | None = None
    """The format spec of the column's numbers, or None for a column of text."""
    wraps: bool = False


class ReportTable(NamedTuple):
    title: str
    note: str
    columns: list[Heading]
    rows: list[list[Entry]]

    def texts(self) -> list[list[str]]:
        return [
            [
                f"{_text(entry, column)} {self.basis(entry, row)}".strip()
                for entry, column in zip(row, self.columns, strict=True)
            ]
            for row in self.rows
        ]

    def basis(self, entry: Entry, row: list[Entry]) -> str:
        """The text "of N runs", if a mean's number of runs differs from the Runs column."""
        runs = [row[index] for index, column in enumerate(self.columns) if column.header == "Runs"]
        return (
            of_runs(entry) if isinstance(entry, Estimate) and entry.runs not in (0, *runs) else ""
        )


def _text(entry: Entry, column: Heading) -> str:
    if isinstance(entry, Estimate):
        return with_interval(entry, column.format or "")
    return entry if isinstance(entry, str) else number(entry, column.format or "")


def to_csv(table: ReportTable) -> str:
    """The table as CSV, unrounded. An estimate's bounds and run count get their own columns."""

    def csv_fields(entry: Entry) -> tuple[object, ...]:
        return (
            (entry.mean, entry.low, entry.high, entry.runs)
            if isinstance(entry, Estimate)
            else (entry,)
        )

    header = [
        column.header + suffix
        for column, entry in zip(table.columns, table.rows[0], strict=True)
        for suffix in ("", ", low", ", high", ", runs")[: len(csv_fields(entry))]
    ]
    return csv_text(
        [header, *([value for entry in row for value in csv_fields(entry)] for row in table.rows)]
    )


def _one_line(text: str) -> str:
    """Join the lines of a text, as a line break would end a Markdown row or a LaTeX comment."""
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def to_markdown(table: ReportTable) -> str:
    def line(texts: list[str]) -> str:
        escaped = (re.sub(r"([\\|*_<\[`])", r"\\\1", _one_line(text)) for text in texts)
        return f"| {' | '.join(escaped)} |"

    header = line([column.header for column in table.columns])
    rule = line(["---" if column.format is None else "---:" for column in table.columns])
    caption = _one_line(f"**{table.title}.** {table.note}")
    return "\n".join([caption, "", header, rule, *map(line, table.texts()), ""])


def to_latex(table: ReportTable) -> str:
    def line(texts: list[str]) -> str:
        escaped = (_one_line(text).translate(str.maketrans(_LATEX)) for text in texts)
        return " & ".join(escaped) + r" \\"

    alignment = "".join(
        "p{5cm}" if c.wraps else "l" if c.format is None else "r" for c in table.columns
    )
    return "\n".join(
        [
            _one_line(f"% {table.title}. {table.note}"),
            r"% Needs \usepackage{booktabs}.",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            line([column.header for column in table.columns]),
            r"\midrule",
            *map(line, table.texts()),
            r"\bottomrule",
            "\\end{tabular}\n",
        ]
    )


WRITERS: dict[str, Callable[[ReportTable], str]] = {
    "csv": to_csv,
    "md": to_markdown,
    "tex": to_latex,
}
