"""Values as people type them, and messages that say what is wrong with them."""

import difflib
import reprlib
from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation
from numbers import Number
from typing import Annotated, Any, Literal, Self, get_args, get_origin

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.fields import FieldInfo


class InputError(ValueError):
    """Something that the user gave cannot be used. The message is for them."""


def plain(value: object) -> object:
    """What a numpy, pandas or xarray object holds, as Python's own numbers, text and lists."""
    return (
        np.asarray(value).tolist()
        if hasattr(value, "__array__") or isinstance(value, range)
        else value
    )


def _decimal(value: object) -> Decimal:
    value = plain(value)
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


def _real(value: object) -> float:
    return float(_decimal(value)) + 0.0  # -0.0 becomes 0.0


def _whole(value: object) -> int:
    number = _decimal(value)
    if number != number.to_integral_value():
        raise ValueError("not whole")
    return int(number)


def word(value: object) -> object:
    value = plain(value)
    return value.strip().lower() if isinstance(value, str) else value


Real = Annotated[float, BeforeValidator(_real)]
Whole = Annotated[int, BeforeValidator(_whole)]
AnyCase = BeforeValidator(word)


class Settings(BaseModel):
    """Named values that are checked once and never change."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, or raise an InputError with a line for each fault."""
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            lines = [cls._explain(values, fault) for fault in error.errors()]
            raise InputError("\n".join(dict.fromkeys(lines))) from None

    @classmethod
    def _explain(cls, values: Mapping[str, Any], fault: Mapping[str, Any]) -> str:
        if not fault["loc"]:  # a rule that spans several values has its own words
            return str(fault["ctx"]["error"])
        key = fault["loc"][0]
        if key not in cls.model_fields:
            return unknown_key(key, cls.model_fields)
        return refusal(key, values.get(key), allowed(cls.model_fields[key]))


def allowed(field: FieldInfo) -> str:
    """What a field accepts, in words."""
    if isinstance(field.json_schema_extra, dict) and field.json_schema_extra.get("allowed"):
        return str(field.json_schema_extra["allowed"])
    if get_origin(field.annotation) is Literal:
        return either(get_args(field.annotation))
    phrases = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
    bounds = [
        f"{phrase} {getattr(constraint, bound):,}"
        for bound, phrase in phrases.items()
        for constraint in field.metadata
        if hasattr(constraint, bound)
    ]
    kind = "a whole number" if field.annotation is int else "a number"
    return f"{kind}, {' and '.join(bounds)}" if bounds else kind


def refusal(key: str, value: object, wanted: str) -> str:
    return f"{key} is {shown(value)}, but must be {wanted}."


def unknown_key(key: object, known: Iterable[str]) -> str:
    known = list(known)
    nearest = difflib.get_close_matches(str(key).lower(), known, n=1)
    advice = f"Did you mean {nearest[0]}?" if nearest else f"Use {either(known)}."
    return f"{shown(key)} is not a known key. {advice}"


def either(choices: Iterable[object]) -> str:
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def shown(value: object) -> str:
    """A value in a message: short, printable, and the same whether typed in a file or in Python."""
    if value is None or (isinstance(value, str | list | dict) and not value):
        return "empty"
    try:
        return f"{_real(value):.15g}"
    except ValueError:
        return str(value) if isinstance(value, Number) else reprlib.repr(value)
