"""The lengths by which a flock is measured. The indicators know nothing else of a model."""

import math
from typing import Any, NamedTuple

from pydantic import Field

from ..support.arrays import on_grid
from ..support.inputs import Settings

LONGEST_WAKE = 10
"""The wingspans along the flight within which birds that share a heading interfere."""
_REAL_BIRDS = {"reach": 1.5, "region_depth": 4, "region_height": 1, "flock_radius": LONGEST_WAKE}
"""The lengths of real birds, in wingspans. They fly further apart than the thesis's."""


class MeasuringLengths(Settings):
    """The lengths that one may choose. The wingspan and the torus come with the birds."""

    reach: float | None = Field(None, gt=0)
    region_depth: float | None = Field(None, gt=0)
    region_height: float | None = Field(None, gt=0)
    flock_radius: float | None = Field(None, gt=0)


class Space(NamedTuple):
    """The lengths by which the indicators measure a model's birds, in the unit of the positions.

    Give `reach` and `region_depth` for birds that share a heading, which is +y unless they have
    their own. Add `flock_radius` if they may fly in several flocks, each of which is then measured
    by itself. Give `flock_radius` alone for birds that each go their own way. An indicator that
    needs a length which is left out has no value.

    Parameters
    ----------
    wingspan : float
        The distance between a bird's wing tips.
    reach, region_depth : float, optional
        How far a bird's region extends to each side of it, and behind it.
    flock_radius : float, optional
        Birds within this distance of each other, by any chain, belong to one flock.
    torus_width, torus_height : float, optional
        The size of the world, if it wraps around.
    region_height : float, optional
        How far a bird's region extends above and below it. By default, half a wingspan.

    Examples
    --------
    >>> deep = flocktui.Space(wingspan=50, reach=75, region_depth=200)
    >>> flocktui.measure([0, -45, 45], [0, -90, -90], like=deep).formation.item()
    'v'
    """

    wingspan: float
    reach: float = math.nan
    region_depth: float = math.nan
    flock_radius: float = math.nan
    torus_width: float = math.inf
    torus_height: float = math.inf
    region_height: float = math.nan

    @classmethod
    def of_real_birds(cls, wingspan: float) -> "Space":
        return cls(wingspan, **{name: spans * wingspan for name, spans in _REAL_BIRDS.items()})

    @property
    def has_regions(self) -> bool:
        return not math.isnan(self.reach)

    @property
    def separates_flocks(self) -> bool:
        """Whether each flock is measured by itself. If not, a frame's birds are one set."""
        return self.has_regions and not math.isnan(self.flock_radius)

    @property
    def features(self) -> set[str]:
        """The names, among an indicator's `needs`, that these lengths satisfy."""
        if self.has_regions:
            return {"regions", "flocks", "direction"}
        return set() if math.isnan(self.flock_radius) else {"flocks"}

    @property
    def on_torus(self) -> bool:
        return math.isfinite(self.torus_width) or math.isfinite(self.torus_height)

    def scaled(self, factor: float) -> "Space":
        return Space(*(length * factor for length in self))

    def with_wingspan(self, wingspan: float) -> "Space":
        """The same lengths in wingspans."""
        return self.scaled(wingspan / self.wingspan)._replace(wingspan=wingspan)

    def in_wingspans(self) -> "Space":
        """The lengths in wingspans, rounded so that spaces which differ only in scale are equal."""
        return Space(*(float(on_grid(length)) for length in self.with_wingspan(1)))

    def with_lengths_of(self, other: "Space") -> "Space":
        """The space that `like` gives, but a length that the other leaves out stays as it is."""
        like = self.like(other)
        return self._replace(**{name: getattr(like, name) for name in other.to_dict()})

    def like(self, other: "Space") -> "Space":
        """The other's lengths in wingspans, for birds that keep this wingspan and this torus."""
        # On the grid, a bird that is exactly at the edge of a region stays there.
        lengths = Space(*map(on_grid, other.with_wingspan(self.wingspan)))
        return lengths._replace(
            wingspan=self.wingspan, torus_width=self.torus_width, torus_height=self.torus_height
        )

    def to_dict(self) -> dict[str, float]:
        """The lengths that are given, as JSON can hold them."""
        return {name: float(size) for name, size in self._asdict().items() if math.isfinite(size)}

    def validation_error(self) -> str:
        """Why no flock could be measured by these lengths, or "" if one can."""
        stated = self.to_dict()
        if "wingspan" not in stated or min(stated.values()) <= 0:
            return "its lengths must be positive"
        for first, second in (("reach", "region_depth"), ("torus_width", "torus_height")):
            if (first in stated) != (second in stated):
                return f"it needs both {first} and {second}, or neither"
        if self.has_regions and self.on_torus and not self.separates_flocks:
            return "birds with regions need a flock_radius to fly on a torus"
        return ""


COLUMNS: Any = Space._make(range(len(Space._fields)))
"""The column of each length, by its name, in an array with a `Space` in each row."""
