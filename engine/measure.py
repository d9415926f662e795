"""Indicators of any positions, for Python users."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from pydantic import Field

from .arrays import Floats, on_grid
from .inputs import InputError, Real, Settings, word
from .measures.frames import measure_frames
from .measures.indicators import OF_A_FRAME
from .models.base import Model
from .models.registry import make_model


class _Length(Settings):
    wingspan: Real = Field(gt=0)


def measure(
    x: ArrayLike, y: ArrayLike, heading: ArrayLike | None = None, **parameters: Any
) -> xr.Dataset:
    """The indicators of positions, which fly along +y unless they have a `heading`.

    Takes arrays with birds on the last axis, or DataArrays with a `bird` dimension, and keeps the
    other dimensions. The x of a simulated run brings that run's parameters. Given a `wingspan`,
    the lengths that are not given are scaled to match, so positions may be in any unit.
    A frame in which a position is NaN has NaN indicators.
    """
    stored = json.loads(getattr(x, "attrs", {}).get("parameters", "{}"))
    model, scale = _model_and_scale(stored, parameters)
    given = {"x": x, "y": y} if heading is None else {"x": x, "y": y, "heading": heading}
    arrays = _aligned(given)
    like = arrays["x"]
    flat = {name: array.values.reshape(-1, like.sizes["bird"]) for name, array in arrays.items()}
    if heading is not None and model.yardstick().has_regions:
        flat["x"], flat["y"], flat["heading"] = _turned_up(**flat)
    # Back on the model's grid, birds that tie in px still tie after a trip through metres.
    columns, savings = measure_frames(
        on_grid(flat["x"] * scale),
        on_grid(flat["y"] * scale),
        flat.get("heading"),
        model.yardstick(),
    )
    dataset = xr.Dataset(coords=like.coords)
    for indicator in OF_A_FRAME:
        values, attributes = columns[indicator.name].reshape(like.shape[:-1]), indicator.attributes
        if indicator.units == "px" and scale != 1:
            values, attributes = values / scale, {**attributes, "units": "as the positions"}
        dataset[indicator.name] = like.dims[:-1], values, attributes
    about = {"long_name": "Induced drag saved by each bird", "units": "1"}
    dataset["bird_drag_saving"] = like.dims, savings.reshape(like.shape), about
    return dataset


def _model_and_scale(stored: dict[str, Any], given: dict[str, Any]) -> tuple[Model, float]:
    """The model in its own px, and how many of those make one unit of the positions."""
    if "model" in given:
        name = word(given["model"])
        stored = stored if stored.get("model") == name else {"model": name}
    base = make_model(stored)
    if "wingspan" not in given:
        return make_model({**stored, **given}), 1.0
    scale = base.wingspan / _Length.checked({"wingspan": given["wingspan"]}).wingspan
    in_px = {name: _scaled(base, name, value, scale) for name, value in given.items()}
    return make_model({**stored, **in_px, "wingspan": base.wingspan}), scale


def _scaled(model: Model, name: str, value: Any, scale: float) -> Any:
    if name in type(model).model_fields and model.describe(name).unit == "px":
        with suppress(TypeError, ValueError):  # the model has the words for what is wrong
            return float(value) * scale
    return value


def _turned_up(x: Floats, y: Floats, heading: Floats) -> tuple[Floats, Floats, Floats]:
    """Each frame turned so that its mean heading is +y, as regions lie behind birds in y."""
    turn = np.pi / 2 - np.angle(np.exp(1j * heading).sum(axis=1, keepdims=True))
    turned = (x + 1j * y) * np.exp(1j * turn)
    return turned.real, turned.imag, heading + turn


def _aligned(given: Mapping[str, ArrayLike]) -> dict[str, xr.DataArray]:
    arrays = {name: _with_birds_last(name, values) for name, values in given.items()}
    like = arrays["x"]
    for name, array in arrays.items():
        if array.sizes != like.sizes:
            raise InputError(f"x has shape {dict(like.sizes)}, but {name} has {dict(array.sizes)}.")
    aligned = xr.align(*arrays.values(), join="exact")
    return {name: array.transpose(*like.dims) for name, array in zip(arrays, aligned, strict=True)}


def _with_birds_last(name: str, values: ArrayLike) -> xr.DataArray:
    if not isinstance(values, xr.DataArray):
        plain: Floats = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
        dimensions = [f"dim_{axis}" for axis in range(plain.ndim - 1)]
        values = xr.DataArray(plain, dims=[*dimensions, "bird"] if plain.ndim else [])
    if not values.sizes.get("bird"):
        raise InputError(f"{name} has no birds. They go on the last axis, or a `bird` dimension.")
    return values.transpose(..., "bird").astype(float)
