"""Parses columns of numbers, as spreadsheets in any country write them."""

import re

import pandas as pd

from ..support.inputs import NO_THOUSANDS, InputError, format_value

_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", ".", "<na>"]
_GROUP_SEPARATORS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_GROUPED = re.compile(
    rf"^-?\d{{1,3}}([{_GROUP_SEPARATORS}]|,(?=.*\.)|\.(?=.*,))\d{{3}}(\1\d{{3}})*([.,]\d+)?$"
)
"""Matches a number whose thousands separators cannot be mistaken for a decimal mark."""
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


class Numbers:
    """Parses the numeric columns of one table, which must all use the same decimal mark."""

    def __init__(self, separator: str = ",") -> None:
        self._marks: dict[str, str] = {}
        self._comma_is_decimal = separator == ";"

    def read(self, column: pd.Series, name: str, advice: str = "") -> pd.Series:
        """The column as floats, with NaN for a missing value. `advice` follows an error."""
        if column.dtype.kind in "iuf":
            return column.astype(float)
        return self._parsed(column.astype(str), name, advice).astype(float)

    def _parsed(self, typed: pd.Series, name: str, advice: str) -> pd.Series:
        words = typed.fillna("")
        text = "".join(words.to_numpy())
        if re.search(f"[{_GROUP_SEPARATORS}]", text) or ("," in text and "." in text):
            words = words.str.replace(_GROUPED, lambda m: m[0].replace(m[1], ""), regex=True)
            text = "".join(words.to_numpy())
        plain = words
        if "," in text:
            with_comma = words[words.str.contains(",", regex=False)]
            self._note(",", with_comma, name)
            self._comma_is_decimal |= not with_comma.str.fullmatch(_MAY_BE_THOUSANDS).all()
            words = words.str.replace(",", ".")
        if "." in text and "." not in self._marks:
            self._note(".", plain[plain.str.contains(r"\d\.|\.\d")], name)
        try:
            return pd.Series(words.to_numpy().astype(float), words.index)
        except ValueError:
            words = words.str.strip().str.replace("\N{MINUS SIGN}", "-")
            words = words.mask(is_missing(words))
        is_no_number = words.notna() & pd.to_numeric(words, errors="coerce").isna()
        if is_no_number.any():
            place, word = first_row(typed[is_no_number])
            raise InputError(f"{place}: {name} is {format_value(word)}, not a number.{advice}")
        return words

    def _note(self, mark: str, words: pd.Series, name: str) -> None:
        if len(words):
            place, word = first_row(words)
            self._marks.setdefault(mark, f"{place} has {word} for {name}")

    def require_one_mark(self) -> None:
        if len(self._marks) > 1:
            raise InputError(
                f"{' and '.join(self._marks.values())}. Use one decimal mark. {NO_THOUSANDS}"
            )
        if "," in self._marks and not self._comma_is_decimal:
            raise InputError(
                f"{self._marks[',']}, which may be thousands or a decimal. Use a decimal point. "
                f"{NO_THOUSANDS}"
            )


def is_missing(column: pd.Series) -> pd.Series:
    return column.isna() | column.astype(str).str.strip().str.lower().isin(_MISSING)


def first_row(column: pd.Series) -> tuple[str, object]:
    """The place and the value of the column's first row."""
    row, value = next(iter(column.items()))
    return f"{column.index.name} {row}", value
