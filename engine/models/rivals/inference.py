"""The fuzzy rules: min for "and", max for "or" and to combine, and the centroid.

The membership functions are ours, as the original ones were not available.
"""

import math
from typing import NamedTuple

import numpy as np

from ...support.arrays import NOBODY, Flags, Floats
from ...support.jit import inlined, kernel
from .motion import Boids, displacement, move_forward, record, within_angle
from .settings import FuzzySettings, World

MAX_SPEED = 1.0
STEADY = 0.25
"""The half-width of the fuzzy set "change nothing", a triangle about 0.

An output runs from -1 to 1. The set of each action rises from ±STEADY to that end of the range.
"""


class _Action(NamedTuple):
    """The degree of truth of each action that a drive can conclude."""

    left: float
    right: float
    faster: float
    slower: float


class _Neighbour(NamedTuple):
    distance: float
    """The distance, as a percentage of the visual range."""
    bearing: float
    """The direction to the neighbour, in degrees to the left of the bird's heading."""
    course: float
    """The neighbour's heading, in degrees to the left of the bird's heading."""
    speed: float
    """How much faster than the bird the neighbour flies."""


@kernel
def fly(
    birds: Boids, world: World, settings: FuzzySettings, steps: int, frames: Floats, stop: Flags
) -> None:
    turns, accelerations = np.empty(len(birds.x)), np.empty(len(birds.x))
    move_forward(birds, world, 0.0)  # brings given positions onto the torus
    record(birds, frames, 0, steps)
    for step in range(1, steps + 1):
        for i in range(len(turns)):
            turns[i], accelerations[i] = _decide(birds, world, settings, i)
        for i in range(len(turns)):
            if turns[i]:
                heading = math.atan2(birds.north[i], birds.east[i]) + turns[i] * settings.max_turn
                birds.east[i], birds.north[i] = math.cos(heading), math.sin(heading)
            speed = birds.speed[i] + accelerations[i] * settings.max_acceleration
            birds.speed[i] = min(MAX_SPEED, max(world.min_speed, speed))
        move_forward(birds, world, world.time_step)
        record(birds, frames, step, steps)
        if stop[0]:
            break


@inlined
def _decide(birds: Boids, world: World, settings: FuzzySettings, i: int) -> tuple[float, float]:
    """Bird i's turn to the left and its acceleration, each from -1 to 1."""
    attraction = repulsion = alignment = _Action(0.0, 0.0, 0.0, 0.0)
    first, end = 0, len(birds.x)
    if settings.nearest_only:
        first = _nearest(birds, world, settings, i)
        end = first + (first != NOBODY)
    for j in range(first, end):
        if _distance_if_seen(birds, world, settings, i, j) < math.inf:
            neighbour = _perceive(birds, world, settings, i, j)
            attraction = _fuzzy_or(attraction, _attraction(neighbour))
            repulsion = _fuzzy_or(repulsion, _repulsion(neighbour))
            alignment = _fuzzy_or(alignment, _alignment(neighbour))
    turn = acceleration = 0.0
    for weight, action in (
        (settings.attraction, attraction),
        (settings.repulsion, repulsion),
        (settings.alignment, alignment),
    ):
        turn += weight * _centroid(action.right, action.left)
        acceleration += weight * _centroid(action.slower, action.faster)
    return min(1.0, max(-1.0, turn)), min(1.0, max(-1.0, acceleration))


@inlined
def _attraction(neighbour: _Neighbour) -> _Action:
    too_far = _rising(neighbour.distance, 40, 100)
    ahead, left, behind, right = _bearing_memberships(neighbour.bearing)
    to_left, to_right = min(too_far, max(left, behind)), min(too_far, max(right, behind))
    return _Action(to_left, to_right, min(too_far, ahead), max(to_left, to_right))


@inlined
def _repulsion(neighbour: _Neighbour) -> _Action:
    too_close = 1 - _rising(neighbour.distance, 0, 80)
    ahead, left, behind, right = _bearing_memberships(neighbour.bearing)
    to_left, to_right = min(too_close, max(ahead, right)), min(too_close, max(ahead, left))
    return _Action(to_left, to_right, min(too_close, behind), max(to_left, to_right))


@inlined
def _alignment(neighbour: _Neighbour) -> _Action:
    good = _triangle(neighbour.distance, 60, 60)
    return _Action(
        min(good, _rising(neighbour.course, 0, 90)),
        min(good, _rising(-neighbour.course, 0, 90)),
        min(good, _rising(neighbour.speed, 0, 0.5)),
        min(good, _rising(-neighbour.speed, 0, 0.5)),
    )


@inlined
def _bearing_memberships(bearing: float) -> tuple[float, float, float, float]:
    """A bearing's membership of the fuzzy sets ahead, left, behind and right."""
    behind = _rising(abs(bearing), 90, 180)
    return (
        _triangle(bearing, 0, 90),
        _triangle(bearing, 90, 90),
        behind,
        _triangle(bearing, -90, 90),
    )


@inlined
def _rising(value: float, start: float, end: float) -> float:
    return min(1.0, max(0.0, (value - start) / (end - start)))


@inlined
def _triangle(value: float, peak: float, half_width: float) -> float:
    return max(0.0, 1 - abs(value - peak) / half_width)


@inlined
def _fuzzy_or(a: _Action, b: _Action) -> _Action:
    return _Action(
        max(a.left, b.left), max(a.right, b.right), max(a.faster, b.faster), max(a.slower, b.slower)
    )


@inlined
def _centroid(less: float, more: float) -> float:
    """The centroid of "change nothing" and two opposite actions, each clipped at its truth.

    "In general, change nothing" is always wholly true, so the other rules that change nothing add
    nothing under max. The three sets do not overlap, so their areas and moments add.
    """
    (less_area, less_moment), (more_area, more_moment) = _clipped_ramp(less), _clipped_ramp(more)
    return (more_moment - less_moment) / (STEADY + less_area + more_area)


@inlined
def _clipped_ramp(truth: float) -> tuple[float, float]:
    """The area of an action's set below the height `truth`, and its moment about 0."""
    width = 1 - STEADY
    area = width * (truth - truth * truth / 2)
    return area, STEADY * area + width * width * (truth / 2 - truth * truth * truth / 6)


@inlined
def _distance_if_seen(birds: Boids, world: World, settings: FuzzySettings, i: int, j: int) -> float:
    dx, dy = displacement(birds, world, i, j)
    if i == j or dx * dx + dy * dy > settings.visual_range**2:
        return math.inf
    distance = math.sqrt(dx * dx + dy * dy)
    return distance if within_angle(birds, i, dx, dy, distance, world.view_cosine) else math.inf


@inlined
def _nearest(birds: Boids, world: World, settings: FuzzySettings, i: int) -> int:
    nearest, min_distance = NOBODY, math.inf
    for j in range(len(birds.x)):
        distance = _distance_if_seen(birds, world, settings, i, j)
        if distance < min_distance:
            nearest, min_distance = j, distance
    return nearest


@inlined
def _perceive(birds: Boids, world: World, settings: FuzzySettings, i: int, j: int) -> _Neighbour:
    dx, dy = displacement(birds, world, i, j)
    return _Neighbour(
        100 * math.sqrt(dx * dx + dy * dy) / settings.visual_range,
        _degrees_left(birds, i, dx, dy) if dx or dy else 0.0,
        _degrees_left(birds, i, birds.east[j], birds.north[j]),
        birds.speed[j] - birds.speed[i],
    )


@inlined
def _degrees_left(birds: Boids, i: int, dx: float, dy: float) -> float:
    east, north = birds.east[i], birds.north[i]
    return math.degrees(math.atan2(east * dy - north * dx, east * dx + north * dy))
