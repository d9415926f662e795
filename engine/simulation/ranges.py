"""Ranges: values that a study describes and does not list."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import Any, get_args

from pydantic import Field

from ..core.design import Range
from ..models.registry import model_class
from ..support.inputs import (
    InputError,
    Settings,
    error_context,
    format_value,
    invalid_value_message,
    parse_float,
    parse_int,
    unknown_key_message,
)

MAX_CELLS = 10_000
_RANGE_KEYS = ("from", "to", "step", "count")


def require_few_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"that makes {cells:,} cells, but a study may have at most {MAX_CELLS:,}.")


def is_range(value: object) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(_RANGE_KEYS)


def range_values(given: Mapping[str, Any], *, is_whole: bool) -> list[float]:
    """A range's values, both ends included, rounded to the decimals that a person would type."""
    low, high = _bounds(given, _RANGE_KEYS, is_whole=is_whole)
    if ("step" in given) == ("count" in given):
        raise InputError("a range needs either step or count, as in {from: 1, to: 9, step: 2}.")
    if "count" in given:
        count = _Count.checked({"count": given["count"]}).count
        step = (high - low) / (count - 1)
    else:
        step = abs(_number("step", given["step"], is_whole=is_whole)).copy_sign(high - low)
        if not step:
            raise InputError(invalid_value_message("step", given["step"], "a number other than 0"))
        count = int((high - low) / step) + 1
        require_few_cells(count)
        if (last := low + (count - 1) * step) != high:
            raise InputError(
                f"steps of {format_value(abs(step))} from {format_value(low)} miss "
                f"{format_value(high)}. End at "
                f"{format_value(last)} or {format_value(last + step)}, or give count."
            )
    require_few_cells(count)
    if is_whole and step != step.to_integral_value():
        raise InputError(f"{count} values from {low} to {high} are not all whole numbers.")
    inner = (low + index * step for index in range(count - 1))
    return [*(float(f"{value:.15g}") for value in inner), float(high)]


class _Count(Settings):
    count: int = Field(ge=2)


def parse_ranges(
    given: object, whole_names: Collection[str], overrides: Mapping[str, Any]
) -> dict[str, Range]:
    """A design's ranges, sorted so that its points do not depend on their order in the file."""
    if not given or not isinstance(given, dict):
        wanted = "one or more parameters, such as {region_depth: {from: 30, to: 90}}"
        raise InputError(invalid_value_message("ranges", given, wanted))
    ranges: dict[str, Range] = {}
    for name in sorted(given, key=str):
        with error_context(name):
            is_whole = name in whole_names
            ends = (
                dict.fromkeys(("from", "to"), overrides[name]) if name in overrides else given[name]
            )
            low, high = sorted(_bounds(ends, ("from", "to"), is_whole=is_whole))
            ranges[name] = (int(low), int(high)) if is_whole else (float(low), float(high))
    return ranges


def integer_parameters(models: Iterable[object]) -> set[str]:
    """The parameters that take whole numbers in any of the models with these names."""
    return {
        name
        for model in models
        for name, field in model_class(model).model_fields.items()
        if int in (field.annotation, *get_args(field.annotation))
    }


def _bounds(given: object, known: tuple[str, ...], *, is_whole: bool) -> tuple[Decimal, Decimal]:
    if not isinstance(given, Mapping):
        raise InputError(invalid_value_message("it", given, "a range, such as {from: 5, to: 40}"))
    for key in given:
        if key not in known:
            raise InputError(unknown_key_message(key, known))
    low, high = (_number(key, given.get(key), is_whole=is_whole) for key in ("from", "to"))
    return low, high


def _number(key: str, value: object, *, is_whole: bool) -> Decimal:
    try:
        return Decimal(str(parse_int(value) if is_whole else parse_float(value)))
    except ValueError:
        raise InputError(
            invalid_value_message(key, value, "a whole number" if is_whole else "a number")
        ) from None
