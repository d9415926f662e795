"""The base class of the large and small birds, with the parameters that they share."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from ...core.space import Space
from ...core.units import PX, symbol_of
from ...support.arrays import FARTHEST, Floats, Ints, on_grid
from ...support.inputs import bare_number
from ..absent import without_absent
from ..base import Model, length, parameter
from ..flight import Flight, Streams
from ..starts import Positions, place
from .bird import INDUCED_SHARE, Bird, Move, Move3D
from .geometry import Geometry

if TYPE_CHECKING:  # it needs numba, for which planning does not wait
    from .turn_runner import OwnTurn


class ThesisModel(Model):
    generator = "PCG64, which seeds SplitMix64 for the flight"
    is_flat = True
    start_parameters: ClassVar[tuple[str, ...]] = ("arena",)
    settles: ClassVar[bool] = False
    """For an overridden `turn`: whether a step in which no bird moves means that none ever will."""

    search_angle: float = parameter(180, "Search angle", symbol="α", unit="°", gt=0, le=180)
    arena: float = length(768, "Side of the starting square")
    region_width: float = length(30, "Region width", symbol="ℓ", minimum=0, range=(20, 60))
    region_depth: float = length(50, "Region depth", symbol="d", range=(25, 250))
    lateral_step: float = length(3, "Largest sideways move", symbol="Δx")
    speed_change: float = length(3, "Move from a change of speed", symbol="δy")
    body_length: float = length(9, "Collision margin", symbol="ε", minimum=0)
    memory: float = parameter(0, "Memory", symbol="ρ", ge=0, lt=1)
    gap_choice: Literal["nearest_visible", "nearest"] = parameter(
        "nearest_visible", "Which gap a bird makes for"
    )

    @classmethod
    def doubtful_lengths(cls, typed: Mapping[str, Any]) -> dict[str, float]:
        """The bare lengths, of those that span several birds' bodies, that are under one."""
        if symbol_of(cls.length_unit) != PX:
            return {}
        body = cls.model_fields["body_length"].default
        if (given := bare_number(typed.get("body_length"))) is not None:
            body = min(body, given)
        sizes = {
            name: bare_number(typed.get(name)) for name in ("wingspan", "region_depth", "arena")
        }
        return {name: size for name, size in sizes.items() if size and 0 < size < body}

    @abstractmethod
    def spacing(self) -> float:
        """λ: the wing-tip gap that a bird seeks. Negative is overlap."""

    @abstractmethod
    def reach(self) -> float:
        """How far a bird's region extends to each side of it."""

    @abstractmethod
    def content_within(self) -> float:
        """The distance in x beyond which other birds do not block a bird's view."""

    def half_span(self) -> float:
        """Half the wingspan, rounded to the grid so that wing tips lie on the grid too."""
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
        x, y = place(self.start, self.birds, self.arena, self.arena, streams.start)
        streams.state = None
        return self.fly_from(x, y, streams, self.steps, keep_frames)

    def fly_from(
        self,
        x: Floats,
        y: Floats,
        streams: Streams,
        steps: int,
        keep_frames: bool = True,
        **others: Floats,
    ) -> Flight:
        birds = np.size(x)

        def fly_present(x: Floats, y: Floats, numbers: Ints) -> Flight:
            state = streams.resume(numbers, slides=np.zeros(len(x)), states=np.full(len(x), None))
            if state.random is None:
                state.random = np.array([streams.flight.bit_generator.random_raw()], np.uint64)
            start = on_grid(x), on_grid(y), self.geometry, steps, state, keep_frames
            if self.has_own_turn():
                from .turns import fly_in_turns

                flight = fly_in_turns(*start, self._own_turn(streams, birds))
            else:
                from .flight import fly

                flight = fly(
                    *start, is_last=streams.flies_once, busy_steps=min(steps, self.busy_steps())
                )
            if flight.results.get("stable"):  # the last step drew random numbers but has no frame
                state.random = None
            return flight

        return without_absent(fly_present, x, y, steps)

    def turn(self, bird: Bird, rng: np.random.Generator) -> Move | Move3D:
        """Choose one bird's move. Override this method to change the thesis's rules.

        An override is called for every bird in every step, and `super().turn` gives it the move
        of the thesis's rules.

        Parameters
        ----------
        bird : Bird
            The bird whose turn it is.
        rng : numpy.random.Generator
            A random stream for this method alone, so that drawing from it leaves the thesis's own
            random numbers unchanged.

        Returns
        -------
        Move or Move3D
            The bird's move, which is made with no test for a collision.
        """
        return bird.thesis_move()

    def _own_turn(self, streams: Streams, birds: int) -> "OwnTurn":
        from .turn_runner import OwnTurn

        induced_share = getattr(self, "induced_share", INDUCED_SHARE)
        return OwnTurn(self.turn, streams.turn, birds, self.settles, induced_share)

    def has_own_turn(self) -> bool:
        return type(self).turn is not ThesisModel.turn

    def explain(self, flight: Flight, step: int, bird: int) -> object:
        from .explain import explain_turn

        before, now = max(0, step - 1), step
        x, y = flight.x, flight.y
        slide = x[bird, now] - x[bird, before] if y[bird, now] == y[bird, before] else 0.0
        return self._with_remark(explain_turn(self.geometry, x[:, now], y[:, now], bird, slide))

    def _with_remark(self, explanation: Any) -> object:
        """Adds a remark if the model has its own turn, as only the built-in rules are explained."""
        remark = "This is the thesis's move, which the model's own turn may change."
        if not self.has_own_turn():
            return explanation
        if isinstance(explanation, str):
            return f"{explanation}\n{remark}"
        return replace(explanation, remark=f"{explanation.remark} {remark}".strip())

    def seconds_per_run(self) -> float:
        turn = self.birds * 1e-9 + (4e-6 if self.has_own_turn() else 3e-8)
        return self.busy_steps() * self.birds * turn

    def bytes_per_run(self) -> float:
        return self.birds * (0.06 * self.steps + 0.6 * self.busy_steps())

    def busy_steps(self) -> float:
        """An estimate of the number of steps in which birds move.

        At a search angle of 180° a flock soon settles. Below that, many flocks never do, and
        nothing is known of a user's turn.
        """
        soon = self.search_angle == 180 and not self.has_own_turn()
        return min(self.steps, 100 + 13 * self.birds) if soon else self.steps

    def space(self) -> Space:
        geometry = self.geometry
        return Space(geometry.wingspan, geometry.reach, geometry.region_depth)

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
