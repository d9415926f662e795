"""What a bird can tell about the others. (dx, dy) is the way from it to another."""

import math

from ...core.region import in_region
from ...support.arrays import NOBODY
from ...support.jit import inlined
from .flock import Flock, is_bird, position
from .geometry import Geometry


@inlined
def sees(geometry: Geometry, dx: float, dy: float) -> bool:
    return (dy > 0) & (abs(dx) * geometry.view_slope <= dy)


@inlined
def overlaps(geometry: Geometry, dx: float, dy: float) -> bool:
    return (abs(dx) < geometry.wingspan) & (abs(dy) < geometry.body_length)


@inlined
def in_any_region(flock: Flock, geometry: Geometry, bird: int) -> bool:
    along, (x, y) = flock.along, position(flock, bird)
    j = along.rank[bird] + 1
    while along.y[j] - y < geometry.region_depth:
        if in_region(geometry, along.x[j] - x, along.y[j] - y):
            return True
        j += 1
    return False


@inlined
def nearest_seen(flock: Flock, geometry: Geometry, bird: int) -> int:
    along, (x, y) = flock.along, position(flock, bird)
    nearest, least = NOBODY, math.inf
    j = along.rank[bird] + 1
    # A bird that is further in y alone than the nearest so far cannot be nearer.
    while is_bird(along, j) & ((along.y[j] - y) ** 2 <= least):
        dx, dy, other = along.x[j] - x, along.y[j] - y, along.number[j]
        distance = dx * dx + dy * dy
        nearer = sees(geometry, dx, dy) & (
            (distance < least) | ((distance == least) & (other < nearest))
        )
        nearest, least = (other, distance) if nearer else (nearest, least)
        j += 1
    return nearest


@inlined
def obstacle(flock: Flock, geometry: Geometry, bird: int, move_x: float, move_y: float) -> int:
    """A bird that this one would overlap after a move, and does not overlap now."""
    along, (x, y) = flock.along, position(flock, bird)
    for way in (1, -1):
        j = along.rank[bird] + way
        while (along.y[j] - y - move_y) * way < geometry.body_length:
            dx, dy = along.x[j] - x, along.y[j] - y
            if overlaps(geometry, dx - move_x, dy - move_y) & (not overlaps(geometry, dx, dy)):
                return int(along.number[j])
            j += way
    return NOBODY
