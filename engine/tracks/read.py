"""Builds a run from tables of fixes."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ..core.run import Run
from ..core.setup import Observation, observed_setup
from ..core.variables import POSITIONS, SETTLING
from ..support.arrays import Columns, Floats
from ..support.inputs import InputError
from .cleaning import clean
from .clock import resampled, ticks, to_seconds, velocity
from .fixes import Fixes, read_fixes
from .settings import TrackOptions

_GAP = 5  # the default longest_gap, in intervals between fixes
_MOST_BIRDS = 5000
_TOO_FAST = 100  # m/s
_UNITS_HINT = (
    "Are the times in seconds (if not, set rate), and the positions in metres (if they are "
    "degrees, set columns: {lon: NAME, lat: NAME})?"
)


def read_flight(name: str, given: list[Path] | pd.DataFrame, options: TrackOptions) -> Run:
    try:
        fixes = read_fixes(given, options)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from None
    rows = len(fixes.table)
    clean(fixes, options.rate)
    interval = to_seconds(fixes, options.rate)
    _leave_out_short_tracks(fixes, options.shortest, interval)
    birds = sorted(fixes.table.bird.unique(), key=_natural_sort_key)
    if len(birds) > _MOST_BIRDS:
        raise InputError(
            f"There are {len(birds):,} birds, but may be at most {_MOST_BIRDS:,}. To leave out "
            "scraps of tracks, raise shortest."
        )
    clock = ticks(fixes, interval, len(birds))
    tracks = _resample_tracks(fixes, birds, clock, interval, options)
    used = ", ".join(f"{role} from {header}" for role, header in fixes.headers.items())
    notes = [
        f"Read {rows:,} rows: {used}.",
        f"{len(birds):,} bird{'s' * (len(birds) > 1)}, every {interval:.6g} s for "
        f"{clock[-1]:,.1f} s.",
        *fixes.notes,
    ]
    observation = Observation(birds=birds, interval=interval, notes=notes)
    setup = observed_setup(name, len(clock) - 1, options.space, observation)
    variables = {
        key: (POSITIONS | SETTLING)[key].in_units(setup.units) for key in (*tracks, *SETTLING)
    }
    return Run(setup, 0, 0, tracks, {}, dict.fromkeys(SETTLING, np.nan), variables, True)


def _natural_sort_key(name: str) -> tuple[list[str], str]:
    return [part.zfill(30) if part.isdecimal() else part for part in re.split(r"(\d+)", name)], name


def _leave_out_short_tracks(fixes: Fixes, shortest: float, interval: float) -> None:
    table = fixes.table
    times = table.groupby("bird", observed=True).time
    length = times.transform("max") - times.transform("min")
    is_short = length < shortest - 1e-9
    if is_short.all():
        raise InputError(
            f"The longest track lasts {length.max():.3g} s, with a fix every {interval:.3g} s, and "
            f"shortest is {shortest:g} s. Lower that, or if the times are not seconds, set rate."
        )
    names = sorted(table.bird[is_short].unique(), key=_natural_sort_key)
    fixes.leave_out(
        is_short, f"they are of tracks shorter than {shortest:g} s ({_first_few(names)})"
    )


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def _resample_tracks(
    fixes: Fixes, birds: list[str], clock: Floats, interval: float, options: TrackOptions
) -> Columns:
    table, gap = fixes.table, options.longest_gap or _GAP * interval
    if "z" in table and table.z.isna().all():
        table = table.drop(columns="z")
        fixes.notes.append("No row has a height.")
    axes = [axis for axis in "xyz" if axis in table]
    tracks = {name: np.empty((len(birds), len(clock))) for name in (*axes, "heading")}
    speeds = np.empty_like(tracks["x"])
    for name, own in table.groupby("bird", observed=True):
        row, time = birds.index(name), own.time.to_numpy()
        track = {axis: resampled(time, own[axis].to_numpy(), clock, interval, gap) for axis in axes}
        vx, vy = velocity(track, interval)
        speeds[row] = np.hypot(vx, vy)
        for key, values in (track | {"heading": np.arctan2(vy, vx)}).items():
            tracks[key][row] = values
    flying = speeds >= options.min_speed
    if np.isnan(speeds).all():
        raise InputError(f"No two fixes of a bird are within longest_gap, {gap:g} s. Raise that.")
    if not flying.any():
        raise InputError(
            f"No bird flies: the fastest makes {np.nanmax(speeds):.2g} m/s, and min_speed is "
            f"{options.min_speed:g}. {_UNITS_HINT}"
        )
    placed, heights = ~np.isnan(tracks["x"]), tracks.get("z", tracks["x"])
    for which, words in (
        (~placed, f"are outside a bird's track, or in a gap of over {gap:g} s, so it is absent"),
        (placed & np.isnan(speeds), "stand alone and have no heading, so the bird is absent"),
        (
            speeds < options.min_speed,
            f"are slower than {options.min_speed:g} m/s, so the bird is absent",
        ),
        (flying & np.isnan(heights), "have no height, so their frames are measured from above"),
        (speeds > _TOO_FAST, f"are faster than {_TOO_FAST} m/s, and were kept. {_UNITS_HINT}"),
    ):
        if which.any():
            count = f"{which.sum():,} of {which.size:,} positions"
            fixes.notes.append(f"{count} {words}{'' if words.endswith('?') else '.'}")
    if grounded := [bird for bird, own in zip(birds, flying, strict=True) if not own.any()]:
        fixes.notes.append(f"Never in the air: {_first_few(grounded)}.")
    for values in tracks.values():
        values[~flying] = np.nan
    return tracks
