"""The lengths by which a flock is judged. The indicators know nothing else of a model."""

import math
from typing import NamedTuple


class Space(NamedTuple):
    """Lengths in the unit of the positions. An indicator that needs one that is NaN has no value.

    Give `reach` and `region_depth` for birds that share a heading, which is +y unless they have
    their own. Or give `flock_radius` for birds that each go their own way, and perhaps a torus.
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
    region_height: float = math.nan
    """How far a bird's region extends above and below it. By default, half a wingspan."""

    @property
    def features(self) -> set[str]:
        """What it offers to the `needs` of an indicator."""
        if not math.isnan(self.reach):
            return {"regions", "flocks", "direction"}
        return set() if math.isnan(self.flock_radius) else {"flocks"}

    @property
    def on_torus(self) -> bool:
        return math.isfinite(self.torus_width) or math.isfinite(self.torus_height)

    def stated(self) -> dict[str, float]:
        """The lengths that it has, as JSON can hold them."""
        return {name: float(size) for name, size in self._asdict().items() if math.isfinite(size)}

    def fault(self) -> str:
        """Why no flock could be judged by these lengths, if that is so."""
        stated = self.stated()
        if "wingspan" not in stated or min(stated.values()) <= 0:
            return "its lengths must be positive"
        for one, other in (("reach", "region_depth"), ("torus_width", "torus_height")):
            if (one in stated) != (other in stated):
                return f"it needs both {one} and {other}, or neither"
        if "reach" in stated and stated.keys() & {"flock_radius", "torus_width"}:
            return "birds with regions can have no flock_radius and no torus"
        return ""
