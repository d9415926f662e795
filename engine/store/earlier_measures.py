"""Finds the values that a cell's other measure files hold, so that no run is measured twice."""

from contextlib import suppress
from pathlib import Path

from ..core.final_states import FinalStates
from ..core.setup import Setup
from ..core.variables import Variables
from ..support.arrays import Columns, select_rows
from . import layout
from .netcdf import UnreadableError
from .run_files import read_values


def measured_before(path: Path, states: FinalStates, wanted: Variables) -> Columns:
    """Columns from the cell's other measure files, of the same runs, window and revisions."""
    columns: Columns = {}
    runs, how = states.runs, _how_measured(states.setup)
    for other in sorted(path.parent.glob("*.nc")):
        match = layout.MEASURE_FILE.fullmatch(other.name)
        if match and {runs[0], runs[-1]} <= set(layout.runs_in(match)):
            with suppress(UnreadableError):  # then they are measured afresh
                header, values = read_values(other, with_arrays=True)
                if _how_measured(header.setup) != how:
                    continue
                for name, column in select_rows(values.columns, header.runs, runs).items():
                    if name in wanted and values.variables[name].revision == wanted[name].revision:
                        columns[name] = column
    return columns


def _how_measured(setup: Setup) -> object:
    return setup.measuring_attributes(), setup.design
