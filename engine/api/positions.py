"""A user's labelled positions as frames, and their indicators with the same labels."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr
from pydantic import Field

from ..core.run import Run
from ..core.setup import Description, Observation, Setup, Window
from ..core.variables import FINAL, SPACE, VALUE_DIMENSIONS
from ..indicators.frames import Frames
from ..indicators.measuring import (
    concatenate_values,
    measure_flight,
    measure_frames,
    measure_window,
    with_bird_names,
)
from ..indicators.registry import Indicator, require_few_pairs
from ..plugins.revisions import loaded_revisions
from ..simulation.sampling import require_window_within
from ..support.arrays import Columns, Ints, as_exported
from ..support.inputs import InputError, Settings
from .labelled import aligned
from .spaces import ScaledSpace, spaces_of_frames

_LONG_PAUSE = 100  # intervals


class _Scale(Settings):
    scale: float = Field(gt=0)


def with_space_coordinate(run: xr.Dataset) -> xr.Dataset:
    """A trip through pandas makes it a variable."""
    return run.set_coords(SPACE) if SPACE in run.data_vars else run


def tracks_of(run: xr.Dataset) -> dict[str, Any]:
    """A run's tracks, and its traits spread over the frames. Without tracks, its final frame."""
    suffix = "" if "x" in run else FINAL
    if not {"x" + suffix, "y" + suffix} <= set(run.data_vars):
        raise InputError("This dataset has no x and y.")
    x = run["x" + suffix]
    if "bird" not in x.dims:
        raise InputError(
            f"This dataset has no dimension `bird`. It has {', '.join(map(str, x.dims)) or 'none'}."
        )
    return {
        str(name).removesuffix(FINAL): array.broadcast_like(x)
        for name, array in run.data_vars.items()
        if "bird" in array.dims and array.dtype.kind in "bif" and "revision" not in array.attrs
        if set(array.dims) <= set(x.dims) and (suffix or not str(name).endswith(FINAL))
    }


def _interval(runs: xr.Dataset) -> float:
    """The time from one frame to the next, after any slicing. It is NaN if that varies."""
    stored = json.loads(runs.attrs.get("observation", "{}")).get("interval", 1)
    gaps = np.diff(runs.time.values)
    gaps = gaps / np.timedelta64(1, "s") if gaps.dtype.kind == "m" else gaps
    is_empty = runs.x.isnull().all([name for name in runs.x.dims if name != "time"]).values
    if len(gaps):  # reading keeps no frames for most of a long pause
        gaps = gaps[~(is_empty[:-1] & (gaps > _LONG_PAUSE * np.median(gaps)))]
    if not len(gaps) or np.allclose(gaps, stored):  # times are rounded, and this is exact
        return float(stored)
    return float(gaps.mean()) if np.allclose(gaps, gaps.mean()) else np.nan


@dataclass(frozen=True)
class Positions:
    """Labelled positions as a flat list of frames, each with its space."""

    x: xr.DataArray
    """For its dimensions and labels."""
    tracks: Columns
    spaces: list[ScaledSpace]
    space_of_frame: Ints

    @classmethod
    def of(cls, given: dict[str, Any], like: object, parameters: dict[str, Any]) -> "Positions":
        arrays, parameters = aligned(given), dict(parameters)
        # Beside a model, `scale` may be one of its parameters.
        has_scale = parameters.keys() & {"scale", "wingspan", "model"} == {"scale", "wingspan"}
        if has_scale:
            scale = _Scale.checked({"scale": parameters.pop("scale")}).scale
            arrays |= {
                axis: arrays[axis].copy(data=arrays[axis].values * scale)
                for axis in "xyz"
                if axis in arrays
            }
        tracks = {name: one.values.reshape(-1, one.sizes["bird"]) for name, one in arrays.items()}
        for name in tracks:
            if getattr(given[name], "dtype", None) == np.dtype(bool):
                tracks[name] = tracks[name].astype(bool)
        return cls(
            arrays["x"], tracks, *spaces_of_frames(arrays, like, parameters, has_scale=has_scale)
        )

    def measure_frames(self, indicators: Sequence[Indicator]) -> Columns:
        require_few_pairs(indicators, len(self.space_of_frame), self.x.sizes["bird"], "frames")
        if len(self.spaces) == 1:
            return measure_frames(self._frames(slice(None)), indicators)
        rows = [
            np.flatnonzero(self.space_of_frame == one) for one in np.unique(self.space_of_frame)
        ]
        columns = concatenate_values(
            [measure_frames(self._frames(own), indicators) for own in rows]
        )
        order = np.concatenate(rows).argsort()
        return {name: column[order] for name, column in columns.items()}

    def measure_windows(self, indicators: Sequence[Indicator], window: Window) -> Columns:
        if "time" not in self.x.dims:
            raise InputError("window needs positions with a dimension `time`.")
        require_window_within(window, self.x.sizes["time"])
        runs = self._rows_of_runs().reshape(-1, self.x.sizes["time"])
        require_few_pairs(indicators, len(runs), self.x.sizes["bird"], "runs")
        return concatenate_values(
            [measure_window(self._frames(rows).in_window(window), indicators) for rows in runs]
        )

    def flight_setup(self, runs: xr.Dataset) -> Setup:
        """What an indicator of a whole flight needs to know of these runs."""
        sizes = {"model": "", "birds": runs.sizes["bird"], "steps": runs.sizes["time"] - 1}
        description = Description(title="", parameters={}, units=self._units)
        clock = Observation(
            birds=list(map(str, runs.bird.values)), interval=_interval(runs), notes=[]
        )
        return Setup(description, sizes, self.spaces[0].space, clock)

    def measure_flights(self, runs: xr.Dataset, indicators: Sequence[Indicator]) -> Columns:
        rows, setup = self._rows_of_runs(), self.flight_setup(runs)
        parts = []
        for index in np.ndindex(rows.shape[:-1]):
            one = runs.isel(dict(zip(self._run_dimensions, index, strict=True)))
            one = one.transpose("bird", "time", ...)
            tracks, traits, results = (
                {
                    str(name): own.values[()]
                    for name, own in one.data_vars.items()
                    if own.dims == dims
                }
                for dims in (("bird", "time"), ("bird",), ())
            )
            traits = {
                name: own for name, own in traits.items() if "revision" not in one[name].attrs
            }
            own_setup = replace(setup, space=self._frames(rows[index]).space)
            parts.append(
                measure_flight(Run(own_setup, 0, 0, tracks, traits, results, {}, True), indicators)
            )
        return concatenate_values(parts)

    def dataset(
        self, by_frame: Columns, by_run: Columns, indicators: Sequence[Indicator]
    ) -> xr.Dataset:
        labels, variables = self.x["bird"].values, {}
        about = loaded_revisions().variables(indicators, self._units)
        for columns, outer in ((by_frame, self.x.dims[:-1]), (by_run, self._run_dimensions)):
            for name, column in with_bird_names(columns, labels).items():
                shape = *(self.x.sizes[key] for key in outer), *column.shape[1:]
                dimensions = *outer, *VALUE_DIMENSIONS[1 : column.ndim]
                values = as_exported(column).reshape(shape)
                variables[name] = dimensions, values, about[name].attributes()
        dataset = xr.Dataset(variables, self.x.coords)
        return dataset.assign_coords(other=labels) if "other" in dataset.dims else dataset

    def flight(self) -> Frames:
        """The frames with two birds or more, of positions that must be one run's."""
        if "time" not in self.x.dims:
            raise InputError("This needs a whole run, with its frames along a dimension `time`.")
        for name in (name for name in self._run_dimensions if self.x.sizes[name] > 1):
            raise InputError(f"This takes one run at a time. Select one, as in .isel({name}=0).")
        frames = self._frames(self._rows_of_runs().ravel()).in_window("all")
        if not len(frames):
            raise InputError("No frame of this run has two birds.")
        return frames

    def one_frame(self) -> Frames:
        if len(self.space_of_frame) != 1:
            raise InputError(f"it must be one frame, but has the dimensions {self.x.dims}.")
        return self._frames(slice(None))

    @property
    def _units(self) -> dict[str, str]:
        length = " or ".join(dict.fromkeys(one.unit for one in self.spaces))
        time = self.x.coords.get("time", xr.DataArray())
        is_in_steps = time.attrs.get("units", "steps" if length == "px" else "s") == "steps"
        return {
            "length": length,
            "time": "steps" if is_in_steps and time.dtype.kind != "m" else "s",
        }

    @property
    def _run_dimensions(self) -> list[Any]:
        return [name for name in self.x.dims if name not in ("bird", "time")]

    def _rows_of_runs(self) -> Ints:
        """The index of each frame, with time as the last axis."""
        rows = np.arange(len(self.space_of_frame)).reshape(self.x.shape[:-1])
        return np.moveaxis(rows, self.x.dims.index("time"), -1)

    def _frames(self, rows: Ints | slice) -> Frames:
        indices = np.unique(self.space_of_frame[rows])
        if len(indices) > 1:
            raise InputError("This run is joined along time from runs with different lengths.")
        space, scale, unit = self.spaces[max(indices, default=0)]
        tracks = {name: track[rows] for name, track in self.tracks.items()}
        # A join gives a model without headings those of another model, as NaN.
        if unit == "px" and space.has_regions and np.isnan(tracks.get("heading", 0)).all():
            del tracks["heading"]
        return Frames(tracks, space, scale)
