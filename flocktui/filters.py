"""Conditions on a cell's runs, such as "unstable leaders > 3"."""

import operator
import re

import numpy as np

from engine.arrays import Columns, Flags
from engine.inputs import InputError, either
from engine.measures.indicators import FORMATIONS, NUMERIC

from .text import short_name

EXAMPLES = "unstable   v j   not split   leaders > 3   drag >= 70%"

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
_COMPARISONS |= {"<": operator.lt, ">": operator.gt, "=": operator.eq}
_NAMES = {alias: name for name in ("run", *NUMERIC) for alias in (name, short_name(name))}
_TERM = re.compile(
    rf"(?P<negated>not\s+)?(?P<word>[a-z_]+)(?:\s*(?P<sign>{'|'.join(_COMPARISONS)})\s*(?P<value>\S*))?\s*"
)


def matching(text: str, columns: Columns) -> Flags:
    """The runs that meet every condition and, if any formations are named, are one of them."""
    fits = np.ones(len(columns["run"]), bool)
    formations: list[str] = []
    rest = re.sub(r"formation\s*==?|\band\b|,(?!\d)", " ", text.lower())
    rest = re.sub(r"formation\s*!=", "not ", rest).replace("inverted v", "inverted_v").strip()
    while rest:
        term = _TERM.match(rest)
        if not term:
            raise InputError(f"Cannot read '{rest}'. Try: {EXAMPLES}")
        rest = rest[term.end() :]
        if term["word"] == "or" and formations and rest.split(" ")[0] in FORMATIONS:
            continue
        if term["word"] in FORMATIONS and not term["negated"] and not term["sign"]:
            formations.append(term["word"])
        else:
            fits &= _condition(term, columns) != bool(term["negated"])
    return fits & np.isin(columns["formation"], formations) if formations else fits


def _condition(term: re.Match[str], columns: Columns) -> Flags:
    word = term["word"]
    if term["sign"]:
        if word not in _NAMES:
            raise InputError(
                f"Cannot compare '{word}'. Use {either(map(short_name, ('run', *NUMERIC)))}."
            )
        return np.asarray(
            _COMPARISONS[term["sign"]](columns[_NAMES[word]], _number(term["value"], word))
        )
    if word in ("stable", "unstable"):
        return np.asarray(columns["stable"] == (word == "stable"))
    if word in FORMATIONS:
        return np.asarray(columns["formation"] == word)
    if word in _NAMES:
        raise InputError(f"Compare {word} with a number, as in {word} > 3.")
    raise InputError(f"'{word}' is not stable, unstable or a formation: {either(FORMATIONS)}.")


def _number(text: str, name: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise InputError(f"Compare {name} with a number, as in {name} > 3.") from None
