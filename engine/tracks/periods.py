"""Picks one period from a long recording, and lists the periods in which birds fly."""

import math
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from ..support.inputs import InputError, counted, error_context, invalid_value_message
from .fixes import Fixes
from .settings import Period
from .times import clock_times

_DAY = 86_400  # seconds
_SHORTEST_REST = 600  # seconds. A shorter break in the flying does not end a period.
_MOST_LISTED, _FEWEST_FIXES = 10, 6
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def is_within(fixes: Fixes, period: Period) -> pd.Series:
    """Which fixes lie in the period. The table's times must still be as they were read."""
    with error_context("period"):
        start, end = period
        if isinstance(start, str) and isinstance(end, str):
            low, high = _of_clock_times(fixes, start, end)
        else:
            low, high = (fixes.first_time + float(seconds) * fixes.per_second for seconds in period)
        if high < low:
            raise InputError("it ends before it starts.")
    slack = 1e-6 * fixes.per_second
    return fixes.table.time.between(low - slack, high + slack)


def _of_clock_times(fixes: Fixes, start: str, end: str) -> tuple[float, float]:
    """The ends in the table's time. A date alone stands for the whole of that day."""
    origin = fixes.origin
    if origin is None:
        raise InputError("these tracks have no clock times. Give seconds from the first fix.")
    texts = [_with_clock(start, "0:00"), _with_clock(end, "23:59:59.999")]
    if any(re.match(r"\d+[-./]", text) and not _DATE.match(text) for text in texts):
        raise InputError("write dates with the year first, as in 2020-06-01 10:00:00.")
    try:
        typed = clock_times(pd.Series(texts), None, str)
    except InputError:  # its advice is for a column of times
        wanted = "clock times such as 2020-06-01 10:00, or with a zone 2020-06-01 10:00 +02:00"
        raise InputError(invalid_value_message("it", [start, end], wanted)) from None
    if origin.was_converted and not typed.origin.has_zone:
        example = f"[{texts[0]} +02:00, {_with_clock(end, '23:59:59')} +02:00]"
        raise InputError(f"the tracks are not in UTC, so name their zone, as in {example}.")
    if typed.origin.was_converted and not origin.has_zone:
        raise InputError("the tracks name no zone, so write the times as they are in the file.")
    low, high = typed.seconds + (typed.origin.moment - origin.moment).total_seconds()
    if typed.origin.has_date and not origin.has_date:
        raise InputError("these tracks have no clear dates. Leave the dates out, or give seconds.")
    if not typed.origin.has_date:
        if _usual_times(fixes).max() - fixes.first_time > _DAY:
            raise InputError("the tracks span more than a day, so give the dates too.")
        high += _DAY * (high < low)  # it passes midnight
        days = math.ceil((fixes.first_time - high) / _DAY)
        low, high = low + days * _DAY, high + days * _DAY
    return low, high


def _with_clock(text: str, clock: str) -> str:
    return f"{text} {clock}" if _DATE.fullmatch(text) else text


def first_time(fixes: Fixes) -> float:
    return float(_usual_times(fixes).min())


def _usual_times(fixes: Fixes) -> pd.Series:
    """The times of a table that is not yet cleaned, without those of fixes that will not count."""
    table = fixes.table
    is_placed = table.filter(["x", "lon"]).notna().any(axis=1)
    table = table.loc[is_placed & ~table.marked & np.isfinite(table.time), ["bird", "time"]]
    return table.time[~_are_stray(fixes, table)]


def leave_out_stray_times(fixes: Fixes) -> None:
    why = "its time is over a day from those of all other fixes"
    fixes.leave_out(_are_stray(fixes, fixes.table), why)


def _are_stray(fixes: Fixes, table: pd.DataFrame) -> pd.Series:
    """Which fixes, if few, are days from all others, as when a logger's clock is not set."""
    none, day = pd.Series(False, table.index), _DAY * fixes.per_second
    if not table.time.max() - table.time.min() > day:
        return none
    group = (table.time.sort_values().diff() > day).cumsum()
    sizes = table.groupby([group, table.bird], observed=True).time.transform("size")
    is_stray = sizes.groupby(group).transform("max") < _FEWEST_FIXES
    are_few = fixes.are_few(is_stray.reindex(fixes.table.index, fill_value=False))
    return is_stray if are_few else none


def period_advice(fixes: Fixes, gaps: dict[str, float], min_speed: float) -> str:
    """The longest periods in which birds fly, as the setting `period` takes them.

    The table must be in metres and seconds. `gaps` has the longest time that each track bridges.
    """
    table = fixes.table
    steps = table.groupby("bird", observed=True)[["time", "x", "y"]].diff()
    is_flying = np.hypot(steps.x, steps.y) >= min_speed * steps.time
    is_flying &= steps.time <= table.bird.map(gaps).astype(float)
    flown = table[is_flying].assign(start=table.time - steps.time).sort_values("start")
    if flown.empty:
        return f"No bird flies at min_speed, {min_speed:g} m/s."
    number = (flown.start - flown.time.cummax().shift() > _SHORTEST_REST).cumsum()
    periods = flown.groupby(number).agg(
        start=("start", "min"), end=("time", "max"), birds=("bird", "nunique"), fixes=("x", "size")
    )
    listed = periods.nlargest(_MOST_LISTED, "fixes").sort_index()
    lines = [
        f"  period: [{_text(fixes, start, math.floor)}, {_text(fixes, end, math.ceil)}]"
        f"  # {counted(birds, 'bird')}"
        for start, end, birds, _ in listed.itertuples(index=False)
    ]
    which = "" if len(listed) == len(periods) else f", of which these {len(listed)} are the largest"
    heading = f"Birds fly in {counted(len(periods), 'period')}{which}. Pick one with a setting:"
    return "\n".join([heading, *lines])


def _text(fixes: Fixes, seconds: float, to_whole: Callable[[float], int]) -> str:
    as_read = fixes.time_zero + seconds * fixes.per_second
    if fixes.origin and fixes.origin.has_date:
        return fixes.origin.after(to_whole(round(as_read, 6)))
    return str(to_whole(round((as_read - fixes.first_time) / fixes.per_second, 6)))
