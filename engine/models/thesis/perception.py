"""What a bird can tell about the others. (dx, dy) is the offset from the bird to another."""

import math

from ...core.geometry import in_region
from ...support.arrays import NOBODY
from ...support.jit import inlined, unsigned
from .flock import Flock, is_bird, position, rank_of
from .geometry import Geometry


@inlined
def sees(geometry: Geometry, dx: float, dy: float) -> bool:
    return (dy > 0) & (abs(dx) * geometry.view_slope <= dy)


@inlined
def overlaps(geometry: Geometry, dx: float, dy: float) -> bool:
    return (abs(dx) < geometry.wingspan) & (abs(dy) < geometry.body_length)


@inlined
def in_any_region(flock: Flock, geometry: Geometry, bird: int) -> bool:
    by_y, (x, y) = flock.by_y, position(flock, bird)
    j = rank_of(by_y, bird) + 1
    while by_y.y[j] - y < geometry.region_depth:
        if in_region(geometry, by_y.x[j] - x, by_y.y[j] - y):
            return True
        j += 1
    return False


@inlined
def nearest_seen(flock: Flock, geometry: Geometry, bird: int) -> int:
    by_y, (x, y) = flock.by_y, position(flock, bird)
    nearest, min_distance = NOBODY, math.inf
    j = rank_of(by_y, bird) + 1
    # A bird that is further in y alone than the nearest so far cannot be nearer.
    while is_bird(by_y, j) & ((by_y.y[j] - y) ** 2 <= min_distance):
        dx, dy, other = by_y.x[j] - x, by_y.y[j] - y, by_y.number[j]
        distance = dx * dx + dy * dy
        nearer = sees(geometry, dx, dy) & (
            (distance < min_distance) | ((distance == min_distance) & (other < nearest))
        )
        nearest, min_distance = (other, distance) if nearer else (nearest, min_distance)
        j += 1
    return nearest


@inlined
def obstacle(flock: Flock, geometry: Geometry, bird: int, move_x: float, move_y: float) -> int:
    """A bird that `bird` would overlap after a move and does not overlap now, or NOBODY."""
    by_y, (x, y) = flock.by_y, position(flock, bird)
    for direction in (1, -1):
        j = unsigned(rank_of(by_y, bird) + direction)
        while (by_y.y[j] - y - move_y) * direction < geometry.body_length:
            dx, dy = by_y.x[j] - x, by_y.y[j] - y
            if overlaps(geometry, dx - move_x, dy - move_y) & (not overlaps(geometry, dx, dy)):
                return int(by_y.number[j])
            j = unsigned(j + direction)
    return NOBODY
