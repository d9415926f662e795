"""The coordinates along `run` that say which point of a design each run belongs to."""

import json
from collections.abc import Iterator

import numpy as np

from ..core.setup import Setup
from ..core.space import Space
from ..core.variables import COORDINATES, POINT_LABELS, SPACE
from ..support.arrays import Array, Columns
from .netcdf import MARKS_COORDINATES, Reader, Writer


def point_coordinates(setup: Setup, points: Columns) -> Iterator[tuple[str, Array, dict[str, str]]]:
    """The name, the values and the attributes of each, as files and datasets hold them."""
    for name, values in points.items():
        if name == SPACE:
            # To np.unique, no two rows with a NaN are alike. A label leaves out inf and NaN both.
            finite = np.where(np.isnan(values), np.inf, values)
            distinct, index = np.unique(finite, axis=0, return_inverse=True)
            labels = [setup.space_label(Space(*row)) for row in distinct.tolist()]
            yield name, np.array(labels, object)[index.ravel()], COORDINATES[name].attributes()
        else:
            about = POINT_LABELS.get(name) or setup.describe(name).variable()
            yield name, values, about.attributes()


def write_points(writer: Writer, setup: Setup, points: Columns) -> None:
    for name, values, about in point_coordinates(setup, points):
        writer.add(name, values.astype(str) if name == SPACE else values, ["run"], about)
    if points:
        writer.file.setncattr(MARKS_COORDINATES, " ".join(points))


def read_points(reader: Reader, *, with_lengths: bool = False) -> Columns:
    """It is empty unless the file is a design's."""
    names = reader.coordinates if "design" in reader.attributes else []
    points = {name: reader.read(name) for name in names if name != SPACE}
    if with_lengths and names:
        labels, index = np.unique(reader.read(SPACE), return_inverse=True)
        points[SPACE] = np.array(list(map(_space, labels)))[index]
    return points


def _space(label: str) -> Space:
    return Space(**{name: size for name, size in json.loads(label).items() if name != "unit"})
