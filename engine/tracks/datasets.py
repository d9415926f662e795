"""Turns an xarray Dataset, ours or another's, into a table with a row for each fix."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from pydantic import ValidationError

from ..core.setup import Observation
from ..core.units import METRES, PER_SECOND
from ..support.inputs import InputError, invalid_value_message, join_with_or
from .columns import AXES, PAIRS, Chosen, find_columns, has_positions, usual_axis
from .layout import Layout
from .settings import require_few_fixes
from .units import UNITS_OF_ROLE, name_and_unit, words_of

_BIRDS = ("bird", "individuals", "individual", "id", "trajectory")
_KEYPOINTS = ("keypoints", "keypoint")
_SIZES = METRES | PER_SECOND
_NO_UNIT = ("", "1", "none")


def open_dataset(path: Path) -> xr.Dataset:
    try:
        return xr.open_dataset(path, engine="netcdf4")
    except (OSError, ValueError):
        raise InputError("it is not a NetCDF file, or a damaged one.") from None


def observation_of(dataset: xr.Dataset) -> Observation | None:
    with suppress(ValidationError):  # it is not one of ours
        return Observation.model_validate_json(dataset.attrs.get("observation", ""))
    return None


def as_dataset(array: xr.DataArray) -> xr.Dataset:
    """An array of positions, such as movement's `position`, as a dataset."""
    if "space" not in array.dims:
        raise InputError(
            "it is one array, with no dimension `space` for x and y. Give the whole dataset."
        )
    return array.to_dataset(name="position")


def table_of_dataset(dataset: xr.Dataset, chosen: Chosen, keypoint: str | None) -> pd.DataFrame:
    """The dataset as a table of fixes, whose headers name the units that the dataset states."""
    dataset = _with_an_array_for_each_axis(_of_one_keypoint(dataset, keypoint))
    birds = [name for name in _BIRDS if name in dataset.dims][:1]
    has_times = "time" in dataset.variables or "time" in dataset.dims
    along = [name for name in dataset["time"].dims if name not in birds] if has_times else []
    if len(along) != 1:
        raise InputError("it has no positions over a dimension `time`.")
    shape = {str(name): dataset.sizes[name] for name in (*birds, *along)}
    require_few_fixes(int(np.prod(list(shape.values()))))
    arrays = {"time": dataset["time"].variable}
    if birds:
        arrays["bird"] = dataset[birds[0]].variable
    for name in _names_along(dataset, str(along[0]), chosen):
        array = dataset.variables[name]
        several = [other for other in array.dims if other not in shape and array.sizes[other] > 1]
        if several and usual_axis(name.lower()):
            raise InputError(f"it has several values of {several[0]}. Select one, with .sel().")
        if not several:
            arrays.setdefault(name, array.squeeze([d for d in array.dims if d not in shape]))  # type: ignore[no-untyped-call]
    units = {name: array.attrs.get("units") for name, array in arrays.items()}
    units["time"] = dataset.attrs.get("time_unit") or units["time"]
    units["time"] = units["time"] if "time" in dataset.variables else "frames"
    table = pd.DataFrame(
        {name: array.set_dims(shape).values.ravel() for name, array in arrays.items()}  # type: ignore[no-untyped-call]
    )
    return table.set_axis(_headers_with_units(list(arrays), list(units.values()), chosen), axis=1)


def _with_an_array_for_each_axis(dataset: xr.Dataset) -> xr.Dataset:
    """Splits an array that has x, y and z along `space`, as movement's does."""
    joined = [name for name, array in dataset.data_vars.items() if "space" in array.dims]
    if "position" not in joined and len(joined) != 1:
        return dataset
    position = dataset["position" if "position" in joined else joined[0]]
    unit = position.attrs.get("space_unit") or dataset.attrs.get("space_unit")
    unit = unit or position.attrs.get("units")
    axes = position.space.values if "space" in position.coords else "xyz"[: position.sizes["space"]]
    arrays = {
        str(axis): position.isel(space=index, drop=True).assign_attrs(units=unit)
        for index, axis in enumerate(axes)
    }
    return dataset.drop_dims("space").assign(arrays)


def _names_along(dataset: xr.Dataset, dimension: str, chosen: Chosen) -> list[str]:
    """The variables along a dimension. Positions that are data go before coordinates."""
    data, coordinates = (
        [str(name) for name, array in part.items() if dimension in array.dims]
        for part in (dataset.data_vars, dataset.coords)
    )
    if has_positions(data, chosen):
        positions = {axis for pair in PAIRS for axis in pair}
        coordinates = [name for name in coordinates if usual_axis(name.lower()) not in positions]
    return data + coordinates


def _headers_with_units(names: list[str], units: Sequence[object], chosen: Chosen) -> list[str]:
    """The names with their units, judged by the role of each variable, whatever it is called."""
    found = find_columns(names, chosen)
    roles = {index: role for role in (*AXES, "time") for index in found[role]}
    with suppress(InputError):  # the table gets this error later
        roles |= {index: role for role, index in Layout.of(names, chosen).columns()}
    headers = list(names)
    for index, role in roles.items():
        stated, name = str(units[index] or "").strip(), names[index]
        if role not in UNITS_OF_ROLE or stated.lower() in _NO_UNIT:
            continue
        unit, in_name = next(iter(words_of(stated)), ""), name_and_unit(name, role)[1]
        is_contradicted = in_name not in ("", unit) and _SIZES.get(in_name) != _SIZES.get(unit)
        if is_contradicted or unit not in UNITS_OF_ROLE[role]:
            raise InputError(
                f"{name} has the units {stated!r}, which cannot be used for {role}. Convert it, "
                "and correct that attribute, or say which variable is which, with columns."
            )
        headers[index] = name if in_name else f"{name} ({unit})"
    return headers


def _of_one_keypoint(dataset: xr.Dataset, keypoint: str | None) -> xr.Dataset:
    dimension = next((name for name in _KEYPOINTS if name in dataset.dims), None)
    if dimension is None:
        return dataset
    names = [str(name) for name in dataset[dimension].values]
    if keypoint not in names and (keypoint or len(names) > 1):
        wanted = f"the one that stands for a bird's body: {join_with_or(names)}"
        raise InputError(invalid_value_message("keypoint", keypoint, wanted))
    return dataset.isel({dimension: names.index(keypoint) if keypoint else 0})
