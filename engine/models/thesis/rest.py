"""Skips the turns of birds that are sure to hold (stay put) again.

Whether a bird holds depends only on the birds ahead of it, so it holds again unless one of them has
moved. A bird that is on its station or has a clear view depends only on the birds within reach in
x: its region and the birds beside it lie there, and a gap that it is inside is always visible.

So the plane is divided into columns, and each move records its y in the columns around it. A
resting bird watches its own column, or all columns. Columns are hashed into a fixed number of
slots. A hash collision can only wake a bird needlessly.
"""

import math
from typing import NamedTuple

import numpy as np

from ...support.arrays import Floats, Ints
from ...support.jit import compiled, inlined, unsigned
from .geometry import Geometry
from .rules import Rule

_AWAKE, _ANYWHERE, _COLUMNS = 0, 1, 2
"""Slot indices: a slot that always wakes its birds, a slot for all moves, and the first column."""


class RecentMoves(NamedTuple):
    this_step: Floats
    """For each slot, the largest y from or to which a bird moved."""
    last_step: Floats
    watched: Ints
    """The slot that each bird watches, indexed by the bird's number."""


@compiled
def all_awake(birds: int) -> RecentMoves:
    columns = 4
    while columns < birds:  # a power of two, about as many as a formation is wide
        columns *= 2
    slots = _COLUMNS + columns
    recent = RecentMoves(np.empty(slots), np.empty(slots), np.empty(birds, np.int64))
    for slot in range(slots):
        recent.this_step[slot] = recent.last_step[slot] = math.inf
    for bird in range(birds):
        recent.watched[bird] = _AWAKE
    return recent


@inlined
def begin_step(recent: RecentMoves) -> None:
    for slot in range(_ANYWHERE, len(recent.this_step)):
        recent.last_step[slot] = recent.this_step[slot]
        recent.this_step[slot] = -math.inf


@inlined
def undisturbed(recent: RecentMoves, bird: int, y: float) -> bool:
    """Whether no bird has moved ahead of this bird, in the slot that it watches.

    The bird's last turn was in the step before, so two steps cover every move since then.
    """
    slot = unsigned(recent.watched[bird])
    return bool((recent.this_step[slot] <= y) & (recent.last_step[slot] <= y))


@inlined
def watch(recent: RecentMoves, geometry: Geometry, bird: int, x: float, rule: Rule) -> None:
    if rule == Rule.ON_STATION or rule == Rule.CLEAR_VIEW:
        recent.watched[bird] = _slot(recent, _column(geometry, x))
    else:
        recent.watched[bird] = _ANYWHERE if rule == Rule.LEAD or rule == Rule.NO_STATION else _AWAKE


@inlined
def note_move(recent: RecentMoves, geometry: Geometry, x: float, y: float) -> None:
    column = _column(geometry, x)
    for slot in (
        _ANYWHERE,
        _slot(recent, column - 1),
        _slot(recent, column),
        _slot(recent, column + 1),
    ):
        recent.this_step[slot] = max(recent.this_step[slot], y)


@inlined
def _column(geometry: Geometry, x: float) -> int:
    # Columns are so wide that every bird within reach of a move is in the same column or the
    # next, even after rounding.
    return math.floor(x * (0.999 / (geometry.reach + geometry.lateral_step)))


@inlined
def _slot(recent: RecentMoves, column: int) -> int:
    return _COLUMNS + unsigned(column & (len(recent.this_step) - _COLUMNS - 1))
