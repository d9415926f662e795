"""Algorithm 2: birds that seek only a clear view."""

from typing import Self

from pydantic import model_validator

from ...support.arrays import on_grid
from ..base import length
from ..registry import built_in
from .parameters import ThesisModel


@built_in("small")
class SmallBirds(ThesisModel):
    """The model "small": birds that seek only a clear view (Nathan, 2007, Algorithm 2).

    A bird approaches the nearest bird that it sees, and then slides sideways until the strip ahead
    of it is clear. To change the rules, subclass this model and override `turn`.

    Attributes
    ----------
    settles : bool
        Set it to True in a subclass that overrides `turn`, if a step in which no bird moves means
        that none ever will. The run then ends at that step.

    Examples
    --------
    The bird behind settles half a wingspan plus the clearance to one side of the leader:

    >>> pair = flocktui.SmallBirds(start={"x": [0, 10], "y": [40, 0]}, clearance=10)
    >>> flight = pair.fly(flocktui.Streams(seed=1, run=0), keep_frames=True)
    >>> flight.x[:, -1], flight.results
    (array([ 0., 35.]), {'stable': True, 'stabilization_time': 9})
    """

    title = "Small birds"

    clearance: float = length(10, "Clearance", symbol="Δ", minimum=0, range=(0, 35))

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
