"""Array types, and the grid on which positions lie."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]

NOBODY = -1
"""Stands in for a bird where there is none."""

GRID = 2.0**-30
"""Lengths are multiples of this many px, so their sums are exact and need no tolerance."""

FARTHEST = 2.0**22
"""Within this many px of the origin, float64 holds positions and their differences exactly."""

Length = TypeVar("Length", float, Floats)


def on_grid(length: Length) -> Length:
    return np.rint(length / GRID) * GRID  # type: ignore[no-any-return]
