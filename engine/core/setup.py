"""A model with its parameters set, as files describe it. None of the model's code is needed."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from ..support.arrays import Array, Columns
from .design import Design, Range, is_listed_range
from .space import Space
from .units import EACH_STEP, PER_SECOND, PX, STEPS, Length, symbol_of
from .variables import SPACE, UNITS, Variable

DEFAULT_MODEL = "large"
OBSERVED = "observed"
"""The name that stands in place of a model, for real birds."""
DEFAULT_MISSED = 2

Window = int | Literal["all"]
"""The frames that a run's indicators describe: the last n, or all that have two birds or more."""


class Parameter(BaseModel, frozen=True):
    default: Any
    meaning: str
    symbol: str = ""
    unit: str = ""
    added_later: bool = False
    """Whether the default changes nothing, and so is left out of the name of a cell's folder."""

    def variable(self) -> Variable:
        return Variable(self.meaning, {"": "1", "°": "degree"}.get(self.unit, self.unit))


IS_SIMULATED = "simulated"
WINDOW = "window"
"""The name under which each cell lists its window as a parameter, if the study sets any."""
_ABOUT_WINDOW = Parameter(default=1, meaning="Frames that are averaged")


class Description(BaseModel, frozen=True):
    """A model's title, and the meanings and units of its parameters."""

    title: str
    parameters: dict[str, Parameter]
    units: dict[str, str] = UNITS
    """The units of length and of time."""


class Pause(NamedTuple):
    """A long stretch of a real flight's time for which no frames are kept, as it has no fix."""

    frame: int
    """The first frame after it."""
    skipped: int
    """The number of frames that are left out."""


class Tracker(BaseModel, frozen=True):
    """What is known of how birds were tracked."""

    error: tuple[float, float] | None = None
    """The least and the greatest SD of a position's error along one axis, if that was stated."""
    missed: int = DEFAULT_MISSED
    """The most birds of the flock that may be unseen."""
    wind: tuple[float, float] | None = None
    """The wind in m/s to the east and north, if it was given. Headings are through the air."""
    middle: tuple[float, float] | None = None
    """The longitude and latitude about which degrees were projected, if they were."""


class Observation(Tracker, frozen=True):
    """What a real flight has that a simulated one lacks."""

    birds: list[str]
    interval: float
    """The time from one frame to the next, in seconds."""
    notes: list[str]
    """How the flight was read, and what was left out."""
    pauses: list[Pause] = []


@dataclass(frozen=True, eq=False)
class Setup:
    description: Description
    parameters: dict[str, Any]
    """Every parameter by its name, as JSON would hold it."""
    space: Space
    observation: Observation | None = None
    window: Window = 1
    design: Design | None = None
    """The design, if any. `parameters` then holds its ranges, and `space` is their middle's."""
    reference_space: Space | None = None
    """Lengths that measure its runs in place of their model's, once scaled to their wingspan."""
    interval: float = 1
    """The time from one frame to the next."""

    @property
    def model_parameters(self) -> dict[str, Any]:
        """The parameters that decide the flight. For a design, those of its middle."""
        left_out = WINDOW, *(self.design.derived if self.design else ())
        deciding = {name: value for name, value in self.parameters.items() if name not in left_out}
        return deciding | self.design.middle if self.design else deciding

    def with_design(self, design: Design | None) -> "Setup":
        """The setup of a design whose middle has this setup."""
        ranges = design.as_parameters() if design else {}
        return replace(self, parameters=self.parameters | ranges, design=design)

    def at_point(self, values: Mapping[str, Any], space: Space) -> "Setup":
        """The setup of one of a design's points."""
        parameters = self.parameters | dict(values)
        return replace(self, parameters=parameters, space=space, design=None, reference_space=None)

    @property
    def ranges(self) -> dict[str, Range]:
        return self.design.ranges if self.design else {}

    @property
    def model(self) -> str:
        return str(self.parameters["model"])

    @property
    def title(self) -> str:
        return self.description.title

    @property
    def birds(self) -> int:
        return self._greatest("birds")

    @property
    def steps(self) -> int:
        return self._greatest("steps")

    def _greatest(self, name: str) -> int:
        value = self.parameters[name]
        return int(value["to"] if is_listed_range(value) else value)

    @property
    def units(self) -> dict[str, str]:
        return self.description.units

    @property
    def wingspan(self) -> Length:
        return Length(self.space.wingspan, self.units["length"])

    def unit_in_wingspans(self, parameter: str) -> float:
        """The size of a parameter's unit, or NaN unless it is a length beside a fixed wingspan.

        A length in each step, such as "px a step", counts too.
        """
        unit = self.describe(parameter).unit.removesuffix(EACH_STEP)
        is_length = symbol_of(unit) == self.units["length"]
        is_fixed = parameter != "wingspan" and "wingspan" not in self.ranges
        return 1 / self.space.wingspan if is_length and is_fixed else math.nan

    @property
    def counts_steps(self) -> bool:
        """Whether a frame's time is just its number."""
        return self.units["time"] == STEPS and self.interval == 1

    @property
    def seconds_per_frame(self) -> float | None:
        """The interval in seconds, or None if a step has no duration."""
        unit = self.units["time"]
        return None if unit == STEPS else self.interval / PER_SECOND[unit]

    def time_text(self, frame: int) -> str:
        """A frame's time, such as "step 12" or "1.2 s"."""
        return (
            f"step {frame}"
            if self.counts_steps
            else f"{self.time_of(frame):.1f} {self.units['time']}"
        )

    @property
    def _pauses(self) -> list[Pause]:
        return self.observation.pauses if self.observation else []

    def time_of(self, frames: Any) -> Any:
        """The time of a frame, or of each in an array."""
        skipped = np.cumsum([0, *(pause.skipped for pause in self._pauses)])
        passed = np.searchsorted([pause.frame for pause in self._pauses], frames, side="right")
        return (frames + skipped[passed]) * self.interval

    def frame_at(self, time: float) -> int:
        """The frame that is nearest to a time. Within a pause, it is the empty one before."""
        frame = round(time / self.interval)
        for pause in self._pauses:
            if frame >= pause.frame:
                frame = max(pause.frame - 1, frame - pause.skipped)
        return frame

    def bird_labels(self) -> Array:
        return np.array(self.observation.birds) if self.observation else np.arange(self.birds)

    def coordinates(self) -> Columns:
        """The labels along `bird`, `other` and `time`, and the coordinate `space`."""
        birds, times = self.bird_labels(), np.arange(self.steps + 1)
        return {
            "bird": birds,
            "other": birds,
            "time": times if self.counts_steps else self.time_of(times).round(9),
            SPACE: np.full(self.birds, self.space_label(self.space), object),
        }

    def space_label(self, space: Space) -> str:
        """A value of the coordinate `space`."""
        label: dict[str, Any] = {**space.to_dict(), "unit": self.units["length"]}
        if not self.observation and label["unit"] != PX:  # the unit alone would mean real birds
            label[IS_SIMULATED] = True
        return json.dumps(label)

    def bird_name(self, bird: int) -> str:
        return self.observation.birds[bird] if self.observation else str(bird)

    def describe(self, name: str) -> Parameter:
        return self.description.parameters.get(name) or {WINDOW: _ABOUT_WINDOW}[name]

    def attributes(self) -> dict[str, str]:
        optional = {"observation": self.observation, "design": self.design}
        return {
            "parameters": json.dumps(self.parameters),
            "description": self.description.model_dump_json(),
            **self.measuring_attributes(),
            **{name: part.model_dump_json() for name, part in optional.items() if part},
            **({} if self.observation or self.interval == 1 else {"interval": repr(self.interval)}),
        }

    def measuring_attributes(self) -> dict[str, str]:
        window = {} if self.window == 1 else {WINDOW: str(self.window)}
        like = {"like": json.dumps(self.reference_space.to_dict())} if self.reference_space else {}
        return {SPACE: json.dumps(self.space.to_dict()), **window, **like}

    @classmethod
    def from_attributes(cls, attributes: dict[str, Any]) -> Self:
        observation, design, like = map(attributes.get, ("observation", "design", "like"))
        window = attributes.get(WINDOW, "all" if observation else "1")
        observed = Observation.model_validate_json(observation) if observation else None
        return cls(
            Description.model_validate_json(attributes["description"]),
            json.loads(attributes["parameters"]),
            Space(**json.loads(attributes["space"])),
            observed,
            "all" if window == "all" else int(window),
            Design.model_validate_json(design) if design else None,
            Space(**json.loads(like)) if like else None,
            observed.interval if observed else json.loads(attributes.get("interval", "1")),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setup) and self.parameters == other.parameters

    def __hash__(self) -> int:
        return hash((self.model, self.birds, self.steps))


def observed_setup(name: str, steps: int, space: Space, observation: Observation) -> Setup:
    values = {"model": OBSERVED, "tracks": name, "birds": len(observation.birds), "steps": steps}
    meanings = "Model", "Name of the tracks", "Number of birds", "Frames after the first"
    parameters = {
        key: Parameter(default=None, meaning=meaning)
        for key, meaning in zip(values, meanings, strict=True)
    }
    units = {"length": "m", "time": "s"}
    description = Description(title="Observed birds", parameters=parameters, units=units)
    return Setup(description, values, space, observation, "all", interval=observation.interval)
