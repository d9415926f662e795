"""The birds, kept in two orders, so that a search looks only at a bird's neighbours."""

import math
from typing import NamedTuple

import numpy as np

from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import compiled, inlined, kernel

LEFT, RIGHT = -1, 1


class SortedBirds(NamedTuple):
    """Birds in order, from place 1. A sentinel at infinity stands at each end to stop searches."""

    x: Floats
    y: Floats
    number: Ints
    """The bird's own number, by place."""
    rank: Ints
    """The place, by the bird's own number."""


class Flock(NamedTuple):
    across: SortedBirds
    """From left to right, and by number where x is equal."""
    along: SortedBirds
    """From back to front."""
    fronts: Ints | None
    """By a bird's number, the frontmost bird in the column to its left, and in that to its right.

    They are only hints, by which a search can stride. It checks each, so they may be out of date.
    A small flock has None, and numba then leaves out the code for them.
    """


@kernel
def lined_up(x: Floats, y: Floats) -> Flock:
    """For Python to call. Kernels call `line_up`, which spares them compiling this."""
    return line_up(x, y, None)


@compiled
def line_up(x: Floats, y: Floats, fronts: Ints | None) -> Flock:
    across, along = _sentinels(len(x)), _sentinels(len(x))
    for bird in range(len(x)):
        across.rank[bird] = along.rank[bird] = bird + 1
        _reorder(across, across.x, x[bird], -1, bird, x[bird], y[bird])
        _reorder(along, along.y, y[bird], -1, bird, x[bird], y[bird])
    return Flock(across, along, fronts)


@compiled
def _sentinels(birds: int) -> SortedBirds:
    positions = birds + 2
    birds_in_order = SortedBirds(
        np.empty(positions),
        np.empty(positions),
        np.empty(positions, np.int64),
        np.empty(birds, np.int64),
    )
    for rank, far in ((0, -math.inf), (positions - 1, math.inf)):
        birds_in_order.x[rank], birds_in_order.y[rank], birds_in_order.number[rank] = (
            far,
            far,
            NOBODY,
        )
    return birds_in_order


@inlined
def find_fronts(row: SortedBirds, fronts: Ints | None, width: float) -> None:
    """Each column begins at the first bird that the one before it does not hold."""
    if fronts is None:
        return
    before, first, previous = 1, 1, 1
    while is_bird(row, first):
        front = end = first
        while row.x[end] - row.x[first] < width:
            front = end if row.y[end] > row.y[front] else front
            fronts[row.number[end], 0] = row.number[previous]
            end += 1
        for rank in range(before, first):
            fronts[row.number[rank], 1] = row.number[front]
        before, first, previous = first, end, front


@inlined
def is_bird(birds_in_order: SortedBirds, rank: int) -> bool:
    return 0 < rank <= len(birds_in_order.rank)


@inlined
def position(flock: Flock, bird: int) -> tuple[float, float]:
    rank = flock.along.rank[bird]
    return flock.along.x[rank], flock.along.y[rank]


@inlined
def move(flock: Flock, bird: int, dx: float, dy: float) -> None:
    x, y = position(flock, bird)
    _reorder(flock.across, flock.across.x, x + dx, 1 if dx > 0 else -1, bird, x + dx, y + dy)
    _reorder(flock.along, flock.along.y, y + dy, 1 if dy > 0 else -1, bird, x + dx, y + dy)


@inlined
def move_to(flock: Flock, bird: int, x: float, y: float) -> None:
    from_x, from_y = position(flock, bird)
    _reorder(flock.across, flock.across.x, x, 1 if x > from_x else -1, bird, x, y)
    _reorder(flock.along, flock.along.y, y, 1 if y > from_y else -1, bird, x, y)


@inlined
def _reorder(
    birds_in_order: SortedBirds, keys: Floats, key: float, way: int, bird: int, x: float, y: float
) -> None:
    """Put a bird at (x, y), and let it change places with those that it has passed."""
    here = birds_in_order.rank[bird]
    while True:
        lead, other = (key - keys[here + way]) * way, birds_in_order.number[here + way]
        if lead < 0 or (lead == 0 and (bird - other) * way < 0):
            break
        _put(
            birds_in_order, here, other, birds_in_order.x[here + way], birds_in_order.y[here + way]
        )
        here += way
    _put(birds_in_order, here, bird, x, y)


@inlined
def _put(birds_in_order: SortedBirds, rank: int, bird: int, x: float, y: float) -> None:
    birds_in_order.x[rank], birds_in_order.y[rank], birds_in_order.number[rank] = x, y, bird
    birds_in_order.rank[bird] = rank
