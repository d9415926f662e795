"""Explains a bird's turn for the inspector, with the same functions that move the bird."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...core.geometry import in_region
from ...support.arrays import FARTHEST, NOBODY, Floats
from .flock import Flock, lined_up
from .gaps import is_gap, obstruction, opening, station_of
from .geometry import Geometry
from .perception import nearest_seen, obstacle, sees
from .rules import Rule, decide, seeks_gap


@dataclass(frozen=True)
class Gap:
    left: int | None
    """The bird that bounds the gap on the left. None for the leftmost gap."""
    right: int | None
    tips: tuple[float, float]
    """The x of the gap's two ends. An outer gap has one end at infinity."""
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
    """The move (dx, dy). For a blocked bird, this is the slide that it cannot make."""
    sees: tuple[int, ...]
    """The birds that this bird sees, from left to right."""
    view_slope: float
    """How much the edge of the bird's search sector rises for each px sideways."""
    in_regions_of: tuple[int, ...]
    gaps: tuple[Gap, ...]
    """The gaps among the birds that this bird sees, from left to right."""
    station: float | None
    """The x that the bird is making for, if it is seeking a gap and has found one."""
    approaches: int | None
    blocked_by: int | None
    remark: str = ""
    """Extra text from a model that builds on these rules."""


def explain_turn(geometry: Geometry, x: Floats, y: Floats, bird: int, previous: float = 0) -> Turn:
    """Describe a bird's next turn.

    `previous` is the bird's slide in the step before, which matters only with memory.
    """
    absent = np.isnan(x)  # absent birds are moved far behind, where no bird looks
    x, y = np.where(absent, 0.0, x), np.where(absent, -4 * FARTHEST, y)
    flock = lined_up(x, y)
    row, i = flock.by_x, int(flock.by_x.rank[bird])
    others = [(int(other), x[other] - x[bird], y[other] - y[bird]) for other in row.number[1:-1]]
    seen = [other for other, dx, dy in others if sees(geometry, dx, dy)]
    rule, slide = decide(flock, geometry, bird, previous)
    approaching, blocked = rule == Rule.APPROACH, rule == Rule.BLOCKED
    return Turn(
        rule=rule,
        move=(float(slide), float(geometry.speed_change) if approaching else 0.0),
        sees=tuple(seen),
        view_slope=geometry.view_slope,
        in_regions_of=tuple(other for other, dx, dy in others if in_region(geometry, dx, dy)),
        gaps=tuple(
            _gap(flock, geometry, i, left, right)
            for left, right in pairwise([0, *row.rank[seen], len(x) + 1])
            if seen and is_gap(row, geometry, left, right)
        ),
        station=float(station_of(flock, geometry, bird)) if seeks_gap(rule) else None,
        approaches=_bird(nearest_seen(flock, geometry, bird)) if approaching else None,
        blocked_by=_bird(obstacle(flock, geometry, bird, slide, 0)) if blocked else None,
    )


def _gap(flock: Flock, geometry: Geometry, i: int, left: int, right: int) -> Gap:
    row, half_span = flock.by_x, geometry.wingspan / 2
    anchor, low, high = opening(row, geometry, i, left, right)
    return Gap(
        left=_bird(row.number[left]),
        right=_bird(row.number[right]),
        tips=(float(row.x[left] + half_span), float(row.x[right] - half_span)),
        anchor=int(row.number[anchor]),
        opening=(float(low), float(high)),
        hidden_by=_bird(obstruction(flock, geometry, i, left, right)),
    )


def _bird(number: int) -> int | None:
    return None if number == NOBODY else int(number)
