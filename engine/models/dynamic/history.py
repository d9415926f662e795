"""The birds' recent past, from which they take what they react to."""

import math

import numpy as np

from ...support.arrays import Floats
from ...support.jit import inlined
from .settings import FRAME, Motion

POSITION, GROUND_VELOCITY, AIR_VELOCITY = 0, 2, 4
"""A history is (substep, quantity, bird). These are the quantities along x, and y comes next."""
OLDEST_PATH = 1.0
"""The age, in seconds, of the oldest part of another's path that a bird aims at."""


def straight_history(
    positions: Floats, air_velocities: Floats, gusts: Floats, motion: Motion
) -> Floats:
    """The history of birds that flew straight, the newest last. The arrays are (axis, bird)."""
    substep = FRAME / motion.substeps
    needed = math.ceil((motion.reaction_delay + OLDEST_PATH) / substep) + 3
    ages = substep * np.arange(1 << needed.bit_length())[::-1, None, None]
    history = np.empty((len(ages), 6, positions.shape[1]))
    history[:, GROUND_VELOCITY:AIR_VELOCITY] = air_velocities + gusts
    history[:, AIR_VELOCITY:] = air_velocities
    history[:, :GROUND_VELOCITY] = positions - ages * (air_velocities + gusts)
    return history


@inlined
def slot(history: Floats, substep: int) -> int:
    """Where a substep is kept. The history is a ring, whose length is a power of two."""
    return substep & (len(history) - 1)


@inlined
def recalled(history: Floats, now: int, age: float, quantity: int, bird: int) -> float:
    """A bird's quantity so many substeps before `now`, by linear interpolation."""
    whole = int(age)
    newer = history[slot(history, now - whole), quantity, bird]
    older = history[slot(history, now - whole - 1), quantity, bird]
    return float(newer + (age - whole) * (older - newer))
