"""Resamples all birds' tracks to common times, and estimates their velocities."""

import math
from datetime import timedelta

import numpy as np

from ..core.setup import Pause
from ..support.arrays import Columns, Floats
from ..support.inputs import InputError, counted
from .fixes import Fixes, first_few

SMOOTHING = 0.5  # seconds
_GAP = 5  # the default longest_gap, in intervals between a bird's fixes
_FEWEST_STEPS = 3
_UNEVEN, _NEGLIGIBLE = 0.3, 1e-6  # as shares of the median step
_LONGEST_PAUSE, _KEPT_OF_A_PAUSE = 5000, 3  # frames, and seconds
_TOLERANCE = 0.01  # as a share of the interval: a fix this near to a frame's time counts as at it


def to_seconds(fixes: Fixes) -> float:
    """Convert the times to seconds since the first fix, and return the usual interval."""
    table = fixes.table
    steps = table.groupby("bird", observed=True).time.diff()
    if steps.isna().all():
        raise InputError(
            "No bird has two fixes. Say which column names the birds, with columns: {bird: NAME}, "
            "or with {bird: none} that each file is one."
        )
    # A large time, such as seconds since 1970, has few exact decimals as a float.
    digits = min(12, -math.ceil(math.log10(2 * np.spacing(table.time.abs().max()))))
    per_second = fixes.per_second
    first = fixes.time_zero = table.time.min()
    start = f"where {fixes.headers['time']} is {first:.15g}"
    start = fixes.origin.after(first) if fixes.origin else start
    fixes.notes.insert(0, f"Time 0 is {start}.")
    fixes.table = table.assign(time=(table.time - first).round(digits) / per_second)
    # Rounded times make the steps alternate, as between 33 and 34 ms. By their median, the frames
    # would drift off the fixes, and interpolating would then smooth the tracks.
    median = steps.median()
    usual = steps[(steps - median).abs() <= _UNEVEN * median].mean()
    usual = usual if abs(usual - median) > _NEGLIGIBLE * median else median
    return float(round(usual, digits) or usual) / per_second


def longest_gaps(fixes: Fixes, interval: float, longest_gap: float | None) -> dict[str, float]:
    """For each bird, the longest time without a fix that its track bridges."""
    birds = fixes.table.bird
    steps = fixes.table.time.groupby(birds, observed=True).diff().groupby(birds, observed=True)
    usual_steps = steps.median().where(steps.count() >= _FEWEST_STEPS, interval)
    slow = usual_steps[usual_steps > 1.5 * interval]
    if len(slow):
        fixes.notes.append(
            f"Interpolated between fixes that are up to {slow.max():,.4g} s apart as a rule: "
            f"{first_few(list(slow.index))}."
        )
    return {bird: longest_gap or _GAP * step for bird, step in usual_steps.items()}


def count_frames(fixes: Fixes, interval: float) -> int:
    return math.floor(float(fixes.table.time.max()) / interval + _TOLERANCE) + 1


def ticks(fixes: Fixes, interval: float, longest_gap: float) -> tuple[Floats, list[Pause]]:
    """The frames' times, and the long pauses without any fix, whose empty frames are left out."""
    # Enough empty frames stay that no lag or difference reaches across a pause.
    kept = max(2, math.ceil(_KEPT_OF_A_PAUSE / interval))
    frames = np.unique((fixes.table.time.to_numpy() / interval).astype(np.int64))
    steps = np.diff(frames)
    before = np.flatnonzero(steps > max(_LONGEST_PAUSE + kept, longest_gap / interval + 2))
    starts = [0, *frames[before + 1]]
    ends = [*(frames[before] + 2 + kept), count_frames(fixes, interval)]
    parts = [np.arange(start, end) for start, end in zip(starts, ends, strict=True)]
    resuming = np.cumsum(list(map(len, parts)))
    pauses = [
        Pause(int(frame), int(start - end))
        for frame, end, start in zip(resuming, ends, starts[1:], strict=False)
    ]
    if pauses:
        fixes.notes.append(
            f"Kept no frames for {counted(len(pauses), 'long pause')} without any fix, the "
            f"longest of {duration_text(steps.max() * interval)}."
        )
    return np.concatenate(parts) * interval, pauses


def duration_text(seconds: float) -> str:
    return str(timedelta(seconds=round(min(1e12, seconds))))


def resampled(time: Floats, values: Floats, clock: Floats, interval: float, gap: float) -> Floats:
    """Interpolate values linearly at the times in `clock`.

    The result is NaN before the first value, after the last, and in gaps longer than `gap`.
    """
    time, values = time[~np.isnan(values)], values[~np.isnan(values)]
    if not len(time):
        return clock * np.nan
    tolerance = _TOLERANCE * interval
    after = np.searchsorted(time, clock - tolerance).clip(max=len(time) - 1)
    is_on_a_fix = np.abs(time[after] - clock) <= tolerance
    is_between = (clock > time[0]) & (clock < time[-1])
    is_between &= time[after] - time[after - 1] <= gap + tolerance
    return np.where(is_on_a_fix | is_between, np.interp(clock, time, values), np.nan)


def velocity(track: Columns, interval: float) -> tuple[Floats, Floats]:
    """The velocity in x and y, by differences over about half a second, never across a gap.

    Time is the last axis. A frame with a gap on both sides gets NaN.
    """
    frame, absent = np.arange(track["x"].shape[-1]), np.isnan(track["x"])
    half_window = max(1, round(SMOOTHING / 2 / interval))
    first = np.maximum.accumulate(np.where(absent, frame + 1, 0), axis=-1)
    last = np.minimum.accumulate(np.where(absent, frame - 1, frame[-1])[..., ::-1], axis=-1)
    early = np.maximum(frame - half_window, first).clip(max=frame[-1])
    late = np.minimum(frame + half_window, last[..., ::-1]).clip(min=0)
    seconds = np.where(late > early, (late - early) * interval, np.nan)
    vx, vy = (
        (np.take_along_axis(track[axis], late, -1) - np.take_along_axis(track[axis], early, -1))
        / seconds
        for axis in "xy"
    )
    return vx, vy
