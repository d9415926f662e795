"""What a model must provide.

A model is a class whose fields are its parameters. The thesis's models import their kernels
inside `fly`, so that planning a study does not wait for numba.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from ..arrays import Floats
from ..inputs import InputError, Real, Settings, Whole, plain, refusal
from ..yardstick import Yardstick
from .starts import ALLOWED_STARTS, Positions, Start

MAX_BIRDS = 5_000
MAX_STEPS = 1_000_000
SHORTEST, LONGEST = 0.001, 1_000_000
"""The range of a positive length, in px."""


def parameter(
    default: object,
    meaning: str,
    *,
    symbol: str = "",
    unit: str = "",
    allowed: str = "",
    **bounds: Any,
) -> Any:
    """A field of a model. Tables, axes and error messages take their words from here."""
    extra: dict[str, Any] = {"symbol": symbol, "unit": unit, "allowed": allowed}
    return Field(default, description=meaning, json_schema_extra=extra, **bounds)


def length(default: float, meaning: str, *, symbol: str = "", least: float = SHORTEST) -> Any:
    return parameter(default, meaning, symbol=symbol, unit="px", ge=least, le=LONGEST)


class Described(NamedTuple):
    meaning: str
    symbol: str
    unit: str


class Streams(NamedTuple):
    """A run's random numbers. They are apart so that different models can share a start."""

    start: np.random.Generator
    flight: np.random.Generator


class Flight(NamedTuple):
    """One run. Arrays are (bird, frame), and their last frame is the final one.

    Where frames are wanted they begin at step 0, and may end early if nothing moves afterwards.
    """

    x: Floats
    y: Floats
    heading: Floats | None = None
    """Radians, anticlockwise from +x."""
    stable: bool = False
    stabilization_time: float = math.nan


class Model(Settings):
    title: ClassVar[str]
    """What to call these birds in a figure."""
    generator: ClassVar[str] = "PCG64"

    model: str = parameter("", "The rules that the birds follow")
    birds: Whole = parameter(25, "Flock size", symbol="n", ge=1, le=MAX_BIRDS)
    steps: Whole = parameter(2000, "Length of a run", symbol="T", ge=1, le=MAX_STEPS)
    start: Start = parameter("random", "Starting positions", allowed=ALLOWED_STARTS)
    wingspan: Real = length(50, "Wingspan", symbol="w")

    @abstractmethod
    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        """Simulate one run. Without `keep_frames`, the final frame is enough."""

    def yardstick(self) -> Yardstick:
        return Yardstick(self.wingspan)

    def frame_of_reference(self) -> str:
        return "fixed"

    def parameters(self) -> dict[str, Any]:
        """Every parameter by its name, as JSON would hold it."""
        return self.model_dump(mode="json")

    @classmethod
    def describe(cls, name: str) -> Described:
        field = cls.model_fields[name]
        extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
        symbol, unit = (str(extra.get(key, "")) for key in ("symbol", "unit"))
        return Described(field.description or name, symbol, unit)

    def require(self, name: str, holds: bool, wanted: str) -> None:
        """For a validator: refuse the parameter `name` unless a condition holds."""
        if not holds:
            raise InputError(refusal(name, getattr(self, name), wanted))

    @model_validator(mode="before")
    @classmethod
    def _given_positions_set_birds(cls, values: dict[str, Any]) -> dict[str, Any]:
        start = values.get("start")
        x = plain(start.get("x")) if isinstance(start, Mapping) else None
        return {"birds": len(x) or 1, **values} if isinstance(x, list | tuple) else values

    @model_validator(mode="after")
    def _birds_match_given_positions(self) -> Self:
        if isinstance(self.start, Positions):
            given = len(self.start.x)
            self.require("birds", self.birds == given, f"{given}, as in start, or left out")
        return self
