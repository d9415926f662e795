"""Conditions on runs or cells, such as "unstable leaders > 3"."""

import operator
import re

import numpy as np

from flocktui.engine.core.variables import Variables
from flocktui.engine.indicators.kernels.shapes import FORMATIONS
from flocktui.engine.support.arrays import Array, Columns, Flags, has_value, is_boolean
from flocktui.engine.support.inputs import InputError, join_with_or

EXAMPLES = "unstable   v j   not split   leaders > 3   drag >= 70%"

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
_COMPARISONS |= {"<": operator.lt, ">": operator.gt, "=": operator.eq}
_TERM = re.compile(
    rf"(?P<negated>not\s+)?(?P<word>[a-z_][\w-]*)(?:\s*(?P<sign>{'|'.join(_COMPARISONS)})\s*(?P<value>\S*))?\s*"
)


def terms_of(text: str) -> list[re.Match[str]]:
    rest = re.sub(r"\bformation\s*==?|\band\b|,(?!\d)", " ", text.lower())
    rest = re.sub(r"\bformation\s*!=", "not ", rest).replace("inverted v", "inverted_v").strip()
    terms: list[re.Match[str]] = []
    while rest:
        term = _TERM.match(rest)
        if not term:
            raise InputError(f"Cannot read '{rest}'. Try: {EXAMPLES}")
        rest = rest[term.end() :]
        between_formations = (
            terms and terms[-1]["word"] in FORMATIONS and rest.split(" ")[0] in FORMATIONS
        )
        if not (term["word"] == "or" and between_formations):
            terms.append(term)
    return terms


def is_about(term: re.Match[str], columns: Columns, variables: Variables) -> bool:
    return (
        term["word"] in _names(columns, variables)
        or _column_containing(term["word"], columns) is not None
    )


def matching(text: str | list[re.Match[str]], columns: Columns, variables: Variables) -> Flags:
    """A mask of the rows that meet every condition and have any of the formations named."""
    fits = np.ones(len(next(iter(columns.values()))), bool)
    formations = []
    terms = terms_of(text) if isinstance(text, str) else text
    for term in terms:
        if term["word"] in FORMATIONS and not term["negated"] and not term["sign"]:
            formations.append(term["word"])
        else:
            holds, known = _condition(term, columns, variables)
            fits &= known & (holds != bool(term["negated"]))
    return fits & np.isin(columns.get("formation", ""), formations) if formations else fits


def _names(columns: Columns, variables: Variables) -> dict[str, str]:
    shorts = {variables[name].short.lower(): name for name in columns if variables[name].short}
    return shorts | {name.lower(): name for name in columns}


def _column_containing(word: str, columns: Columns) -> Array | None:
    """The first text column that contains this word, if any."""
    texts = (column for column in columns.values() if column.dtype.kind == "U")
    return next((column for column in texts if word in np.char.lower(np.unique(column))), None)


def _condition(term: re.Match[str], columns: Columns, variables: Variables) -> tuple[Flags, Flags]:
    """Two masks: the rows that meet the term, and the rows that have a value to test."""
    word, names = term["word"], _names(columns, variables)
    if term["sign"]:
        if word not in names:
            known = (variables[name].short or name for name in columns if " " not in name)
            raise InputError(f"Cannot compare '{word}'. Use {join_with_or(known)}.")
        column = columns[names[word]]
        if column.dtype.kind == "U":
            return _COMPARISONS[term["sign"]](np.char.lower(column), term["value"]), has_value(
                column
            )
        return _COMPARISONS[term["sign"]](column, _number(term["value"], word)), has_value(column)
    if word == "unstable" and "stable" in columns:
        return columns["stable"] == 0, has_value(columns["stable"])
    if word in names:
        column = columns[names[word]]
        if not is_boolean(column) and word != "stable":
            raise InputError(f"Compare {word} with a value, as in {word} > 3.")
        return column == 1, has_value(column)
    text_column = (
        columns.get("formation") if word in FORMATIONS else _column_containing(word, columns)
    )
    if text_column is None:
        raise InputError(
            f"'{word}' is not stable, unstable or a formation: {join_with_or(FORMATIONS)}."
        )
    return np.char.lower(text_column) == word, has_value(text_column)


def _number(text: str, name: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise InputError(f"Compare {name} with a number, as in {name} > 3.") from None
