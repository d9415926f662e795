"""Ranges and samples: values that a study describes and does not list."""

import math
import warnings
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Literal

import numpy as np
from pydantic import Field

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
_DIGITS = 5
"""Sampled values are rounded to 10 ** -_DIGITS of their range, or finer."""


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


class _Sample(Settings):
    method: Literal["sobol", "latin_hypercube"] = "sobol"
    points: int = Field(ge=1)
    ranges: dict[str, Any] = Field(
        min_length=1, json_schema_extra={"allowed": "such as {birds: {from: 5, to: 40}}"}
    )


def sample_points(given: object, seed: int, whole_names: set[str]) -> list[dict[str, float]]:
    """The points of a sample, which do not depend on the order of the parameters in the file."""
    from scipy.stats import qmc  # slow to import

    sample = _sample(given)
    require_few_cells(sample.points)
    bounds = {}
    for name in sorted(sample.ranges):
        with error_context(name):
            bounds[name] = sorted(
                _bounds(sample.ranges[name], ("from", "to"), is_whole=name in whole_names)
            )
    sampler = {"sobol": qmc.Sobol, "latin_hypercube": qmc.LatinHypercube}[sample.method]
    with warnings.catch_warnings(action="ignore"):  # Sobol warns unless points is a power of two
        shares = sampler(len(bounds), rng=seed).random(sample.points)
    return [
        {
            name: _sampled(share, float(low), float(high), is_whole=name in whole_names)
            for share, (name, (low, high)) in zip(point, bounds.items(), strict=True)
        }
        for point in shares.tolist()
    ]


def point_seed(seed: int, point: int) -> int:
    """The seed of one sampled point.

    If all points shared a few starts, a mean over the points would be no more precise than a mean
    over those few starts.
    """
    state = np.random.SeedSequence(seed, spawn_key=(point,)).generate_state(1, np.uint64)
    return int(state[0]) >> 16  # 15 digits at most, which a spreadsheet keeps


def _sampled(share: float, low: float, high: float, *, is_whole: bool) -> float:
    if is_whole:  # each whole number, the ends too, is as likely as any other
        return low + int(share * (high - low + 1))
    decimals = _DIGITS - math.floor(math.log10(high - low or 1))
    return min(high, max(low, round(low + share * (high - low), decimals)))


def _sample(given: object) -> _Sample:
    if not isinstance(given, dict):
        raise InputError(
            invalid_value_message("it", given, "a mapping with method, points and ranges")
        )
    return _Sample.checked(given)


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
