"""An analysis's findings, as a file that plain xarray opens."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from numpy.typing import ArrayLike

from ..support.arrays import Columns
from .netcdf import created, opened

LabelledArrays = dict[str, tuple[Sequence[str], ArrayLike, Mapping[str, str]]]
"""Dimensions, values and attributes by name. xarray would hold them, but is slow to import."""


_ANSWER = "answer"


def write_analysis(path: Path, arrays: LabelledArrays, answer: Sequence[str] = ()) -> None:
    with created(path, {_ANSWER: "\n".join(answer)} if answer else {}) as writer:
        for name, (dimensions, values, attributes) in arrays.items():
            writer.add(name, values, dimensions, attributes)


def read_analysis(path: Path) -> tuple[Columns, list[str]]:
    """The arrays by name, and the answer in words."""
    with opened(path) as reader:
        arrays = {name: reader.read(name) for name in reader.checksums}
        return arrays, str(reader.attributes.get(_ANSWER, "")).splitlines()
