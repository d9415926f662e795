"""The fuzzy boids of Lebar Bajec, Zimic and Mraz (2005), with the thesis's list of rules."""

import math
from typing import TYPE_CHECKING, Literal

from ...support.arrays import Floats
from ...support.stopping import stop_flag
from ..base import parameter
from ..registry import built_in
from .parameters import Rival, flake_length, weight
from .settings import FuzzySettings, World

if TYPE_CHECKING:
    from .motion import Boids


@built_in("fuzzy")
class Fuzzy(Rival):
    """The model "fuzzy": the fuzzy boids of Lebar Bajec, Zimic and Mraz (2005).

    Fuzzy rules for attraction, repulsion and alignment set each bird's turn and change of speed.
    The membership functions are flocktui's own, as the original ones were not available. Lengths in
    Flake units are scaled to px so that `avoid_radius` is one wingspan.

    Examples
    --------
    Two birds start abreast and too close, and turn away from each other:

    >>> pair = flocktui.Fuzzy(start={"x": [500, 520], "y": [0, 0]}, heading_spread=0, steps=1)
    >>> flight = pair.fly(flocktui.Streams(seed=1, run=0), keep_frames=True)
    >>> np.degrees(flight.heading).round().tolist()
    [[90.0, 97.0], [90.0, 83.0]]
    """

    title = "Fuzzy"

    visual_range: float = flake_length(80, "Visual range")
    neighbours: Literal["nearest", "all"] = parameter("nearest", "Neighbours heeded")
    attraction_weight: float = weight(1, "Weight of attraction")
    repulsion_weight: float = weight(1, "Weight of repulsion")
    alignment_weight: float = weight(1, "Weight of alignment")
    max_turn: float = parameter(15, "Sharpest turn in a step", unit="°", ge=0, le=180)
    max_acceleration: float = parameter(0.05, "Largest change of speed in a step", ge=0, le=1)

    def flock_radius(self) -> float:
        return self.visual_range

    def advance(self, birds: "Boids", world: World, steps: int, frames: Floats) -> None:
        from .inference import fly

        settings = FuzzySettings(
            self.visual_range,
            self.attraction_weight,
            self.repulsion_weight,
            self.alignment_weight,
            math.radians(self.max_turn),
            self.max_acceleration,
            self.neighbours == "nearest",
        )
        fly(birds, world, settings, steps, frames, stop_flag())
