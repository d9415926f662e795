"""Turns an xarray Dataset, ours or the movement package's, into a table with a row for each fix."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import ValidationError

from ..core.setup import Observation
from ..support.inputs import InputError, invalid_value_message, join_with_or
from .settings import require_few_fixes

_BIRDS = ("bird", "individuals", "individual", "id")
_KEYPOINTS = ("keypoints", "keypoint")


def open_dataset(path: Path) -> xr.Dataset:
    try:
        return xr.open_dataset(path, engine="netcdf4")
    except (OSError, ValueError):
        raise InputError("it is not a NetCDF file, or a damaged one.") from None


def wind_of(dataset: xr.Dataset) -> tuple[float, float] | None:
    with suppress(ValidationError):  # it is not one of ours
        return Observation.model_validate_json(dataset.attrs.get("observation", "")).wind
    return None


def table_of_dataset(dataset: xr.Dataset, keypoint: str | None) -> pd.DataFrame:
    """Its headers name the units that the dataset states."""
    dataset = _of_one_keypoint(dataset, keypoint)
    if "position" in dataset and "space" in dataset.position.dims:
        arrays = {str(axis): dataset.position.sel(space=axis) for axis in dataset.space.values}
        arrays = {
            axis: array.assign_attrs(
                units=dataset.attrs.get("space_unit") or array.attrs.get("units")
            )
            for axis, array in arrays.items()
        }
    else:
        arrays = {str(name): one for name, one in dataset.data_vars.items() if "time" in one.dims}
    if not arrays or "time" not in dataset.dims:
        raise InputError("it has no positions over a dimension `time`.")
    birds = [name for name in _BIRDS if name in dataset.dims][:1]
    shape = {name: dataset.sizes[name] for name in (*birds, "time")}
    require_few_fixes(int(np.prod(list(shape.values()))))
    *bird, time = np.indices(list(shape.values())).reshape(len(shape), -1)
    unit = dataset.attrs.get("time_unit") or dataset.time.attrs.get("units")
    table = {
        _header("time", unit if "time" in dataset.coords else "frames"): dataset.time.values[time]
    }
    table |= {"bird": dataset[birds[0]].values[bird[0]]} if birds else {}
    for name, array in arrays.items():
        others = [str(one) for one in array.dims if one not in shape]
        if several := [one for one in others if array.sizes[one] > 1]:
            if name in ("x", "lon"):
                raise InputError(f"it has several values of {several[0]}. Select one, with .sel().")
        elif array.ndim == len(shape) + len(others):
            values = array.squeeze(others).transpose(*shape).values.ravel()
            table[_header(name, array.attrs.get("units") if name in ("x", "y", "z") else "")] = (
                values
            )
    return pd.DataFrame(table)


def _header(name: str, unit: object) -> str:
    return f"{name} ({unit})" if unit else name


def _of_one_keypoint(dataset: xr.Dataset, keypoint: str | None) -> xr.Dataset:
    for dimension in (name for name in _KEYPOINTS if name in dataset.dims):
        names = [str(name) for name in dataset[dimension].values]
        if keypoint not in names and (keypoint or len(names) > 1):
            wanted = f"the one that stands for a bird's body: {join_with_or(names)}"
            raise InputError(invalid_value_message("keypoint", keypoint, wanted))
        return dataset.isel({dimension: names.index(keypoint) if keypoint else 0})
    return dataset
