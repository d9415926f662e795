"""Decides how many units of a numeric time make a second, and refuses to guess."""

import math

import numpy as np

from ..support.inputs import InputError
from .fixes import Fixes
from .layout import ROW_ORDER
from .units import name_and_unit, stated_rate, words_of

_SKIPPED = 40  # from 101459 to 101500, a count skips so many
_LAST_DAY = 80_000  # in the year 2119
_LONGEST_STEP_IN_DAYS = 9e-4  # 78 s. As seconds, it would be over 1,000 frames a second.


def units_per_second(header: str, rate: float | None) -> float:
    stated = stated_rate(header)
    if stated and not math.isnan(stated):
        if rate and not math.isclose(rate, stated):
            raise InputError(
                f"rate is {rate:g}, but the column {header} says that {stated:g} of its units make "
                "a second. rate is not how often a bird has a fix, so leave it out."
            )
        return stated
    if rate or (stated is None and name_and_unit(header, "time")[0] in ("time", "t")):
        return rate or 1
    if header == ROW_ORDER:
        raise InputError(
            "There is no column of times, so each row is a frame. Set rate to the number of frames "
            "in a second."
        )
    raise InputError(
        f"The times, from {header}, are numbers in no known unit. Set rate to how many make a "
        "second: the frame rate for frames, 1 for seconds, or 1000 for milliseconds."
    )


def are_shared_seconds(fixes: Fixes) -> bool:
    """Whether numeric times say that they are seconds, and most fixes share a whole one."""
    table = fixes.table
    if stated_rate(fixes.headers["time"]) != 1 or (table.time % 1 > 0).any():
        return False
    return bool(table.duplicated(["bird", "time"]).mean() > 1 / 3)


def require_no_hhmmss(fixes: Fixes) -> None:
    """Refuse numbers such as 101459 and 101500, which are times of day one second apart."""
    header = fixes.headers["time"]
    if stated_rate(header) is not None or "frame" in words_of(header):
        return
    times = np.unique(fixes.table.time[np.isfinite(fixes.table.time)])
    is_valid = (times >= 0) & (times < 240_000) & (times % 100 < 60) & (times % 10_000 < 6000)
    if len(times) < 3 or not is_valid.all():
        return
    steps = np.diff(times // 10_000 * 3600 + times // 100 % 100 * 60 + times % 100)
    is_next_minute = (np.diff(times) > _SKIPPED) & (steps <= 2 * np.median(steps))
    is_midnight = times[0] + 235_960 - times[-1] <= 2 * np.median(steps)
    if np.median(steps) < 30 and (is_next_minute.any() or is_midnight):
        step = is_next_minute.argmax() if is_next_minute.any() else -1
        label = fixes.table.index[fixes.table.time == times[step + 1]][0]
        fraction = ".%f" if (times % 1).any() else ""
        raise InputError(
            f"{fixes.where(label)}: {header} steps from {times[step]:.10g} to "
            f"{times[step + 1]:.10g}, as hours, minutes and seconds do. If it is those, set "
            f'time_format: "%H%M%S{fraction}". If it is seconds, add (s) to '
            "the column's name."
        )


def require_no_serial_dates(fixes: Fixes, rate: float | None) -> None:
    """Refuse numbers such as 44044.41667, which is how a spreadsheet holds a date and a time."""
    header, table = fixes.headers["time"], fixes.table
    is_stated = stated_rate(header) is not None or (rate is not None and rate < 1)
    if is_stated or not table.time.between(0, _LAST_DAY).any():
        return
    steps = table.time.groupby(table.bird, observed=True).diff().abs()
    if steps[steps > 0].median() < _LONGEST_STEP_IN_DAYS:
        raise InputError(
            f"The times, from {header}, look like Excel's serial dates, which count days. If they "
            "are, add (days) to the column's name. If they are seconds, add (s)."
        )
