"""The lengths by which `measure` measures the positions that it is given."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import xarray as xr
from pydantic import Field

from ..core.setup import DEFAULT_MODEL
from ..core.space import MeasuringLengths, Space
from ..models.base import Model
from ..models.registry import MODELS, make_model, model_name, models_with
from ..support.arrays import Ints, on_grid
from ..support.inputs import (
    InputError,
    join_with_or,
    unknown_key_message,
)
from ..tracks.spacing import require_plausible_spacing
from .origins import Origin, origins_of_frames, space_of
from .plausibility import is_as_simulated, require_flying_up

_OPTIONS = ("like", "indicators", "window", "scale")
_IF_CROWDED = (
    "Are the axes swapped (birds go last)? Are the positions in degrees, or in metres with no "
    'wingspan given? To measure them as they are, name a model, as in model="large".'
)


class _Lengths(MeasuringLengths):
    wingspan: float | None = Field(None, gt=0)
    torus_width: float | None = Field(None, gt=0)
    torus_height: float | None = Field(None, gt=0)


class ScaledSpace(NamedTuple):
    space: Space
    """In the unit of the positions."""
    scale: float
    """How many of a model's px make that unit."""
    unit: str


def spaces_of_frames(
    arrays: Mapping[str, xr.DataArray], like: object, given: Mapping[str, Any], *, has_scale: bool
) -> tuple[list[ScaledSpace], Ints]:
    """The spaces, and each frame's index among them. `given` has the user's other keywords."""
    origins, indices = origins_of_frames(arrays, is_model_named="model" in given)
    tracks = {name: array.values.reshape(-1, array.sizes["bird"]) for name, array in arrays.items()}
    spaces = []
    for index, origin in enumerate(origins):
        if (unit := origin.converted_to) and "wingspan" not in given:
            raise InputError(f"The positions have the units {unit!r}. Give wingspan, in the same.")
        scaled = _scaled_space(origin, like, given, has_height="z" in arrays)
        spaces.append(scaled._replace(unit="m") if has_scale else scaled)
        if origin.unit != "px" and "heading" not in arrays and len(origins) == 1:
            require_flying_up(arrays["x"], arrays["y"], is_of_a_flight=origin.space is not None)
        rows = slice(None) if len(origins) == 1 else indices == index
        frames = {name: track[rows] for name, track in tracks.items()}
        if "model" not in given and not is_as_simulated(origin, frames["x"]):
            # Arithmetic keeps a run's attribute `units`, so only a user's own can be trusted.
            is_in_metres = arrays["x"].attrs.get("units") == "m" and origin.space is None
            is_guessed = "wingspan" in given and _is_real(origin, given["wingspan"])
            has_unit = has_scale or is_in_metres or not is_guessed
            require_plausible_spacing(
                frames, scaled.space, has_unit=has_unit, if_crowded=_IF_CROWDED
            )
    return spaces, indices


def _scaled_space(
    origin: Origin, like: object, given: Mapping[str, Any], *, has_height: bool
) -> ScaledSpace:
    """Takes the origin's lengths or a model's, then those of `like`, then those that are given."""
    parameters = {name: given[name] for name in given if name not in Space._fields}
    for name in [name for name in parameters if not models_with(name)]:
        if name == "scale":
            raise InputError("scale is for real birds. Give wingspan too, in metres, and no model.")
        known = *Space._fields, *_OPTIONS, *MODELS[DEFAULT_MODEL].kind.model_fields
        raise InputError(unknown_key_message(name, dict.fromkeys(known)))
    checked = _Lengths.checked({name: given[name] for name in given if name in Space._fields})
    lengths = checked.model_dump(exclude_none=True)
    space, scale = _own_space(origin, parameters, lengths.pop("wingspan", None), has_height)
    space = space if like is None else space.like(space_of(like))
    space = space._replace(**{name: on_grid(own * scale) / scale for name, own in lengths.items()})
    if fault := space.fault():
        raise InputError(f"This space cannot be used: {fault}.")
    return ScaledSpace(space, scale, "as the positions" if "wingspan" in given else origin.unit)


def _is_real(origin: Origin, wingspan: object) -> bool:
    return origin.unit != "px" or bool(wingspan and not (origin.space or origin.parameters))


def _own_space(
    origin: Origin, parameters: Mapping[str, Any], wingspan: Any, has_height: bool
) -> tuple[Space, float]:
    """The lengths of real birds or of a model, scaled to the wingspan, and that scale."""
    is_real = _is_real(origin, wingspan)
    if is_real and origin.space:
        wingspan = wingspan or origin.space.wingspan
    if is_real and "model" not in parameters:
        for name in parameters:
            raise InputError(
                f"{name} is a model's parameter, but these are taken for real birds, which have "
                f'{join_with_or(Space._fields)}. For simulated ones, add model="large".'
            )
        return (origin.space or Space.of_real_birds(wingspan)).with_wingspan(wingspan), 1.0
    in_px = origin.space
    if parameters or not in_px:
        in_px = _model_space(origin, parameters, wingspan, has_height)
    wingspan = wingspan or in_px.wingspan
    return in_px.with_wingspan(wingspan), in_px.wingspan / wingspan


def _model_space(
    origin: Origin, given: Mapping[str, Any], wingspan: float | None, has_height: bool
) -> Space:
    """In px. The lengths among the `given` parameters are in the unit of `wingspan`."""
    stored = origin.parameters
    if "model" in given and stored.get("model") != model_name(given["model"]):
        stored = {"model": given["model"]}
    if origin.space and not stored:
        raise InputError(f"{min(given)} is a model's parameter, so name the model too.")
    stored = stored or {"model": "migrants" if has_height else DEFAULT_MODEL}
    base = make_model(stored)
    scale = base.wingspan / (wingspan or base.wingspan)
    converted = {name: _in_own_unit(base, name, value, scale) for name, value in given.items()}
    model = make_model({**stored, **converted})
    if model.length_units() != base.length_units():
        names = join_with_or(name for name in given if name != "model")
        raise InputError(
            f"{names} sets the model's own unit of length, which `measure` takes from the "
            "wingspan. Leave it out."
        )
    return model.setup.space


def _in_own_unit(model: Model, name: str, value: Any, scale: float) -> Any:
    unit = model.setup.describe(name).unit if name in model.setup.parameters else ""
    if unit in model.length_units():
        with suppress(TypeError, ValueError):  # the model has the words for what is wrong
            return float(value) * scale / model.length_units()[unit]
    return value
