"""The values that a user's indicator, or a result of a user's model, may have."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from ..indicators.registry import INDICATORS
from ..models.registry import MODELS
from ..support.arrays import has_value
from ..support.inputs import InputError, format_value


def as_scalar(value: object) -> Any:
    """A result or an indicator's value, as a column holds it."""
    value = value[()] if isinstance(value, np.ndarray) and not value.ndim else value
    if value is None or value is np.ma.masked:
        return np.nan
    if isinstance(value, str | bool | np.bool_):
        return value
    if isinstance(value, int | float | Real) and not math.isinf(value):
        return float(value)
    what = (
        f"an array of shape {value.shape}" if isinstance(value, np.ndarray) else format_value(value)
    )
    raise ValueError(f"{what}, but must give one finite number, true or false, a word, or None.")


def require_one_type(parts: Iterable[tuple[str, Mapping[str, Any]]]) -> None:
    """Refuses a name that has both words and numbers, which a column could hold only as text.

    Each part is a model's name, and values or columns by their names.
    """
    examples: dict[str, dict[bool, object]] = {}
    for model, part in parts:
        for name, given in part.items():
            values = np.asarray(given)
            found = examples.setdefault(name, {})
            if (is_text := values.dtype.kind == "U") not in found and has_value(values).any():
                found[is_text] = values[has_value(values)][0].item()
            if len(found) == 2:
                raise _mixed(name, model, found[True], found[False])


def _mixed(name: str, model: str, word: object, number: object) -> InputError:
    what, location = (
        ("indicator", INDICATORS[name].location)
        if name in INDICATORS
        else ("result", MODELS[model].location)
    )
    words = (
        f"the {what} {name} gave both the word {word!r} and the value {format_value(number)}. "
        f"Give only "
        "words or only numbers, and None for no value."
    )
    return location.error(words) if location else InputError(words)
