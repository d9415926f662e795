"""The birds, kept in order from left to right.

The kernels name a bird by its place in that order, so its neighbours are the next indices.
A sentinel at infinity stands at each end, behind everyone, and stops every search.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import NOBODY, Floats, Ints
from ...jit import inlined

LEFT, RIGHT = -1, 1


class Flock(NamedTuple):
    x: Floats
    y: Floats
    number: Ints
    """The bird's own number, by place."""
    place: Ints
    """The place, by the bird's own number."""


def line_up(x: Floats, y: Floats) -> Flock:
    order = x.argsort(kind="stable")
    flock = Flock(
        x=np.full(len(x) + 2, np.inf),
        y=np.full(len(x) + 2, -np.inf),
        number=np.full(len(x) + 2, NOBODY),
        place=order.argsort() + 1,
    )
    flock.x[0] = -np.inf
    flock.x[1:-1], flock.y[1:-1], flock.number[1:-1] = x[order], y[order], order
    return flock


@inlined
def is_bird(flock: Flock, place: int) -> bool:
    return 0 < place <= len(flock.place)


@inlined
def move(flock: Flock, i: int, dx: float, dy: float) -> None:
    """Move a bird, and let it change places with those that it passes."""
    x, y, number = flock.x[i] + dx, flock.y[i] + dy, flock.number[i]
    side = RIGHT if dx > 0 else LEFT
    while _has_passed(flock, x, number, i + side, side):
        _put(flock, i, flock.x[i + side], flock.y[i + side], flock.number[i + side])
        i += side
    _put(flock, i, x, y, number)


@inlined
def _has_passed(flock: Flock, x: float, number: int, j: int, side: int) -> bool:
    lead = (x - flock.x[j]) * side
    return lead >= 0 and (lead > 0 or (number - flock.number[j]) * side > 0)


@inlined
def _put(flock: Flock, place: int, x: float, y: float, number: int) -> None:
    flock.x[place], flock.y[place], flock.number[place] = x, y, number
    flock.place[number] = place
