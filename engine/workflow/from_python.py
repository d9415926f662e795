"""A study that is given as a dict. It may name code that only this process has."""

import os
import sys
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Any

import yaml

from ..plugins.revisions import definitions
from ..support.inputs import InputError, error_context, format_value, to_builtin


def as_yaml(study: Mapping[str, Any]) -> str:
    return yaml.safe_dump(_plain(study), sort_keys=False, allow_unicode=True)


def _plain(value: Any, *, is_range: bool = False) -> Any:
    """A value as a study file has it."""
    value = to_builtin(value)
    if isinstance(value, Mapping) and not hasattr(value, "data_vars"):
        plain = {}
        for key, item in value.items():
            with error_context(key):
                if key == "ranges" and isinstance(item, Mapping):
                    plain[key] = {name: _plain(ends, is_range=True) for name, ends in item.items()}
                else:
                    plain[to_builtin(key)] = _plain(item)
        return plain
    if is_range and isinstance(value, tuple) and len(value) == 2:
        return _plain({"from": value[0], "to": value[1]})
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, os.PathLike | date):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "__code__"):  # an indicator's function
        return value.__name__
    raise InputError(f"{format_value(value)} cannot stand in a study, which is saved as YAML.")


def needs_this_process(study: Mapping[str, Any]) -> bool:
    """Whether it names a model or an indicator that is defined here, and not in its plugins."""
    words = set(_words(_plain(study)))
    script = getattr(sys.modules["__main__"], "__file__", None)
    for key, definition in definitions().items():
        _, _, name = key.partition(" ")
        if definition.location and name.lower() in words:
            file = Path(definition.location.file)
            is_defined_here = not file.is_file() or bool(script and file.samefile(script))
            if is_defined_here or not study.get("plugins"):
                return True
    return False


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from value.lower().replace(",", " ").split()
    elif isinstance(value, dict):
        yield from _words([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from _words(item)
