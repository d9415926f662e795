"""Reduces the fixes to one for each bird and time, in metres, and notes what is left out."""

import numpy as np
import pandas as pd
from pyproj import Proj

from ..support.inputs import InputError
from .fixes import AXES, Fixes

FARTHEST_KM = 2000
"""The furthest that a fix may be from the middle of the tracks.

At this distance the map projection stretches lengths by under 2%.
"""


def clean(fixes: Fixes, rate: float | None) -> None:
    table = fixes.table
    axes = [axis for axis in AXES if axis in table]
    table["is_placed"] = table[[axis for axis in axes if axis != "z"]].notna().all(axis=1)
    for role, is_empty in (("bird", table.bird == ""), ("time", table.time.isna())):
        for label in table.index[is_empty & table.is_placed & table.visible][:1]:
            raise InputError(f"{fixes.where(label)}: {fixes.headers.get(role, role)} is empty.")
    for label in table.index[table.bird.str.contains("\N{REPLACEMENT CHARACTER}")][:1]:
        raise InputError(f"{fixes.where(label)}: the bird's name is not UTF-8. Save as CSV UTF-8.")
    if rate and fixes.has_clock_times and not (table.time % 1 > 0).any():
        _spread_over_seconds(fixes, rate, axes)
    fixes.leave_out(~fixes.table.visible, "they are marked as not visible")
    fixes.leave_out(~fixes.table.is_placed, "they have no position")
    fixes.table = fixes.table.sort_values(["bird", "time"], kind="stable")
    _drop_duplicates(fixes, axes)
    if "lon" in axes:
        _project(fixes)


def _spread_over_seconds(fixes: Fixes, rate: float, axes: list[str]) -> None:
    """Give the fixes that share a second evenly spaced times within it, in the order of the rows.

    Some loggers write the time in whole seconds, so only the order of the rows gives the fraction.
    """

    def sizes() -> pd.Series:
        return fixes.table.groupby(["bird", "time"], observed=True).row.transform("size")

    if not (sizes() > 1).any():
        return
    repeats = fixes.table.duplicated(["bird", "time", *axes]) & (sizes() > rate)
    fixes.leave_out(repeats, "they repeat another")
    table, size = fixes.table, sizes()
    for label in table.index[size > rate][:1]:
        raise InputError(
            f"{fixes.where(label)}: {size[label]:.0f} fixes of one bird share this second, but "
            f"rate is {rate:g}."
        )
    step = np.sign(table.groupby(["source", "bird"], observed=True).time.diff())
    direction = np.sign(step.groupby([table.source, table.bird], observed=True).transform("sum"))
    for label in table.index[step * direction < 0][:1]:
        raise InputError(
            f"{fixes.where(label)} is out of order, so the order of the fixes that share a second "
            "cannot be told."
        )
    rank = table.groupby(["bird", "time"], observed=True).cumcount()
    rank = rank.where(direction >= 0, size - 1 - rank)
    seconds = pd.MultiIndex.from_arrays([table.bird, table.time])
    before, after = (
        pd.MultiIndex.from_arrays([table.bird, table.time + by]).isin(seconds) for by in (-1, 1)
    )
    # A track that begins within a second has that second's last fixes.
    fixes.table = table.assign(time=table.time + (rank + (rate - size) * (after & ~before)) / rate)
    fixes.notes.append(f"Spread the fixes that share a second over it, at {rate:g} a second.")
    fixes.leave_out(
        (size < int(rate)) & before & after, "their second lacks a fix, so their times are unknown"
    )


def _drop_duplicates(fixes: Fixes, axes: list[str]) -> None:
    """Drop repeated fixes, and refuse a bird that is in two places at one time."""

    def same_as_previous(names: list[str]) -> pd.Series:
        now = fixes.table[names]
        before = now.shift()
        return ((now == before) | (now.isna() & before.isna())).all(axis=1)

    is_repeat = same_as_previous(["bird", "time"])
    if not is_repeat.any():
        return
    for index in np.flatnonzero(is_repeat & ~same_as_previous(axes))[:1]:
        first, second = fixes.table.index[index - 1 : index + 1]
        advice = ["If several fixes share each second, set rate."] * fixes.has_clock_times
        advice.append("If these are two birds, say which column names them: columns: {bird: NAME}")
        raise InputError(
            f"{fixes.where(second)}: the bird {fixes.table.bird[second]} is in two places at one "
            f"time, here and at {fixes.where(first)}. {' '.join(advice)}"
        )
    fixes.leave_out(is_repeat, "they repeat another")


def _project(fixes: Fixes) -> None:
    table = fixes.table
    for axis, most in (("lat", 90), ("lon", 360)):
        for label in table.index[table[axis].abs() > most][:1]:
            raise InputError(
                f"{fixes.where(label)}: {fixes.headers[axis]} is {table[axis][label]:g}, which is "
                f"beyond {most}°. Are longitude and latitude swapped, or not in degrees?"
            )
    # Take the median about the circular mean, so that a flight across 180° is centred there.
    around = np.degrees(np.angle(np.exp(1j * np.radians(table.lon)).sum()))
    lon = round(float(around + np.median((table.lon - around + 180) % 360 - 180)), 5)
    lat = round(float(table.lat.median()), 5)
    projection = Proj(proj="aeqd", lon_0=lon, lat_0=lat, datum="WGS84")
    x, y = projection(table.lon.to_numpy(), table.lat.to_numpy())
    distance = np.hypot(x, y) / 1000
    if distance.max() > FARTHEST_KM:
        raise InputError(
            f"{fixes.where(table.index[distance.argmax()])} is {distance.max():,.0f} km from the "
            f"middle of the tracks, but may be at most {FARTHEST_KM:,}. Delete it if it is a stray "
            "fix, or make each leg of the journey a set of its own."
        )
    fixes.table = table.drop(columns=["lon", "lat"]).assign(x=x, y=y)
    fixes.notes.append(f"x and y are metres east and north of latitude {lat}, longitude {lon}.")
