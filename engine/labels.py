"""Short words for cells and their parameters."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from .models.base import Described, Model
from .sources import digest

# With regions, birds all head one way and their flocks are their groups. Without, they never stop.
_SILENT = {
    True: {"polarization", "flocks"},
    False: {
        "stable",
        "stabilization_time",
        "leaders",
        "groups",
        "segments",
        "segment_distance",
        "formation",
    },
}


def parameter_names(models: Iterable[Model]) -> list[str]:
    kinds = dict.fromkeys(type(model) for model in models)
    return list(dict.fromkeys(name for kind in kinds for name in kind.model_fields))


def varying(models: Sequence[Model], *, or_not_default: bool = False) -> list[str]:
    """The parameters that tell these models apart."""
    values: dict[str, set[Any]] = {name: set() for name in parameter_names(models)}
    for model in models:
        for name, field in type(model).model_fields.items():
            values[name] |= {getattr(model, name), *([field.default] if or_not_default else [])}
    return [name for name, found in values.items() if len(found) > 1]


def described(models: Iterable[Model], name: str) -> Described:
    return next(model.describe(name) for model in models if name in type(model).model_fields)


def parameter_attributes(models: Iterable[Model], name: str) -> dict[str, str]:
    meaning, _, unit = described(models, name)
    return {"long_name": meaning, "units": {"": "1", "°": "degree"}.get(unit, unit)}


def coordinate(value: Any) -> Any:
    """A parameter's value as a file holds it. One that has parts becomes JSON."""
    return json.dumps(value) if isinstance(value, dict | list) else value


def value_text(value: Any) -> str:
    if isinstance(value, dict | list):
        return f"given-{digest(coordinate(value))[:4]}"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def label(model: Model, names: Iterable[str]) -> str:
    """Such as "large birds=25 search_angle=170"."""
    values = model.parameters()
    pairs = (
        f"{name}={value_text(values[name])}" for name in names if name in values and name != "model"
    )
    return " ".join([model.model, *pairs])


def own_label(model: Model) -> str:
    """The model, its flock size, and whatever else is not at its default."""
    return label(model, dict.fromkeys(["birds", *varying([model], or_not_default=True)]))


def run_title(model: Model, seed: int, run: int) -> str:
    return f"{own_label(model)}  seed {seed}  run {run}"


def telling(indicators: Iterable[str], models: Iterable[Model]) -> list[str]:
    """Those of these indicators that say something of at least one of these models."""
    kinds = {model.yardstick().has_regions for model in models}
    return [name for name in indicators if any(name not in _SILENT[kind] for kind in kinds)]
