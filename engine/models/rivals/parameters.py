"""The base class of the rival models, whose birds have headings and speeds and update at once."""

import math
from abc import abstractmethod
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ...core.space import Space
from ...support.arrays import Floats, Ints, on_grid
from ..absent import without_absent
from ..base import Model, parameter
from ..flight import Flight, Streams
from ..starts import Positions, place
from .settings import World

if TYPE_CHECKING:
    from .motion import Boids

FLAKE_UNITS = "Flake units"


def flake_length(default: float, meaning: str) -> Any:
    return parameter(default, meaning, unit=FLAKE_UNITS, ge=0.001, le=100_000)


def weight(default: float, meaning: str) -> Any:
    return parameter(default, meaning, ge=0, le=1000)


def cosine_of_half(angle: float) -> float:
    # Rounded so that maths libraries agree. A full circle must not lose its edge to rounding.
    return round(math.cos(math.radians(angle / 2)), 14) if angle < 360 else -math.inf


class Rival(Model):
    """A rival model, which is simulated in Flake's units and stored in px.

    Flake's units are needed because his view rule is not scale-invariant.
    """

    is_flat = takes_headings = True
    start_parameters = ("heading_spread",)

    world: Literal["torus", "plane"] = parameter("torus", "World")
    arena_width: float = flake_length(640, "Width of the torus and of the start")
    arena_height: float = flake_length(480, "Height of the torus and of the start")
    heading_spread: float = parameter(
        180, "Starting headings, either side of +y", unit="°", ge=0, le=180
    )
    field_of_view: float = parameter(270, "Field of view", unit="°", gt=0, le=360)
    avoid_radius: float = flake_length(15, "Avoid radius, which is one wingspan")
    time_step: float = parameter(3, "Move for each unit of speed", gt=0, le=1000)
    min_speed: float = parameter(0.5, "Least speed", ge=0, le=1)

    @abstractmethod
    def flock_radius(self) -> float:
        """The distance within which birds belong to one flock, in Flake's units."""

    @abstractmethod
    def advance(self, birds: "Boids", world: World, steps: int, frames: Floats) -> None:
        """Fly `steps` steps, and fill `frames`, whose axes are (x y heading, bird, frame).

        If `frames` has room for only one frame, it gets the final frame.
        """

    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        x, y = place(self.start, self.birds, self.arena_width, self.arena_height, streams.start)
        headings = self._starting_headings(streams, len(x))
        if isinstance(self.start, Positions):
            x, y = x / self.scale(), y / self.scale()
            headings = np.array(self.start.heading or headings)
        streams.state = None
        start = np.array([x, y, headings])
        return self._fly(start, np.arange(len(x)), streams, self.steps, keep_frames)

    def fly_from(
        self,
        x: Floats,
        y: Floats,
        streams: Streams,
        steps: int,
        keep_frames: bool = True,
        **others: Floats,
    ) -> Flight:
        """Continue a run from given positions, as `Model.fly_from` describes.

        Birds that have not flown yet start at unit speed. Without `heading`, headings are random.
        """
        headings = (
            others["heading"] if "heading" in others else self._starting_headings(streams, len(x))
        )

        def fly_present(x: Floats, y: Floats, numbers: Ints) -> Flight:
            start = np.array([x / self.scale(), y / self.scale(), np.asarray(headings)[numbers]])
            return self._fly(start, numbers, streams, steps, keep_frames)

        return without_absent(fly_present, x, y, steps)

    def _starting_headings(self, streams: Streams, birds: int) -> Floats:
        spread = streams.start.uniform(-self.heading_spread, self.heading_spread, birds)
        return np.radians(90 + spread)

    def _fly(
        self, start: Floats, numbers: Ints, streams: Streams, steps: int, keep_frames: bool
    ) -> Flight:
        """Fly from `start`, whose rows are x and y in Flake's units, and the heading."""
        from .motion import Boids, initial_boids

        fresh = np.array(initial_boids(*start))
        state = streams.resume(numbers, birds=fresh.copy(), final_state=start.copy())
        # Frames are rounded. A bird that starts as the last frame showed it keeps its exact state.
        changed = (start != state.arrays["final_state"])[[0, 1, 2, 2]]
        np.copyto(state.arrays["birds"][:4], fresh[:4], where=changed)
        frames = np.empty((3, len(numbers), steps + 1 if keep_frames else 1))
        self.advance(Boids(*state.arrays["birds"]), self.shared_settings(), steps, frames)
        x, y = on_grid(frames[:2] * self.scale())
        state.step += steps
        state.arrays["final_state"][:] = (
            x[:, -1] / self.scale(),
            y[:, -1] / self.scale(),
            frames[2, :, -1],
        )
        return Flight(x, y, frames[2])

    def seconds_per_run(self) -> float:
        return self.steps * self.birds * (8e-8 + 4e-9 * self.birds)

    def scale(self) -> float:
        """The size of one Flake unit, in px."""
        return self.wingspan / self.avoid_radius

    def length_units(self) -> dict[str, float]:
        return super().length_units() | {FLAKE_UNITS: self.scale()}

    def shared_settings(self) -> World:
        width, height = (
            (self.arena_width, self.arena_height) if self.world == "torus" else (math.inf,) * 2
        )
        return World(
            width, height, cosine_of_half(self.field_of_view), self.time_step, self.min_speed
        )

    def space(self) -> Space:
        world, scale = self.shared_settings(), self.scale()
        return Space(
            self.wingspan,
            flock_radius=self.flock_radius() * scale,
            torus_width=world.width * scale,
            torus_height=world.height * scale,
        )
