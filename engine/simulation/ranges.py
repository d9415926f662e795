"""Ranges: values that a study describes and does not list."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, get_args

import numpy as np
from pydantic import Field

from ..core.design import Range
from ..core.setup import DEFAULT_MODEL
from ..core.units import PER_SECOND, Length, parse_length
from ..models.base import Model, unit_of, with_plain_lengths
from ..models.registry import model_class, require_sensible_lengths
from ..support.inputs import (
    InputError,
    Settings,
    bare_number,
    error_context,
    format_value,
    invalid_value_message,
    parse_float,
    parse_int,
    unknown_key_message,
)

MAX_CELLS = 10_000
_RANGE_KEYS = ("from", "to", "step", "count", "log")


def require_few_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"that makes {cells:,} cells, but a study may have at most {MAX_CELLS:,}.")


def is_range(value: object) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(_RANGE_KEYS)


def range_values(given: Mapping[str, Any], *, is_whole: bool) -> list[Any]:
    """A range's values, both ends included, each with the range's unit if it has one."""
    bare, unit = _without_unit(given)
    values = _values(bare, is_whole=is_whole)
    return [str(Length(value, unit)) for value in values] if unit else values


def _without_unit(given: Any) -> tuple[Any, str]:
    """A range with bare numbers, and the unit that they share, or ""."""
    if isinstance(given, tuple) and len(given) == 2:
        given = {"from": given[0], "to": given[1]}
    if not isinstance(given, Mapping):
        return given, ""
    lengths = {key: parse_length(given[key]) for key in ("from", "to", "step") if key in given}
    units = {
        length.unit if length else ""
        for key, length in lengths.items()
        if length or bare_number(given[key])  # 0 needs no unit, and other text is refused later
    }
    if times := units & PER_SECOND.keys():
        raise InputError(f"only a length takes a unit here. Leave out the {min(times)}.")
    if len(units) > 1:
        raise InputError("give each number of a range the same unit, or none of them.")
    sizes = {key: length.size for key, length in lengths.items() if length}
    return {**given, **sizes}, "".join(units)


def _values(given: Mapping[str, Any], *, is_whole: bool) -> list[float]:
    """The values of a bare range, rounded to the decimals that a person would type."""
    low, high, is_log = _bounds(given, _RANGE_KEYS, is_whole=is_whole)
    if is_log:
        return _log_values(given, float(low), float(high), is_whole=is_whole)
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


def _log_values(
    given: Mapping[str, Any], low: float, high: float, *, is_whole: bool
) -> list[float]:
    """Values in equal ratios. The inner ones are rounded to 6 digits, or to whole numbers."""
    if "step" in given or "count" not in given:
        raise InputError("a log range needs count, as in {from: 1, to: 100, count: 5, log: true}.")
    count = _Count.checked({"count": given["count"]}).count
    require_few_cells(count)
    inner = np.geomspace(low, high, count)[1:-1].tolist()
    values = [low, *(round(value) if is_whole else float(f"{value:.6g}") for value in inner), high]
    if len(set(values)) < count:
        raise InputError(f"{count} values from {low:g} to {high:g} are not all different.")
    return values


class _Count(Settings):
    count: int = Field(ge=2)


class _Scale(Settings):
    log: bool = False


def parse_ranges(
    given: object, fixed: Mapping[str, Any], overrides: Mapping[str, Any], *real_wingspans: Length
) -> dict[str, Range]:
    """A design's ranges, in the units of the model that has the `fixed` parameters.

    They are sorted, so that the points do not depend on their order in the file.
    """
    if not given or not isinstance(given, dict):
        wanted = "one or more parameters, such as {region_depth: {from: 30, to: 90}}"
        raise InputError(invalid_value_message("ranges", given, wanted))
    model = fixed.get("model", DEFAULT_MODEL)
    kind, whole_names = model_class(model), integer_parameters([model])
    ranges, lengths, bare_tops = {}, dict(fixed), {}
    for name in sorted(given, key=str):
        with error_context(name):
            is_whole = name in whole_names
            # An override narrows the range to its one value.
            typed = (overrides[name], overrides[name]) if name in overrides else given[name]
            bare, unit = _without_unit(typed)
            low, high, is_log = _bounds(bare, ("from", "to", "log"), is_whole=is_whole)
        ends: list[Any] = sorted([low, high])
        if unit:
            lengths[name] = str(Length(float(high), unit))
            at_ends = ({**fixed, name: str(Length(float(end), unit))} for end in ends)
            ends = [with_plain_lengths(kind, values, *real_wingspans)[name] for values in at_ends]
            with error_context(name):
                ends = [_number("an end", end, is_whole=is_whole) for end in ends]
        else:
            bare_tops[name] = ends[1]
        low_end, high_end = map(int if is_whole else float, ends)
        ranges[name] = Range(low_end, high_end, is_log)
    require_sensible_lengths({**fixed, **bare_tops})
    if "wingspan" in ranges:
        _require_no_conversion(kind, lengths)
    return ranges


def _require_no_conversion(kind: type[Model], values: Mapping[str, Any]) -> None:
    """Refuse a length in another unit than its own, which would change with the wingspan."""
    for name, value in values.items():
        if name == "wingspan" or name not in kind.model_fields:
            continue
        length = parse_length(value)
        if length and length.unit != unit_of(kind, name):
            raise InputError(f"{name} cannot be in {length.unit} while the wingspan has a range.")


def integer_parameters(models: Iterable[object]) -> set[str]:
    """The parameters that take whole numbers in any of the models with these names."""
    return {
        name
        for model in models
        for name, field in model_class(model).model_fields.items()
        if int in (field.annotation, *get_args(field.annotation))
    }


def _bounds(
    given: object, known: tuple[str, ...], *, is_whole: bool
) -> tuple[Decimal, Decimal, bool]:
    """The two ends of a range, and whether its scale is logarithmic."""
    if not isinstance(given, Mapping):
        wanted = "a range: {from: 5, to: 40}, with log: true if you like, or in Python (5, 40)"
        raise InputError(invalid_value_message("it", given, wanted))
    for key in given:
        if key not in known:
            raise InputError(unknown_key_message(key, known))
    low, high = (_number(key, given.get(key), is_whole=is_whole) for key in ("from", "to"))
    is_log = _Scale.checked({"log": given.get("log", False)}).log
    if is_log and min(low, high) <= 0:
        raise InputError(
            f"a log range must lie above 0, but reaches {format_value(min(low, high))}."
        )
    return low, high, is_log


def _number(key: str, value: object, *, is_whole: bool) -> Decimal:
    try:
        return Decimal(str(parse_int(value) if is_whole else parse_float(value)))
    except ValueError:
        raise InputError(
            invalid_value_message(key, value, "a whole number" if is_whole else "a number")
        ) from None
