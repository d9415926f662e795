"""The fuzzy boids of Lebar Bajec, Zimic and Mraz (2005), with the thesis's list of rules."""

import math
from typing import Annotated, Literal, NamedTuple

from ...arrays import Floats
from ...inputs import AnyCase, Real
from ..base import parameter
from .sky import Rival, Sky, flake_length, weight


class Temperament(NamedTuple):
    visual_range: float
    attraction: float
    repulsion: float
    alignment: float
    max_turn: float
    """Radians in a step."""
    max_acceleration: float
    nearest_only: bool


class Fuzzy(Rival):
    title = "Fuzzy"

    visual_range: Real = flake_length(80, "Visual range")
    neighbours: Annotated[Literal["nearest", "all"], AnyCase] = parameter(
        "nearest", "Neighbours heeded"
    )
    attraction_weight: Real = weight(1, "Weight of attraction")
    repulsion_weight: Real = weight(1, "Weight of repulsion")
    alignment_weight: Real = weight(1, "Weight of alignment")
    max_turn: Real = parameter(15, "Sharpest turn in a step", unit="°", ge=0, le=180)
    max_acceleration: Real = parameter(0.05, "Largest change of speed in a step", ge=0, le=1)

    def flock_radius(self) -> float:
        return self.visual_range

    def advance(self, x: Floats, y: Floats, heading: Floats, sky: Sky, frames: Floats) -> None:
        from .inference import fly
        from .motion import take_off

        temperament = Temperament(
            self.visual_range,
            self.attraction_weight,
            self.repulsion_weight,
            self.alignment_weight,
            math.radians(self.max_turn),
            self.max_acceleration,
            self.neighbours == "nearest",
        )
        fly(take_off(x, y, heading), sky, temperament, self.steps, frames)
