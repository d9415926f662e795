"""Parses values as people type them, and words the error messages for invalid values."""

import difflib
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from numbers import Number
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,' \u00a0\u202f]\d{3})+")
_SHORT = reprlib.Repr()
_SHORT.maxstring = 120
NO_THOUSANDS = "Write numbers with no thousands separator, as in 1000."


class InputError(ValueError):
    """The user's input cannot be used. The message is written for the user."""


def to_builtin(value: object) -> object:
    """Convert a numpy, pandas or xarray object to Python's own numbers, strings and lists."""
    # An xarray Dataset has __array__ too, but is a Mapping.
    is_array = hasattr(value, "__array__") and not isinstance(value, Mapping)
    return np.asarray(value).tolist() if is_array or isinstance(value, range) else value


def _decimal(value: object) -> Decimal:
    value = to_builtin(value)
    if not isinstance(value, str | Number):
        raise ValueError("not a number")
    try:
        # Text copied from a paper has a typographic minus.
        number = Decimal(str(value).replace("\N{MINUS SIGN}", "-"))
    except InvalidOperation:
        raise ValueError("not a number") from None
    if not number.is_finite() or number.adjusted() > 100:
        raise ValueError("not finite")
    return number


def parse_float(value: object) -> float:
    return float(_decimal(value)) + 0.0  # -0.0 becomes 0.0


def bare_number(value: object) -> float | None:
    """The value as a number, or None if it is anything else."""
    try:
        return parse_float(value)
    except ValueError:
        return None


def parse_int(value: object) -> int:
    number = _decimal(value)
    if number != number.to_integral_value() or _has_thousands(value):
        raise ValueError("not whole")
    return int(number)


def _has_thousands(value: object) -> bool:
    """Whether text may have a thousands separator: 1.000 is 1 to some people and 1000 to others."""
    return isinstance(value, str) and bool(_THOUSANDS.fullmatch(value.strip()))


def normalize_word(value: object) -> object:
    value = to_builtin(value)
    return value.strip().lower() if isinstance(value, str) else value


def parse_as(value: object, kind: Any) -> object:
    """Convert a value, typed as text or passed from Python, for a field of the type `kind`."""
    options = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if NoneType in options and normalize_word(value) in (None, "none"):
        return None
    for option in options:
        if get_origin(option) is Literal:
            for choice in get_args(option):
                if normalize_word(str(choice)) == normalize_word(str(to_builtin(value))):
                    return choice
    if float in options:
        return parse_float(value)
    return parse_int(value) if int in options else to_builtin(value)


class Settings(BaseModel):
    """The base class of settings that are validated once and are then immutable."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", validate_default=True, protected_namespaces=()
    )

    @field_validator("*", mode="before")
    @classmethod
    def _parse_field(cls, value: object, info: ValidationInfo) -> object:
        return parse_as(value, cls.model_fields[info.field_name or ""].annotation)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, or raise an InputError with a line for each fault."""
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            lines = [cls._error_message(values, problem) for problem in error.errors()]
            raise InputError("\n".join(dict.fromkeys(lines))) from None

    @classmethod
    def _error_message(cls, values: Mapping[str, Any], problem: Mapping[str, Any]) -> str:
        if not problem["loc"]:  # a validator of several fields words its own message
            return str(problem["ctx"]["error"])
        key = problem["loc"][0]
        if key not in cls.model_fields:
            return unknown_key_message(key, cls.model_fields)
        return invalid_value_message(key, values.get(key), allowed_values(cls.model_fields[key]))


def field_extra(field: FieldInfo, key: str) -> Any:
    """An entry of a field's `json_schema_extra`, such as its unit, or "" if there is none."""
    return field.json_schema_extra.get(key, "") if isinstance(field.json_schema_extra, dict) else ""


def allowed_values(field: FieldInfo) -> str:
    """What a field accepts, in words."""
    if allowed := field_extra(field, "allowed"):
        return str(allowed)
    if get_origin(field.annotation) is Literal:
        return join_with_or(get_args(field.annotation))
    phrases = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
    bounds = [
        f"{phrase} {getattr(constraint, bound):,}"
        for bound, phrase in phrases.items()
        for constraint in field.metadata
        if getattr(constraint, bound, None) is not None
    ]
    kinds: dict[Any, str] = {int: "a whole number", float: "a number", bool: "true or false"}
    kinds |= {kind | None: f"none, or {words}" for kind, words in kinds.items()}
    kind = kinds.get(field.annotation) or f"of the type {field.annotation}"
    return f"{kind}, {' and '.join(bounds)}" if bounds else kind


def invalid_value_message(key: str, value: object, wanted: str) -> str:
    advice = f" {NO_THOUSANDS}" if _has_thousands(value) and "whole" in wanted else ""
    return f"{key} is {format_value(value)}, but must be {wanted}.{advice}"


def unknown_key_message(key: object, known: Iterable[str]) -> str:
    known = list(known)
    nearest = difflib.get_close_matches(str(key).lower(), known, n=1)
    advice = f"Did you mean {nearest[0]}?" if nearest else f"Use {join_with_or(known)}."
    return f"{format_value(key)} is not a known key. {advice}"


def join_with_or(choices: Iterable[object]) -> str:
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def join_with_and(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def format_value(value: object) -> str:
    """Format a value for a message: short, printable, and the same from a file as from Python."""
    if value is None or (isinstance(value, str | list | dict) and not value):
        return "empty"
    items = value if isinstance(value, list) and len(value) <= _SHORT.maxlist else []
    if items and all(isinstance(item, str | Number) for item in items):
        return f"[{', '.join(map(format_value, items))}]"
    if _has_thousands(value):
        return repr(value)
    if getattr(value, "ndim", 0) or hasattr(value, "data_vars"):
        return f"a whole {type(value).__name__}"
    try:
        return f"{parse_float(value):.15g}"
    except ValueError:
        return str(value) if isinstance(value, Number) else _SHORT.repr(value)


def with_values(values: Mapping[str, object]) -> str:
    """Words such as "with birds=5, memory=0.5", for an error about one combination among many."""
    return f"with {', '.join(f'{name}={format_value(value)}' for name, value in values.items())}"


@contextmanager
def error_context(location: object) -> Iterator[None]:
    """Puts a location, such as a file's name, before each line of an InputError."""
    try:
        yield
    except InputError as error:
        lines = (f"{location}: {line}" for line in str(error).splitlines())
        raise InputError("\n".join(lines)) from error.__cause__
