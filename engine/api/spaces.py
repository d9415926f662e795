"""The lengths by which `measure` measures positions: those of their run, or those given."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import Field

from ..core.setup import DEFAULT_MODEL, IS_SIMULATED, OBSERVED, Setup
from ..core.space import MeasuringLengths, Space
from ..core.units import PX, WINGSPANS, is_length_unit, parse_length, symbol_of, with_lengths_in
from ..core.variables import SPACE
from ..models.base import Model
from ..models.registry import MODELS, make_model, model_class, model_name, models_with
from ..support.arrays import Floats, Ints, on_grid
from ..support.inputs import (
    InputError,
    invalid_value_message,
    join_with_or,
    unknown_key_message,
)
from ..tracks.spacing import require_plausible_spacing
from .space_keys import has_new_join_defaults, space_labels

_OPTIONS = ("like", "indicators", "window", "scale")
_IF_CROWDED = (
    "Are the axes swapped (birds go last)? Are the positions in degrees, or in metres with no "
    'wingspan given? To measure them as they are, name a model, as in model="large".'
)
_OFF_COURSE = np.radians(10)


class Origin(NamedTuple):
    """What positions say of the run that they are from."""

    space: Space | None = None
    unit: str = PX
    """The unit of that space."""
    is_real: bool = False
    parameters: Mapping[str, Any] = {}
    converted_to: str = ""
    """The unit that the positions are marked with, if that is another."""


def origins_of_frames(
    arrays: Mapping[str, xr.DataArray], *, is_model_named: bool
) -> tuple[list[Origin], Ints]:
    """The origins, and each frame's index among them. Runs that were joined may have several."""
    x, y = arrays["x"], arrays["y"]
    for key in ("parameters", "units"):
        if key in x.attrs and key in y.attrs and x.attrs[key] != y.attrs[key]:
            raise InputError(f"x and y do not belong together: their {key} differ.")
    units = {str(arrays[axis].attrs.get("units") or "") for axis in "xyz" if axis in arrays} - {""}
    if len(units) > 1:
        raise InputError(f"x, y and z must have one unit, but have {' and '.join(sorted(units))}.")
    attributes = y.attrs | x.attrs
    labels, indices = _space_labels(x if SPACE in x.coords else y)
    # A join of files that plain xarray opened has no guard against keeping the first's lengths.
    may_be_the_firsts = SPACE in x.coords and x[SPACE].dtype.kind in "OU" and x[SPACE].ndim == 1
    may_be_the_firsts = labels == [""] or (may_be_the_firsts and has_new_join_defaults())
    if may_be_the_firsts and "parameters" in attributes and not is_model_named:
        _require_one_run(x)
    return [_origin(label, attributes) for label in labels], indices


def space_of(like: object) -> Space:
    """The lengths of another run, or of its positions."""
    if isinstance(like, Space):
        if fault := like.validation_error():
            raise InputError(f"like cannot be used: {fault}.")
        return like
    if isinstance(like, xr.Dataset | xr.DataArray):
        labels = (
            space_labels(pd.Series(like[SPACE].values.ravel()).dropna().unique(), like[SPACE].attrs)
            if SPACE in like.coords
            else [""]
        )
        if len(labels) > 1:
            raise InputError("like holds runs with different lengths. Select one of them.")
        if space := _origin(labels[0], like.attrs).space:
            return space
    wanted = "a run from read_tracks, simulate or load, or a flocktui.Space"
    raise InputError(invalid_value_message("like", like, wanted))


def _space_labels(x: xr.DataArray) -> tuple[list[str], Ints]:
    """The distinct values of the coordinate `space`, and each frame's index among them."""
    frames = {name: size for name, size in x.sizes.items() if name != "bird"}
    if SPACE not in x.coords:
        return [""], np.zeros(np.prod(list(frames.values()), dtype=int), int)
    coordinate = x.coords[SPACE].variable
    codes, labels = pd.factorize(coordinate.values.ravel())  # -1 where a join left a gap
    by_bird = xr.Variable(coordinate.dims, codes.reshape(coordinate.shape))
    by_frame = by_bird.max("bird") if "bird" in by_bird.dims else by_bird
    if ((by_bird != by_frame) & (by_bird != -1)).any():
        raise InputError(
            "The birds of one frame are from runs with different lengths. Drop the coordinate "
            "`space`, and give model and its lengths."
        )
    of_frames = by_frame + xr.Variable(list(frames), np.zeros(list(frames.values()), int))
    indices = np.maximum(of_frames.transpose(*frames).values.ravel(), 0)
    return space_labels(labels, coordinate.attrs) or [""], indices


def _require_one_run(x: xr.DataArray) -> None:
    """Refuse a join of older files, whose lengths are in attributes that only the first keeps."""
    labels = [np.unique(x.coords[key]) for key in ("run", "time") if key in x.coords]
    unlabelled = [x.sizes[key] for key in ("run", "time") if key in x.dims and key not in x.coords]
    if x.size / x.sizes["bird"] > np.prod([*map(len, labels), *unlabelled]):
        raise InputError(
            "These positions seem to be joined from several datasets, and may have lost their "
            "own lengths. Open each with flocktui.load, or give model and its lengths."
        )


def _origin(label: str, attributes: Mapping[str, Any]) -> Origin:
    """A label's origin. A join keeps its first run's attributes, so they count only if they fit."""
    stated = json.loads(attributes.get(SPACE, "{}"))
    parameters = json.loads(attributes.get("parameters", "{}"))
    lengths = json.loads(label) if label else dict(stated)
    unit = lengths.pop("unit", "m" if parameters.get("model") == OBSERVED else PX)
    is_real = not lengths.pop(IS_SIMULATED, unit == PX)
    space = Space(**lengths) if lengths else None
    if stated and stated != lengths:
        return Origin(space, unit, is_real)
    marked = attributes.get("units") or unit
    return Origin(space, unit, is_real, parameters, "" if symbol_of(marked) == unit else marked)


class _Lengths(MeasuringLengths):
    wingspan: float | None = Field(None, gt=0)
    torus_width: float | None = Field(None, gt=0)
    torus_height: float | None = Field(None, gt=0)


class ScaledSpace(NamedTuple):
    space: Space
    """The lengths, in the unit of the positions."""
    scale: float
    """How many of a model's units make that unit."""
    unit: str
    is_model: bool
    """Whether the positions are in a model's own unit."""


def spaces_of_frames(
    arrays: Mapping[str, xr.DataArray], like: object, typed: Mapping[str, Any], *, has_scale: bool
) -> tuple[list[ScaledSpace], Ints]:
    """The spaces, and each frame's index among them. `typed` has the user's other keywords."""
    origins, indices = origins_of_frames(arrays, is_model_named="model" in typed)
    tracks = {name: array.values.reshape(-1, array.sizes["bird"]) for name, array in arrays.items()}
    spaces = []
    for index, origin in enumerate(origins):
        if (unit := origin.converted_to) and "wingspan" not in typed:
            raise InputError(f"The positions have the units {unit!r}. Give wingspan, in the same.")
        unit = "m" if has_scale else origin.converted_to or (origin.unit if origin.space else "")
        given = _in_unit_of_positions(typed, origin, symbol_of(unit))
        scaled = _scaled_space(origin, like, given, has_height="z" in arrays)
        spaces.append(scaled._replace(unit="m") if has_scale else scaled)
        if origin.is_real and "heading" not in arrays and len(origins) == 1:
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


def _in_unit_of_positions(typed: Mapping[str, Any], origin: Origin, unit: str) -> dict[str, Any]:
    """The keywords, with each length that has a unit as a number. `unit` is "" if unknown."""
    names = [name for name in typed if parse_length(typed[name])]
    if not names:
        return dict(typed)
    if origin.space:
        wingspan = origin.space.wingspan
    else:
        setup = make_model({"model": typed.get("model", DEFAULT_MODEL)}).setup
        wingspan, unit = (
            setup.space.wingspan,
            unit or ("" if "wingspan" in typed else setup.units["length"]),
        )
    if is_length_unit(unit):
        return with_lengths_in(unit, typed, names, wingspan)
    # A wingspan in metres says that the positions are too. A bare one is in any unit.
    stated = parse_length(typed.get("wingspan"))
    if stated and stated.unit != "m":
        raise InputError(
            f"wingspan is {stated}, but the positions have no unit. Give it in m, with scale."
        )
    if not stated:
        for name in names:
            if (length := parse_length(typed[name])) and length.unit != WINGSPANS:
                raise InputError(
                    f"{name} is {length}, but the positions have no unit. Give it in wingspans, or "
                    "give the wingspan in m."
                )
    return with_lengths_in("m", typed, names)


def _scaled_space(
    origin: Origin, like: object, given: Mapping[str, Any], *, has_height: bool
) -> ScaledSpace:
    """Takes the origin's lengths or a model's, then those of `like`, then those that are given."""
    parameters = {name: given[name] for name in given if name not in Space._fields}
    for name in parameters:
        if models_with(name):
            continue
        if name == "scale":
            raise InputError("scale is for real birds. Give wingspan too, in metres, and no model.")
        known = *Space._fields, *_OPTIONS, *MODELS[DEFAULT_MODEL].kind.model_fields
        raise InputError(unknown_key_message(name, dict.fromkeys(known)))
    checked = _Lengths.checked({name: given[name] for name in given if name in Space._fields})
    lengths = checked.model_dump(exclude_none=True)
    space, scale, unit = _base_space(origin, parameters, lengths.pop("wingspan", None), has_height)
    space = space if like is None else space.like(space_of(like))
    space = space._replace(
        **{name: on_grid(size * scale) / scale for name, size in lengths.items()}
    )
    if fault := space.validation_error():
        raise InputError(f"This space cannot be used: {fault}.")
    if "wingspan" in given:
        return ScaledSpace(space, scale, "as the positions", is_model=False)
    return ScaledSpace(space, scale, unit, is_model=not origin.is_real)


def _is_real(origin: Origin, wingspan: object) -> bool:
    return origin.is_real or bool(wingspan and not (origin.space or origin.parameters))


def _base_space(
    origin: Origin, parameters: Mapping[str, Any], wingspan: Any, has_height: bool
) -> tuple[Space, float, str]:
    """The lengths of real birds or of a model, scaled to the wingspan, that scale, and the unit."""
    is_real = _is_real(origin, wingspan)
    if is_real and origin.space:
        wingspan = wingspan or origin.space.wingspan
    if is_real and "model" not in parameters:
        if parameters:
            raise InputError(
                f"{next(iter(parameters))} is a model's parameter, but these are taken for real "
                f"birds, which have {join_with_or(Space._fields)}. For simulated ones, add "
                'model="large".'
            )
        space = origin.space or Space.of_real_birds(wingspan)
        return space.with_wingspan(wingspan), 1.0, origin.unit
    if origin.space and not parameters:
        space, unit = origin.space, origin.unit
    else:
        named = model_class(parameters["model"]) if "model" in parameters else None
        if origin.space and named and symbol_of(named.length_unit) != origin.unit:
            wingspan = wingspan or origin.space.wingspan
        setup = _model_setup(origin, parameters, wingspan, has_height)
        space, unit = setup.space, origin.unit if origin.space else setup.units["length"]
    wingspan = wingspan or space.wingspan
    return space.with_wingspan(wingspan), space.wingspan / wingspan, unit


def _model_setup(
    origin: Origin, given: Mapping[str, Any], wingspan: float | None, has_height: bool
) -> Setup:
    """The model's setup. The lengths among the `given` parameters are in the unit of `wingspan`."""
    stored = origin.parameters
    if "model" in given and stored.get("model") != model_name(given["model"]):
        stored = {"model": given["model"]}
    if origin.space and not stored:
        raise InputError(f"{min(given)} is a model's parameter, so name the model too.")
    stored = stored or {"model": "migrants" if has_height else DEFAULT_MODEL}
    base = make_model(stored)
    scale = base.wingspan / (wingspan or base.wingspan)
    converted = {name: _in_models_unit(base, name, value, scale) for name, value in given.items()}
    model = make_model({**stored, **converted})
    if model.length_units() != base.length_units():
        names = join_with_or(name for name in given if name != "model")
        raise InputError(
            f"{names} sets the model's own unit of length, which `measure` takes from the "
            "wingspan. Leave it out."
        )
    return model.setup


def _in_models_unit(model: Model, name: str, value: Any, scale: float) -> Any:
    unit = model.setup.describe(name).unit if name in model.setup.parameters else ""
    if unit in model.length_units():
        with suppress(TypeError, ValueError):  # the model has the words for what is wrong
            return float(value) * scale / model.length_units()[unit]
    return value


def is_as_simulated(origin: Origin, x: Floats) -> bool:
    """Whether positions are as their model gave them.

    Arithmetic keeps a run's lengths, but takes a built-in model's positions off their grid.
    """
    if origin.is_real or not (origin.space or origin.parameters):
        return False
    entry = MODELS.get(origin.parameters.get("model", DEFAULT_MODEL))
    return entry is None or bool(entry.location) or np.array_equal(on_grid(x), x, equal_nan=True)


def require_flying_up(x: xr.DataArray, y: xr.DataArray, *, is_of_a_flight: bool) -> None:
    """Refuse real birds without headings, which are taken to fly along +y, if in doubt."""
    if x.sizes.get("time", 0) > 1:
        dx, dy = (np.diff(axis.values, axis=x.dims.index("time")) for axis in (x, y))
        speeds = np.hypot(dx, dy)
        if np.sum(dy < speeds * np.cos(_OFF_COURSE)) > np.sum(speeds > 0) / 2:
            raise InputError(
                "These real birds have no heading, and do not fly along +y. Give the whole run, as "
                "in measure(geese), or its heading too."
            )
    elif is_of_a_flight:
        raise InputError(
            "This frame of real birds has no heading, so their direction is unknown. Give the "
            "whole frame, as in geese.isel(time=0), or its heading too."
        )
