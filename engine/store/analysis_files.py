"""An analysis's findings, as a file that plain xarray opens."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from numpy.typing import ArrayLike

from .netcdf import created

LabelledArrays = dict[str, tuple[Sequence[str], ArrayLike, Mapping[str, str]]]
"""Dimensions, values and attributes by name. xarray would hold them, but is slow to import."""


def write_analysis(path: Path, arrays: LabelledArrays) -> None:
    with created(path, {}) as writer:
        for name, (dimensions, values, attributes) in arrays.items():
            writer.add(name, values, dimensions, attributes)
