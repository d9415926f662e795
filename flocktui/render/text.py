"""Text that is safe for any terminal."""

import math
import os
import re
import sys
import unicodedata
from functools import cache
from typing import Any

import numpy as np
from rich.cells import cell_len

from flocktui.engine.core.variables import SETTLING, UNITS, Variable, Variables, number_text
from flocktui.engine.core.wording import showing

BARS = "▁▂▃▄▅▆"
"""Bars of rising height. There is no full block, which would merge with the line above."""
SHADES = "·░▒▓█"
ARROWS = "→↗↑↖←↙↓↘"
"""Arrows in eight directions, anticlockwise from +x."""

_SHORT_UNITS = {"1": "", "wingspans": "spans", "degree": "deg", "°": "deg"}
_LOOKALIKES = dict(
    zip(
        BARS + "▇█░▒▓" + ARROWS + "▲▼°·•–−×…▶❯›╎▔αρεℓ“”’" + "─━═╸╺╴╶" + "│┃║▏▕▎▍▌▋▊▉▐",
        "_.:=+*" + "##:+*" + ">7^F<LvJ" + '^vd.*--x~>>>!-arel""\'' + "-" * 7 + "|" * 12,
        strict=True,
    )
)


def printable(text: object) -> str:
    """Escape control characters, so that a file's name cannot send commands to the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text))


def printable_lines(text: object) -> str:
    return "\n".join(map(printable, str(text).split("\n")))


def clipped(text: str, width: int) -> str:
    """The text within a width. What is cut off leaves a mark, and never a part of a number."""
    if len(text) <= width:
        return text
    kept = text[: max(0, width - 1)]
    if re.match(r"[\d.,%]", text[len(kept) :]):
        kept = re.sub(r"[-+−]?[\d.,]+$", "", kept)
    return f"{kept}…" if width > 0 else ""


def to_ascii(text: str) -> str:
    """Replace other characters with ASCII lookalikes, keeping the text's width on the terminal."""
    return text if text.isascii() else "".join(map(_lookalike, text))


@cache
def _lookalike(letter: str) -> str:
    if letter.isascii():
        return letter
    plain = _LOOKALIKES.get(letter) or unicodedata.normalize("NFKD", letter)[0]
    if not plain.isascii():
        plain = "+" if unicodedata.name(letter, "").startswith("BOX") else "?"
    return plain * cell_len(letter)


def locale_is_utf8() -> bool:
    # In the C locale Python switches to UTF-8 and sets LC_CTYPE itself, which says nothing of
    # the terminal.
    coerced = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") in ("C.UTF-8", "C.utf8", "UTF-8")
    names = ("LC_ALL", "LANG") if coerced else ("LC_ALL", "LC_CTYPE", "LANG")
    setting = next(filter(None, map(os.environ.get, names)), "")
    return "utf8" in setting.lower().replace("-", "")


def value_words(value: Any, variable: Variable, *, mean: bool = False) -> str:
    """A value as short text for a table column. A dash stands for a missing value."""
    if isinstance(value, str):
        return printable(value) or "-"
    if math.isnan(value):
        return "-"
    is_flag = isinstance(value, bool | np.bool_) or variable.title == SETTLING["stable"].title
    if is_flag and not mean:
        return "yes" if value else "no"
    spec = variable.format.replace(".1%", ".0%") or (".0%" if is_flag else "")
    if variable.dimension and variable.unit not in UNITS.values():
        # The digits that suit px and steps are too few for metres and seconds.
        spec = showing(spec, max(abs(value) / 10, 0.001), value)
    is_count = not mean and variable.unit == "1" and "%" not in spec and not variable.short
    return number_text(value, ".0f" if is_count and value == int(value) else spec).replace(",", "")


def with_unit(value: Any, variable: Variable) -> str:
    text = value_words(value, variable)
    return text if text == "-" or variable.unit == "1" else f"{text} {printable(variable.unit)}"


def short_unit(unit: str) -> str:
    return printable(_SHORT_UNITS.get(unit, unit))


def with_short_unit(text: str, unit: str) -> str:
    """A value's text and its unit, unless it is the dash of a missing value."""
    return text if text == "-" else f"{text} {short_unit(unit)}".rstrip()


def unit_suffix(unit: str) -> str:
    """What follows a name on an axis, such as " (px)"."""
    return f" ({short})" if (short := short_unit(unit)) else ""


def short_name(name: str, variables: Variables) -> str:
    return printable(variables[name].short or name)
