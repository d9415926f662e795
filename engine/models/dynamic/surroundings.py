"""What chance has in store for a stretch of a flight: gusts, a leader's sway, and misjudgements."""

import math
from typing import NamedTuple

import numpy as np

from ...support.arrays import Array, Floats, Ints
from ...support.jit import inlined, kernel
from .noise import smooth_noise
from .settings import FRAME, Chance, Motion

_SWAY_WIDTH, _SENSING_WIDTH = 2, 1  # seconds
_STRONGEST_GUST = 5  # standard deviations
_SPARE_METRES = 50


class Air(NamedTuple):
    """The gusts, which are frozen in the air and vary only along y."""

    first_metre: int
    gusts: Floats
    """(metre, axis): their velocity."""


class Surroundings(NamedTuple):
    air: Air
    sway: Floats
    """For each frame, the sideways speed that a leader wishes for."""
    misjudgements: Floats
    """(frame, bird, axis): the error in where a bird takes the other to be."""


class Draws(NamedTuple):
    """The noises of one run. Each can be read in any order, and has a seed of its own."""

    chance: Chance
    seeds: Array
    birds: int
    """The size of the whole flock, so that a bird keeps its noise when another is absent."""

    def air(self, y: Floats, motion: Motion, seconds: float) -> Air:
        """The air that birds which are at `y` can reach in this time."""
        leeway = motion.speed_range + _STRONGEST_GUST * self.chance.gust_speed
        first = math.floor(y.min() + min(0, motion.airspeed - leeway) * seconds) - _SPARE_METRES
        last = math.ceil(y.max() + (motion.airspeed + leeway) * seconds) + _SPARE_METRES
        places = np.arange(first, last) / self.chance.gust_length
        return Air(first, self.chance.gust_speed * smooth_noise(int(self.seeds[0]), places, 2))

    def surroundings(self, y: Floats, motion: Motion, frames: range, numbers: Ints) -> Surroundings:
        """What the birds with these numbers, which are at `y`, meet in these frames."""
        times = FRAME * np.arange(frames.start, frames.stop)
        sway = smooth_noise(int(self.seeds[1]), times / _SWAY_WIDTH, 1)[:, 0]
        errors = smooth_noise(int(self.seeds[2]), times / _SENSING_WIDTH, 2 * self.birds)
        return Surroundings(
            self.air(y, motion, FRAME * len(frames)),
            self.chance.sway * sway,
            self.chance.sensing_noise * errors.reshape(len(frames), -1, 2).take(numbers, axis=1),
        )


@kernel
def gusts_at(air: Air, y: Floats) -> Floats:
    """(axis, bird): the gusts that birds at `y` are in."""
    gusts = np.empty((2, len(y)))
    for bird in range(len(y)):
        gusts[0, bird], gusts[1, bird] = gust(air, y[bird], 0), gust(air, y[bird], 1)
    return gusts


@inlined
def gust(air: Air, y: float, axis: int) -> float:
    metre = min(max(math.floor(y) - air.first_metre, 0), len(air.gusts) - 2)
    before, after = air.gusts[metre, axis], air.gusts[metre + 1, axis]
    return float(before + (y - math.floor(y)) * (after - before))
