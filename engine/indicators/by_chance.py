"""What `line_share` is by chance, to stand beside every value of it that we show."""

from functools import cache

import numpy as np

from ..core.setup import Setup
from ..core.space import Space
from ..support.statistics import Estimate, estimate
from .frames import Frames
from .measuring import measure_frames
from .registry import INDICATORS

_PAIRS = 1_000_000  # of birds, over all the frames: enough for two decimals


def random_line_share(setup: Setup) -> Estimate:
    """The line share of as many birds, uniformly at random on the model's torus or in a square."""
    space = setup.space
    return _random_line_share(
        setup.birds, space.torus_height / space.torus_width if space.on_torus else None
    )


@cache
def _random_line_share(birds: int, torus_shape: float | None) -> Estimate:
    frames = min(2000, max(3, _PAIRS // birds**2))
    x, y = np.random.default_rng(0).random((2, frames, birds))
    space = Space(1, torus_width=1, torus_height=torus_shape) if torus_shape else Space(1)
    scattered = Frames({"x": x, "y": y * (torus_shape or 1)}, space)
    return estimate(measure_frames(scattered, [INDICATORS["line_share"]])["line_share"])
