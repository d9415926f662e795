"""Large and small birds on a long flight: with effort, turns at the front, gusts and height."""

import math
from typing import ClassVar, Literal, Self, get_args

import numpy as np
from pydantic import model_validator

from ...core.space import Space
from ...core.variables import DROPPING_BACK, Variable
from ...support.arrays import Floats, Ints, on_grid
from ..absent import without_absent
from ..base import LONGEST, MAX_BIRDS, length, parameter
from ..flight import Flight, Streams
from ..registry import built_in
from ..starts import Positions, place
from ..thesis.bird import INDUCED_SHARE
from ..thesis.large import LargeBirds
from ..thesis.parameters import ThesisModel
from ..thesis.small import SmallBirds
from .settings import Height, MigrationSettings

Update = Literal["sequential", "simultaneous", "asynchronous"]
_PICKS, _GUSTS, _HEIGHTS = 3, 4, 5  # each random effect has its own stream in `Streams`


class Migrating(ThesisModel):
    is_flat = False
    start_parameters = ("arena_height",)
    seeks_level: ClassVar[bool]
    variables: ClassVar = {
        "power": Variable("Power", format=".2f"),
        "front_work": Variable("Work at the front", "steps", "work", ",.0f"),
        DROPPING_BACK: Variable("Dropping back", "1", "dropping", ".0%"),
        "is_young": Variable("Young"),
        "mean_power": Variable("Mean power", "1", "power", ".3f"),
        "range_gain": Variable("Gain in range", "1", "range", ".1%"),
        "yields": Variable("Leaders that dropped back", format=",.1f", same_as="0"),
        "young_lead_share": Variable("The young's share of leading", "1", "young_lead", ".1%", "0"),
        "young_power": Variable("Mean power of the young", format=".3f"),
        "adult_power": Variable("Mean power of the adults", format=".3f", same_as="mean_power"),
    }

    update: Update = parameter("sequential", "Who acts when")
    delay: int = parameter(0, "Age of what a bird sees", unit="steps", ge=0, le=1000)
    gust: float = parameter(
        0, "Strength of gusts", unit="px a step", range=(0, 2), ge=0, le=LONGEST
    )
    gust_duration: float = parameter(
        10, "Duration of a gust", symbol="τ", unit="steps", ge=1, le=1e6
    )
    arena_height: float = length(0, "Height of the starting box", minimum=0)
    region_height: float = length(25, "Region height")
    body_height: float = length(9, "Collision margin in height", minimum=0)
    induced_share: float = parameter(
        INDUCED_SHARE, "Induced share of a lone bird's power", ge=0, le=1
    )
    stamina: float | None = parameter(
        None, "Work at the front before dropping back", unit="steps", gt=0
    )
    young: int = parameter(0, "Young birds", ge=0, le=MAX_BIRDS)
    young_stamina: float = parameter(
        0.25, "The young's stamina, as a share of an adult's", gt=0, le=1
    )

    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        x, y = place(self.start, self.birds, self.arena, self.arena, streams.start)
        height = {}
        if isinstance(self.start, Positions) and self.start.z:
            height["z"] = np.array(self.start.z)
        elif self.arena_height:
            height["z"] = streams.numbered(_HEIGHTS).random(self.birds) * self.arena_height
        streams.state = None
        return self.fly_from(x, y, streams, self.steps, keep_frames, **height)

    def fly_from(
        self,
        x: Floats,
        y: Floats,
        streams: Streams,
        steps: int,
        keep_frames: bool = True,
        **others: Floats,
    ) -> Flight:
        from .flight import fly, initial_arrays

        birds = np.size(x)

        def fly_present(x: Floats, y: Floats, numbers: Ints) -> Flight:
            z = np.asarray(others["z"])[numbers] if "z" in others else 0 * x
            positions, height = on_grid(np.array([x, y, z])), self.height(is_used="z" in others)
            state = streams.resume(numbers, **initial_arrays(positions, self.delay))
            gusts = streams.numbered(_GUSTS)
            if state.random is None:
                seeds = [
                    streams.numbered(stream).bit_generator.random_raw() for stream in (1, _PICKS)
                ]
                state.random, axes = np.array(seeds, np.uint64), 2 + height.is_used
                if self.gust:
                    state.arrays["air"][:axes] = self.gust * gusts.standard_normal((len(x), axes)).T
            return fly(
                positions,
                self.geometry,
                height,
                self.settings(),
                self.staminas(numbers),
                numbers < self.young,
                state,
                gusts,
                steps,
                keep_frames,
                self._own_turn(streams, birds) if self.has_own_turn() else None,
            )

        return without_absent(fly_present, x, y, steps)

    def height(self, *, is_used: bool) -> Height:
        region, body = on_grid(self.region_height), on_grid(self.body_height)
        return Height(is_used, region, body, region if self.seeks_level else body, self.seeks_level)

    def settings(self) -> MigrationSettings:
        update = get_args(Update).index(self.update)
        return MigrationSettings(
            update, self.delay, self.gust, 1 - 1 / self.gust_duration, self.induced_share
        )

    def staminas(self, numbers: Ints) -> Floats:
        return np.where(numbers < self.young, self.young_stamina, 1) * (self.stamina or math.inf)

    def space(self) -> Space:
        return super().space()._replace(region_height=on_grid(self.region_height))

    def explain(self, flight: Flight, step: int, bird: int) -> object:
        from .explain import explain

        stamina = float(self.staminas(np.array(bird)))
        height = self.height(is_used=flight.z is not None)
        return self._with_remark(
            explain(flight, step, bird, self.geometry, height, self.delay, stamina)
        )

    def busy_steps(self) -> float:
        is_restless = self.gust or self.stamina or self.delay > 20
        return self.steps if is_restless else super().busy_steps()

    def seconds_per_run(self) -> float:
        pair = 3e-8 if self.arena_height else 6e-9
        turn = 2e-5 if self.has_own_turn() else 1e-7
        return self.birds * (self.busy_steps() * (turn + pair * self.birds) + self.steps * 2e-8)

    def bytes_per_run(self) -> float:
        return self.birds * (0.4 * self.steps + (18 if self.gust else 4) * self.busy_steps())

    @model_validator(mode="after")
    def _some_are_adults(self) -> Self:
        self.require("young", self.young < self.birds, f"fewer than birds ({self.birds})")
        return self


@built_in("migrants")
class Migrants(Migrating, LargeBirds):
    """The model "migrants": large birds on a long flight, with effort, gusts and height.

    At their defaults they fly as `LargeBirds` do, and keep account of each bird's power. To change
    the rules, subclass this model and override `turn`. A tired leader still drops back by itself,
    and `turn` is not called for it until it is behind all the others.

    Attributes
    ----------
    settles : bool
        Set it to True in a subclass that overrides `turn`, if a step in which no bird moves means
        that none ever will. With no gusts and no stamina, the run then takes no further turns.

    Examples
    --------
    A bird that takes whichever sideways move saves it the most power finds the upwash:

    >>> class Thrifty(flocktui.Migrants):
    ...     def turn(self, bird, rng):
    ...         dx = min((0, -1, 1), key=lambda dx: bird.power_at(dx, 0))
    ...         return flocktui.Move(dx if bird.seen else 0)
    >>> pair = Thrifty(start={"x": [0, 10], "y": [40, 0]}, steps=100)
    >>> flight = pair.fly(flocktui.Streams(seed=1, run=0), keep_frames=True)
    >>> flight.x[:, -1], flight.tracks["power"][:, -1].round(2)
    (array([ 0., 45.]), array([0.96, 0.81]))
    """

    title = "Migrants"
    seeks_level = True


@built_in("small_migrants")
class SmallMigrants(Migrating, SmallBirds):
    """The model "small_migrants": small birds on a long flight, with effort, gusts and height.

    They are to `SmallBirds` as `Migrants` are to `LargeBirds`, and take a `turn` in the same way.

    Attributes
    ----------
    settles : bool
        As for `Migrants`.

    Examples
    --------
    >>> lone = flocktui.SmallMigrants(birds=1, steps=10)
    >>> float(lone.fly(flocktui.Streams(seed=1, run=0), keep_frames=True).results["mean_power"])
    1.0
    """

    title = "Small migrants"
    seeks_level = False
