"""Converts a user's arrays to DataArrays with the same dimensions and labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ..support.inputs import InputError

_DEGREES = {"degree", "degrees", "deg", "°"}
_RADIANS = {"radian", "radians", "rad"}


def aligned(given: Mapping[str, Any]) -> dict[str, xr.DataArray]:
    """The arrays with the dimensions of x, `bird` last. Labelled arrays are matched by label."""
    arrays = {name: _with_birds_last(name, values) for name, values in given.items()}
    like = arrays["x"]
    for name, array in arrays.items():
        if not _is_data_array(given[name]) or not _is_data_array(given["x"]):
            array = array.rename(dict(zip(array.dims, like.dims, strict=False)))
        if array.sizes != like.sizes:
            raise InputError(f"x has shape {dict(like.sizes)}, but {name} has {dict(array.sizes)}.")
        arrays[name] = _reindexed_like(like, array, name).transpose(*like.dims)
    if "heading" in arrays:
        arrays["heading"] = _in_radians(arrays["heading"])
    return arrays


def _is_data_array(values: Any) -> bool:
    return isinstance(values, xr.DataArray)


def _with_birds_last(name: str, values: Any) -> xr.DataArray:
    try:
        if isinstance(values, pd.Series | pd.DataFrame):
            values = _from_pandas(values)
        elif not isinstance(values, xr.DataArray):
            plain = np.ma.asarray(values)
            missing = np.ma.getmaskarray(plain) | pd.isna(plain.data)
            numbers = np.where(missing, np.nan, plain.data).astype(float)
            dimensions = [f"dim_{axis}" for axis in range(numbers.ndim - 1)]
            values = xr.DataArray(numbers, dims=[*dimensions, "bird"] if numbers.ndim else [])
        if values.dtype == object:
            values = values.where(~pd.isna(values.values))
        values = values.astype(float, copy=False)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of numbers: {error}.") from None
    if not values.sizes.get("bird"):
        raise InputError(f"{name} has no birds. They go on the last axis, or a `bird` dimension.")
    if np.isinf(values.values).any():
        raise InputError(f"{name} has an infinite value. For a bird that is absent, use NaN.")
    return values.transpose(..., "bird")  # type: ignore[no-any-return]


def _from_pandas(table: pd.Series | pd.DataFrame) -> xr.DataArray:
    """Convert a pandas table to a DataArray.

    If no axis is called `bird`, the birds are on the last that is not called `time` or `run`.
    """
    table = table.mask(table.isna(), np.nan).astype("Float64").astype(float)
    if isinstance(table, pd.Series) and table.index.nlevels > 1:
        return table.to_xarray().assign_attrs(table.attrs)  # type: ignore[no-any-return]
    names = [axis.name or f"dim_{index}" for index, axis in enumerate(table.axes)]
    free = [index for index, name in enumerate(names) if name not in ("time", "run")]
    if "bird" not in names and free:
        names[free[-1]] = "bird"
    labels = [
        (name, axis.to_flat_index().to_numpy())
        for name, axis in zip(names, table.axes, strict=True)
    ]
    return xr.DataArray(table.to_numpy(), labels, attrs=table.attrs)


def _reindexed_like(like: xr.DataArray, array: xr.DataArray, name: str) -> xr.DataArray:
    for key in like.dims:
        ours, theirs = like.indexes.get(key), array.indexes.get(key)
        if ours is None or theirs is None or ours.equals(theirs):
            continue
        if not (ours.is_unique and theirs.is_unique and ours.isin(theirs).all()):
            raise InputError(f"x and {name} have different labels along {key}.")
        array = array.isel({key: theirs.get_indexer(ours)})
    for key in ("run", "time"):
        ours, theirs = like.coords.get(key), array.coords.get(key)
        if ours is not None and theirs is not None and not ours.variable.equals(theirs.variable):
            raise InputError(
                f"x is of {key} {ours.values}, but {name} is of {key} {theirs.values}."
            )
    return array


def _in_radians(heading: xr.DataArray) -> xr.DataArray:
    unit = str(heading.attrs.get("units", "")).strip().lower()
    if unit in _DEGREES:
        return heading.copy(data=np.radians(heading.values))
    if unit and unit not in _RADIANS:
        raise InputError(f"heading has the units {unit!r}, but must be in radian or degree.")
    # Converting to degrees keeps the `units` attribute, so check the values even if it says radian.
    if (np.abs(heading.values) > 2 * np.pi + 1e-6).any():
        raise InputError(
            "heading goes beyond ±2π. Give radians, anticlockwise from +x, or a DataArray with the "
            "attribute units='degree'."
        )
    return heading
