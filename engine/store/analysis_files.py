"""An analysis's findings, as a file that plain xarray opens."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from ..support.arrays import Columns
from .netcdf import created, opened

if TYPE_CHECKING:
    import xarray as xr

LabelledArrays = dict[str, tuple[Sequence[str], ArrayLike, Mapping[str, str]]]
"""Dimensions, values and attributes by name. xarray would hold them, but is slow to import."""


def write_analysis(path: Path, arrays: LabelledArrays, attributes: Mapping[str, str]) -> None:
    with created(path, attributes) as writer:
        for name, (dimensions, values, about) in arrays.items():
            writer.add(name, values, dimensions, about)


def read_analysis(path: Path) -> tuple[Columns, dict[str, Any]]:
    """The arrays and the attributes, by their names."""
    with opened(path) as reader:
        return {name: reader.read(name) for name in reader.checksums}, reader.attributes


def arrays_of(answer: "xr.Dataset") -> LabelledArrays:
    return {
        str(name): (list(map(str, variable.dims)), variable.values, variable.attrs)
        for name, variable in answer.variables.items()
    }


def load_answer(path: Path) -> "xr.Dataset":
    import xarray as xr

    return xr.load_dataset(path.read_bytes(), engine="netcdf4")  # by its bytes, as in `opened`
