"""A model with its parameters set, as files describe it. None of the model's code is needed."""

import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from ..support.arrays import Columns
from .space import Space
from .variables import UNITS

DEFAULT_MODEL = "large"
OBSERVED = "observed"
"""Stands in place of a model, for real birds."""


class Parameter(BaseModel, frozen=True):
    default: Any
    meaning: str
    symbol: str = ""
    unit: str = ""
    added_later: bool = False
    """At its default it changes nothing, so there it is no part of a cell's identity."""


class Description(BaseModel, frozen=True):
    """What a model says of itself."""

    title: str
    parameters: dict[str, Parameter]
    units: dict[str, str] = UNITS
    """Of length and of time."""


class Observation(BaseModel, frozen=True):
    """What a real flight has that a simulated one lacks."""

    birds: list[str]
    interval: float
    """In seconds."""
    notes: list[str]
    """How it was read, and what was left out."""


@dataclass(frozen=True, eq=False)
class Setup:
    description: Description
    parameters: dict[str, Any]
    """Every parameter by its name, as JSON would hold it."""
    space: Space
    observation: Observation | None = None

    @property
    def model(self) -> str:
        return str(self.parameters["model"])

    @property
    def title(self) -> str:
        return self.description.title

    @property
    def birds(self) -> int:
        return int(self.parameters["birds"])

    @property
    def steps(self) -> int:
        return int(self.parameters["steps"])

    @property
    def units(self) -> dict[str, str]:
        return self.description.units

    @property
    def interval(self) -> float:
        """From one frame to the next, in its unit of time."""
        return self.observation.interval if self.observation else 1

    def coordinates(self) -> Columns:
        times = np.arange(self.steps + 1)
        if not self.observation:
            return {"bird": np.arange(self.birds), "time": times}
        return {"bird": np.array(self.observation.birds), "time": (times * self.interval).round(9)}

    def bird_name(self, bird: int) -> str:
        return self.observation.birds[bird] if self.observation else str(bird)

    def describe(self, name: str) -> Parameter:
        return self.description.parameters[name]

    def attributes(self) -> dict[str, str]:
        return {
            "parameters": json.dumps(self.parameters),
            "description": self.description.model_dump_json(),
            "space": json.dumps(self.space.stated()),
        } | ({"observation": self.observation.model_dump_json()} if self.observation else {})

    @classmethod
    def from_attributes(cls, attributes: dict[str, Any]) -> Self:
        return cls(
            Description.model_validate_json(attributes["description"]),
            json.loads(attributes["parameters"]),
            Space(**json.loads(attributes["space"])),
            Observation.model_validate_json(attributes["observation"])
            if "observation" in attributes
            else None,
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
    return Setup(description, values, space, observation)
