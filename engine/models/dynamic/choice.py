"""Whom a bird follows: the thesis's choice, unless it must give way to another bird."""

import math
from typing import NamedTuple

from ...core.geometry import in_region
from ...support.arrays import NOBODY, Floats
from ...support.jit import inlined
from ..thesis.flock import LEFT, NO_SIDE, RIGHT, Flock, position
from ..thesis.geometry import Geometry
from ..thesis.perception import overlaps, sees
from ..thesis.rules import Rule, choose

LOOK_AHEAD, TOO_NEAR = 2.0, 0.7
"""A bird gives way to one that would be within so many seconds and wingspans of it.

That is just under the distance to the nearest station that the parameters allow.
"""


class Choice(NamedTuple):
    rule: Rule
    beside: int
    """The bird that it follows sideways, or NOBODY for a leader."""
    side: int
    """The side of that bird on which it wants to fly. With NO_SIDE, it stays where it is."""
    behind: int
    """The bird that it stays behind."""


@inlined
def choose_birds(flock: Flock, geometry: Geometry, velocities: Floats, bird: int) -> Choice:
    """A bird's choice. `velocities` are those over the ground, as (axis, bird)."""
    rule, beside, side = choose(flock, geometry, bird)
    if rule == Rule.LEAD:
        return Choice(rule, NOBODY, NO_SIDE, NOBODY)
    nearest, too_close, in_the_way = _neighbours(flock, geometry, velocities, bird)
    if in_the_way != NOBODY:
        return Choice(Rule.BLOCKED, in_the_way, NO_SIDE, in_the_way)
    if rule == Rule.APPROACH:
        is_left = position(flock, bird)[0] < position(flock, beside)[0]
        return Choice(rule, beside, LEFT if is_left else RIGHT, beside)
    if beside == NOBODY:
        beside = nearest
    return Choice(rule, beside, side, beside if too_close == NOBODY else too_close)


@inlined
def _neighbours(
    flock: Flock, geometry: Geometry, velocities: Floats, bird: int
) -> tuple[int, int, int]:
    """Three of the birds that are less than a region's depth ahead. Each may be NOBODY.

    They are the nearest whose region the bird is in, the rearmost that it is too close behind, and
    the rearmost that it would soon come too near to.
    """
    by_y, (x, y) = flock.by_y, position(flock, bird)
    nearest, too_close, in_the_way, least = NOBODY, NOBODY, NOBODY, math.inf
    rank, too_near = by_y.rank[bird] + 1, TOO_NEAR * geometry.wingspan
    while by_y.y[rank] - y < geometry.region_depth:
        other, dx, dy = by_y.number[rank], by_y.x[rank] - x, by_y.y[rank] - y
        rank += 1
        vx = velocities[0, other] - velocities[0, bird]
        # Most birds are too far to the side to matter, and one test for them saves time.
        if (abs(dx) > geometry.reach + abs(vx) * LOOK_AHEAD) | (not sees(geometry, dx, dy)):
            continue
        if in_region(geometry, dx, dy) and dx * dx + dy * dy < least:
            nearest, least = other, dx * dx + dy * dy
        if too_close == NOBODY and overlaps(geometry, dx, dy):
            too_close = other
        vy = velocities[1, other] - velocities[1, bird]
        if in_the_way == NOBODY and _comes_within(too_near, dx, dy, vx, vy):
            in_the_way = other
    return nearest, too_close, in_the_way


@inlined
def _comes_within(distance: float, dx: float, dy: float, vx: float, vy: float) -> bool:
    """Whether another bird soon gets this near, if neither changes its velocity."""
    closing = -(dx * vx + dy * vy)
    time = min(closing / (vx * vx + vy * vy), LOOK_AHEAD) if closing > 0 else 0.0
    return (dx + vx * time) ** 2 + (dy + vy * time) ** 2 < distance**2
