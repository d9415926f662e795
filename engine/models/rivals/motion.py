"""How the rivals' birds see, move and are recorded."""

import math
from typing import NamedTuple

import numpy as np

from ...core.geometry import shortest
from ...support.arrays import Floats
from ...support.jit import inlined
from .settings import World


class Boids(NamedTuple):
    x: Floats
    y: Floats
    east: Floats
    """The x component of the unit heading. A bird at a standstill keeps its last heading."""
    north: Floats
    speed: Floats


def initial_boids(x: Floats, y: Floats, heading: Floats) -> Boids:
    return Boids(x, y, np.cos(heading), np.sin(heading), np.ones(len(x)))


@inlined
def displacement(birds: Boids, world: World, i: int, j: int) -> tuple[float, float]:
    return shortest(birds.x[j] - birds.x[i], world.width), shortest(
        birds.y[j] - birds.y[i], world.height
    )


@inlined
def within_angle(
    birds: Boids, i: int, dx: float, dy: float, distance: float, cosine: float
) -> bool:
    """Whether (dx, dy) is within the angle with this cosine of i's heading. (0, 0) always is."""
    return distance == 0 or bool(dx * birds.east[i] + dy * birds.north[i] >= cosine * distance)


@inlined
def move_forward(birds: Boids, world: World, time: float) -> None:
    for i in range(len(birds.x)):
        birds.x[i] = _wrapped(birds.x[i] + time * birds.speed[i] * birds.east[i], world.width)
        birds.y[i] = _wrapped(birds.y[i] + time * birds.speed[i] * birds.north[i], world.height)


@inlined
def _wrapped(position: float, period: float) -> float:
    return position if 0 <= position < period or period == math.inf else position % period


@inlined
def record(birds: Boids, frames: Floats, step: int, steps: int) -> None:
    if frames.shape[2] > 1 or step == steps:
        frame = min(step, frames.shape[2] - 1)
        for i in range(len(birds.x)):
            frames[0, i, frame], frames[1, i, frame] = birds.x[i], birds.y[i]
            frames[2, i, frame] = math.atan2(birds.north[i], birds.east[i])
