"""What bird i can tell about the others."""

import math

from ...arrays import NOBODY
from ...jit import inlined
from .flock import LEFT, RIGHT, Flock, is_bird
from .geometry import Geometry


@inlined
def sees(flock: Flock, geometry: Geometry, i: int, j: int) -> bool:
    dx, dy = abs(flock.x[j] - flock.x[i]), flock.y[j] - flock.y[i]
    return (dy > 0) & (dx * geometry.view_slope <= dy)


@inlined
def in_region(flock: Flock, geometry: Geometry, i: int, j: int) -> bool:
    dx, dy = abs(flock.x[j] - flock.x[i]), flock.y[j] - flock.y[i]
    return (dy > 0) & (dy < geometry.region_depth) & (dx <= geometry.reach)


@inlined
def squared_distance(flock: Flock, i: int, j: int) -> float:
    dx, dy = flock.x[j] - flock.x[i], flock.y[j] - flock.y[i]
    return dx * dx + dy * dy


@inlined
def in_any_region(flock: Flock, geometry: Geometry, i: int) -> bool:
    for side in (LEFT, RIGHT):
        j = i + side
        while abs(flock.x[j] - flock.x[i]) <= geometry.reach:
            if in_region(flock, geometry, i, j):
                return True
            j += side
    return False


@inlined
def nearest_seen(flock: Flock, geometry: Geometry, i: int) -> int:
    nearest, least = NOBODY, math.inf
    for side in (LEFT, RIGHT):
        j = i + side
        # Exact: a bird further in x alone than the nearest so far cannot be nearer.
        while is_bird(flock, j) and (flock.x[j] - flock.x[i]) ** 2 <= least:
            distance = squared_distance(flock, i, j) if sees(flock, geometry, i, j) else math.inf
            if distance < least or (
                distance == least < math.inf and flock.number[j] < flock.number[nearest]
            ):
                nearest, least = j, distance
            j += side
    return nearest


@inlined
def next_seen(flock: Flock, geometry: Geometry, i: int, after: int, side: int) -> int:
    """The first bird beyond `after`, to one side, that i sees; or that side's sentinel."""
    j = after + side
    while is_bird(flock, j) and not sees(flock, geometry, i, j):
        j += side
    return j


@inlined
def overlaps(flock: Flock, geometry: Geometry, x: float, y: float, j: int) -> bool:
    return (abs(flock.x[j] - x) < geometry.wingspan) & (abs(flock.y[j] - y) < geometry.body_length)


@inlined
def obstacle(flock: Flock, geometry: Geometry, i: int, dx: float, dy: float) -> int:
    """A bird that i would overlap after this move, and does not overlap now."""
    x, y = flock.x[i], flock.y[i]
    for side in (LEFT, RIGHT):
        j = i + side
        while (flock.x[j] - (x + dx)) * side < geometry.wingspan:
            if overlaps(flock, geometry, x + dx, y + dy, j) & (
                not overlaps(flock, geometry, x, y, j)
            ):
                return j
            j += side
    return NOBODY
