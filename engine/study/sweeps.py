"""A sweep is every combination of its lists, its cases and its sampled points."""

import math
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from ..core.design import Design
from ..core.labels import table_value
from ..core.setup import DEFAULT_MODEL
from ..core.units import parse_length
from ..indicators.registry import Indicator
from ..models.base import Model
from ..models.registry import MODELS, make_model, model_name, models_with, require_sensible_lengths
from ..simulation.designs import (
    CellRequest,
    checked_design,
    corners,
    first_points,
    make_design,
    points_field,
)
from ..simulation.ranges import (
    integer_parameters,
    is_range,
    parse_ranges,
    range_values,
    require_few_cells,
)
from ..simulation.sampling import Sampling
from ..store.manifest import CASE
from ..support.inputs import (
    InputError,
    Settings,
    bare_number,
    error_context,
    format_value,
    invalid_value_message,
    unknown_key_message,
)

Axis = list[dict[str, Any]]
"""The parameter values that each index along a dimension sets."""


_MOST_POINTS_CHECKED = 10_000


class _Sample(Settings):
    method: Literal["sobol", "latin_hypercube"] = "sobol"
    points: int = points_field()
    ranges: Any = None


@dataclass(frozen=True)
class Combinations:
    dimensions: dict[str, list[Any]]
    along: dict[str, list[str]]
    """The parameters that `case` sets."""
    cells: list[CellRequest]
    """A cell for each combination. The last dimension varies fastest."""
    points: int
    """The number of points in its sample, which each cell then has."""


def expand(
    given: Mapping[str, Any],
    defaults: Mapping[str, Any],
    overrides: Mapping[str, Any],
    indicators: list[Indicator],
) -> Combinations:
    """Expand a sweep into its combinations.

    `overrides` take precedence over the sweep's `given` settings, and those over the study's
    `defaults`.
    """
    settings = {**defaults, **given, **overrides}
    sampling = Sampling.checked(
        {key: settings.pop(key) for key in Sampling.model_fields if key in settings}
    )
    fixed, axes, whole_names = {}, {}, integer_parameters(_model_names(settings))
    sample = None
    for key, value in settings.items():
        if key == "cases":
            axes[CASE] = _cases(value)
        elif key == "sample":
            with error_context(key):
                sample = _sample(value)
        elif is_range(value):
            with error_context(key):
                items = range_values(value, is_whole=key in whole_names)
            axes[key] = [{key: item} for item in items]
        elif isinstance(value, list):
            if not value:
                raise InputError(
                    invalid_value_message(key, value, "a value, or a list of at least one")
                )
            axes[key] = [{key: item} for item in value]
        else:
            fixed[key] = value
    along = {CASE: _names(axes[CASE])} if CASE in axes else {}
    sampled = dict.fromkeys(sample.ranges if sample and isinstance(sample.ranges, dict) else ())
    _require_set_once(
        [*(key for key in given if key not in ("cases", "sample")), *along.get(CASE, ()), *sampled]
    )
    count = math.prod(map(len, axes.values()))
    require_few_cells(count)
    _require_known_keys(fixed | sampled, axes)

    designs: list[Design] = []
    # A range may begin at a length that would be absurd by itself, so only its top is checked.
    spanning = [key for key in axes if is_range(settings.get(key))]
    for key, model in product(spanning, _model_names(settings)):
        top = max((values[key] for values in axes[key]), key=lambda value: bare_number(value) or 0)
        require_sensible_lengths({**fixed, "model": model, key: top})

    def cell(parameters: dict[str, Any]) -> CellRequest:
        if sample:
            with error_context("sample"):
                ranges = parse_ranges(sample.ranges, parameters, overrides)
            if not designs:
                designs.append(
                    make_design(sample.method, ranges, sampling.seed, sample.points, sampling.runs)
                )
            if ranges != designs[0].ranges:
                raise InputError(
                    "the sample's ranges come out otherwise than in the first cell. Give them in "
                    "the model's own unit, or use two sweeps."
                )
            return _sampled_cell(parameters, designs[0], sample.points, count, sampling, indicators)
        require_sensible_lengths(
            {key: parameters[key] for key in parameters if key not in spanning}
        )
        model = make_model(parameters)
        sampling.checked_setup(model, indicators)
        frames = sampling.runs_with_frames(model)
        return CellRequest(model, sampling.seed, sampling.window, sampling.runs, frames)

    cells = {}
    for indices in product(*(range(len(axis)) for axis in axes.values())):
        parameters, words = _combination(fixed, axes, indices, overrides)
        with error_context(f"with {words}") if words else nullcontext():
            cells[indices] = cell(parameters)
    dimensions, orders = _dimensions(axes, [request.model for request in cells.values()]), []
    for key, values in dimensions.items():
        orders.append(_ascending(values))
        dimensions[key] = [values[index] for index in orders[-1]]
    points = sample.points if sample else 0
    return Combinations(dimensions, along, [cells[indices] for indices in product(*orders)], points)


def _ascending(values: list[Any]) -> list[int]:
    """The order that sorts numbers, and leaves any other list as it is."""
    indices = list(range(len(values)))
    if not all(isinstance(value, int | float | None) for value in values):
        return indices
    return sorted(indices, key=lambda index: (values[index] is None, values[index]))


def _sample(given: object) -> _Sample:
    if not isinstance(given, dict):
        wanted = "a mapping with method, points and ranges"
        raise InputError(invalid_value_message("it", given, wanted))
    return _Sample.checked(given)


def _sampled_cell(
    fixed: Mapping[str, Any],
    design: Design,
    points: int,
    cells: int,
    sampling: Sampling,
    indicators: list[Indicator],
) -> CellRequest:
    """A sample's cell. If it has too many points to check each, the ranges' ends must be valid."""
    count = min(points, max(1, _MOST_POINTS_CHECKED // cells))
    checked = [
        *(corners(design) if count < points else ()),
        *first_points(design, sampling.seed, count),
    ]
    whole = sampling.model_copy(update={"runs": points * design.runs})
    model, design = checked_design(design, fixed, checked, whole, indicators)
    return CellRequest(model, whole.seed, whole.window, whole.runs, design=design)


def _cases(cases: object) -> Axis:
    example = "a list of mappings, such as [{birds: 10, arena: 486}, {birds: 20, arena: 687}]"
    if (
        not cases
        or not isinstance(cases, list)
        or not all(isinstance(case, dict) for case in cases)
    ):
        raise InputError(invalid_value_message("cases", cases, example))
    return cases


def _names(axis: Axis) -> list[str]:
    return list(dict.fromkeys(name for settings in axis for name in settings))


def _model_names(settings: Mapping[str, Any]) -> list[object]:
    cases = _cases(settings["cases"]) if "cases" in settings else [{}]
    names: list[object] = []
    for case in cases:
        model = case.get("model", settings.get("model", DEFAULT_MODEL))
        names += model if isinstance(model, list) else [model]
    return names


def _require_set_once(names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} is set twice, among the sweep, its cases and its sample.")


def _require_known_keys(fixed: Mapping[str, Any], axes: Mapping[str, Axis]) -> None:
    varied = [settings for axis in axes.values() for settings in axis]
    named = [settings["model"] for settings in (fixed, *varied) if "model" in settings]
    named = named or [DEFAULT_MODEL]
    fields = {name: MODELS[name].kind.model_fields for name in map(model_name, named)}
    known = dict.fromkeys(key for keys in fields.values() for key in keys)
    shared = _names(
        [dict(fixed), *(settings for key, axis in axes.items() if key != CASE for settings in axis)]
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


def _combination(
    fixed: Mapping[str, Any],
    axes: Mapping[str, Axis],
    indices: tuple[int, ...],
    overrides: Mapping[str, Any],
) -> tuple[dict[str, Any], str]:
    """The parameters of one combination, and the words by which an error names it."""
    chosen = dict(zip(axes, indices, strict=True))
    varied = {name: value for key in axes for name, value in axes[key][chosen[key]].items()}
    forced = {name: value for name, value in overrides.items() if name in varied}
    words = [f"{CASE} {chosen[CASE]}"] if CASE in chosen else []
    words += (f"{name}={format_value(value)}" for name, value in varied.items())
    return {**fixed, **varied, **forced}, ", ".join(words)


def _dimensions(axes: Mapping[str, Axis], models: list[Model]) -> dict[str, list[Any]]:
    """Each dimension's values as the models parse them, so that 170 and "170.0" are duplicates."""
    dimensions: dict[str, list[Any]] = {}
    stride = len(models)
    for key, axis in axes.items():
        stride //= len(axis)
        row = [models[index * stride].parameters() for index in range(len(axis))]
        values = [parameters.get(key, parameters) for parameters in row]
        if key != CASE and any(parse_length(settings[key]) for settings in axis):
            along = (values[index // stride % len(axis)] for index in range(len(models)))
            if [getattr(model, key) for model in models] != list(along):
                raise InputError(
                    f"{key} comes out otherwise for each wingspan or model. Use cases, or two "
                    "sweeps."
                )
        seen: dict[Any, int] = {}
        for index, value in enumerate(values):
            first = seen.setdefault(table_value(value), index)
            if first != index and key == CASE:
                raise InputError(f"cases {first} and {index} are the same. Give each once.")
            if first != index:
                raise InputError(f"{key} lists {format_value(value)} twice. Give each value once.")
        dimensions[key] = list(range(len(axis))) if key == CASE else values
    return dimensions
