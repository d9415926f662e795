"""The value that a parameter takes when it is turned up or down by one notch."""

import math
from typing import Any, Literal, get_args, get_origin

from flocktui.engine.models.base import Model
from flocktui.engine.models.registry import MODELS, model_class
from flocktui.engine.support.inputs import allowed_values

_NOTCHES = 10
"""There are at least so many notches from 0 to a parameter's default."""


def turned(model: str, name: str, value: Any, way: int) -> Any:
    """The next number or choice. A value that has none, as `none` for a number, stays as it is."""
    field = model_class(model).model_fields[name]
    choices = list(MODELS) if name == "model" else _choices(field.annotation)
    if value in choices:
        return choices[(choices.index(value) + way) % len(choices)]
    if not isinstance(value, int | float):
        return value
    size = abs(field.default) if isinstance(field.default, int | float) else abs(value)
    notch = _round_notch((size or 1) / _NOTCHES)
    if isinstance(value, int):
        notch = 1 if name == "birds" else max(1, round(notch))
    # A value between two notches goes to the nearer one that way.
    count = math.floor(round(value * way / notch, 6)) + 1
    moved = type(value)(f"{count * way * notch:.12g}")
    for bound in field.metadata:
        moved = min(max(moved, getattr(bound, "ge", -math.inf)), getattr(bound, "le", math.inf))
    return moved


def first_to_turn(model: str) -> str:
    """The first parameter that is particular to the model and that can change in flight."""
    kind = model_class(model)
    common = *Model.model_fields, *kind.start_parameters
    return next((name for name in kind.model_fields if name not in common), "birds")


def allowed(model: str, name: str) -> str:
    return "any model" if name == "model" else allowed_values(model_class(model).model_fields[name])


def _choices(kind: Any) -> list[Any]:
    if kind is bool:
        return [False, True]
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    choices = [choice for option in get_args(kind) for choice in _choices(option)]
    return [None, *choices] if choices and type(None) in get_args(kind) else choices


def _round_notch(size: float) -> float:
    """The greatest of 1, 2 or 5 times a power of ten that is at most `size`."""
    power = 10.0 ** math.floor(math.log10(size))
    return power * max(factor for factor in (1, 2, 5) if factor * power <= size * (1 + 1e-9))
