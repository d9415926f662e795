"""What large and small birds have in common."""

import math
from abc import abstractmethod
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import model_validator

from ...arrays import FARTHEST, on_grid
from ...inputs import AnyCase, Real
from ...yardstick import Yardstick
from ..base import Flight, Model, Streams, length, parameter
from ..starts import Positions, place
from .geometry import Geometry


class ThesisModel(Model):
    generator = "PCG64, which seeds SplitMix64 for the flight"

    search_angle: Real = parameter(180, "Search angle", symbol="α", unit="°", gt=0, le=180)
    arena: Real = length(768, "Side of the starting square")
    region_width: Real = length(30, "Region width", symbol="ℓ", least=0)
    region_depth: Real = length(50, "Region depth", symbol="d")
    lateral_step: Real = length(3, "Largest sideways move", symbol="Δx")
    speed_change: Real = length(3, "Move from a change of speed", symbol="δy")
    body_length: Real = length(9, "Collision margin", symbol="ε", least=0)
    memory: Real = parameter(0, "Memory", symbol="ρ", ge=0, lt=1)
    gap_choice: Annotated[Literal["nearest_visible", "nearest"], AnyCase] = parameter(
        "nearest_visible", "Which gap a bird makes for"
    )

    @abstractmethod
    def spacing(self) -> float:
        """λ: the wing-tip gap that a bird seeks. Negative is overlap."""

    @abstractmethod
    def reach(self) -> float:
        """How far a bird's region extends to each side of it."""

    @abstractmethod
    def content_within(self) -> float:
        """See `Geometry.content_within`."""

    def half_span(self) -> float:
        """It is the half that is rounded, so that wing tips lie on the grid too."""
        return on_grid(self.wingspan / 2)

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry(
            wingspan=2 * self.half_span(),
            station_offset=2 * self.half_span() + self.spacing(),
            reach=self.reach(),
            region_depth=on_grid(self.region_depth),
            body_length=on_grid(self.body_length),
            lateral_step=on_grid(self.lateral_step),
            speed_change=on_grid(self.speed_change),
            # Rounded so that it is exactly 1 at 90°, whatever the maths library.
            view_slope=round(math.tan(math.radians(90 - self.search_angle / 2)), 14),
            memory=self.memory,
            content_within=self.content_within(),
            skips_hidden_gaps=self.gap_choice == "nearest_visible",
        )

    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        from .flight import fly

        x, y = place(self.start, self.birds, self.arena, self.arena, streams.start)
        seed = np.uint64(streams.flight.bit_generator.random_raw())
        return fly(on_grid(x), on_grid(y), self.geometry, self.steps, seed, keep_frames)

    def yardstick(self) -> Yardstick:
        geometry = self.geometry
        return Yardstick(geometry.wingspan, geometry.reach, geometry.region_depth)

    def frame_of_reference(self) -> str:
        return "moving with the flock along +y"

    @model_validator(mode="after")
    def _approach_cannot_jump_a_region(self) -> Self:
        self.require(
            "speed_change",
            on_grid(self.speed_change) < on_grid(self.region_depth),
            f"below region_depth ({self.region_depth:g}), or birds jump over each other's regions",
        )
        return self

    @model_validator(mode="after")
    def _positions_stay_exact(self) -> Self:
        given = isinstance(self.start, Positions) and self.start.x + self.start.y
        extent = max(map(abs, given)) if given else self.arena
        most = int((FARTHEST - extent) / max(self.lateral_step, self.speed_change))
        wanted = f"at most {most:,} with moves this large, or positions would lose precision"
        self.require("steps", self.steps <= most, wanted)
        return self
