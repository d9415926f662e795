"""What one flight can tell, for Python users: its means with intervals, and its null tests."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import xarray as xr

from ..indicators.measuring import measure_frames
from ..indicators.registry import INDICATORS, Indicator, of_kind, select_indicators
from ..inference.means import FlightMeans
from ..inference.null_models import Method
from ..inference.null_tests import RECIPROCITY, NullResult, NullSettings, compare_with_null
from ..plugins.kernel import refresh_kernels
from ..support.inputs import InputError, invalid_value_message
from ..support.time_series import why_no_interval
from .measure import LabelledPositions, tracks_of, with_space_coordinate

_DEFAULTS = NullSettings()


def null_test(
    run: xr.Dataset,
    *,
    method: Method = _DEFAULTS.method,
    draws: int = _DEFAULTS.draws,
    seed: int = _DEFAULTS.seed,
    frames: int = _DEFAULTS.frames,
    indicators: Iterable[str] | None = None,
    **lengths: Any,
) -> pd.DataFrame:
    """Test whether a flight's indicators are more than chance.

    Parameters
    ----------
    run : xarray.Dataset
        One run with its frames, from `read_tracks`, `simulate` or `load`.
    method : {"rotation", "time_shift"}, optional
        Turn each bird's whole path about the flock's centre, to ask whether the birds are arranged
        at all. Or shift it in time, to ask whether they move together beyond keeping their places.
    draws : int, optional
        How many null flights to make. The least p is 2 / (draws + 1).
    seed : int, optional
        The same seed gives the same draws.
    frames : int, optional
        At most so many evenly spaced frames are used.
    indicators : list of str, optional
        By default, every numeric indicator of a frame. "time_shift" also takes "reciprocity".
    **lengths
        `like`, or any length, as for `measure`.

    Returns
    -------
    pandas.DataFrame
        For each indicator: its `observed` mean, the mean `null` of the draws, the range `null_low`
        to `null_high` that holds 95% of them, and the two-sided `p`.

    Examples
    --------
    >>> run = flocktui.simulate(birds=15, run=0).sel(time=slice(1000, None))
    >>> tests = flocktui.null_test(run, draws=99, frames=10, indicators=["drag_saving"])
    >>> float(tests.p["drag_saving"])
    0.02
    """
    settings = NullSettings.checked(
        {"method": method, "draws": draws, "seed": seed, "frames": frames}
    )
    chosen = _of_frames(indicators, also=[RECIPROCITY])
    if settings.method != "time_shift" and RECIPROCITY in [indicator.name for indicator in chosen]:
        raise InputError(f'{RECIPROCITY} is tested with method="time_shift".')
    results = compare_with_null(_positions(run, lengths).flight(), chosen, settings)
    return _table(results, NullResult._fields, chosen, are_named=indicators is not None)


def flight_means(
    run: xr.Dataset, *, indicators: Iterable[str] | None = None, **lengths: Any
) -> pd.DataFrame:
    """Give a flight's means over time, with 95% intervals that allow for their autocorrelation.

    Parameters
    ----------
    run : xarray.Dataset
        One run with its frames, from `read_tracks`, `simulate` or `load`.
    indicators : list of str, optional
        By default, every numeric indicator of a frame, and for a flight with seconds the measures
        of dynamics.
    **lengths
        `like`, or any length, as for `measure`.

    Returns
    -------
    pandas.DataFrame
        For each indicator: its `mean`, the interval from `low` to `high`, and the number of
        `frames` in which it has a value. If there is no value or no interval, `note` says why.

    Examples
    --------
    >>> run = flocktui.simulate(birds=15, run=0)
    >>> flocktui.flight_means(run.sel(time=slice(0, 10))).note["compactness"]
    'too short to tell'
    """
    with_intervals = [name for name, indicator in INDICATORS.items() if indicator.estimate]
    chosen, positions = _of_frames(indicators, also=with_intervals), _positions(run, lengths)
    frames, flight = positions.flight(), positions.as_run(run)
    if indicators is None and flight.setup.seconds_per_frame:
        chosen += select_indicators(with_intervals)
    means = FlightMeans(frames)
    rows = {
        name: (mean.mean, mean.low, mean.high, mean.runs, why_no_interval(mean))
        for name, column in measure_frames(frames, of_kind(chosen, "frame", "flock")).items()
        if column.dtype.kind != "U"
        for mean in [means.of(column)]
    }
    for indicator in chosen:
        if indicator.estimate:
            mean = indicator.estimate(flight)
            note = indicator.why_no_value(flight) or why_no_interval(mean)
            rows[indicator.name] = mean.mean, mean.low, mean.high, mean.runs, note
    columns = "mean", "low", "high", "frames", "note"
    return _table(rows, columns, chosen, are_named=indicators is not None)


def _positions(run: xr.Dataset, lengths: dict[str, Any]) -> LabelledPositions:
    if not isinstance(run, xr.Dataset):
        raise InputError(invalid_value_message("run", run, "from read_tracks, simulate or load"))
    refresh_kernels()
    like = lengths.pop("like", None)
    return LabelledPositions.of(tracks_of(with_space_coordinate(run)), like, lengths)


def _of_frames(names: Iterable[str] | None, also: Iterable[str] = ()) -> list[Indicator]:
    if names is None:
        return of_kind(select_indicators(window="all"), "frame", "flock")
    chosen = select_indicators(names)
    for indicator in chosen:
        if (indicator.of, indicator.per) != ("frame", "flock") and indicator.name not in also:
            raise InputError(f"{indicator.name} is not a single number for each frame.")
    return chosen


def _table(
    rows: Mapping[str, Any], columns: Iterable[str], chosen: list[Indicator], *, are_named: bool
) -> pd.DataFrame:
    for name in (indicator.name for indicator in chosen):
        if are_named and name not in rows:
            raise InputError(
                f"{name} gives words, which have no mean. For a shape, use share_v and its like."
            )
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="indicator"), list(columns))
