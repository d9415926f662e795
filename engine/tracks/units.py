"""Splits a column's header into its name and its unit, as in "X (cm)" or "time_ms"."""

import math
import re
from functools import lru_cache

from ..core.units import METRES, PER_SECOND

_DEGREES = ("deg", "degree", "degrees", "°")
UNITS_OF_ROLE = dict.fromkeys("xyz", (*METRES,)) | dict.fromkeys(("lon", "lat"), _DEGREES)
UNITS_OF_ROLE |= {"time": (*PER_SECOND, "utc"), "date": ("utc",)}


@lru_cache(100_000)
def words_of(header: str) -> tuple[str, ...]:
    return tuple(filter(None, re.split(r"[\s._/,()\[\]-]+", header.lower())))


def name_and_unit(header: str, role: str) -> tuple[str, str]:
    """The name in lower case with underscores, and the unit, or "" if it has none for this role."""
    *name, unit = words_of(header) or ("",)
    if not name or unit not in UNITS_OF_ROLE.get(role, ()):
        return "_".join([*name, unit]), ""
    return "_".join(name[:-1] if name[1:] and name[-1] == "in" else name), unit


def stated_rate(header: str) -> float | None:
    """How many of a numeric time's units make a second, if the header names a unit."""
    words = words_of(header) or ("",)
    return PER_SECOND.get(words[-1], 1 if "seconds" in words else None)


def stated_scale(header: str) -> float:
    """Metres in a unit of this column, or NaN if its header does not say."""
    return METRES.get(name_and_unit(header, "x")[1], math.nan)
