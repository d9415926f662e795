"""Text that is safe for any terminal."""

import math
import os
import sys
import unicodedata
from functools import cache

from rich.cells import cell_len

from engine.field_estimates import DRAG_CAVEAT
from engine.measures.indicators import INDICATORS, NUMERIC

BARS = "▁▂▃▄▅▆▇█"
ARROWS = "→↗↑↖←↙↓↘"
"""Anticlockwise from +x."""

_LOOKALIKES = dict(
    zip(
        BARS + ARROWS + "▲▼°·•–−×…▶⏎❯▔αρεℓ" + "─━═╸╺╴╶" + "│┃║▏▕▎▍▌▋▊▉▐",
        "_.:-=+*#" + ">7^F<LvJ" + "^vo.*--x~>>>-arel" + "-" * 7 + "|" * 12,
        strict=True,
    )
)

_SHORT_NAMES = {
    "stabilization_time": "time",
    "segment_distance": "distance",
    "compactness": "compact",
    "drag_saving": "drag",
    "line_share": "lines",
    "polarization": "polar",
}
_FORMATS = {
    "stable": ".0%",
    "drag_saving": ".0%",
    "stabilization_time": ".0f",
    "compactness": ".0f",
}
_FORMATS |= {"segment_distance": ".1f", "line_share": ".2f", "polarization": ".2f"}


def printable(text: object) -> str:
    """Control characters as escapes, so that a file's name cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text))


def to_ascii(text: str) -> str:
    """It takes as many cells as the original."""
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


def short_name(indicator: str) -> str:
    return _SHORT_NAMES.get(indicator, indicator)


def indicator_text(indicator: str, value: object, *, mean: bool = False) -> str:
    """A dash stands for no value."""
    if indicator == "formation":
        return printable(value) or "-"
    number = float(value)  # type: ignore[arg-type]
    if math.isnan(number):
        return "-"
    if indicator == "stable" and not mean:
        return "yes" if number else "no"
    return format(number, "z" + _FORMATS.get(indicator, ".2f" if mean else ".0f"))


def with_unit(indicator: str, value: object) -> str:
    text, units = indicator_text(indicator, value), INDICATORS[indicator].units
    return text if text == "-" or units == "1" else f"{text} {units}"


CONTEXT = f"Random positions have about a quarter of their birds in lines. {DRAG_CAVEAT}"
COLUMN_NOTES = "\n".join(
    [
        *(
            f"{short_name(name):10}{INDICATORS[name].label}"
            for name in NUMERIC
            if short_name(name) != name
        ),
        "",
        CONTEXT,
    ]
)
