"""The boids' rules. A vector is a complex number, x + iy."""

import math

import numpy as np

from ...support.arrays import Flags, Floats
from ...support.jit import inlined, kernel
from .motion import Boids, displacement, move_forward, record, within_angle
from .settings import BoidSettings, World


@kernel
def fly(
    birds: Boids, world: World, settings: BoidSettings, steps: int, frames: Floats, stop: Flags
) -> None:
    steering = np.empty(len(birds.x), np.complex128)
    move_forward(birds, world, 0.0)  # brings given positions onto the torus
    record(birds, frames, 0, steps)
    for step in range(1, steps + 1):
        for i in range(len(steering)):
            steering[i] = _steering(birds, world, settings, i)
        for i in range(len(steering)):
            velocity = settings.inertia * _velocity(birds, i) + (1 - settings.inertia) * steering[i]
            speed = _length(velocity)
            if speed > 0:
                birds.east[i], birds.north[i] = velocity.real / speed, velocity.imag / speed
            birds.speed[i] = max(speed, world.min_speed)
        move_forward(birds, world, world.time_step)
        record(birds, frames, step, steps)
        if stop[0]:
            break


@inlined
def _steering(birds: Boids, world: World, settings: BoidSettings, i: int) -> complex:
    """Bird i's steering vector: the weighted sum of the four rules."""
    avoid = view = centre = copy = 0j
    centre_count = 0
    furthest = max(
        settings.avoid_radius, settings.view_radius, settings.centre_radius, settings.copy_radius
    )
    for j in range(len(birds.x)):
        dx, dy = displacement(birds, world, i, j)
        # A bird at exactly i's position, such as i itself, gives no direction.
        if not 0 < dx * dx + dy * dy <= furthest * furthest:
            continue
        toward = complex(dx, dy)
        distance = _length(toward)
        if not within_angle(birds, i, dx, dy, distance, world.view_cosine):
            continue
        if distance <= settings.avoid_radius:
            avoid -= toward * (1 / distance)
        else:
            if distance <= settings.centre_radius:
                centre, centre_count = centre + toward, centre_count + 1
            if distance <= settings.copy_radius:
                copy += _velocity(birds, j)
        if distance <= settings.view_radius and within_angle(
            birds, i, dx, dy, distance, settings.view_cosine
        ):
            view += _view_steering(birds, i, toward, distance)
    return (
        settings.avoid_weight * _clip_to_unit(avoid)
        + settings.view_weight * _clip_to_unit(view)
        + settings.centre_weight * _clip_to_unit(centre if centre_count >= 2 else 0j)
        + settings.copy_weight * _clip_to_unit(copy)
    )


@inlined
def _view_steering(birds: Boids, i: int, toward: complex, distance: float) -> complex:
    """Steer away from a bird that blocks i's view, and sideways on the side that i is heading."""
    across = toward * 1j * (1 / distance)
    if across.real * birds.east[i] + across.imag * birds.north[i] < 0:
        across = -across
    return (across - toward) * (1 / distance)


@inlined
def _velocity(birds: Boids, i: int) -> complex:
    return complex(birds.speed[i] * birds.east[i], birds.speed[i] * birds.north[i])


@inlined
def _length(vector: complex) -> float:
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@inlined
def _clip_to_unit(vector: complex) -> complex:
    return vector * (1 / max(1.0, _length(vector)))
