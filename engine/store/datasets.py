"""Runs as xarray datasets, with frames that take memory only when they are used."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from xarray.core import indexing

from ..arrays import Columns, Floats
from ..models.base import Model
from . import schema

FrameSource = Callable[[int], Floats | None]
"""A run's (bird, time) frames by its row, or None if they were not kept."""


@dataclass
class _Frames(xr.backends.BackendArray):
    source: FrameSource
    shape: tuple[int, int, int]
    dtype = np.dtype(float)

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: tuple[Any, Any, Any]) -> Floats:
        rows, birds, times = (
            np.arange(size)[part] for size, part in zip(self.shape, key, strict=True)
        )
        block = np.full((rows.size, *birds.shape, *times.shape), np.nan)
        for place, row in enumerate(rows.flat):
            if (frames := self.source(int(row))) is not None:
                block[place] = frames[key[1]][..., key[2]]
        return block if rows.ndim else block[0, ...]


def run_dataset(
    model: Model,
    runs: Iterable[int],
    outcomes: Columns,
    frames: Mapping[str, FrameSource],
    attributes: Mapping[str, Any],
) -> xr.Dataset:
    def described(name: str, values: Any) -> tuple[Any, ...]:
        dimensions, variable_attributes = schema.variable(name, model)
        return dimensions, values, variable_attributes

    numbers = {"run": np.array(runs), "bird": np.arange(model.birds)}
    if frames:
        numbers["time"] = np.arange(model.steps + 1)
    shape = (len(numbers["run"]), model.birds, model.steps + 1)
    lazy = {name: _as_if_opened(_Frames(source, shape)) for name, source in frames.items()}
    return xr.Dataset(
        {name: described(name, values) for name, values in (lazy | outcomes).items()},
        {name: described(name, values) for name, values in numbers.items()},
        dict(attributes),
    )


def _as_if_opened(frames: _Frames) -> Any:
    """Wrapped as xarray wraps a variable in a file: read on demand, then kept, and writable."""
    wrapped: Any = indexing.LazilyIndexedArray(frames)
    wrapped = indexing.CopyOnWriteArray(wrapped)
    return indexing.MemoryCachedArray(wrapped)  # type: ignore[no-untyped-call]
