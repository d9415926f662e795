"""Indicators of any positions, for Python users."""

from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from ..core.run import Run
from ..core.setup import Description, Setup
from ..core.space import Space
from ..core.variables import FINAL, Variable
from ..indicators.frames import Frames
from ..indicators.registry import (
    INDICATORS,
    measure_flight,
    measure_frames,
    of_a_flight,
    of_a_frame,
)
from ..plugins.kernel import refresh_kernels
from ..plugins.revisions import loaded_revisions
from ..plugins.values import require_one_type
from ..support.arrays import NOBODY, Array, Ints, as_exported, concatenate
from ..support.inputs import InputError
from .labelled import aligned
from .lengths import space_and_scale

_SAVING = Variable("Induced drag saved by each bird")
_FOLLOWS = Variable("The bird that each follows")


def measure(
    x: ArrayLike | xr.Dataset,
    y: ArrayLike | None = None,
    heading: ArrayLike | None = None,
    *,
    z: ArrayLike | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """The indicators of every frame of a run, or of any positions.

    Takes arrays with birds on the last axis, or labelled ones with a `bird` axis, and keeps the
    other dimensions. Birds fly along +y unless they have a `heading`, and one with NaN in x and y
    is absent. A run's positions bring its lengths. Other positions with a `wingspan` are
    those of real birds, in any unit, unless a `model` is named, whose lengths are then scaled.

        flocktui.measure(run).leaders.plot()
        flocktui.measure([0, -45, 45], [0, -30, -30]).formation
    """
    if isinstance(x, xr.Dataset) != (y is None):
        raise InputError("Give x and y, or a whole run by itself.")
    given = _tracks_of(x) if isinstance(x, xr.Dataset) else {"x": x, "y": y}
    given |= {name: one for name, one in (("heading", heading), ("z", z)) if one is not None}
    arrays = aligned(given)
    space, scale = space_and_scale(arrays, parameters)
    like = arrays["x"]
    flat = {name: array.values.reshape(-1, like.sizes["bird"]) for name, array in arrays.items()}
    for name in flat:
        if getattr(given[name], "dtype", None) == np.dtype(bool):
            flat[name] = flat[name].astype(bool)
    frames = Frames(flat, space, scale)
    refresh_kernels()

    unit = "as the positions" if "wingspan" in parameters else like.attrs.get("units", "px")
    revisions = loaded_revisions()

    def about(name: str) -> dict[str, str]:
        variable = INDICATORS[name].variable.in_units({"length": unit})
        return variable._replace(revision=revisions.indicator(name)).attributes()

    dataset = xr.Dataset(coords=like.coords)
    for name, values in measure_frames(frames, of_a_frame()).items():
        dataset[name] = like.dims[:-1], as_exported(values).reshape(like.shape[:-1]), about(name)
    if isinstance(x, xr.Dataset) and "time" in like.dims and of_a_flight():
        outer = like.isel(time=0, bird=0)
        for name, values in _of_flights(x, space).items():
            dataset[name] = outer.dims, as_exported(values).reshape(outer.shape), about(name)
    scores = frames.scores
    dataset["bird_drag_saving"] = (
        like.dims,
        scores.drag_saving.reshape(like.shape),
        _SAVING.attributes(),
    )
    dataset["follows"] = (
        like.dims,
        _named(scores.follows, like).reshape(like.shape),
        _FOLLOWS.attributes(),
    )
    return dataset


def _tracks_of(run: xr.Dataset) -> dict[str, Any]:
    """With its traits, spread over the frames. Without frames, its final one."""
    suffix = "" if "x" in run else FINAL
    if not {"x" + suffix, "y" + suffix} <= set(run.data_vars):
        raise InputError("This dataset has no x and y.")
    like = run["x" + suffix]
    return {
        str(name).removesuffix(FINAL): array.broadcast_like(like)
        for name, array in run.data_vars.items()
        if "bird" in array.dims and array.dtype.kind in "bif"
        if set(array.dims) <= set(like.dims) and (suffix or not str(name).endswith(FINAL))
    }


def _of_flights(runs: xr.Dataset, space: Space) -> dict[str, Array]:
    outer = [name for name in runs.x.dims if name not in ("bird", "time")]
    sizes = {"model": "", "birds": runs.sizes["bird"], "steps": runs.sizes["time"] - 1}
    setup = Setup(Description(title="", parameters={}), sizes, space)
    if "observation" in runs.attrs:
        setup = replace(setup, observation=Setup.from_attributes(runs.attrs).observation)
    rows = []
    for index in np.ndindex(*(runs.sizes[name] for name in outer)):
        one = runs.isel(dict(zip(outer, index, strict=True))).transpose("bird", "time", ...)
        tracks, traits, results = (
            {
                str(name): array.values[()]
                for name, array in one.data_vars.items()
                if array.dims == dims
            }
            for dims in (("bird", "time"), ("bird",), ())
        )
        rows.append(
            measure_flight(Run(setup, 0, 0, tracks, traits, results, {}, True), of_a_flight())
        )
    require_one_type(("", row) for row in rows)
    return concatenate(rows, [1] * len(rows))


def _named(follows: Ints, like: xr.DataArray) -> Array:
    """By the birds' own labels. Nobody is -1, or "" among names."""
    labels = like["bird"].values
    if labels.dtype.kind in "iu" and NOBODY not in labels:
        return np.asarray(np.r_[labels.astype(int), NOBODY][follows])
    return np.asarray(np.r_[labels.astype(str), [""]][follows])
