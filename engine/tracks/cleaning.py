"""Reduces the fixes to one for each bird and time, in metres, and notes what is left out."""

import numpy as np
import pandas as pd

from ..support.inputs import InputError
from .columns import AXES, MOVEBANK_BIRDS
from .fixes import Fixes, first_few
from .projection import project
from .settings import TrackOptions
from .units import name_and_unit

_SAME_PLACE = 5  # metres
_MIN_CONFIDENCE = 0.6
"""The default min_confidence, as in DeepLabCut's pcutoff and movement's filter_by_confidence."""
_FEW_REPEATS = 0.2  # as a share of a bird's fixes


def clean(fixes: Fixes, options: TrackOptions) -> None:
    """Leaves out the fixes that cannot be used, and puts the table in order of bird and time."""
    axes = [axis for axis in AXES if axis in fixes.table]
    if name_and_unit(fixes.headers.get("bird", ""), "bird")[0] in MOVEBANK_BIRDS:
        fixes.leave_out(fixes.table.bird.isin(["", "NA"]), "the tag was on no bird")
    table = fixes.table
    table["is_placed"] = table[[axis for axis in axes if axis != "z"]].notna().all(axis=1)
    for role in ("bird", "time"):
        _leave_out_empty(fixes, role)
    table = fixes.table
    is_garbled = table.bird.str.contains("\N{REPLACEMENT CHARACTER}")
    if is_garbled.any():
        label = is_garbled.idxmax()
        raise InputError(f"{fixes.where(label)}: the bird's name is not UTF-8. Save as CSV UTF-8.")
    if options.rate and fixes.are_whole_seconds:
        _spread_over_seconds(fixes, options.rate, axes)
    fixes.leave_out(fixes.table.marked, "marked as an outlier, or as not visible")
    fixes.leave_out(~fixes.table.is_placed, "no position")
    if "confidence" in fixes.table:
        _leave_out_unsure(fixes, options.min_confidence)
    fixes.leave_out(np.isinf(fixes.table[["time", *axes]]).any(axis=1), "an infinite value")
    fixes.table = fixes.table.drop(columns=["marked", "is_placed", "confidence"], errors="ignore")
    fixes.table = fixes.table.sort_values(["bird", "time"], kind="stable")
    if lost := sorted(set(fixes.table.bird.cat.categories) - {*fixes.table.bird.unique(), ""}):
        fixes.notes.append(f"No fix is left of {first_few(lost)}.")
    if "lon" in axes:
        project(fixes)
    _drop_repeats(fixes, options.wingspan)


def _leave_out_empty(fixes: Fixes, role: str) -> None:
    """Leaves out the few fixes whose cell for this role is empty, and refuses many.

    A few empty cells are flaws. Many may mean "as above", which only the user can tell.
    """
    table, header = fixes.table, fixes.headers.get(role, role)
    is_empty = table.bird == "" if role == "bird" else table.time.isna()
    is_empty &= table.is_placed & ~table.marked
    if not fixes.are_few(is_empty):
        raise InputError(
            f"{fixes.where(is_empty.idxmax())}: {header} is empty, as it is for "
            f"{is_empty.sum():,} fixes. Fill it in on every row."
        )
    fixes.leave_out(is_empty, f"{header} is empty")


def _leave_out_unsure(fixes: Fixes, given: float | None) -> None:
    """Leaves out fixes with a low score, which a tracker gives where it could not see the bird."""
    scores, least = fixes.table.confidence, _MIN_CONFIDENCE if given is None else given
    if not (scores > 0).any():  # the tracker gave none
        return
    is_unsure = scores < least
    if given is None and is_unsure.mean() > 1 / 2:
        raise InputError(
            f"{is_unsure.mean():.0%} of the fixes have a confidence under {least:g}, and their "
            f"median is {scores.median():.2g}. Set min_confidence to what suits this tracker, or "
            "to 0 to keep them all."
        )
    fixes.leave_out(is_unsure, f"a confidence under min_confidence, {least:g}")


def _spread_over_seconds(fixes: Fixes, rate: float, axes: list[str]) -> None:
    """Give the fixes that share a second evenly spaced times within it, in the order of the rows.

    Some loggers write the time in whole seconds, so only the order of the rows gives the fraction.
    """

    def sizes() -> pd.Series:
        return fixes.table.groupby(["bird", "time"], observed=True).row.transform("size")

    if not (sizes() > 1).any():
        return
    repeats = fixes.table.duplicated(["bird", "time", *axes]) & (sizes() > rate)
    fixes.leave_out(repeats, "a repeat of another fix")
    table, size = fixes.table, sizes()
    if not fixes.are_few(table.groupby(["bird", "time"], observed=True).cumcount() >= int(rate)):
        label = (size > rate).idxmax()
        raise InputError(
            f"{fixes.where(label)}: {size[label]:.0f} fixes of one bird share this second, but "
            f"rate is {rate:g}."
        )
    fixes.leave_out(size > rate, "in a second with a fix too many, so of unknown time")
    table, size = fixes.table, sizes()
    step = np.sign(table.groupby(["source", "bird"], observed=True).time.diff())
    direction = np.sign(step.groupby([table.source, table.bird], observed=True).transform("sum"))
    is_out_of_order = step * direction < 0
    if is_out_of_order.any():
        label = is_out_of_order.idxmax()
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
        (size < int(rate)) & before & after, "in a second that lacks a fix, so of unknown time"
    )


def _drop_repeats(fixes: Fixes, wingspan: float) -> None:
    """Of a bird's fixes at one time, keep the first, or none if they are in different places."""
    table = fixes.table
    bird = table.bird.cat.codes.to_numpy()
    is_repeat = np.r_[False, (np.diff(bird) == 0) & (np.diff(table.time) == 0)]
    if not is_repeat.any():
        return
    firsts = np.maximum.accumulate(np.where(is_repeat, 0, np.arange(len(table))))
    places = table[[axis for axis in "xyz" if axis in table]].to_numpy()
    distance = np.sqrt(np.nansum((places - places[firsts]) ** 2, axis=1))
    # Two birds under one name are also near each other, but they are so at most times.
    is_apart = distance > wingspan / 4
    is_habit = np.bincount(bird, is_apart) > np.maximum(2, _FEW_REPEATS * np.bincount(bird))
    is_elsewhere = distance > _SAME_PLACE
    is_refused = is_apart & is_habit[bird] | is_elsewhere & (not fixes.are_few(is_elsewhere))
    if is_refused.any():
        index = is_refused.argmax()
        first, second = table.index[[firsts[index], index]]
        also = "" if fixes.has_clock_times else ", and end the name of the times with (s)"
        advice = (
            f"If several fixes share each second, set rate{also}. If these are two birds, say "
            "which column names them: columns: {bird: NAME}, or {bird: none} for a file each."
        )
        raise InputError(
            f"{fixes.where(second)}: the bird {table.bird[second]} is in two places at one time, "
            f"{distance[index]:,.1f} m apart, here and at {fixes.where(first)}. {advice}"
        )
    is_in_doubt = np.isin(firsts, firsts[is_elsewhere])
    fixes.leave_out(is_in_doubt, "the bird is in two places at that time")
    farthest = distance[~is_in_doubt].max()
    fixes.leave_out(
        is_repeat[~is_in_doubt], f"the time of an earlier fix, at most {farthest:.2g} m from it"
    )
