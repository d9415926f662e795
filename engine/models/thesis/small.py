"""Algorithm 2: birds that seek only a clear view."""

from typing import Self

from pydantic import model_validator

from ...support.arrays import on_grid
from ..base import length
from ..registry import built_in
from .parameters import ThesisModel


@built_in("small")
class SmallBirds(ThesisModel):
    title = "Small birds"

    clearance: float = length(10, "Clearance", symbol="Δ", least=0)

    def spacing(self) -> float:
        return on_grid(self.clearance) - self.half_span()

    def reach(self) -> float:
        return 2 * self.half_span() + on_grid(self.region_width)

    def content_within(self) -> float:
        # A strip with no width is always clear.
        return self.half_span() + on_grid(self.clearance) if self.clearance else 0.0

    @model_validator(mode="after")
    def _station_is_within_reach(self) -> Self:
        most = self.wingspan / 2 + self.region_width
        wanted = f"at most {most:g} (half the wingspan plus region_width), or the flock flies apart"
        self.require("clearance", self.clearance <= most, wanted)
        return self
