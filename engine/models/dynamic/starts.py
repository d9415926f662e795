"""Where the birds in metres and seconds start."""

import math

import numpy as np

from ...support.arrays import Floats
from ..starts import Start, place

_SIDE, _MOST_IN_THE_SQUARE = 15.36, 50
"""The side of the thesis's starting square in wingspans, and the birds beyond which it grows."""


def in_a_v(birds: int, across: float, depth: float) -> tuple[Floats, Floats]:
    places: Floats = np.ceil(np.arange(birds) / 2)
    return places * np.where(np.arange(birds) % 2, -across, across), places * -depth


def placed_apart(
    start: Start, birds: int, wingspan: float, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The thesis's start, but with no two random birds so near that they could not part in time."""
    side = _SIDE * wingspan * math.sqrt(max(1, birds / _MOST_IN_THE_SQUARE))
    x, y = place(start, birds, side, side, random)
    while start == "random":
        squared = (x - x[:, None]) ** 2 + (y - y[:, None]) ** 2
        crowded = np.tril(squared < (wingspan / 2) ** 2, -1).any(axis=1)
        if not crowded.any():
            break
        x[crowded], y[crowded] = place(start, crowded.sum(), side, side, random)
    return x, y
