"""Skips the turns of birds that are sure to hold again. Most turns are such.

Whether a bird holds depends only on the birds ahead of it, so it holds again unless one of those
has moved. A bird that is on its station or has a clear view depends only on those within reach in
x: its region and the birds beside it lie there, and a gap that it is inside is always visible.

So each move leaves its y in the columns of the plane around it, and a resting bird watches its own
column, or all of them. Columns far apart share a slot, which can only wake a bird needlessly.
"""

import math
from typing import NamedTuple

import numpy as np

from ...support.arrays import Floats, Ints
from ...support.jit import compiled, inlined
from .geometry import Geometry
from .rules import Rule

_AWAKE, _ANYWHERE, _COLUMNS = 0, 1, 2
"""The slots: one that always wakes its birds, one for every move, and then the columns."""


class RecentMoves(NamedTuple):
    this_step: Floats
    """By slot, the largest y from or to which a bird moved."""
    last_step: Floats
    watched: Ints
    """The slot, by the bird's own number."""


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
    """The bird's last turn was in the step before, so two steps cover every move since."""
    slot = recent.watched[bird]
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
    # So wide that all who are within reach of a move are in the next column at most, even
    # after rounding.
    return math.floor(x * (0.999 / (geometry.reach + geometry.lateral_step)))


@inlined
def _slot(recent: RecentMoves, column: int) -> int:
    return _COLUMNS + (column & (len(recent.this_step) - _COLUMNS - 1))
