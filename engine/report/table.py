"""A table, and its CSV, Markdown and LaTeX."""

import csv
import io
import math
import re
from collections.abc import Callable
from typing import NamedTuple

from ..estimates import Estimate
from .wording import number, with_interval

Entry = str | float | Estimate

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "–": "--",
    **{character: f"${character}$" for character in "<>|"},
    "−": "$-$",
    "°": r"$^\circ$",
    "α": r"$\alpha$",
    "Δ": r"$\Delta$",
    "δ": r"$\delta$",
    "ε": r"$\varepsilon$",
    "λ": r"$\lambda$",
    "ρ": r"$\rho$",
    "ℓ": r"$\ell$",
}


class Column(NamedTuple):
    header: str
    format: str = ""
    """Empty for text."""
    wraps: bool = False


class Table(NamedTuple):
    title: str
    note: str
    columns: list[Column]
    rows: list[list[Entry]]

    def texts(self) -> list[list[str]]:
        return [
            [_text(entry, column) for entry, column in zip(row, self.columns, strict=True)]
            for row in self.rows
        ]


def _text(entry: Entry, column: Column) -> str:
    if isinstance(entry, Estimate):
        return with_interval(entry, column.format)
    return entry if isinstance(entry, str) else number(entry, column.format)


def to_csv(table: Table) -> str:
    """Numbers in full, and the ends of an interval in columns of their own."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(
        column.header + suffix
        for column, entry in zip(table.columns, table.rows[0], strict=True)
        for suffix in (("", ", low", ", high") if isinstance(entry, Estimate) else ("",))
    )
    for row in table.rows:
        values = (
            v
            for entry in row
            for v in (
                (entry.mean, entry.low, entry.high) if isinstance(entry, Estimate) else (entry,)
            )
        )
        writer.writerow(
            "" if isinstance(value, float) and math.isnan(value) else value for value in values
        )
    return text.getvalue()


def to_markdown(table: Table) -> str:
    def line(texts: list[str]) -> str:
        return "| " + " | ".join(re.sub(r"([\\|*_<\[`])", r"\\\1", text) for text in texts) + " |"

    header = line([column.header for column in table.columns])
    rule = line(["---:" if column.format else "---" for column in table.columns])
    return "\n".join(
        [f"**{table.title}.** {table.note}", "", header, rule, *map(line, table.texts()), ""]
    )


def to_latex(table: Table) -> str:
    def line(texts: list[str]) -> str:
        return " & ".join(text.translate(str.maketrans(_LATEX)) for text in texts) + r" \\"

    alignment = "".join("p{5cm}" if c.wraps else "r" if c.format else "l" for c in table.columns)
    return "\n".join(
        [
            f"% {table.title}. {table.note}",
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


WRITERS: dict[str, Callable[[Table], str]] = {"csv": to_csv, "md": to_markdown, "tex": to_latex}
