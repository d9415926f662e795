"""The values that a user's indicator, or a result of a user's model, may have."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from ..indicators.registry import INDICATORS
from ..models.registry import MODELS
from ..support.arrays import Array, stack_rows
from ..support.inputs import format_value
from ..support.value_types import WordsOrNumbers


def as_scalar(value: object) -> Any:
    """A result or an indicator's value, as a column holds it."""
    value = value[()] if isinstance(value, np.ndarray) and not value.ndim else value
    if value is None or value is np.ma.masked or type(value).__name__ == "NAType":  # pandas's NA
        return np.nan
    if isinstance(value, str | bool | np.bool_):
        return value
    if isinstance(value, int | float | Real) and not math.isinf(value):
        return float(value)
    what = (
        f"an array of shape {value.shape}" if isinstance(value, np.ndarray) else format_value(value)
    )
    raise ValueError(f"{what}, but must give one finite number, true or false, a word, or None.")


def as_array(value: object, shape: tuple[int, ...]) -> Array:
    """An indicator's value for each bird or each pair, as a column holds it."""
    if value is None:
        return np.full(shape, np.nan)
    value = _in_order_of_birds(value)
    each = "bird" if len(shape) == 1 else "pair of birds"
    wanted = f"but must give an array of shape {shape}, with a value for each {each}"
    is_plain = isinstance(value, np.ndarray) and not np.ma.isMaskedArray(value)
    # As objects, since numpy would turn the numbers in a list of words into text.
    values = np.array(value) if is_plain else np.ma.array(value, object).filled(np.nan)
    if values.shape != shape:
        what = f"an array of shape {values.shape}" if values.ndim else format_value(value)
        raise ValueError(f"{what}, {wanted}.")
    if values.dtype.kind not in "biufU":
        items = [as_scalar(item) for item in values.flat]
        if any(isinstance(item, str) for item in items):
            for item in items:
                if not isinstance(item, str) and item == item:
                    raise ValueError(f"both words and the value {item}. Give None for no value.")
        values = stack_rows([{"": item} for item in items])[""].reshape(shape)
    elif values.dtype.kind in "iuf":
        values = values.astype(float)
        if np.isinf(values).any():
            raise ValueError("an infinite value. Give NaN for no value.")
    if values.dtype.kind == "U" and len(shape) > 1:
        raise ValueError("words, but must give numbers, or true and false, for pairs.")
    return values


def _in_order_of_birds(value: Any) -> Any:
    """Sorts a pandas or xarray object by its whole-number labels, which name the birds."""
    value = value.to_pandas() if hasattr(value, "to_pandas") and value.ndim in (1, 2) else value
    for axis, labels in enumerate(getattr(value, "axes", ())):
        value = value.sort_index(axis=axis) if labels.dtype.kind in "iu" else value
    return value


def require_one_type(parts: Iterable[tuple[str, Mapping[str, Any]]]) -> None:
    """Refuses a name that has both words and numbers, which a column could hold only as text.

    Each part is a model's name, and values or columns by their names.
    """
    checks: dict[str, WordsOrNumbers] = {}
    for model, part in parts:
        for name, given in part.items():
            if name in INDICATORS and not INDICATORS[name].location:
                continue
            if name not in checks:
                checks[name] = _check_for(name, model)
            checks[name].add([np.asarray(given)])


def _check_for(name: str, model: str) -> WordsOrNumbers:
    if name in INDICATORS:
        return WordsOrNumbers(f"indicator {name}", INDICATORS[name].location)
    return WordsOrNumbers(f"result {name}", MODELS[model].location if model in MODELS else None)
