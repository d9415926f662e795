"""A measure file holds the results and the indicators of consecutive runs of one cell."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.final_states import FinalStates
from ..core.variables import COORDINATES, SPACE, VALUE_DIMENSIONS
from ..indicators.summary import Values
from .netcdf import created
from .point_labels import write_points
from .run_files import Header


def write_measures(path: Path, source: Header, states: FinalStates, values: Values) -> None:
    """`source` is the header of the run file that `states` are from."""
    setup = replace(states.setup, parameters=source.setup.parameters)
    kept = {key: source.attributes[key] for key in ("parameters", "seed", "code_fingerprint")}
    labels = {"run": np.array(states.runs), **setup.coordinates()}
    with created(path, setup.attributes() | kept) as writer:
        for name in VALUE_DIMENSIONS[: max(column.ndim for column in values.columns.values())]:
            writer.add(name, labels[name], [name], COORDINATES[name].attributes())
        write_points(
            writer, setup, {name: own for name, own in states.points.items() if name != SPACE}
        )
        for name, column in values.columns.items():
            dimensions = VALUE_DIMENSIONS[: column.ndim]
            writer.add(name, column, dimensions, values.variables[name].attributes())
