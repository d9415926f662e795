"""Judges the fixes by their speeds: first the whole flock's, and then each single step's."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..support.arrays import Flags, Floats
from ..support.inputs import InputError
from .clock import SMOOTHING
from .fixes import Fixes
from .settings import TrackOptions

_FASTEST_FLOCK = 45  # m/s
_LONGEST_BURST = 5
_FEW_STRAYS, _MOST_STRAYS = 30, 0.1  # a count, and a share of the fixes


def require_flock_speed(fixes: Fixes, interval: float, options: TrackOptions) -> None:
    """Refuse a flock so fast that its positions are likely pixels, or its times wrongly read."""
    table = fixes.table
    lag = max(1, round(SMOOTHING / interval))  # over one short step, noise looks like speed
    bird = table.bird.cat.codes.to_numpy()
    time, x, y = (table[name].to_numpy() for name in ("time", "x", "y"))
    is_one_bird = bird[lag:] == bird[:-lag]
    if not is_one_bird.any():
        return
    distances = np.hypot(x[lag:] - x[:-lag], y[lag:] - y[:-lag])[is_one_bird]
    speed = np.median(distances / (time[lag:] - time[:-lag])[is_one_bird])
    said = f"The birds' median speed is {speed:,.0f} m/s, with a fix every {interval:.3g} s."
    if speed > _FASTEST_FLOCK and options.scale is None:
        raise InputError(
            f"{said} If the positions are not metres, set scale to the metres in one unit, and for "
            "an image also y_down: true. If the times are not seconds, check rate. If the birds "
            "are that fast, set scale all the same, as in scale: 1, and raise max_speed."
        )
    if speed > options.max_speed:
        raise InputError(
            f"{said} Check scale and rate. If the birds are that fast, raise max_speed from "
            f"{options.max_speed:g}."
        )


def leave_out_strays(fixes: Fixes, gaps: dict[str, float], max_speed: float) -> None:
    """Leaves out fixes too far from their track. `gaps` has the longest time that each bridges."""
    table = fixes.table
    bird, time = table.bird.cat.codes.to_numpy(), table.time.to_numpy()
    axes, seconds = [axis for axis in "xyz" if axis in table], np.diff(time)
    squared_steps = sum(np.nan_to_num(np.diff(table[axis])) ** 2 for axis in axes)
    is_impossible = squared_steps > (max_speed * seconds) ** 2
    is_impossible &= np.diff(bird) == 0
    if not is_impossible.any():
        return
    longest = np.array([gaps.get(name, 0) for name in table.bird.cat.categories])[bird[1:]]
    # After a long gap any place can be reached, so the track begins afresh there.
    is_start = (np.diff(bird) != 0) | (seconds > longest) & ~is_impossible
    starts = np.r_[0, np.flatnonzero(is_start) + 1, len(table)]
    places, middle = table[axes].to_numpy(), table[axes].median().to_numpy()
    is_stray: Flags = np.zeros(len(table), bool)
    for index in np.unique(np.searchsorted(starts, np.flatnonzero(is_impossible), "right")):
        first, end = starts[index - 1 : index + 1]
        cuts = [first, *(first + 1 + np.flatnonzero(is_impossible[first : end - 1])), end]
        pieces = [range(*ends) for ends in pairwise(cuts)]
        for piece in _stray_pieces(pieces, time, places, middle, max_speed):
            is_stray[piece.start : piece.stop] = True
    if is_stray.sum() > max(_FEW_STRAYS, _MOST_STRAYS * len(table)):
        raise InputError(
            f"{fixes.where(table.index[is_stray].min())}: this and {is_stray.mean():.0%} of all "
            f"fixes are too far from their bird's track for max_speed, {max_speed:g} m/s. If fixes "
            "share a second, their rows must be in the logger's order. If the tracks are just "
            "noisy, raise max_speed."
        )
    fixes.leave_out(is_stray, f"too far from the bird's track for max_speed, {max_speed:g} m/s")


def _stray_pieces(
    pieces: list[range], time: Floats, places: Floats, middle: Floats, max_speed: float
) -> Iterator[range]:
    """The stray pieces of a track, which falls into pieces at its impossible steps.

    Long pieces are trusted. A short one is kept only if it joins the trusted pieces around it, as
    the good fixes between two strays do. Without a long piece, the one nearest to the middle of all
    tracks is trusted.
    """

    def joins(before: range | None, after: range | None) -> bool:
        if not (before and after):
            return True
        seconds = time[after[0]] - time[before[-1]]
        return bool(_length(places[after[0]] - places[before[-1]]) <= max_speed * seconds)

    trusted = [piece for piece in pieces if len(piece) > _LONGEST_BURST] or [
        min(pieces, key=lambda piece: (len(piece) == 1, _length(places[piece[0]] - middle)))
    ]
    upcoming, before = iter(trusted), None
    after: range | None = next(upcoming)
    for piece in pieces:
        if piece is after:
            before, after = piece, next(upcoming, None)
            continue
        is_lone = len(piece) == 1 and piece is not pieces[0] and piece is not pieces[-1]
        if is_lone or not (joins(before, piece) and joins(piece, after)):
            yield piece


def _length(steps: Floats) -> Floats:
    """The length of each step. An unknown height adds nothing."""
    return np.asarray(np.sqrt(np.nansum(steps**2, axis=-1)))
