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
    """The model "large": birds that seek upwash and a clear view (Nathan, 2007, Algorithm 1).

    A bird approaches the nearest bird that it sees, and then slides sideways into the upwash beside
    a gap in the flock ahead. To change the rules, subclass this model and override `turn`.

    Attributes
    ----------
    settles : bool
        Set it to True in a subclass that overrides `turn`, if a step in which no bird moves means
        that none ever will. The run then ends at that step.

    Examples
    --------
    The bird behind settles with its wing tip overlapping the leader's by 5 px:

    >>> pair = flocktui.LargeBirds(start={"x": [0, 10], "y": [40, 0]})
    >>> flight = pair.fly(flocktui.Streams(seed=1, run=0), keep_frames=True)
    >>> flight.x[:, -1], flight.results
    (array([ 0., 45.]), {'stable': True, 'stabilization_time': 12})
    """

    title = "Large birds"

    optimal_spacing: float = length(
        -5, "Best wing-tip gap", symbol="λ", minimum=-LONGEST, range=(-20, 10)
    )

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
