"""Which lengths `measure` judges positions by, and whether those can be theirs."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import xarray as xr

from ..core.setup import DEFAULT_MODEL, OBSERVED
from ..core.space import Space
from ..models.base import Model
from ..models.registry import MODELS, make_model, model_name, models_with
from ..store import format1
from ..support.arrays import Floats, on_grid
from ..support.inputs import InputError, join_with_or
from ..tracks.settings import Lengths

_CROWDED = 0.1
"""In wingspans. No flock has most of its birds so near to another."""


def space_and_scale(
    arrays: Mapping[str, xr.DataArray], given: Mapping[str, Any]
) -> tuple[Space, float]:
    """The lengths in the unit of the positions, and how many of the model's px make that unit."""
    x, y = arrays["x"], arrays["y"]
    carried = _carried(x, y, given)
    stored = json.loads(carried.get("parameters", "{}"))
    if "model" in given and stored.get("model") != model_name(given["model"]):
        carried, stored = {}, {"model": model_name(given["model"])}
    if stored.get("model") == OBSERVED or ("wingspan" in given and not stored):
        space, scale = _observed(json.loads(carried.get("space", "{}")), given), 1.0
    elif carried and given.keys() <= {"wingspan"}:  # no model is needed, so its plugin may be gone
        space = (
            Space(**json.loads(carried["space"]))
            if "space" in carried
            else format1.setup(stored, {}).space
        )
        scale = _scale(stored["wingspan"], given)
    else:
        stored = stored or {"model": "migrants" if "z" in arrays else DEFAULT_MODEL}
        base = make_model(stored)
        scale = _scale(base.wingspan, given)
        in_px = {name: _scaled(base, name, value, scale) for name, value in given.items()}
        space = make_model({**stored, **in_px, "wingspan": base.wingspan}).setup.space
    space = Space(*(length / scale for length in space))
    if "model" not in given and not (carried and _is_as_simulated(stored, x.values)):
        _require_room(x.values, y.values, space.wingspan)
    return space, scale


def _observed(carried: Mapping[str, float], given: Mapping[str, Any]) -> Space:
    for key in given.keys() - Lengths.model_fields.keys():
        if models_with(key):
            raise InputError(
                f"{key} is a model's parameter, but these are taken for real birds, which have "
                f'{join_with_or(Lengths.model_fields)}. For simulated ones, add model="large".'
            )
    scale = _scale(carried.get("wingspan", 1), given)
    return Lengths.checked({name: size / scale for name, size in carried.items()} | {**given}).space


def _carried(x: xr.DataArray, y: xr.DataArray, given: Mapping[str, Any]) -> dict[str, Any]:
    """The attributes of the run that the positions are from, if they can still be trusted."""
    for key in ("parameters", "units"):
        if key in x.attrs and key in y.attrs and x.attrs[key] != y.attrs[key]:
            raise InputError(f"x and y do not belong together: their {key} differ.")
    unit = x.attrs.get("units") or y.attrs.get("units") or "px"
    carrier = x if "parameters" in x.attrs else y
    is_observed = json.loads(carrier.attrs.get("parameters", "{}")).get("model") == OBSERVED
    own_units = ("m",) if is_observed and "model" not in given else ("px", "pixel", "pixels")
    if unit not in own_units and "wingspan" not in given:
        raise InputError(f"The positions have the units {unit!r}. Give wingspan, in the same.")
    if "parameters" not in carrier.attrs:
        return {}
    if not _is_joined(carrier):
        return carrier.attrs
    if "model" in given:
        return {}
    raise InputError(
        "These positions seem to be joined from several datasets, and carry the parameters of the "
        "first alone. Measure each before you join them, or give model and its lengths."
    )


def _is_joined(x: xr.DataArray) -> bool:
    """Whether it has more frames than its runs and times can account for."""
    labels = [np.unique(x.coords[key]) for key in ("run", "time") if key in x.coords]
    unlabelled = [x.sizes[key] for key in ("run", "time") if key in x.dims and key not in x.coords]
    room = np.prod([*map(len, labels), *unlabelled])
    beyond = (
        "run" in x.coords
        and x.run.dtype.kind == "i"
        and (x.run >= x.attrs.get("runs", np.inf)).any()
    )
    return bool(x.size / x.sizes["bird"] > room or beyond)


def _scale(wingspan: float, given: Mapping[str, Any]) -> float:
    if "wingspan" not in given:
        return 1.0
    return wingspan / Lengths.checked({"wingspan": given["wingspan"]}).wingspan


def _scaled(model: Model, name: str, value: Any, scale: float) -> Any:
    if name in model.setup.parameters and model.setup.describe(name).unit == "px":
        with suppress(TypeError, ValueError):  # the model has the words for what is wrong
            return float(value) * scale
    return value


def _is_as_simulated(parameters: Mapping[str, Any], x: Floats) -> bool:
    """Arithmetic keeps a run's attributes, but takes a built-in model's positions off its grid."""
    entry = MODELS.get(parameters["model"])
    return entry is None or bool(entry.location) or np.array_equal(on_grid(x), x, equal_nan=True)


def _require_room(x: Floats, y: Floats, wingspan: float) -> None:
    from scipy.spatial import KDTree  # slow to import

    frames = np.stack([x, y], axis=-1).reshape(-1, x.shape[-1], 2)
    crowded = []
    for frame in frames[:: max(1, len(frames) // 50)]:
        points = frame[~np.isnan(frame).any(axis=1)]
        if len(points) > 1:
            nearest = KDTree(points).query(points, 2)[0][:, 1]
            crowded.append(np.median(nearest) <= _CROWDED * wingspan)
    if 2 * sum(crowded) > len(crowded):
        raise InputError(
            f"In most frames, most of these {x.shape[-1]:,} birds are within {_CROWDED} wingspans "
            f"of another, for a wingspan of {wingspan:g}. Are the "
            "axes swapped (birds go last)? Are "
            "the positions in degrees, or in metres with no wingspan given? To measure them as "
            'they are, name a model, as in model="large".'
        )
