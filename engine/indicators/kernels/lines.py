"""How much of a flock flies in lines, whatever their scale and direction."""

import math

import numpy as np

from ...core.space import Space
from ...core.torus import offset
from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import compiled, inlined

LONGEST_LINK = 3
"""The longest link in a line, as a multiple of the minimum spanning tree's median link."""
STRAIGHT = math.cos(math.radians(30)) - 1e-12
"""The cosine of the largest bend in a line, less a tolerance for rounding."""


@compiled
def line_share(x: Floats, y: Floats, space: Space) -> float:
    """The share of birds on a nearly straight path of four or more in the spanning tree."""
    birds = len(x)
    if birds < 4:
        return 0.0
    parent, length = _spanning_tree(x, y, space)
    low, high = _kth_smallest(length, birds // 2), _kth_smallest(length, (birds + 1) // 2)
    longest = LONGEST_LINK * (low + high) / 2
    in_line = np.empty(birds, np.int64)
    for bird in range(birds):
        in_line[bird] = 0
        if length[bird] > longest:
            parent[bird] = NOBODY
    # Any longer path is made of paths of four birds, so test each link as the middle of four.
    for b in range(birds):
        c = parent[b]
        if (
            c != NOBODY
            and _has_continuation(x, y, space, parent, b, c)
            and _has_continuation(x, y, space, parent, c, b)
        ):
            in_line[b] = in_line[c] = 1
            for a in range(birds):
                in_line[a] |= _continues(x, y, space, parent, b, c, a) | _continues(
                    x, y, space, parent, c, b, a
                )
    return float(in_line.sum() / birds)


@compiled
def _spanning_tree(x: Floats, y: Floats, space: Space) -> tuple[Ints, Floats]:
    """Each bird's parent, toward bird 0, and the length of that link, by Prim's algorithm.

    Bird 0 has no parent, and a length of 0.
    """
    birds = len(x)
    parent, outside, length = np.empty(birds, np.int64), np.empty(birds, np.int64), np.empty(birds)
    for bird in range(birds):
        parent[bird], outside[bird], length[bird] = NOBODY, bird, math.inf
    length[0] = 0
    for joined in range(birds - 1):
        newest, nearest, least = outside[joined], joined + 1, math.inf
        for waiting in range(joined + 1, birds):
            j = outside[waiting]
            dx, dy = offset(x, y, newest, j, space.torus_width, space.torus_height)
            distance = math.sqrt(dx * dx + dy * dy)
            if distance < length[j]:
                parent[j], length[j] = newest, distance
            if length[j] < least:
                nearest, least = waiting, length[j]
        outside[joined + 1], outside[nearest] = outside[nearest], outside[joined + 1]
    return parent, length


@inlined
def _kth_smallest(values: Floats, rank: int) -> float:
    """Return sorted(values)[rank] without sorting, as numba takes seconds to compile its sort."""
    found = -math.inf
    for value in values:
        smaller = 0
        for other in values:
            smaller += other < value
        if smaller <= rank:
            found = max(found, value)
    return found


@inlined
def _has_continuation(x: Floats, y: Floats, space: Space, parent: Ints, a: int, b: int) -> bool:
    found = False
    for c in range(len(x)):
        found |= _continues(x, y, space, parent, a, b, c)
    return found


@inlined
def _continues(x: Floats, y: Floats, space: Space, parent: Ints, a: int, b: int, c: int) -> bool:
    """Whether b has a link to c that carries on nearly straight from the link a to b."""
    if not ((parent[c] == b) | (parent[b] == c)):
        return False
    ux, uy = offset(x, y, a, b, space.torus_width, space.torus_height)
    vx, vy = offset(x, y, b, c, space.torus_width, space.torus_height)
    along = ux * vx + uy * vy
    return along > 0 and along >= STRAIGHT * math.sqrt((ux * ux + uy * uy) * (vx * vx + vy * vy))
