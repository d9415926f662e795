"""Writes CSV that a spreadsheet reads as data, and never as formulas."""

import csv
import io
import math
import re
from collections.abc import Iterable

_NUMBERS = re.compile(r"-[\d.]+(e-?\d+)?")


def as_entry(value: object) -> object:
    """A value as a CSV entry. Text that looks like a formula is escaped, and NaN is left empty."""
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBERS.fullmatch(
            value
        )
        return f"'{value}" if is_formula else value
    return "" if isinstance(value, float) and math.isnan(value) else value


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_entry, row) for row in rows)
    return text.getvalue()


def csv_field(value: object) -> str:
    """One entry, with the quotes that it needs."""
    return csv_text([[value, ""]]).removesuffix(",\n")
