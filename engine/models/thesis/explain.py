"""Why a bird does what it does, from the same functions that move it."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import NOBODY, Floats
from .flock import LEFT, RIGHT, Flock, line_up
from .gaps import anchor, is_gap, obstruction, opening, station
from .geometry import Geometry
from .perception import in_region, nearest_seen, next_seen, obstacle, sees
from .rules import Rule, decide


@dataclass(frozen=True)
class Gap:
    left: int | None
    """The bird that bounds it on the left. None for the outer gap."""
    right: int | None
    tips: tuple[float, float]
    """The x of its two ends. An outer gap has one at infinity."""
    anchor: int
    opening: tuple[float, float]
    """The x of the opening's two ends, level with the anchor."""
    hidden_by: int | None
    """A bird whose wings cut the view of the opening. None if the gap is visible."""


@dataclass(frozen=True)
class Turn:
    """What a bird would do if it were the next to act. Birds are named by their numbers."""

    rule: Rule
    move: tuple[float, float]
    """For a blocked bird, the slide that it cannot make."""
    sees: tuple[int, ...]
    """From left to right."""
    in_regions_of: tuple[int, ...]
    gaps: tuple[Gap, ...]
    """From left to right."""
    station: float | None
    """The x that it makes for, if it is seeking a gap and has found one."""
    approaches: int | None
    blocked_by: int | None


@np.errstate(invalid="ignore")  # a sentinel, at infinity, times a slope of 0
def explain_turn(geometry: Geometry, x: Floats, y: Floats, bird: int, previous: float = 0) -> Turn:
    """`previous` is the bird's slide in the step before, which matters only with memory."""
    flock = line_up(x, y)
    i = int(flock.place[bird])
    places = range(1, len(x) + 1)
    seen = [j for j in places if sees(flock, geometry, i, j)]
    rule, dx = decide(flock, geometry, i, previous)
    goal = math.nan
    if rule in (Rule.ON_STATION, Rule.SLIDE, Rule.BLOCKED):
        left, right = (next_seen(flock, geometry, i, i, side) for side in (LEFT, RIGHT))
        goal = station(flock, geometry, i, left, right)
    approaches = nearest_seen(flock, geometry, i) if rule == Rule.APPROACH else NOBODY
    blocked_by = obstacle(flock, geometry, i, dx, 0) if rule == Rule.BLOCKED else NOBODY
    return Turn(
        rule=rule,
        move=(float(dx), float(geometry.speed_change) if rule == Rule.APPROACH else 0.0),
        sees=tuple(int(flock.number[j]) for j in seen),
        in_regions_of=tuple(
            int(flock.number[j]) for j in places if in_region(flock, geometry, i, j)
        ),
        gaps=tuple(
            _gap(flock, geometry, i, left, right)
            for left, right in pairwise([0, *seen, len(x) + 1])
            if seen and is_gap(flock, geometry, left, right)
        ),
        station=None if math.isnan(goal) else float(goal),
        approaches=_number(flock, approaches),
        blocked_by=_number(flock, blocked_by),
    )


def _gap(flock: Flock, geometry: Geometry, i: int, left: int, right: int) -> Gap:
    j = anchor(flock, i, left, right)
    low, high = opening(flock, geometry, j, RIGHT if j == left else LEFT)
    half_span = geometry.wingspan / 2
    return Gap(
        left=_number(flock, left),
        right=_number(flock, right),
        tips=(float(flock.x[left] + half_span), float(flock.x[right] - half_span)),
        anchor=int(flock.number[j]),
        opening=(float(low), float(high)),
        hidden_by=_number(flock, obstruction(flock, geometry, i, left, right)),
    )


def _number(flock: Flock, place: int) -> int | None:
    return None if place == NOBODY or flock.number[place] == NOBODY else int(flock.number[place])
