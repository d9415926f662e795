"""The compiled loop in which the birds choose, accelerate and move."""

import math

import numpy as np

from ...support.arrays import GRID, NOBODY, Floats, Ints
from ...support.jit import inlined, kernel
from ..thesis.flock import NO_SIDE, Flock, Walls, line_up, move_to
from ..thesis.geometry import Geometry
from ..thesis.walls import find_walls
from .choice import choose_birds
from .history import AIR_VELOCITY, GROUND_VELOCITY, OLDEST_PATH, POSITION, recalled, slot
from .settings import FRAME, Motion
from .surroundings import Air, Surroundings, gust

_BESIDE, _SIDE, _BEHIND = range(3)


@kernel
def advance(
    history: Floats,
    walls: Walls | None,
    geometry: Geometry,
    motion: Motion,
    surroundings: Surroundings,
    frames: Floats,
) -> None:
    """Fly on from the last slot of `history`, and fill `frames`, as (quantity, bird, frame).

    Their quantities are the position and the velocity through the air.
    """
    birds, now = history.shape[2], len(history) - 1
    flock = line_up(history[now, 0], history[now, 1] - history[now, 1, 0], walls)
    velocities, choices = np.empty((2, birds)), np.empty((birds, 3), np.int64)
    for frame in range(frames.shape[2]):
        _look(history, now, motion, flock, velocities)
        find_walls(flock.by_x, walls, geometry)
        for bird in range(birds):
            _, beside, side, behind = choose_birds(flock, geometry, velocities, bird)
            choices[bird, _BESIDE], choices[bird, _SIDE] = beside, side
            choices[bird, _BEHIND] = behind
        for _ in range(motion.substeps):
            for bird in range(birds):
                ax, ay = _acceleration(
                    history, now, geometry, motion, surroundings, choices, frame, bird
                )
                _move(history, now, motion, surroundings.air, bird, ax, ay)
            now += 1
        for bird in range(birds):
            for axis in range(2):
                frames[axis, bird, frame] = history[slot(history, now), POSITION + axis, bird]
                frames[2 + axis, bird, frame] = history[
                    slot(history, now), AIR_VELOCITY + axis, bird
                ]


@inlined
def _look(history: Floats, now: int, motion: Motion, flock: Flock, velocities: Floats) -> None:
    """Set the flock and its velocities to what the birds see, which is one delay old."""
    age = motion.reaction_delay * motion.substeps / FRAME
    # Measured from one bird, the others hardly move, so they are quick to keep in order.
    origin = recalled(history, now, age, POSITION + 1, 0)
    for bird in range(history.shape[2]):
        x = recalled(history, now, age, POSITION, bird)
        y = recalled(history, now, age, POSITION + 1, bird) - origin
        # Off the grid, rounding would let a bird's own wing tip hide the gap beside it.
        move_to(flock, bird, np.rint(x / GRID) * GRID, np.rint(y / GRID) * GRID)
        for axis in range(2):
            velocities[axis, bird] = recalled(history, now, age, GROUND_VELOCITY + axis, bird)


@inlined
def _acceleration(
    history: Floats,
    now: int,
    geometry: Geometry,
    motion: Motion,
    surroundings: Surroundings,
    choices: Ints,
    frame: int,
    bird: int,
) -> tuple[float, float]:
    """A bird's acceleration in the middle of the next substep, from what it saw a delay before."""
    per_second = motion.substeps / FRAME
    age = max(0.0, motion.reaction_delay * per_second - 0.5)
    beside, side, behind = choices[bird, _BESIDE], choices[bird, _SIDE], choices[bird, _BEHIND]

    def seen(quantity: int, of: int, age: float) -> float:
        return recalled(history, now, age, quantity, of)

    ux, uy = seen(AIR_VELOCITY, bird, age), seen(AIR_VELOCITY + 1, bird, age)
    wish_x, wish_y = surroundings.sway[frame], motion.airspeed
    if beside != NOBODY:
        x, y = seen(POSITION, bird, age), seen(POSITION + 1, bird, age)
        path_age = age
        if motion.seeks_upwash:  # the upwash is beside where the other bird was as it passed here
            passed = (seen(POSITION + 1, beside, age) - y) / motion.airspeed
            path_age += min(max(passed, 0.0), OLDEST_PATH) * per_second
        wish_x = ux + seen(GROUND_VELOCITY, beside, path_age) - seen(GROUND_VELOCITY, bird, age)
        if side != NO_SIDE:
            station = seen(POSITION, beside, path_age) + side * geometry.station_offset
            wish_x += (
                station - x + surroundings.misjudgements[frame, bird, 0]
            ) / motion.closing_time
        wish_y = uy + seen(GROUND_VELOCITY + 1, behind, age) - seen(GROUND_VELOCITY + 1, bird, age)
        station = seen(POSITION + 1, behind, age) - motion.station_depth
        wish_y += (station - y + surroundings.misjudgements[frame, bird, 1]) / motion.closing_time
    ax = (_within(wish_x, 0.0, motion.speed_range) - ux) / motion.matching_time
    ay = (_within(wish_y, motion.airspeed, motion.speed_range) - uy) / motion.matching_time
    excess = max(1.0, math.sqrt(ax * ax + ay * ay) / motion.max_acceleration)
    return ax / excess, ay / excess


@inlined
def _within(speed: float, cruise: float, leeway: float) -> float:
    return min(max(speed, cruise - leeway), cruise + leeway)


@inlined
def _move(
    history: Floats, now: int, motion: Motion, air: Air, bird: int, ax: float, ay: float
) -> None:
    seconds, old, new = FRAME / motion.substeps, slot(history, now), slot(history, now + 1)
    y = history[old, POSITION + 1, bird] + history[old, GROUND_VELOCITY + 1, bird] * seconds
    for axis, acceleration in enumerate((ax, ay)):
        through_air = history[old, AIR_VELOCITY + axis, bird] + acceleration * seconds
        over_ground = through_air + gust(air, y, axis)
        mean = (history[old, GROUND_VELOCITY + axis, bird] + over_ground) / 2
        history[new, AIR_VELOCITY + axis, bird] = through_air
        history[new, GROUND_VELOCITY + axis, bird] = over_ground
        history[new, POSITION + axis, bird] = history[old, POSITION + axis, bird] + mean * seconds
