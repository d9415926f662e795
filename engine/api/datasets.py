"""Runs as xarray datasets, with frames that take memory only when they are used."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from xarray.core import indexing  # as xarray's guide to writing a backend has it

from ..core.run import FinalStates, Run
from ..core.variables import COORDINATES
from ..indicators.summary import Values
from ..store.run_files import TRACK_DIMENSIONS, described, final_variables
from ..store.version import FORMAT_VERSION
from ..support.arrays import Array, as_exported

Source = Callable[[int, str], Run]
"""From a run's number and a track's name to that run, with its frames of that track."""


@dataclass
class _Track(xr.backends.BackendArray):
    source: Source
    name: str
    runs: range
    shape: tuple[int, int, int]
    dtype: np.dtype[Any]

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: tuple[Any, Any, Any]) -> Array:
        rows, birds, times = (
            np.arange(size)[part] for size, part in zip(self.shape, key, strict=True)
        )
        block = np.empty((rows.size, *birds.shape, *times.shape), self.dtype)
        for index, row in enumerate(rows.flat):
            track = self.source(self.runs[row], self.name).tracks.get(self.name)
            held = np.minimum(times, 0 if track is None else track.shape[1] - 1)
            block[index] = np.nan if track is None else track[key[1]][..., held]
        return block if rows.ndim else block[0, ...]


class _InMemory(xr.backends.BackendEntrypoint):
    """xarray then treats the tracks as it does those in a file: read on demand, and then kept."""

    def open_dataset(self, filename_or_obj: Any, *, drop_variables: Any = None) -> xr.Dataset:
        return xr.Dataset(*filename_or_obj)


def run_dataset(
    final_states: FinalStates, values: Values, source: Source | None, attributes: Mapping[str, Any]
) -> xr.Dataset:
    """Without a source it has no tracks."""
    setup = final_states.setup
    numbers = {"run": np.array(final_states.runs), **setup.coordinates()}
    variables: dict[str, Any] = {}
    if source:
        shape = len(final_states.runs), setup.birds, setup.steps + 1
        for name, final in final_states.finals.items():
            track = indexing.LazilyIndexedArray(
                _Track(source, name, final_states.runs, shape, as_exported(final).dtype)
            )
            about = described(name, final_states.variables[name], attributes)
            variables[name] = TRACK_DIMENSIONS, track, about
    variables |= final_variables(final_states, attributes)
    for name, column in values.columns.items():
        variables[name] = ("run",), column, values.variables[name].attributes()
    for name, (dimensions, data, about) in variables.items():
        variables[name] = dimensions, as_exported(data), about
        if "parameters" in about:  # so that `measure` can tell when others were joined to these
            about["runs"] = final_states.runs.stop
    coordinates = {
        name: (name, own, COORDINATES[name].in_units(setup.units).attributes())
        for name, own in numbers.items()
        if source or name != "time"
    }
    parts: Any = variables, coordinates, {"format_version": FORMAT_VERSION, **attributes}
    dataset = xr.open_dataset(parts, engine=_InMemory)
    dataset.attrs.pop("frames", None)
    dataset.set_close(None)
    return dataset
