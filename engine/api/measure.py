"""Indicators of any positions, for Python users. The results keep the positions' labels."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike
from pydantic import Field

from ..core.run import Run
from ..core.setup import Description, Observation, Setup, Tracker, Window
from ..core.space import Space
from ..core.units import PER_SECOND, PX, STEPS, symbol_of
from ..core.variables import FINAL, POSITIONS, SETTLING, SPACE, VALUE_DIMENSIONS, Variable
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
from ..support.inputs import InputError, Settings
from .space_keys import JOIN_GUARD, with_idle_guard
from .spaces import ScaledSpace, spaces_of_frames

_LONG_PAUSE = 100  # intervals
_DEGREES = {"degree", "degrees", "deg", "°"}
_RADIANS = {"radian", "radians", "rad"}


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
        positions. With a `wingspan`, `scale` is the metres in one unit of the positions, and
        every length is then in metres.

    Returns
    -------
    xarray.Dataset
        Each indicator over the positions' other dimensions, and over bird and other as they apply.

    Notes
    -----
    DataArrays, Series and DataFrames are matched by their labels. A frame in which a bird has only
    one of x and y has no values. Headings may be degrees if they have `units="degree"`.

    Headings beyond ±2π are refused. So are real birds that have lost their `heading`, unless they
    fly along +y, and a spacing that does not fit the wingspan, unless a `model` is named.

    A run's coordinate `space` holds a number, which its attribute `lengths` explains. It survives
    selecting and `xr.concat`, so joined runs are each measured by their own lengths. If those
    differ, join within `xr.set_options(use_new_combine_kwarg_defaults=False)`, as xarray's new
    defaults would keep only the first run's, and the coordinate `join_guard` makes that an error.
    Do not pass `coords="minimal"`, which keeps the first run's with no error. Measure the joined
    runs before you save them, as another process refuses them.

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
    x = with_space_coordinate(x) if isinstance(x, xr.Dataset) else x
    window = None if window is None else Sampling.checked({"window": window}).window
    chosen = select_indicators(indicators, window or 1)
    given = tracks_of(x) if isinstance(x, xr.Dataset) else {"x": x, "y": y}
    given |= {name: track for name, track in (("heading", heading), ("z", z)) if track is not None}
    positions = LabelledPositions.of(given, like, parameters)
    of_frames = [indicator for indicator in chosen if indicator.of == "frame"]
    of_flights = [indicator for indicator in chosen if indicator.of == "flight"]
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
    notes: dict[str, str] = {}
    if of_flights:
        assert isinstance(x, xr.Dataset)
        columns, notes = _measure_flights(positions.runs(x), of_flights)
        by_run |= columns
    dataset = positions.dataset(by_frame, by_run, [*of_frames, *of_flights])
    for name, note in notes.items():
        dataset[name].attrs["note"] = note
    dataset = dataset if window is None else dataset.drop_dims("time", errors="ignore")
    if like is not None or parameters:
        return dataset.drop_vars([SPACE, JOIN_GUARD], errors="ignore")
    return with_idle_guard(dataset)


def _measure_flights(
    runs: Iterable[Run], indicators: Sequence[Indicator]
) -> tuple[Columns, dict[str, str]]:
    """A row for each run, and the first reason for which an indicator has no value, if any."""
    parts, notes, lacking = [], dict[str, str](), Counter[str]()
    for run in runs:
        parts.append(measure_flight(run, indicators))
        for indicator in indicators:
            if reason := indicator.why_no_value(run):
                notes.setdefault(indicator.name, reason)
                lacking[indicator.name] += 1
    for name, note in notes.items():
        where = f" in {lacking[name]:,} of {len(parts):,} runs" if len(parts) > 1 else ""
        print(f"{name} has no value{where}. {note}", file=sys.stderr)
    return concatenate_values(parts), notes


class _Scale(Settings):
    scale: float = Field(gt=0)


def with_space_coordinate(run: xr.Dataset) -> xr.Dataset:
    """The run with `space` as a coordinate, which a trip through pandas makes a variable."""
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
    observation = json.loads(runs.attrs.get("observation", "{}"))
    stored = observation.get("interval") or float(runs.attrs.get("interval", 1))
    gaps = np.diff(runs.time.values)
    gaps = gaps / np.timedelta64(1, "s") if gaps.dtype.kind == "m" else gaps
    is_empty = runs.x.isnull().all([name for name in runs.x.dims if name != "time"]).values
    if len(gaps):  # reading keeps no frames for most of a long pause
        gaps = gaps[~(is_empty[:-1] & (gaps > _LONG_PAUSE * np.median(gaps)))]
    if not len(gaps) or np.allclose(gaps, stored):  # times are rounded, and this is exact
        return float(stored)
    return float(gaps.mean()) if np.allclose(gaps, gaps.mean()) else np.nan


@dataclass(frozen=True)
class LabelledPositions:
    """Labelled positions as a flat list of frames, each with its space."""

    x: xr.DataArray
    """The array of x, for its dimensions and labels."""
    tracks: Columns
    spaces: list[ScaledSpace]
    space_of_frame: Ints

    @classmethod
    def of(
        cls, given: dict[str, Any], like: object, parameters: dict[str, Any]
    ) -> "LabelledPositions":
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
        tracks = {
            name: array.values.reshape(-1, array.sizes["bird"]) for name, array in arrays.items()
        }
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
            np.flatnonzero(self.space_of_frame == index) for index in np.unique(self.space_of_frame)
        ]
        columns = concatenate_values(
            [measure_frames(self._frames(group), indicators) for group in rows]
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
        setup = Setup(description, sizes, self.spaces[0].space, interval=_interval(runs))
        if self.spaces[0].is_model:
            return setup
        tracker = Tracker.model_validate_json(runs.attrs.get("observation", "{}"))
        birds = list(map(str, self.x["bird"].values))
        observation = Observation(birds=birds, interval=setup.interval, notes=[], **dict(tracker))
        return replace(setup, observation=observation)

    def runs(self, runs: xr.Dataset) -> Iterator[Run]:
        """Each of the dataset's runs, with its own traits and results."""
        rows, setup = self._rows_of_runs(), self.flight_setup(runs)
        for index in np.ndindex(rows.shape[:-1]):
            run = runs.isel(dict(zip(self._run_dimensions, index, strict=True)))
            run = run.transpose("bird", "time", ...)
            tracks, traits, results = (
                {
                    str(name): array.values[()]
                    for name, array in run.data_vars.items()
                    if array.dims == dims
                }
                for dims in (("bird", "time"), ("bird",), ())
            )
            traits = {
                name: trait for name, trait in traits.items() if "revision" not in run[name].attrs
            }
            run_setup = replace(setup, space=self._frames(rows[index]).space)
            yield Run(run_setup, 0, 0, tracks, traits, results, {}, True)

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
        frames = self._every_frame().in_window("all")
        if not len(frames):
            raise InputError("No frame of this run has two birds.")
        return frames

    def _every_frame(self) -> Frames:
        if "time" not in self.x.dims:
            raise InputError("This needs a whole run, with its frames along a dimension `time`.")
        for name in self._run_dimensions:
            if self.x.sizes[name] > 1:
                raise InputError(
                    f"This takes one run at a time. Select one, as in .isel({name}=0)."
                )
        return self._frames(self._rows_of_runs().ravel())

    def as_run(self, dataset: xr.Dataset) -> Run:
        """The positions as a flight that was observed, all of whose frames count."""
        frames = self._every_frame()
        setup = replace(self.flight_setup(dataset), window="all")
        tracks = {name: track.T for name, track in frames.tracks.items()}
        results = dict.fromkeys(SETTLING, np.nan)
        known = POSITIONS | SETTLING
        variables = {
            name: known.get(name, Variable(name)).in_units(setup.units) for name in tracks | results
        }
        return Run(setup, 0, 0, tracks, {}, results, variables, has_frames=True)

    def one_frame(self) -> Frames:
        if len(self.space_of_frame) != 1:
            raise InputError(f"it must be one frame, but has the dimensions {self.x.dims}.")
        return self._frames(slice(None))

    @property
    def _units(self) -> dict[str, str]:
        length = " or ".join(dict.fromkeys(space.unit for space in self.spaces))
        time = self.x.coords.get("time", xr.DataArray())
        unit = symbol_of(str(time.attrs.get("units", STEPS if length == PX else "s")))
        is_known = unit in PER_SECOND and time.dtype.kind != "m"
        return {"length": length, "time": unit if is_known else "s"}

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
        space, scale, _, is_model = self.spaces[max(indices, default=0)]
        tracks = {name: track[rows] for name, track in self.tracks.items()}
        # A join gives a model without headings those of another model, as NaN.
        if is_model and space.has_regions and np.isnan(tracks.get("heading", 0)).all():
            del tracks["heading"]
        return Frames(tracks, space, scale)


def aligned(given: Mapping[str, Any]) -> dict[str, xr.DataArray]:
    """The arrays with the dimensions of x, `bird` last. Labelled arrays are matched by label."""
    arrays = {name: _with_birds_last(name, values) for name, values in given.items()}
    like = arrays["x"]
    for name, array in arrays.items():
        if not _is_data_array(given[name]) or not _is_data_array(given["x"]):
            array = array.rename(dict(zip(array.dims, like.dims, strict=False)))
        if array.sizes != like.sizes:
            raise InputError(f"x has shape {dict(like.sizes)}, but {name} has {dict(array.sizes)}.")
        arrays[name] = _reindexed_like(like, array, name).transpose(*like.dims)
    if "heading" in arrays:
        arrays["heading"] = _in_radians(arrays["heading"])
    return arrays


def _is_data_array(values: Any) -> bool:
    return isinstance(values, xr.DataArray)


def _with_birds_last(name: str, values: Any) -> xr.DataArray:
    try:
        if isinstance(values, pd.Series | pd.DataFrame):
            values = _from_pandas(values)
        elif not isinstance(values, xr.DataArray):
            plain = np.ma.asarray(values)
            missing = np.ma.getmaskarray(plain) | pd.isna(plain.data)
            numbers = np.where(missing, np.nan, plain.data).astype(float)
            dimensions = [f"dim_{axis}" for axis in range(numbers.ndim - 1)]
            values = xr.DataArray(numbers, dims=[*dimensions, "bird"] if numbers.ndim else [])
        if values.dtype == object:
            values = values.where(~pd.isna(values.values))
        values = values.astype(float, copy=False)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of numbers: {error}.") from None
    if not values.sizes.get("bird"):
        raise InputError(f"{name} has no birds. They go on the last axis, or a `bird` dimension.")
    if np.isinf(values.values).any():
        raise InputError(f"{name} has an infinite value. For a bird that is absent, use NaN.")
    return values.transpose(..., "bird")  # type: ignore[no-any-return]


def _from_pandas(table: pd.Series | pd.DataFrame) -> xr.DataArray:
    """Convert a pandas table to a DataArray.

    If no axis is called `bird`, the birds are on the last that is not called `time` or `run`.
    """
    table = table.mask(table.isna(), np.nan).astype("Float64").astype(float)
    if isinstance(table, pd.Series) and table.index.nlevels > 1:
        return table.to_xarray().assign_attrs(table.attrs)  # type: ignore[no-any-return]
    names = [axis.name or f"dim_{index}" for index, axis in enumerate(table.axes)]
    free = [index for index, name in enumerate(names) if name not in ("time", "run")]
    if "bird" not in names and free:
        names[free[-1]] = "bird"
    labels = [
        (name, axis.to_flat_index().to_numpy())
        for name, axis in zip(names, table.axes, strict=True)
    ]
    return xr.DataArray(table.to_numpy(), labels, attrs=table.attrs)


def _reindexed_like(like: xr.DataArray, array: xr.DataArray, name: str) -> xr.DataArray:
    for key in like.dims:
        ours, theirs = like.indexes.get(key), array.indexes.get(key)
        if ours is None or theirs is None or ours.equals(theirs):
            continue
        if not (ours.is_unique and theirs.is_unique and ours.isin(theirs).all()):
            raise InputError(f"x and {name} have different labels along {key}.")
        array = array.isel({key: theirs.get_indexer(ours)})
    for key in ("run", "time"):
        ours, theirs = like.coords.get(key), array.coords.get(key)
        if ours is not None and theirs is not None and not ours.variable.equals(theirs.variable):
            raise InputError(
                f"x is of {key} {ours.values}, but {name} is of {key} {theirs.values}."
            )
    return array


def _in_radians(heading: xr.DataArray) -> xr.DataArray:
    unit = str(heading.attrs.get("units", "")).strip().lower()
    if unit in _DEGREES:
        return heading.copy(data=np.radians(heading.values))
    if unit and unit not in _RADIANS:
        raise InputError(f"heading has the units {unit!r}, but must be in radian or degree.")
    # Converting to degrees keeps the `units` attribute, so check the values even if it says radian.
    if (np.abs(heading.values) > 2 * np.pi + 1e-6).any():
        raise InputError(
            "heading goes beyond ±2π. Give radians, anticlockwise from +x, or a DataArray with the "
            "attribute units='degree'."
        )
    return heading
