"""Numbers and cells as the report writes them."""

import math
from collections.abc import Iterable

from ..estimates import Estimate
from ..labels import value_text, varying
from ..models.base import Model

NO_VALUE = "–"
_FORMATS = {
    "stable": ".1%",
    "stabilization_time": ",.0f",
    "segment_distance": ".1f",
    "compactness": ",.0f",
    "drag_saving": ".1%",
}
_FORMATION_NAMES = {"v": "V", "j": "J", "w": "W", "inverted_v": "Inverted V"}


def format_of(indicator: str) -> str:
    return _FORMATS.get(indicator, ".2f")


def number(value: float, spec: str) -> str:
    if math.isnan(value):
        return NO_VALUE
    if spec.endswith("d"):
        return format(value, spec)
    sign = "+" if spec.startswith("+") else ""
    return format(value, f"{sign}z{spec.removeprefix('+')}").replace("-", "−")


def interval(value: Estimate, spec: str) -> str:
    if not value.high > value.low:
        return ""
    return f"({number(value.low, spec)} to {number(value.high, spec)})"


def with_interval(value: Estimate, spec: str) -> str:
    return f"{number(value.mean, spec)} {interval(value, spec)}".strip()


def formation_name(formation: str) -> str:
    return _FORMATION_NAMES.get(formation, formation.capitalize())


def setting(model: Model, name: str) -> str:
    """Such as "α = 170°"."""
    if name == "model":
        return model.title
    _, symbol, unit = model.describe(name)
    return f"{symbol or name} = {value_text(model.parameters()[name])}{unit if unit == '°' else ''}"


def cell_name(model: Model, without: Iterable[str] = ()) -> str:
    """The model, its size and search angle, and whatever else is not at its default."""
    names = dict.fromkeys(
        ["model", "birds", "search_angle", *varying([model], or_not_default=True)]
    )
    return ", ".join(
        setting(model, name)
        for name in names
        if name in type(model).model_fields.keys() - set(without)
    )
