"""The thesis's rules for one bird's turn."""

import math
from enum import IntEnum

import numpy as np

from ...support.arrays import GRID, NOBODY
from ...support.jit import inlined
from .flock import LEFT, RIGHT, Flock, is_bird, position
from .gaps import next_seen, station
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
def decide(flock: Flock, geometry: Geometry, bird: int, previous: float) -> tuple[Rule, float]:
    """The rule that applies to a bird, and the sideways move that the rule asks for."""
    row, i = flock.by_x, flock.by_x.rank[bird]
    x = row.x[i]
    if not in_any_region(flock, geometry, bird):
        nearest = nearest_seen(flock, geometry, bird)
        if nearest == NOBODY:
            return Rule.LEAD, 0.0
        return Rule.APPROACH, toward(geometry, position(flock, nearest)[0] - x)
    left, right = next_seen(row, geometry, i, i, LEFT), next_seen(row, geometry, i, i, RIGHT)
    if not (is_bird(row, left) or is_bird(row, right)):
        return Rule.LEAD, 0.0
    if min(x - row.x[left], row.x[right] - x) >= geometry.content_within:
        return Rule.CLEAR_VIEW, 0.0
    to_station = station(flock, geometry, i, left, right) - x
    if math.isnan(to_station):
        return Rule.NO_STATION, 0.0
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
