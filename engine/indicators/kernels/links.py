"""Which bird follows which, and the connected components of a frame."""

import math

import numpy as np

from ...core.geometry import in_region, offset
from ...core.space import Space
from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import compiled, inlined, unsigned


@compiled
def follow_links(x: Floats, y: Floats, z: Floats, space: Space) -> Ints:
    """For each bird, the nearest bird whose region it is in. NOBODY for a leader."""
    follows = np.empty(len(x), np.int64)
    for i in range(len(x)):
        follows[i], least = NOBODY, math.inf
        for j in range(len(x)):
            dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
            distance = dx * dx + dy * dy + dz * dz
            if in_region(space, dx, dy) and abs(dz) < space.region_height and distance < least:
                follows[i], least = j, distance
    return follows


@compiled
def parts(x: Floats, y: Floats, z: Floats, space: Space, radius: float) -> tuple[int, Ints, Floats]:
    """Find connected components, joining birds in each other's regions or within `radius`.

    `radius` may be NaN. Returns the number of components, each bird's component, and each bird's
    (x, y) from the first bird of its component. The offsets add up along the joins, so a component
    that crosses the edge of a torus is unwrapped in one piece.
    """
    part, order = np.empty(len(x), np.int64), np.empty(len(x), np.int64)
    unwrapped = np.empty((len(x), 2))
    for bird in range(len(x)):
        order[bird] = bird
    count = reached = 0
    for visited in range(len(x)):
        i = unsigned(order[visited])
        if visited == reached:
            part[i], unwrapped[i, 0], unwrapped[i, 1] = count, 0, 0
            count, reached = count + 1, reached + 1
        for waiting in range(reached, len(x)):
            j = unsigned(order[waiting])
            dx, dy = offset(x, y, i, j, space.torus_width, space.torus_height)
            dz = z[j] - z[i]
            is_in_region = in_region(space, dx, abs(dy)) & (abs(dz) < space.region_height)
            if is_in_region | (dx * dx + dy * dy + dz * dz <= radius * radius):
                part[j] = part[i]
                unwrapped[j, 0], unwrapped[j, 1] = unwrapped[i, 0] + dx, unwrapped[i, 1] + dy
                order[waiting], order[reached] = order[reached], j
                reached += 1
    return count, part, unwrapped


@inlined
def compactness(x: Floats, y: Floats, z: Floats, space: Space) -> float:
    max_squared = 0.0
    for i in range(len(x)):
        for j in range(i):
            dx, dy = offset(x, y, i, j, space.torus_width, space.torus_height)
            max_squared = max(max_squared, dx * dx + dy * dy + (z[j] - z[i]) * (z[j] - z[i]))
    return math.sqrt(max_squared)


@inlined
def space_in_row(lengths: Floats, row: int) -> Space:
    sizes = lengths[row]
    return Space(sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], sizes[5], sizes[6])


def plain_seconds(frames: int, birds: int) -> float:
    """A guess of the time that a kernel over the pairs of birds takes in plain Python."""
    return 1.5e-5 * (frames * birds**2 + 100)
