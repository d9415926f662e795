"""The words, unit and format of anything that a run holds. They travel with it into its files."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from ..support.arrays import Array, Columns, has_value
from .design import POINT, POINT_RUN, POINT_SEED
from .units import METRES, PER_SECOND, PX, STEPS

FORMAT = re.compile(r"(,?\.\d[f%]|\.\d[eg])?")
UNITS = {"length": PX, "time": STEPS}
_ATTRIBUTES = {"short": "short_name", "format": "format", "same_as": "same_as"}


class Variable(NamedTuple):
    """The title, unit and format of a track, a trait or a result, for a model's `variables`.

    Parameters
    ----------
    title : str
        The words on an axis or above a column.
    unit : str, optional
        Any unit, or "length" or "time" for the run's own.
    short : str, optional
        A name for a narrow column. By default, the variable's name.
    format : str, optional
        Such as ".2f" or ".0%". By default, four significant digits.
    same_as : str, optional
        Another variable, or a whole number. Where this one only repeats it, it is not shown.
    revision : str, optional
        Set by flocktui: it names an indicator's code. Values of one revision can be compared.

    Examples
    --------
    >>> flocktui.Variable("Time to heal", unit="time").in_units().label
    'Time to heal (steps)'
    """

    title: str
    unit: str = "1"
    short: str = ""
    format: str = ""
    same_as: str = ""
    revision: str = ""

    @property
    def label(self) -> str:
        return self.title if self.unit == "1" else f"{self.title} ({self.unit})"

    @property
    def has_mixed_units(self) -> bool:
        """Whether it stands for the values of runs that have different units."""
        return bool(self.dimension) and " or " in self.unit

    @property
    def dimension(self) -> str:
        """What its unit measures: "length", "time", or "" for anything else."""
        unit = self.unit.partition(" or ")[0]
        if unit in UNITS:
            return unit
        return "length" if unit in METRES else "time" if unit in PER_SECOND else ""

    def in_units(self, units: Mapping[str, str] = UNITS) -> Self:
        return self._replace(unit={"": "1", **UNITS, **units}.get(self.unit, self.unit))

    def attributes(self) -> dict[str, str]:
        others = {stored: getattr(self, name) for name, stored in _ATTRIBUTES.items()}
        others["revision"] = self.revision
        return {"long_name": self.title, "units": self.unit} | {
            name: text for name, text in others.items() if text
        }

    @classmethod
    def from_attributes(cls, name: str, attributes: Mapping[str, Any]) -> Self:
        fields = {"title": "long_name", "unit": "units", "revision": "revision", **_ATTRIBUTES}
        found = {field: str(attributes[key]) for field, key in fields.items() if key in attributes}
        if not FORMAT.fullmatch(found.get("format", "")):
            del found["format"]
        return cls(**{"title": name, **found})


Variables = dict[str, Variable]

SPACE = "space"
"""The coordinate, along `bird`, that carries a run's lengths through slicing and joining."""
COORDINATES = {
    "run": Variable("Run"),
    "bird": Variable("Bird"),
    "other": Variable("The other bird of a pair"),
    "time": Variable("Time", "time"),
    SPACE: Variable("The lengths by which these birds are measured"),
}
POINT_LABELS = {
    POINT: Variable("Point", format=".0f"),
    POINT_SEED: Variable("The point's seed", short="seed", format=".0f"),
    POINT_RUN: Variable("The run's number within its point", short="run", format=".0f"),
}
VALUE_DIMENSIONS = "run", "bird", "other"
"""The dimensions of values. A column has the first one, two or three of them."""
POSITIONS = {
    "x": Variable("Position across", "length"),
    "y": Variable("Position along", "length"),
    "z": Variable("Height", "length"),
    "heading": Variable("Heading, anticlockwise from +x", "radian"),
}
SETTLING = {
    "stable": Variable("Stable", format=".1%"),
    "stabilization_time": Variable("Time to stabilize", "time", "time", ",.0f"),
}
"""The results that every run has. They are NaN where its model cannot tell."""
DROPPING_BACK = "dropping_back"
"""The track that marks birds which have left the flock's wakes for a while."""
FLIGHT_SPEED, INDUCED_POWER = "flight_speed", "induced_power"
PHYSICAL = {
    FLIGHT_SPEED: Variable("Speed through the air", "m/s", "speed", ".1f"),
    INDUCED_POWER: Variable("Induced power when alone", "W", format=".1f"),
}
"""A track and a trait of birds in metres and seconds. `watts_saved` needs the trait."""
RECENT = "_recent"
"""The ending of the name under which a track's recent frames are stored."""
FINAL = "_final"
"""The suffix on the name of a track's last frame."""


def default_title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def number_text(value: float, spec: str, sign: str = "") -> str:
    if not spec:
        digits = math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0
        spec = ",.0f" if 3 <= digits < 12 else ".4g"
    return format(value, f"{sign}z{spec}")


def informative_columns(columns: Columns, variables: Variables) -> list[str]:
    """Names of the columns that have a value, and do more than repeat another column."""

    def repeats(values: Array, same_as: str) -> bool:
        other = columns.get(same_as, int(same_as) if same_as.isdecimal() else None)
        return other is not None and bool((values == other).all())

    return [
        name
        for name, values in columns.items()
        if has_value(values).any() and not repeats(values, variables[name].same_as)
    ]


def merge_variables(parts: Iterable[Variables]) -> Variables:
    """The variables of all the parts. Where their units differ, both are named: "px or m"."""
    variables: Variables = {}
    for part in parts:
        for name, variable in part.items():
            if (known := variables.setdefault(name, variable)) != variable:
                units = dict.fromkeys([*known.unit.split(" or "), variable.unit])
                variables[name] = variable._replace(unit=" or ".join(units))
    return variables
