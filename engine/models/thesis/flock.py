"""The flock, sorted by x and by y, so that a search looks only at a bird's neighbours."""

import math
from typing import NamedTuple

import numpy as np

from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import compiled, inlined, kernel, unsigned

LEFT, NO_SIDE, RIGHT = -1, 0, 1


class SortedBirds(NamedTuple):
    """Birds sorted along one axis. The index of a bird in that order is its rank, from 1.

    A sentinel at infinity stands at each end to stop searches.
    """

    x: Floats
    y: Floats
    number: Ints
    """The bird's number, indexed by rank."""
    rank: Ints
    """The bird's rank, indexed by its number."""


class Walls(NamedTuple):
    """Hints by which a search for a gap crosses a large flock quickly. walls.py explains them.

    Each array is indexed by a bird's number, and all but `fronts` then by a side: 0 is the left.
    """

    next_front: Ints
    sure_level: Floats
    wall_end: Ints
    after_wall: Ints
    hid_last_gap: Ints
    fronts: Ints
    """The frontmost bird of each column, from left to right."""


class Flock(NamedTuple):
    by_x: SortedBirds
    """The birds from left to right, and by number where x is equal."""
    by_y: SortedBirds
    """The birds from back to front."""
    walls: Walls | None
    """The walls. A small flock has None, and numba then leaves out the code that uses them."""


@kernel
def lined_up(x: Floats, y: Floats) -> Flock:
    """`line_up` for Python callers. Kernels call `line_up`, so they need not compile this."""
    return line_up(x, y, None)


@compiled
def line_up(x: Floats, y: Floats, walls: Walls | None) -> Flock:
    by_x, by_y = _sentinels(len(x)), _sentinels(len(x))
    for bird in range(len(x)):
        by_x.rank[bird] = by_y.rank[bird] = bird + 1
        _reorder(by_x, by_x.x, x[bird], -1, bird, x[bird], y[bird])
        _reorder(by_y, by_y.y, y[bird], -1, bird, x[bird], y[bird])
    return Flock(by_x, by_y, walls)


@compiled
def _sentinels(birds: int) -> SortedBirds:
    size = birds + 2
    ordered = SortedBirds(
        np.empty(size), np.empty(size), np.empty(size, np.int64), np.empty(birds, np.int64)
    )
    for rank, far in ((0, -math.inf), (size - 1, math.inf)):
        ordered.x[rank], ordered.y[rank], ordered.number[rank] = far, far, NOBODY
    return ordered


@inlined
def is_bird(ordered: SortedBirds, rank: int) -> bool:
    return 0 < rank <= len(ordered.rank)


@inlined
def rank_of(ordered: SortedBirds, bird: int) -> int:
    return unsigned(ordered.rank[unsigned(bird)])


@inlined
def position(flock: Flock, bird: int) -> tuple[float, float]:
    rank = rank_of(flock.by_y, bird)
    return flock.by_y.x[rank], flock.by_y.y[rank]


@inlined
def move(flock: Flock, bird: int, dx: float, dy: float) -> None:
    x, y = position(flock, bird)
    _reorder(flock.by_x, flock.by_x.x, x + dx, 1 if dx > 0 else -1, bird, x + dx, y + dy)
    _reorder(flock.by_y, flock.by_y.y, y + dy, 1 if dy > 0 else -1, bird, x + dx, y + dy)


@inlined
def move_to(flock: Flock, bird: int, x: float, y: float) -> None:
    from_x, from_y = position(flock, bird)
    _reorder(flock.by_x, flock.by_x.x, x, 1 if x > from_x else -1, bird, x, y)
    _reorder(flock.by_y, flock.by_y.y, y, 1 if y > from_y else -1, bird, x, y)


@inlined
def _reorder(
    ordered: SortedBirds, keys: Floats, key: float, direction: int, bird: int, x: float, y: float
) -> None:
    """Put a bird at (x, y), and restore the order by swapping it with the birds that it passed."""
    rank = rank_of(ordered, bird)
    while True:
        beyond = unsigned(rank + direction)
        lead, other = (key - keys[beyond]) * direction, ordered.number[beyond]
        if lead < 0 or (lead == 0 and (bird - other) * direction < 0):
            break
        _put(ordered, rank, other, ordered.x[beyond], ordered.y[beyond])
        rank = beyond
    _put(ordered, rank, bird, x, y)


@inlined
def _put(ordered: SortedBirds, rank: int, bird: int, x: float, y: float) -> None:
    ordered.x[rank], ordered.y[rank], ordered.number[rank] = x, y, bird
    ordered.rank[unsigned(bird)] = rank
