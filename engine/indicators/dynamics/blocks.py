"""Cuts a flight into blocks of time, in each of which some birds are present throughout."""

from typing import NamedTuple

import numpy as np

from ...core.run import Run
from ...support.arrays import Flags, Ints

BLOCK, SHORTEST_BLOCK = 10, 5  # seconds


class Blocks(NamedTuple):
    starts: Ints
    """The first frame of each block."""
    frames: int
    """The frames in a block."""
    positions: int = 0
    """The positions of the birds that are present throughout their blocks."""


def blocks_of(run: Run, interval: float) -> Blocks:
    """A flight's blocks, for frames that are `interval` seconds apart. It may have none."""
    is_present = ~np.isnan(run.full_track("x") + run.full_track("y"))
    has_company = is_present.sum(axis=0) >= 2
    stretches = np.flatnonzero(np.diff(has_company, prepend=False, append=False)).reshape(-1, 2)
    longest = int(np.diff(stretches).max(initial=0))
    full, shortest = (max(1, round(seconds / interval)) for seconds in (BLOCK, SHORTEST_BLOCK))
    if longest < shortest:
        return Blocks(np.arange(0), shortest)
    usual, short = (
        _blocks(is_present, stretches, frames) for frames in (min(full, longest), shortest)
    )
    # Birds that cross a camera's view may each be seen for less than a usual block.
    return short if short.positions > 2 * usual.positions else usual


def _blocks(is_present: Flags, stretches: Ints, frames: int) -> Blocks:
    """Each stretch's blocks follow one another, from the first start that keeps the most birds."""
    so_far = np.pad(is_present, ((0, 0), (1, 0))).cumsum(axis=1, dtype=np.int32)
    birds_by_start = (so_far[:, frames:] - so_far[:, :-frames] == frames).sum(axis=0)
    parts = []
    for first, end in stretches[np.diff(stretches).ravel() >= frames]:
        count, spare = divmod(end - first, frames)
        choices = first + np.arange(spare + 1)[:, None] + frames * np.arange(count)
        parts.append(choices[birds_by_start[choices].sum(axis=1).argmax()])
    starts = np.concatenate(parts)
    return Blocks(starts, frames, frames * int(birds_by_start[starts].sum()))
