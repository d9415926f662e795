"""Indicators of any positions, for Python users."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from ..core.run import Run
from ..core.setup import Description, Observation, Setup, Window
from ..core.space import Space
from ..core.variables import FINAL, SPACE, VALUE_DIMENSIONS
from ..indicators.frames import Frames
from ..indicators.measuring import (
    concatenate_values,
    measure_flight,
    measure_frames,
    measure_window,
    with_bird_names,
)
from ..indicators.registry import Indicator, require_few_pairs, select_indicators
from ..plugins.kernel import refresh_kernels
from ..plugins.revisions import loaded_revisions
from ..simulation.sampling import Sampling, require_window_within
from ..support.arrays import Columns, Ints, as_exported
from ..support.inputs import InputError
from .labelled import aligned
from .spaces import ScaledSpace, spaces_of_frames


def measure(
    x: ArrayLike | xr.Dataset,
    y: ArrayLike | None = None,
    heading: ArrayLike | None = None,
    *,
    z: ArrayLike | None = None,
    like: xr.Dataset | xr.DataArray | Space | None = None,
    indicators: Iterable[str] | None = None,
    window: Window | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Measure every frame of a run, or any positions.

    A run brings its own lengths. Other positions are measured as large birds in px, or with a
    `wingspan` as real birds, unless a `model` is named.

    Parameters
    ----------
    x : xarray.Dataset or array_like
        A whole run, or positions with birds on the last axis or on one named `bird`. A bird with
        NaN in x and y is absent.
    y, z : array_like, optional
        The other coordinates, if `x` is not a run.
    heading : array_like, optional
        In radians, anticlockwise from +x. Without it, birds fly along +y.
    like : xarray.Dataset or Space, optional
        Measure by this other run's lengths, in wingspans.
    indicators : list of str, optional
        Measure only these.
    window : int or "all", optional
        Sum up the last so many frames along `time`, or all with two birds or more, as a study does.
    **parameters
        Any length of `Space`, or `model` and its parameters. Every length is in the unit of the
        positions.

    Returns
    -------
    xarray.Dataset
        Each indicator over the positions' other dimensions, and over bird and other as they apply.

    Examples
    --------
    >>> flocktui.measure([0, -45, 45], [0, -30, -30]).formation.item()
    'v'
    >>> run = flocktui.simulate(birds=15, run=0)
    >>> flocktui.measure(run, indicators=["across"], reach=60).across.dims
    ('time', 'bird')
    """
    if isinstance(x, xr.Dataset) != (y is None):
        raise InputError("Give x and y, or a whole run by itself.")
    if isinstance(x, xr.Dataset) and SPACE in x.data_vars:  # as after a trip through pandas
        x = x.set_coords(SPACE)
    window = None if window is None else Sampling.checked({"window": window}).window
    chosen = select_indicators(indicators, window or 1)
    given = _tracks_of(x) if isinstance(x, xr.Dataset) else {"x": x, "y": y}
    given |= {name: one for name, one in (("heading", heading), ("z", z)) if one is not None}
    positions = _Positions.of(given, like, parameters)
    of_frames = [one for one in chosen if one.of == "frame"]
    of_flights = [one for one in chosen if one.of == "flight"]
    if of_flights and not (isinstance(x, xr.Dataset) and "time" in positions.x.dims):
        if indicators is not None:
            raise InputError(
                f"{of_flights[0].name} is of a whole flight, so it needs a whole run, "
                "with its frames."
            )
        of_flights = []

    refresh_kernels()
    by_frame = positions.measure_frames(of_frames) if window is None else {}
    by_run = {} if window is None else positions.measure_windows(of_frames, window)
    if of_flights:
        assert isinstance(x, xr.Dataset)
        by_run |= positions.measure_flights(x, of_flights)
    dataset = positions.dataset(by_frame, by_run, [*of_frames, *of_flights])
    dataset = dataset if window is None else dataset.drop_dims("time", errors="ignore")
    return dataset.drop_vars(SPACE, errors="ignore") if like is not None or parameters else dataset


def _tracks_of(run: xr.Dataset) -> dict[str, Any]:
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
    if not len(gaps) or np.allclose(gaps, stored):  # times are rounded, and this is exact
        return float(stored)
    return float(gaps.mean()) if np.allclose(gaps, gaps.mean()) else np.nan


@dataclass(frozen=True)
class _Positions:
    """Labelled positions as a flat list of frames, each with its space."""

    x: xr.DataArray
    """For its dimensions and labels."""
    tracks: Columns
    spaces: list[ScaledSpace]
    space_of_frame: Ints

    @classmethod
    def of(cls, given: dict[str, Any], like: object, parameters: dict[str, Any]) -> "_Positions":
        arrays = aligned(given)
        tracks = {name: one.values.reshape(-1, one.sizes["bird"]) for name, one in arrays.items()}
        for name in tracks:
            if getattr(given[name], "dtype", None) == np.dtype(bool):
                tracks[name] = tracks[name].astype(bool)
        return cls(arrays["x"], tracks, *spaces_of_frames(arrays, like, parameters))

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

    def measure_flights(self, runs: xr.Dataset, indicators: Sequence[Indicator]) -> Columns:
        rows = self._rows_of_runs()
        sizes = {"model": "", "birds": runs.sizes["bird"], "steps": runs.sizes["time"] - 1}
        setup = Setup(Description(title="", parameters={}), sizes, self.spaces[0].space)
        clock = Observation(
            birds=list(map(str, runs.bird.values)), interval=_interval(runs), notes=[]
        )
        setup = replace(setup, observation=clock)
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
        unit = " or ".join(dict.fromkeys(one.unit for one in self.spaces))
        about = loaded_revisions().variables(indicators, {"length": unit})
        for columns, outer in ((by_frame, self.x.dims[:-1]), (by_run, self._run_dimensions)):
            for name, column in with_bird_names(columns, labels).items():
                shape = *(self.x.sizes[key] for key in outer), *column.shape[1:]
                dimensions = *outer, *VALUE_DIMENSIONS[1 : column.ndim]
                values = as_exported(column).reshape(shape)
                variables[name] = dimensions, values, about[name].attributes()
        dataset = xr.Dataset(variables, self.x.coords)
        return dataset.assign_coords(other=labels) if "other" in dataset.dims else dataset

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
