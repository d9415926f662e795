"""The parameters of the birds in metres and seconds."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from ...core.space import Space
from ...core.species import KNOWN_SPECIES, SpeciesName, induced_power, species_values
from ...core.variables import FLIGHT_SPEED, INDUCED_POWER, PHYSICAL
from ...support.arrays import Floats, Ints, on_grid
from ...support.inputs import InputError
from ..absent import without_absent
from ..base import MAX_STEPS, Model, parameter
from ..flight import Flight, Streams
from ..registry import built_in
from ..starts import ALLOWED_STARTS, Positions
from ..thesis.geometry import Geometry
from .settings import FRAME, Chance, Motion
from .starts import in_a_v, placed_apart

AIRSPEEDS = 5, 60
_STATIONS = {"upwash": 1 / 2 + math.pi / 8, "view": 0.7}
"""In wingspans: where a wing tip meets the other's tip vortex, and where the view is clear."""
_FEWEST_SUBSTEPS_IN_A_CHANGE = 2


@built_in("dynamic")
class Dynamic(Model):
    """The model "dynamic": the thesis's birds in metres and seconds, with inertia and a delay.

    A bird chooses whom to follow by the thesis's rules. It then accelerates to match that bird's
    velocity and to close on its station, by what it saw `reaction_delay` ago.

    Examples
    --------
    In calm air, a bird that starts 0.3 m too far out has nearly reached its station after 5 s:

    >>> calm = {"gust_speed": 0, "sway": 0, "sensing_noise": 0}
    >>> pair = flocktui.Dynamic(start={"x": [0, 1.55], "y": [0, -1.96]}, steps=50, **calm)
    >>> flight = pair.fly(flocktui.Streams(seed=1, run=0), keep_frames=True)
    >>> flight.x[1, ::10].round(2)
    array([1.55, 1.44, 1.35, 1.31, 1.28, 1.27])
    """

    title = "Dynamic birds"
    length_unit = "m"
    time_unit = "s"
    interval = FRAME
    is_flat = True
    takes_headings = True
    takes_speeds = True
    start_parameters = ("warm_up", "substeps")
    variables: ClassVar = PHYSICAL

    birds: int = parameter(15, "Flock size", symbol="n", ge=1, le=1000)
    steps: int = parameter(600, "Frames of 0.1 s", symbol="T", ge=1, le=MAX_STEPS)
    start: Literal["random", "circle", "line", "v"] | Positions = parameter(  # type: ignore[assignment]
        "random", "Starting positions", allowed=f"v, {ALLOWED_STARTS}"
    )
    warm_up: float = parameter(0, "Time flown before frame 0", unit="s", ge=0, le=MAX_STEPS * FRAME)
    species: SpeciesName | None = parameter(None, "Species", allowed=KNOWN_SPECIES)
    wingspan: float = parameter(1.4, "Wingspan", symbol="w", unit="length", ge=0.05, le=10)
    mass: float = parameter(2.5, "Mass", unit="kg", gt=0, le=100)
    airspeed: float = parameter(
        17, "Cruising airspeed", symbol="U", unit="m/s", ge=AIRSPEEDS[0], le=AIRSPEEDS[1]
    )
    seeks: Literal["upwash", "view"] = parameter("upwash", "What a bird seeks")
    station_across: float | None = parameter(
        None,
        "Sideways distance to the station",
        symbol="s",
        unit="wingspans",
        range=(0.6, 1.4),
        ge=0.5,
        le=1.5,
    )
    station_depth: float = parameter(
        1.4, "Depth of the station", symbol="D", unit="wingspans", range=(0.7, 3.5), gt=0.5, lt=4
    )
    reaction_delay: float = parameter(
        0.1, "Age of what a bird sees", symbol="τ", unit="s", range=(0.03, 0.3), gt=0, le=2
    )
    matching_time: float = parameter(
        0.25,
        "Time to match a velocity",
        symbol="M",
        unit="s",
        range={"from": 0.1, "to": 1.5, "log": True},
        gt=0,
        le=1e12,
    )
    closing_time: float = parameter(
        2, "Time to close a gap", symbol="C", unit="s", range=(1, 6), gt=0, le=1e12
    )
    max_acceleration: float = parameter(
        5, "Largest acceleration", symbol="A", unit="m/s²", gt=0, le=100
    )
    speed_range: float = parameter(
        3, "Largest change from cruising", symbol="R", unit="m/s", gt=0, le=60
    )
    sensing_noise: float = parameter(
        0.15, "Error in a judged position", unit="length", ge=0, le=100
    )
    sway: float = parameter(
        0.4, "Sideways speed of a leader", unit="m/s", range=(0, 1), ge=0, le=60
    )
    gust_speed: float = parameter(0.8, "Speed of gusts", unit="m/s", range=(0, 2), ge=0, le=20)
    gust_length: float = parameter(
        30, "Length of a gust", symbol="L", unit="length", ge=4, le=10_000
    )
    substeps: int = parameter(2, "Steps of integration in a frame", ge=1, le=100)

    @classmethod
    def implied_parameters(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return species_values(given.get("species", cls.model_fields["species"].default))

    def space(self) -> Space:
        return Space.of_real_birds(self.wingspan)

    def frame_of_reference(self) -> str:
        return "the ground"

    def geometry(self) -> Geometry:
        """The thesis's lengths, in metres. A bird sees all that is ahead, and takes no steps."""
        space = self.space()
        across = on_grid(self.wingspan * (self.station_across or _STATIONS[self.seeks]))
        return Geometry(
            wingspan=2 * on_grid(self.wingspan / 2),
            station_offset=across,
            reach=space.reach,
            region_depth=space.region_depth,
            body_length=self.wingspan / 2,
            lateral_step=0.0,
            speed_change=0.0,
            view_slope=0.0,
            memory=0.0,
            content_within=across if self.seeks == "view" else math.inf,
            skips_hidden_gaps=True,
        )

    def motion(self) -> Motion:
        return Motion(
            self.airspeed,
            self.station_depth * self.wingspan,
            self.reaction_delay,
            self.matching_time,
            self.closing_time,
            self.max_acceleration,
            self.speed_range,
            self.seeks == "upwash",
            self.substeps,
        )

    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        if self.start == "v":
            x, y = in_a_v(self.birds, self.geometry().station_offset, self.motion().station_depth)
        else:
            x, y = placed_apart(self.start, self.birds, self.wingspan, streams.start)
        others = {}
        if isinstance(self.start, Positions):
            given = {"heading": self.start.heading, FLIGHT_SPEED: self.start.flight_speed}
            others = {name: np.array(values) for name, values in given.items() if values}
        streams.state = None
        return self._fly(x, y, streams, self.steps, keep_frames, others, warms_up=True)

    def fly_from(
        self,
        x: Floats,
        y: Floats,
        streams: Streams,
        steps: int,
        keep_frames: bool = True,
        **others: Floats,
    ) -> Flight:
        return self._fly(x, y, streams, steps, keep_frames, others, warms_up=False)

    def _fly(
        self,
        x: Floats,
        y: Floats,
        streams: Streams,
        steps: int,
        keep_frames: bool,
        others: Mapping[str, Floats],
        *,
        warms_up: bool,
    ) -> Flight:
        from .flight import Flyer

        birds = np.size(x)
        chance = Chance(self.sensing_noise, self.sway, self.gust_speed, self.gust_length)
        flyer = Flyer(self.geometry(), self.motion(), chance, round(self.warm_up / FRAME))
        # Measured from +y, a bird that flies straight has no sideways speed at all.
        turn = np.broadcast_to(others.get("heading", np.pi / 2), birds) - np.pi / 2
        velocities = others.get(FLIGHT_SPEED, self.airspeed) * np.array(
            [-np.sin(turn), np.cos(turn)]
        )

        def fly_present(x: Floats, y: Floats, numbers: Ints) -> Flight:
            if not len(numbers):
                nobody = np.empty((0, steps + 1 if keep_frames else 1))
                return Flight(nobody, nobody, nobody, tracks={FLIGHT_SPEED: nobody})
            start = np.array([x, y]), velocities[:, numbers], numbers, birds
            return flyer.fly(*start, streams, steps, keep_frames, warms_up=warms_up)

        power = np.full(birds, induced_power(self.wingspan, self.mass, self.airspeed))
        return replace(without_absent(fly_present, x, y, steps), traits={INDUCED_POWER: power})

    def explain(self, flight: Flight, step: int, bird: int) -> object:
        from .explain import explain

        return explain(flight, step, bird, self.geometry(), self.motion())

    def seconds_per_run(self) -> float:
        frames = self.steps + self.warm_up / FRAME
        return 3e-4 + frames * self.birds * (1e-7 + 3e-8 * self.substeps + 5e-10 * self.birds)

    def bytes_per_run(self) -> float:
        return 27.0 * self.birds * self.steps

    @model_validator(mode="after")
    def _substeps_resolve_every_change(self) -> Self:
        substep = FRAME / self.substeps
        least = {
            "reaction_delay": substep / 2,
            "matching_time": _FEWEST_SUBSTEPS_IN_A_CHANGE * substep,
            "closing_time": _FEWEST_SUBSTEPS_IN_A_CHANGE * substep,
            "gust_length": _FEWEST_SUBSTEPS_IN_A_CHANGE * substep * self.airspeed,
        }
        for name, limit in least.items():
            wanted = f"at least {limit:.3g}, for steps of {substep:.3g} s. Or raise substeps"
            self.require(name, getattr(self, name) >= limit * (1 - 1e-9), wanted)
        return self

    @model_validator(mode="after")
    def _no_turn_is_ignored(self) -> Self:
        if hasattr(self, "turn") and type(self).fly is Dynamic.fly:
            raise InputError(
                "A dynamic bird takes no turns, so `turn` would never be called. Change its "
                "parameters, or override `fly`."
            )
        return self

    @model_validator(mode="after")
    def _birds_fly_forward(self) -> Self:
        wanted = f"below airspeed ({self.airspeed:g}), or a bird could stop in the air"
        self.require("speed_range", self.speed_range < self.airspeed, wanted)
        return self
