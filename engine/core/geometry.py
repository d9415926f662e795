"""The region behind a bird, and distances on a plane that may wrap around, for kernels."""

from typing import Protocol

import numpy as np

from ..support.arrays import Floats
from ..support.jit import inlined


class Region(Protocol):
    @property
    def reach(self) -> float: ...

    @property
    def region_depth(self) -> float: ...


@inlined
def in_region(region: Region, dx: float, dy: float) -> bool:
    """Whether a bird is in the region of another bird, which is at (dx, dy) from the first."""
    return (dy > 0) & (dy < region.region_depth) & (abs(dx) <= region.reach)


@inlined
def shortest(difference: float, period: float) -> float:
    """The shortest equivalent of a difference on a periodic axis. The period may be infinite."""
    if abs(difference) <= period / 2:
        return difference
    return difference - period * np.rint(difference / period)  # type: ignore[no-any-return]


@inlined
def offset(
    x: Floats, y: Floats, i: int, j: int, width: float, height: float
) -> tuple[float, float]:
    """The shortest displacement from bird i to bird j."""
    return shortest(x[j] - x[i], width), shortest(y[j] - y[i], height)
