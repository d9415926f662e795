"""Short labels for cells and their parameters."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from ..support.sources import digest
from .design import is_listed_range
from .setup import Setup

UNIT_COLUMNS = {"length_unit": "length", "time_unit": "time"}
"""The columns of a table whose cells differ in their units, as simulated and real birds do."""


def unit_columns(setups: Sequence[Setup]) -> list[str]:
    """The names of those columns in which these setups differ."""
    return [
        name
        for name, dimension in UNIT_COLUMNS.items()
        if len({setup.units[dimension] for setup in setups}) > 1
    ]


def parameter_names(setups: Iterable[Setup]) -> list[str]:
    return list(dict.fromkeys(name for setup in setups for name in setup.parameters))


def varying(setups: Sequence[Setup], *, or_not_default: bool = False) -> list[str]:
    """The parameters whose values differ among the setups, or optionally from their defaults."""
    values: dict[str, set[Any]] = {name: set() for name in parameter_names(setups)}
    for setup in setups:
        for name, value in setup.parameters.items():
            if setup.observation and name == "steps":  # the recording's length, not a setting
                continue
            values[name].add(table_value(value))
            if or_not_default:
                values[name].add(table_value(setup.describe(name).default))
    return [name for name, found in values.items() if len(found) > 1 or name == "tracks"]


def is_real_frame(value: Any) -> bool:
    """Whether this is a `start` that a study took from its tracks."""
    return isinstance(value, dict) and "tracks" in value and "x" in value


def table_value(value: Any) -> Any:
    """A parameter's value for a table. A mapping or a list becomes JSON, unless it is a frame."""
    if is_real_frame(value):
        return f"{value['tracks']} at {value.get('time', 0):.15g} s"
    return json.dumps(value) if isinstance(value, dict | list) else value


def value_text(value: Any) -> str:
    """A parameter's value as short text. Different values give different texts."""
    if is_listed_range(value):
        ends = f"{value_text(value['from'])}..{value_text(value['to'])}"
        return f"{ends} (log)" if value.get("log") else ends
    if is_real_frame(value):
        return str(table_value(value))
    if isinstance(value, dict | list):
        return f"given-{digest(table_value(value))[:8]}"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def label(setup: Setup, names: Iterable[str]) -> str:
    """The model and the named parameters, such as "large birds=25 search_angle=170"."""
    values = setup.parameters
    pairs = (
        f"{name}={value_text(values[name])}" for name in names if name in values and name != "model"
    )
    return " ".join([setup.model, *pairs])


def distinguishing_parameters(setup: Setup) -> list[str]:
    """The names of the flock size and of every other parameter that is not at its default."""
    names = dict.fromkeys(["birds", *varying([setup], or_not_default=True)])
    return [name for name in names if name != "model"]


def setup_label(setup: Setup) -> str:
    return label(setup, distinguishing_parameters(setup))


def run_title(setup: Setup, seed: int, run: int) -> str:
    if setup.observation:
        birds = "birds" if setup.birds > 1 else "bird"
        return f"{setup.parameters['tracks']}: {setup.birds} observed {birds}"
    return f"{setup_label(setup)}  seed {seed}  run {run}"
