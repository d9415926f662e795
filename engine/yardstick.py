"""All that the measures know of a model."""

import math
from typing import NamedTuple


class Yardstick(NamedTuple):
    """The lengths, in px, by which a flock is judged.

    Birds either have regions and all fly along +y, or have a flock radius and headings.
    """

    wingspan: float
    reach: float = math.nan
    """How far a bird's region extends to each side of it."""
    region_depth: float = math.nan
    """How far a bird's region extends behind it."""
    flock_radius: float = math.nan
    """Birds no further apart than this belong to one flock."""
    torus_width: float = math.inf
    torus_height: float = math.inf

    @property
    def has_regions(self) -> bool:
        return not math.isnan(self.reach)

    @property
    def on_torus(self) -> bool:
        return math.isfinite(self.torus_width)
