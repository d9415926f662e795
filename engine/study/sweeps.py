"""A sweep is every combination of its lists, its cases and its sampled points."""

import math
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import product
from typing import Any, get_args

from ..core.labels import table_value
from ..core.setup import DEFAULT_MODEL
from ..models.base import Model
from ..models.registry import MODELS, make_model, model_class, model_name, models_with
from ..simulation.sampling import Sampling
from ..store.manifest import CASE, POINT
from ..support.inputs import (
    InputError,
    error_context,
    format_value,
    invalid_value_message,
    unknown_key_message,
)
from .designs import is_range, point_seed, range_values, require_few_cells, sample_points

Axis = list[dict[str, Any]]
"""The parameter values that each index along a dimension sets."""


@dataclass(frozen=True)
class Combinations:
    dimensions: dict[str, list[Any]]
    along: dict[str, list[str]]
    """The parameters that `case` and `point` set."""
    models: list[Model]
    """A model for each combination. The last dimension varies fastest."""
    sampling: Sampling

    def cells(self) -> Iterator[tuple[Model, int]]:
        """Yield each model with its seed. Each point of a sample has its own seed."""
        for model, values in zip(self.models, product(*self.dimensions.values()), strict=True):
            point = dict(zip(self.dimensions, values, strict=True)).get(POINT)
            seed = self.sampling.seed
            yield model, seed if point is None else point_seed(seed, point)


def expand(
    own: Mapping[str, Any], defaults: Mapping[str, Any], overrides: Mapping[str, Any]
) -> Combinations:
    """Expand a sweep into its combinations.

    `overrides` take precedence over the sweep's `own` settings, and those over the study's
    `defaults`.
    """
    settings = {**defaults, **own, **overrides}
    sampling = Sampling.checked(
        {key: settings.pop(key) for key in Sampling.model_fields if key in settings}
    )
    fixed, axes, whole_names = {}, {}, _integer_parameters(settings)
    for key, value in settings.items():
        if key == "cases":
            axes[CASE] = _cases(value)
        elif key == "sample":
            with error_context(key):
                axes[POINT] = sample_points(value, sampling.seed, whole_names)
        elif is_range(value):
            with error_context(key):
                axes[key] = [{key: one} for one in range_values(value, is_whole=key in whole_names)]
        elif isinstance(value, list):
            if not value:
                raise InputError(
                    invalid_value_message(key, value, "a value, or a list of at least one")
                )
            axes[key] = [{key: one} for one in value]
        else:
            fixed[key] = value
    along = {key: _names(axes[key]) for key in (CASE, POINT) if key in axes}
    _require_set_once(
        [
            *(key for key in own if key not in ("cases", "sample")),
            *(name for names in along.values() for name in names),
        ]
    )
    require_few_cells(math.prod(map(len, axes.values())))
    _require_known_keys(fixed, axes)

    def models(axes: Mapping[str, Axis]) -> list[Model]:
        return [
            _model(fixed, axes, indices, overrides)
            for indices in product(*(range(len(axis)) for axis in axes.values()))
        ]

    dimensions = _dimensions(axes, models(axes))
    for key, values in dimensions.items():
        if all(isinstance(value, int | float | None) for value in values):
            order = sorted(
                range(len(values)), key=lambda index: (values[index] is None, values[index])
            )
            dimensions[key], axes[key] = (
                [row[index] for index in order] for row in (values, axes[key])
            )
    return Combinations(dimensions, along, models(axes), sampling)


def _cases(cases: object) -> Axis:
    example = "a list of mappings, such as [{birds: 10, arena: 486}, {birds: 20, arena: 687}]"
    if not cases or not isinstance(cases, list) or not all(isinstance(one, dict) for one in cases):
        raise InputError(invalid_value_message("cases", cases, example))
    return cases


def _names(axis: Axis) -> list[str]:
    return list(dict.fromkeys(name for settings in axis for name in settings))


def _integer_parameters(settings: Mapping[str, Any]) -> set[str]:
    """The parameters that take integers in any of the sweep's models."""
    cases = _cases(settings["cases"]) if "cases" in settings else [{}]
    given = [case.get("model", settings.get("model", DEFAULT_MODEL)) for case in cases]
    models = [name for one in given for name in (one if isinstance(one, list) else [one])]
    return {
        name
        for model in models
        for name, field in model_class(model).model_fields.items()
        if int in (field.annotation, *get_args(field.annotation))
    }


def _require_set_once(names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} is set twice, among the sweep, its cases and its sample.")


def _require_known_keys(fixed: Mapping[str, Any], axes: Mapping[str, Axis]) -> None:
    varied = [settings for axis in axes.values() for settings in axis]
    named = [one["model"] for one in (fixed, *varied) if "model" in one] or [DEFAULT_MODEL]
    fields = {name: MODELS[name].kind.model_fields for name in map(model_name, named)}
    known = dict.fromkeys(key for keys in fields.values() for key in keys)
    shared = _names(
        [dict(fixed), *(one for key, axis in axes.items() if key != CASE for one in axis)]
    )
    for key in _names([dict(fixed), *varied]):
        lacking = [name for name, keys in fields.items() if key not in keys]
        if lacking and key in known and key in shared:
            raise InputError(
                f"{key} is not a parameter of the model {lacking[0]}. "
                "Use two sweeps: one for the models that have it, and one for the rest."
            )
        if key in Sampling.model_fields:
            raise InputError(f"{key} is set for a whole sweep, and not in a case or a sample.")
        if lacking and not models_with(key):
            raise InputError(
                unknown_key_message(
                    key, [*known, "runs", "trajectories", "window", "cases", "sample"]
                )
            )


def _model(
    fixed: Mapping[str, Any],
    axes: Mapping[str, Axis],
    indices: tuple[int, ...],
    overrides: Mapping[str, Any],
) -> Model:
    """The model for one combination. If that is invalid, the error names the combination."""
    chosen = {key: axes[key][index] for key, index in zip(axes, indices, strict=True)}
    varied = {name: value for own in chosen.values() for name, value in own.items()}
    forced = {name: value for name, value in overrides.items() if name in varied}
    try:
        return make_model({**fixed, **varied, **forced})
    except InputError:
        numbered = [
            f"{key} {index}"
            for key, index in zip(axes, indices, strict=True)
            if key in (CASE, POINT)
        ]
        words = ", ".join(
            [*numbered, *(f"{name}={format_value(value)}" for name, value in varied.items())]
        )
        with error_context(f"with {words}") if words else nullcontext():
            raise


def _dimensions(axes: Mapping[str, Axis], models: list[Model]) -> dict[str, list[Any]]:
    """Each dimension's values as the models parse them, so that 170 and "170.0" are duplicates."""
    dimensions: dict[str, list[Any]] = {}
    stride = len(models)
    for key, axis in axes.items():
        stride //= len(axis)
        row = [models[index * stride].parameters() for index in range(len(axis))]
        values = [parameters.get(key, parameters) for parameters in row]
        seen: dict[Any, int] = {}
        for index, value in enumerate(values):
            first = seen.setdefault(table_value(value), index)
            if first != index and key == CASE:
                raise InputError(f"cases {first} and {index} are the same. Give each once.")
            if first != index and key != POINT:
                raise InputError(f"{key} lists {format_value(value)} twice. Give each value once.")
        dimensions[key] = list(range(len(axis))) if key in (CASE, POINT) else values
    return dimensions
