"""Smooth Gaussian noise that can be read at any place, so that a flight need not keep it."""

import math

import numpy as np
from scipy.special import ndtri

from ...support.arrays import Floats
from ...support.jit import kernel

_KNOTS = 8
"""How many knots count for a place. The weights of all others hold under 1e-6 of the variance."""


def smooth_noise(seed: int, places: Floats, columns: int) -> Floats:
    """(place, column): independent noises with an SD of 1 and the correlation exp(-distance²).

    `places` ascend. Each value is a weighted sum of white noise at knots half a unit apart, and
    depends on nothing but the seed, the place and the columns.
    """
    first, last = (math.floor(2 * place) + 1 - _KNOTS // 2 for place in places[[0, -1]])
    bits = np.random.PCG64(seed)
    bits.advance(first * columns)
    # Unlike a draw from `normal`, each of these takes exactly one step of the generator.
    white = ndtri(np.random.Generator(bits).random((last + _KNOTS - first, columns)))
    return _smoothed(white, first, places)


@kernel
def _smoothed(white: Floats, first_knot: int, places: Floats) -> Floats:
    noise = np.zeros((len(places), white.shape[1]))
    for row, place in enumerate(places):
        first = math.floor(2 * place) + 1 - _KNOTS // 2
        for knot in range(first, first + _KNOTS):
            weight = math.exp(-((2 * place - knot) ** 2) / 2) / math.pi**0.25
            for column in range(white.shape[1]):
                noise[row, column] += weight * white[knot - first_knot, column]
    return noise
