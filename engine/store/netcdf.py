"""Writes NetCDF variables piece by piece, in the forms that xarray reads back as they were."""

from collections.abc import Mapping, Sequence
from typing import Any

import netCDF4
import numpy as np
from numpy.typing import ArrayLike, DTypeLike


def define(
    file: netCDF4.Dataset,
    name: str,
    dtype: DTypeLike,
    dimensions: Sequence[str],
    attributes: Mapping[str, str],
    chunks: Sequence[int] | None = None,
) -> "netCDF4.Variable[Any]":
    """An empty variable. With `chunks` it is compressed, and parts never written take no room."""
    kind = np.dtype(dtype).kind
    types: dict[str, Any] = {"b": "i1", "i": "i8", "f": "f8", "U": str}
    packed = chunks is not None and kind != "U"
    variable: netCDF4.Variable[Any] = file.createVariable(
        name,
        types[kind],
        tuple(dimensions),
        compression="zlib" if packed else None,  # the one filter that every NetCDF reader has
        complevel=1,
        shuffle=packed,
        chunksizes=chunks,
        fill_value=np.nan if kind == "f" else None,
    )
    if chunks is not None:
        variable.set_var_chunk_cache(size=1)  # each chunk is written once, so do not hoard them
    variable.setncatts({**attributes, **({"dtype": "bool"} if kind == "b" else {})})
    return variable


def fill(variable: "netCDF4.Variable[Any]", where: Any, values: ArrayLike) -> None:
    variable[where] = np.asarray(values, object if variable.dtype is str else variable.dtype)


def add(
    file: netCDF4.Dataset,
    name: str,
    values: ArrayLike,
    dimensions: Sequence[str],
    attributes: Mapping[str, str],
) -> None:
    """A whole variable, and any of its dimensions that the file lacks."""
    array = np.asarray(values)
    for dimension, size in zip(dimensions, array.shape, strict=True):
        if dimension not in file.dimensions:
            file.createDimension(dimension, size)
    fill(define(file, name, array.dtype, dimensions, attributes), ..., array)
