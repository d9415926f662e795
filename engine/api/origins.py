"""What labelled positions say of the run that they are from: its lengths, unit and parameters."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ..core.setup import OBSERVED
from ..core.space import Space
from ..core.variables import SPACE
from ..support.arrays import Ints
from ..support.inputs import (
    InputError,
    invalid_value_message,
)
from .space_keys import has_new_join_defaults, space_labels

_PX = ("px", "pixel", "pixels")


class Origin(NamedTuple):
    """What positions say of the run that they are from."""

    space: Space | None = None
    unit: str = "px"
    """The unit of that space."""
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
        if fault := like.fault():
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
    """Older files have their lengths only in attributes, and a join keeps the first file's."""
    labels = [np.unique(x.coords[key]) for key in ("run", "time") if key in x.coords]
    unlabelled = [x.sizes[key] for key in ("run", "time") if key in x.dims and key not in x.coords]
    if x.size / x.sizes["bird"] > np.prod([*map(len, labels), *unlabelled]):
        raise InputError(
            "These positions seem to be joined from several datasets, and may have lost their "
            "own lengths. Open each with flocktui.load, or give model and its lengths."
        )


def _origin(label: str, attributes: Mapping[str, Any]) -> Origin:
    """A join keeps its first run's attributes, so they count only if they fit the coordinate."""
    stated = json.loads(attributes.get(SPACE, "{}"))
    parameters = json.loads(attributes.get("parameters", "{}"))
    lengths = json.loads(label) if label else dict(stated)
    unit = lengths.pop("unit", "m" if parameters.get("model") == OBSERVED else "px")
    space = Space(**lengths) if lengths else None
    if stated and stated != lengths:
        return Origin(space, unit)
    marked = attributes.get("units") or unit
    return Origin(
        space, unit, parameters, "" if marked in (_PX if unit == "px" else [unit]) else marked
    )
