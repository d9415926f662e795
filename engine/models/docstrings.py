"""Writes the Parameters section of a model's docstring from the model's fields."""

import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from ..support.inputs import field_extra

_HEADING = "Parameters\n----------\n"
_BEFORE_A_HEADING = re.compile(r"^(?=\w[\w ]*\n-{3,}$)", re.MULTILINE)


def with_parameters(
    docstring: str, fields: Mapping[str, FieldInfo], unit_of: Callable[[str], str]
) -> str:
    """The docstring with a numpy-style list of these fields, in place of any list that it had."""
    summary, *sections = _BEFORE_A_HEADING.split(inspect.cleandoc(docstring))
    parameters = _HEADING + "\n".join(
        _entry(name, field, unit_of(name)) for name, field in fields.items()
    )
    others = (section for section in sections if not section.startswith("Parameters\n"))
    return "\n\n".join(part.strip() for part in (summary, parameters, *others) if part)


def _entry(name: str, field: FieldInfo, unit: str) -> str:
    symbol, allowed = field_extra(field, "symbol"), field_extra(field, "allowed")
    has_default = not (field.is_required() or field.default_factory)
    heading = f"{name} : {_type_name(field.annotation)}"
    if has_default:
        heading += f", default {field.default!r}"
    meaning = (field.description or name).rstrip(".")
    if symbol:
        meaning += f" ({symbol})"
    if unit:
        meaning += f", in {'degrees' if unit == '°' else unit}"
    if allowed:
        meaning += f": {allowed}"
    return "\n    ".join([heading, *textwrap.wrap(f"{meaning}.", width=88)])


def _type_name(annotation: Any) -> str:
    if get_origin(annotation) is Literal:
        return f"{{{', '.join(map(repr, get_args(annotation)))}}}"
    if get_origin(annotation) in (Union, UnionType):
        return " or ".join(map(_type_name, get_args(annotation)))
    return "None" if annotation is NoneType else str(getattr(annotation, "__name__", annotation))
