"""Birds that have their own headings and speeds, and all update at once."""

import math
from abc import abstractmethod
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from ...arrays import Floats, on_grid
from ...inputs import AnyCase, Real
from ...yardstick import Yardstick
from ..base import Flight, Model, Streams, parameter
from ..starts import Positions, place


def flake_length(default: float, meaning: str) -> Any:
    return parameter(default, meaning, unit="Flake units", ge=0.001, le=100_000)


def weight(default: float, meaning: str) -> Any:
    return parameter(default, meaning, ge=0, le=1000)


def cosine_of_half(angle: float) -> float:
    # Rounded so that maths libraries agree. A full circle must not lose its edge to rounding.
    return round(math.cos(math.radians(angle / 2)), 14) if angle < 360 else -math.inf


class Sky(NamedTuple):
    """What all the rivals' kernels need, in Flake's units."""

    width: float
    """Of the torus. Infinite on the open plane."""
    height: float
    view_cosine: float
    time_step: float
    min_speed: float


class Rival(Model):
    """Flies in Flake's units, as his view rule is not free of scale, and is stored in px."""

    world: Annotated[Literal["torus", "plane"], AnyCase] = parameter("torus", "World")
    arena_width: Real = flake_length(640, "Width of the torus and of the start")
    arena_height: Real = flake_length(480, "Height of the torus and of the start")
    heading_spread: Real = parameter(
        180, "Starting headings, either side of +y", unit="°", ge=0, le=180
    )
    field_of_view: Real = parameter(270, "Field of view", unit="°", gt=0, le=360)
    avoid_radius: Real = flake_length(15, "Avoid radius, which is one wingspan")
    time_step: Real = parameter(3, "Move for each unit of speed", gt=0, le=1000)
    min_speed: Real = parameter(0.5, "Least speed", ge=0, le=1)

    @abstractmethod
    def flock_radius(self) -> float:
        """In Flake's units."""

    @abstractmethod
    def advance(self, x: Floats, y: Floats, heading: Floats, sky: Sky, frames: Floats) -> None:
        """Fly `steps` steps from unit speed, and fill `frames`: (x, y, heading), bird, frame.

        If it has room for one frame only, that is the final one.
        """

    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        x, y = place(self.start, self.birds, self.arena_width, self.arena_height, streams.start)
        if isinstance(self.start, Positions):
            x, y = x / self.scale(), y / self.scale()
        spread = streams.start.uniform(-self.heading_spread, self.heading_spread, self.birds)
        frames = np.empty((3, self.birds, self.steps + 1 if keep_frames else 1))
        self.advance(x, y, np.radians(90 + spread), self.sky(), frames)
        return Flight(
            on_grid(frames[0] * self.scale()), on_grid(frames[1] * self.scale()), frames[2]
        )

    def scale(self) -> float:
        """px for each of Flake's units."""
        return self.wingspan / self.avoid_radius

    def sky(self) -> Sky:
        width, height = (
            (self.arena_width, self.arena_height) if self.world == "torus" else (math.inf,) * 2
        )
        return Sky(
            width, height, cosine_of_half(self.field_of_view), self.time_step, self.min_speed
        )

    def yardstick(self) -> Yardstick:
        sky, scale = self.sky(), self.scale()
        return Yardstick(
            self.wingspan,
            flock_radius=self.flock_radius() * scale,
            torus_width=sky.width * scale,
            torus_height=sky.height * scale,
        )
