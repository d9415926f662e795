"""Runs as xarray datasets, with frames that take memory only when they are used."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from xarray.core import indexing  # as xarray's guide to writing a backend has it

from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.variables import COORDINATES, SPACE, VALUE_DIMENSIONS
from ..indicators.summary import Values
from ..store.layout import FORMAT_VERSION
from ..store.run_files import TRACK_DIMENSIONS, final_variables, point_coordinates, track_attributes
from ..support.arrays import Array, Columns, as_exported
from .space_keys import JOIN_GUARD, JoinGuard, space_keys

Source = Callable[[int, str], Run]
"""A function from a run's number and a track's name to that run with the track's frames."""


@dataclass
class _Track(xr.backends.BackendArray):
    source: Source
    name: str
    runs: range
    shape: tuple[int, int, int]
    final: Array
    """The last frame of each run, which is known without reading any frames."""

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.final.dtype

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: tuple[Any, Any, Any]) -> Array:
        rows, birds, times = (
            np.arange(size)[part] for size, part in zip(self.shape, key, strict=True)
        )
        if times.size == 1 and times.item() == self.shape[2] - 1:
            return np.reshape(self.final[rows][..., birds], rows.shape + birds.shape + times.shape)
        block = np.empty((rows.size, *birds.shape, *times.shape), self.dtype)
        for index, row in enumerate(rows.flat):
            run = self.source(self.runs[row], self.name)
            is_recorded = self.name in run.tracks
            block[index] = run.full_track(self.name)[key[1]][..., key[2]] if is_recorded else np.nan
        return block if rows.ndim else block[0, ...]


def run_dataset(
    states: FinalStates,
    values: Values,
    source: Source | None,
    attributes: Mapping[str, Any],
    *,
    run: int | None = None,
) -> xr.Dataset:
    """The runs as a dataset. Without a source it has no tracks, and with `run` that run alone."""
    setup = states.setup
    attributes = {"format_version": FORMAT_VERSION, **attributes}
    # A run file knows no window, and an old one may have other lengths than its cell now has.
    attributes |= setup.measuring_attributes()
    attributes.pop("frames", None)
    row = slice(None) if run is None else states.runs.index(run)
    dropped = int(run is not None)
    variables: dict[Any, xr.Variable] = {}
    if source:
        shape = len(states.runs), setup.birds, setup.steps + 1
        for name, final in states.finals.items():
            track = _Track(source, name, states.runs, shape, as_exported(final).copy())
            about = track_attributes(name, states.variables[name], attributes)
            data = _lazy(track)[indexing.BasicIndexer((row, slice(None), slice(None)))]
            variables[name] = xr.Variable(TRACK_DIMENSIONS[dropped:], data, about)
    arrays = final_variables(states, attributes)
    for name, column in values.columns.items():
        arrays[name] = VALUE_DIMENSIONS[: column.ndim], column, values.variables[name].attributes()
    for name, (dimensions, column, about) in arrays.items():
        data = as_exported(column)[row, ...]
        variables[name] = xr.Variable(dimensions[dropped:], data, about, fastpath=True)
    labels = {"run": np.array(states.runs)[row, ...], **setup.coordinates()}
    used = {"run", SPACE, *(name for variable in variables.values() for name in variable.dims)}
    indexes: dict[Any, Any] = {}
    for name in [name for name in labels if name in used]:
        about = COORDINATES[name].in_units(setup.units).attributes()
        if name == SPACE:
            variables[name] = _space_coordinate("bird", labels[name], about)
        elif not labels[name].ndim:
            variables[name] = xr.Variable((), labels[name], about, fastpath=True)
        else:
            indexes[name] = xr.indexes.PandasIndex(labels[name], name, labels[name].dtype)
            variables[name] = indexes[name].create_variables()[name]
            variables[name].attrs = about
    for name, column, about in point_coordinates(setup, _labels_of_points(states)):
        if name == SPACE:
            variables[name] = _space_coordinate("run", column, about)
        else:
            variables[name] = xr.Variable(("run",), column, about, fastpath=True)
        used.add(name)
    variables[JOIN_GUARD] = xr.Variable((), np.array(0), fastpath=True)
    indexes[JOIN_GUARD] = JoinGuard(labels[SPACE][0])
    used.add(JOIN_GUARD)
    # The public constructor copies each variable twice. That takes 0.6 ms, or two flights.
    return xr.Dataset._construct_direct(variables, set(used), attrs=attributes, indexes=indexes)


def _space_coordinate(dimension: str, labels: Array, about: dict[str, str]) -> xr.Variable:
    keys, meanings = space_keys(labels)
    return xr.Variable((dimension,), keys, about | meanings, fastpath=True)


def _labels_of_points(states: FinalStates) -> Columns:
    return {} if states.lengths is None else states.points | {SPACE: states.lengths}


def _lazy(track: _Track) -> Any:
    """Wrap a track as xarray does an array in a file: it is read on demand, and then kept."""
    untyped: Any = indexing
    return untyped.MemoryCachedArray(untyped.CopyOnWriteArray(untyped.LazilyIndexedArray(track)))
