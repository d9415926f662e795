"""How much of a flock flies in lines, whatever their scale and direction."""

import math
from typing import NamedTuple

import numpy as np

from ...core.geometry import offset
from ...core.space import Space
from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import compiled, inlined, unsigned

LONGEST_LINK = 3
"""The longest link in a line, as a multiple of the minimum spanning tree's median link."""
STRAIGHT = math.cos(math.radians(30)) - 1e-12
"""The cosine of the largest bend in a line, less a tolerance for rounding."""


class _Tree(NamedTuple):
    """A spanning tree of the birds. Each array gives a bird for each bird, or NOBODY."""

    parent: Ints
    first_child: Ints
    next_sibling: Ints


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
    tree = _Tree(parent, np.empty(birds, np.int64), np.empty(birds, np.int64))
    for bird in range(birds):
        in_line[bird], tree.first_child[bird] = 0, NOBODY
    for bird in range(birds):
        if length[bird] > longest:
            parent[bird] = NOBODY
        if parent[bird] != NOBODY:
            tree.next_sibling[bird] = tree.first_child[parent[bird]]
            tree.first_child[parent[bird]] = bird
    # Any longer path is made of paths of four birds, so test each link as the middle of four.
    for b in range(birds):
        c = parent[b]
        if (
            c != NOBODY
            and _has_continuation(x, y, space, tree, b, c, in_line, 0)
            and _has_continuation(x, y, space, tree, c, b, in_line, 1)
        ):
            _has_continuation(x, y, space, tree, b, c, in_line, 1)
            in_line[b] = in_line[c] = 1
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
        newest, nearest, least = unsigned(outside[joined]), joined + 1, math.inf
        for waiting in range(joined + 1, birds):
            j = unsigned(outside[waiting])
            dx, dy = offset(x, y, newest, j, space.torus_width, space.torus_height)
            distance = math.sqrt(dx * dx + dy * dy)
            parent[j] = newest if distance < length[j] else parent[j]
            length[j] = distance = min(length[j], distance)
            nearest, least = (waiting, distance) if distance < least else (nearest, least)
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
def _has_continuation(
    x: Floats, y: Floats, space: Space, tree: _Tree, a: int, b: int, in_line: Ints, mark: int
) -> bool:
    """Whether a link of b carries on from a to b. If `mark` is 1, its far end is in a line."""
    found, c, upcoming = False, tree.parent[b], tree.first_child[b]
    while c != NOBODY or upcoming != NOBODY:
        if c != NOBODY and _is_straight(x, y, space, a, b, c):
            found = True
            in_line[c] |= mark
        c = upcoming
        upcoming = NOBODY if c == NOBODY else tree.next_sibling[c]
    return found


@inlined
def _is_straight(x: Floats, y: Floats, space: Space, a: int, b: int, c: int) -> bool:
    ux, uy = offset(x, y, a, b, space.torus_width, space.torus_height)
    vx, vy = offset(x, y, b, c, space.torus_width, space.torus_height)
    along = ux * vx + uy * vy
    return along > 0 and along >= STRAIGHT * math.sqrt((ux * ux + uy * uy) * (vx * vx + vy * vy))
