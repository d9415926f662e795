"""Birds that follow no rule, against which a fit holds those that do."""

import math

import numpy as np

from ..core.space import Space
from ..support.arrays import on_grid
from .base import Model, length
from .flight import Flight, Streams
from .registry import built_in
from .starts import place

USUAL_FLOCK = 15
"""The flock size for which the sides of the rectangle are given."""
_SIDES = (150, 1000)


@built_in("scatter")
class Scatter(Model):
    """The model "scatter": birds that keep random places in a rectangle, and follow no rule.

    The rectangle's area grows with the flock, so that flocks of any size are equally dense.
    """

    title = "Scattered birds"
    is_flat = True

    scatter_width: float = length(500, f"Width of a flock of {USUAL_FLOCK}", range=_SIDES)
    scatter_depth: float = length(500, f"Depth of a flock of {USUAL_FLOCK}", range=_SIDES)

    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        scale = math.sqrt(self.birds / USUAL_FLOCK)
        sides = scale * self.scatter_width, scale * self.scatter_depth
        x, y = on_grid(np.array(place(self.start, self.birds, *sides, streams.start)))
        return Flight(x[:, None], y[:, None], results={"stable": True, "stabilization_time": 0})

    def space(self) -> Space:
        return Space.of_real_birds(self.wingspan)

    def frame_of_reference(self) -> str:
        return "moving with the flock along +y"

    def seconds_per_run(self) -> float:
        return 1e-4
