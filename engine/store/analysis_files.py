"""An analysis's dataset, as a file that plain xarray opens."""

from pathlib import Path

import xarray as xr

from .netcdf import created


def write_analysis(path: Path, dataset: xr.Dataset) -> None:
    with created(path, {str(key): value for key, value in dataset.attrs.items()}) as writer:
        for name, variable in dataset.variables.items():
            values = variable.values.astype(str) if variable.dtype == object else variable.values
            writer.add(str(name), values, list(map(str, variable.dims)), variable.attrs)
