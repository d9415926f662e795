"""Units of length and of time, as people spell them, and lengths typed with their unit."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..support.inputs import InputError, bare_number, join_with_or, parse_float

PX, WINGSPANS, STEPS = "px", "wingspans", "steps"
"""The units that have no size of their own in metres or seconds."""
EACH_STEP = " a step"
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
_GOOSE_WINGSPAN = 1.4  # metres
_NUMBER_AND_WORD = re.compile(r"(.*[\d.])\s*([^\W\d_]+)")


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
_PHYSICAL = {_SYMBOLS[unit]: metres for unit, metres in METRES.items() if _SYMBOLS[unit] != PX}


def symbol_of(unit: str) -> str:
    """The usual spelling of a known unit, such as "m" for "Metres". Any other stays as it is."""
    return _SYMBOLS.get(unit.strip().lower(), unit)


def with_length_unit(unit: str, length: str) -> str:
    """The unit of a length, or of a length in each step, with another unit of length in it."""
    return length + EACH_STEP if unit.endswith(EACH_STEP) else length


class Length(NamedTuple):
    size: float
    unit: str

    def __str__(self) -> str:
        return f"{self.size:.15g} {self.unit}"


def metres_in(wingspan: Length) -> float:
    """The metres in this wingspan's unit. Where that has no size, the birds count as geese."""
    metres = METRES.get(wingspan.unit, math.nan)
    return _GOOSE_WINGSPAN / wingspan.size if math.isnan(metres) else metres


def parse_length(typed: object) -> Length | None:
    """The length in text such as "2 wingspans", or None for a bare number and for anything else."""
    match = _NUMBER_AND_WORD.fullmatch(typed.strip()) if isinstance(typed, str) else None
    with suppress(ValueError):
        return Length(parse_float(match[1]), symbol_of(match[2])) if match else None
    return None


def is_length_unit(unit: str) -> bool:
    return unit in METRES or unit == WINGSPANS


def in_unit(name: str, typed: Any, unit: str, *wingspans: Length) -> Any:
    """Convert a length that is typed with its unit to a number in `unit`. All else stays as it is.

    Each of `wingspans` is the birds' wingspan in some unit, by which that unit can be converted.
    """
    length, unit = parse_length(typed), symbol_of(unit)
    if length is None or not is_length_unit(unit):
        return typed
    if length.unit == unit:
        return length.size
    in_wingspans = _sizes_in_wingspans(wingspans)
    if name == "wingspan":
        del in_wingspans[WINGSPANS]
    tables = [sizes for sizes in (_PHYSICAL, in_wingspans) if unit in sizes]
    for sizes in tables:
        if length.unit in sizes:
            return float(f"{length.size * sizes[length.unit] / sizes[unit]:.12g}")
    usable = [symbol for symbol in (PX, "m", WINGSPANS) if any(symbol in sizes for sizes in tables)]
    reason = "cannot be converted here" if is_length_unit(length.unit) else "is no unit of length"
    if {length.unit, unit} <= {PX, *_PHYSICAL}:
        reason += ", as nothing says how long a px is"
    raise InputError(
        f"{name} is {length}, but {length.unit} {reason}. Give it in "
        f"{join_with_or(dict.fromkeys([unit, *usable]))}."
    )


def _sizes_in_wingspans(wingspans: Sequence[Length]) -> dict[str, float]:
    """The wingspans in each unit that these wingspans can convert. Of two, the first counts."""
    sizes = {WINGSPANS: 1.0}
    for wingspan, unit in reversed(wingspans):
        if unit == PX:
            sizes[PX] = 1 / wingspan
        else:
            sizes |= {key: metres / METRES[unit] / wingspan for key, metres in _PHYSICAL.items()}
    return sizes


def with_lengths_in(
    unit: str, values: Mapping[str, Any], names: Iterable[str], wingspan: float | None = None
) -> dict[str, Any]:
    """The values, with `wingspan` and the lengths of these names as numbers in `unit`."""
    plain = dict(values)
    if "wingspan" in plain:
        plain["wingspan"] = in_unit("wingspan", plain["wingspan"], unit)
        wingspan = bare_number(plain["wingspan"])
    wingspans = [Length(wingspan, unit)] if wingspan and wingspan > 0 else []
    return plain | {
        name: in_unit(name, plain[name], unit, *wingspans) for name in names if name in plain
    }


def too_short_message(name: str, size: float, wingspan: float) -> str:
    """The refusal of a bare length that is absurd in px, as metres were probably meant."""
    example = "" if name == "wingspan" else f', or in wingspans, such as "{name}: 2 wingspans"'
    return (
        f"{name} is {size:g}, which is very short in px, where a wingspan is {wingspan:g}. If "
        f'metres are meant, give it in px{example}. If px are, write "{size:g} px".'
    )
