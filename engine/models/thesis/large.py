"""Algorithm 1: birds that seek upwash and a clear view."""

import math
from typing import Self

from pydantic import model_validator

from ...support.arrays import on_grid
from ..base import LONGEST, length
from ..registry import built_in
from .parameters import ThesisModel


@built_in("large")
class LargeBirds(ThesisModel):
    title = "Large birds"

    optimal_spacing: float = length(-5, "Best wing-tip gap", symbol="λ", least=-LONGEST)

    def spacing(self) -> float:
        return on_grid(self.optimal_spacing)

    def reach(self) -> float:
        return 2 * self.half_span() + self.spacing() + on_grid(self.region_width)

    def content_within(self) -> float:
        return math.inf

    @model_validator(mode="after")
    def _spacing_is_within_reach(self) -> Self:
        least = 0 - min(self.region_width, self.wingspan / 2)
        wanted = f"at least {least:g}: wings overlap by at most region_width and half the wingspan"
        self.require("optimal_spacing", self.optimal_spacing >= least, wanted)
        return self
