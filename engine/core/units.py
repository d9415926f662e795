"""Units of length and of time, as people spell them."""

import math
from collections.abc import Mapping

PX, WINGSPANS, STEPS = "px", "wingspans", "steps"
"""The units that have no size of their own in metres or seconds."""
_LENGTHS = {
    "m meter meters metre metres": 1,
    "km kilometers kilometres": 1000,
    "cm centimeters centimetres": 0.01,
    "mm millimeters millimetres": 0.001,
    "ft foot feet": 0.3048,
    "in inch inches": 0.0254,
    "yd yards": 0.9144,
    "px pix pixel pixels": math.nan,
}
_TIMES = {
    "s sec secs second seconds": 1,
    "cs centisec centiseconds": 100,
    "ms msec millis millisec milliseconds": 1000,
    "us µs μs microseconds": 1e6,
    "ns nanoseconds": 1e9,
    "min mins minutes": 1 / 60,
    "h hr hours": 1 / 3600,
    "days": 1 / 86_400,
    "steps step frame frames": math.nan,
}


def _spelled(units: Mapping[str, float]) -> dict[str, float]:
    return {spelling: size for words, size in units.items() for spelling in words.split()}


METRES = _spelled(_LENGTHS)
"""Metres in each unit of length. It is NaN for a unit whose size only the user knows."""
PER_SECOND = _spelled(_TIMES)
"""How many of each unit of time make a second, or NaN where only the user knows."""
_SYMBOLS = {
    spelling: words.split()[0]
    for words in (*_LENGTHS, *_TIMES, f"{WINGSPANS} wingspan")
    for spelling in words.split()
}


def symbol_of(unit: str) -> str:
    """The usual spelling of a known unit, such as "m" for "Metres". Any other stays as it is."""
    return _SYMBOLS.get(unit.strip().lower(), unit)
