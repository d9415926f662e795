"""The thesis's rules for one bird's turn."""

import math
from enum import IntEnum

import numpy as np

from ...support.arrays import GRID, NOBODY
from ...support.jit import inlined
from .flock import LEFT, NO_SIDE, RIGHT, Flock, is_bird, position, rank_of
from .gaps import next_seen, station_beside
from .geometry import Geometry
from .perception import in_any_region, nearest_seen, obstacle


class Rule(IntEnum):
    LEAD = 0
    APPROACH = 1
    CLEAR_VIEW = 2
    ON_STATION = 3
    NO_STATION = 4
    SLIDE = 5
    BLOCKED = 6


@inlined
def seeks_gap(rule: Rule) -> bool:
    return rule == Rule.ON_STATION or rule == Rule.SLIDE or rule == Rule.BLOCKED


@inlined
def choose(flock: Flock, geometry: Geometry, bird: int) -> tuple[Rule, int, int]:
    """The rule that applies to a bird, the bird that it makes for, and the side of its station.

    Any bird that has a station gets SLIDE, as only its move tells if it is there or is blocked.
    """
    row, i = flock.by_x, rank_of(flock.by_x, bird)
    if not in_any_region(flock, geometry, bird):
        nearest = nearest_seen(flock, geometry, bird)
        return Rule.LEAD if nearest == NOBODY else Rule.APPROACH, nearest, NO_SIDE
    left, right = next_seen(row, geometry, i, i, LEFT), next_seen(row, geometry, i, i, RIGHT)
    if not (is_bird(row, left) or is_bird(row, right)):
        return Rule.LEAD, NOBODY, NO_SIDE
    if min(row.x[i] - row.x[left], row.x[right] - row.x[i]) >= geometry.content_within:
        return Rule.CLEAR_VIEW, NOBODY, NO_SIDE
    anchor, side = station_beside(flock, geometry, i, left, right)
    if side == NO_SIDE:
        return Rule.NO_STATION, NOBODY, NO_SIDE
    return Rule.SLIDE, row.number[anchor], side


@inlined
def decide(flock: Flock, geometry: Geometry, bird: int, previous: float) -> tuple[Rule, float]:
    """The rule that applies to a bird, and the sideways move that the rule asks for."""
    rule, other, side = choose(flock, geometry, bird)
    if other == NOBODY:
        return rule, 0.0
    x, other_x = position(flock, bird)[0], position(flock, other)[0]
    if rule == Rule.APPROACH:
        return rule, toward(geometry, other_x - x)
    to_station = other_x + side * geometry.station_offset - x
    if to_station == 0:
        return Rule.ON_STATION, 0.0
    slide = smoothed_slide(geometry, to_station, previous)
    free = obstacle(flock, geometry, bird, slide, 0.0) == NOBODY
    return Rule.SLIDE if free else Rule.BLOCKED, slide


@inlined
def toward(geometry: Geometry, dx: float) -> float:
    return math.copysign(geometry.lateral_step, dx) if abs(dx) > geometry.wingspan else 0.0


@inlined
def smoothed_slide(geometry: Geometry, to_station: float, previous: float) -> float:
    step, memory = geometry.lateral_step, geometry.memory
    unsmoothed = min(step, max(-step, to_station))
    # The last stretch is not smoothed, or the bird would never quite reach its station.
    if memory == 0 or abs(to_station) <= step / 100:
        return unsmoothed
    return float(np.rint((memory * previous + (1 - memory) * unsmoothed) / GRID) * GRID)
