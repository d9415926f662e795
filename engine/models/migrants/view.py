"""The flock as the birds see it, which may be as it was some steps ago.

Whether a bird holds (stays put) depends only on the birds ahead of it. So a bird that held is
marked as not awake, and its turns are skipped until it is moved or what it sees ahead changes.
"""

from typing import NamedTuple

import numpy as np

from ...support.arrays import Flags, Floats
from ...support.jit import compiled, inlined
from ..thesis.flock import Flock, line_up, move_to, position

X, Y, Z = range(3)
OUT_OF_SIGHT = -1e15
"""The y at which a bird that is dropping back is seen: far behind, where nobody looks."""


class View(NamedTuple):
    flock: Flock
    z: Floats
    awake: Flags


@compiled
def initial_view(positions: Floats) -> View:
    birds = positions.shape[1]
    view = View(
        line_up(positions[X], positions[Y], None), np.empty(birds), np.empty(birds, np.bool_)
    )
    for bird in range(birds):
        view.z[bird], view.awake[bird] = positions[Z, bird], True
    return view


@inlined
def set_seen_position(
    view: View, positions: Floats, bird: int, x: float, y: float, z: float, wakes: bool
) -> None:
    """Let the others see this bird at (x, y, z), and wake the birds that this may affect.

    `positions` are the true positions of all birds. `wakes` may be false if all are awake.
    """
    seen_x, seen_y = position(view.flock, bird)
    if x != seen_x or y != seen_y or z != view.z[bird]:
        move_to(view.flock, bird, x, y)
        view.z[bird] = z
        front = max(y, seen_y)
        for other in range(len(view.z) * wakes):
            view.awake[other] |= positions[Y, other] < front


@inlined
def is_behind_all(view: View, bird: int, y: float) -> bool:
    """Whether `y` is behind every other bird that is seen and is not dropping back."""
    by_y = view.flock.by_y
    for rank in range(1, len(view.z) + 1):
        if by_y.y[rank] != OUT_OF_SIGHT and by_y.number[rank] != bird:
            return bool(y < by_y.y[rank])
    return True
