"""A model with its parameters set, as files describe it. None of the model's code is needed."""

import json
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel

from .space import Space
from .variables import UNITS

DEFAULT_MODEL = "large"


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


@dataclass(frozen=True, eq=False)
class Setup:
    description: Description
    parameters: dict[str, Any]
    """Every parameter by its name, as JSON would hold it."""
    space: Space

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
        return 1 if self.units["time"] == UNITS["time"] else float(self.parameters["interval"])

    def describe(self, name: str) -> Parameter:
        return self.description.parameters[name]

    def attributes(self) -> dict[str, str]:
        return {
            "parameters": json.dumps(self.parameters),
            "description": self.description.model_dump_json(),
            "space": json.dumps(self.space.stated()),
        }

    @classmethod
    def from_attributes(cls, attributes: dict[str, Any]) -> Self:
        return cls(
            Description.model_validate_json(attributes["description"]),
            json.loads(attributes["parameters"]),
            Space(**json.loads(attributes["space"])),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setup) and self.parameters == other.parameters

    def __hash__(self) -> int:
        return hash((self.model, self.birds, self.steps))
