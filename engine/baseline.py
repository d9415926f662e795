"""What `line_share` is by chance, to stand beside every value of it that we show."""

from functools import cache

import numpy as np

from .estimates import Estimate, estimate
from .measures.frames import measure_frames
from .models.base import Model
from .yardstick import Yardstick

_PAIRS = 1_000_000  # of birds, over all the frames: enough for two decimals


def random_line_share(model: Model) -> Estimate:
    """For as many birds, uniformly at random on the model's torus, or else in a square."""
    yardstick = model.yardstick()
    return _random_line_share(
        model.birds, yardstick.torus_height / yardstick.torus_width if yardstick.on_torus else None
    )


@cache
def _random_line_share(birds: int, torus_shape: float | None) -> Estimate:
    frames = min(2000, max(3, _PAIRS // birds**2))
    x, y = np.random.default_rng(0).random((2, frames, birds))
    yardstick = (
        Yardstick(1, torus_width=1, torus_height=torus_shape) if torus_shape else Yardstick(1)
    )
    return estimate(measure_frames(x, y * (torus_shape or 1), None, yardstick)[0]["line_share"])
