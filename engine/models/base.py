"""What a model must provide.

A model is a class whose fields are its parameters. The thesis's models import their kernels
inside `fly`, so that planning a study does not wait for numba.
"""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator
from pydantic_core import to_jsonable_python

from ..core.setup import DEFAULT_MODEL, Description, Parameter, Setup
from ..core.space import Space
from ..core.variables import Variable
from ..support.arrays import Floats
from ..support.inputs import InputError, Settings, field_extra, invalid_value_message, to_builtin
from .docstrings import with_parameters
from .flight import Flight, Streams
from .starts import ALLOWED_STARTS, Positions, Start

MAX_BIRDS = 5_000
MAX_STEPS = 1_000_000
SHORTEST, LONGEST = 0.001, 1_000_000
"""The range of a positive length, in px."""


def parameter(
    default: object,
    meaning: str = "",
    *,
    symbol: str = "",
    unit: str = "",
    allowed: str = "",
    added_later: bool = False,
    **bounds: Any,
) -> Any:
    """A field of a model. Tables, axes and error messages take their words from here.

    `bounds` are ge, gt, le and lt. `added_later` says that at its default it changes nothing, so
    that runs stored before it existed stay in use.
    """
    extra: dict[str, Any] = {"symbol": symbol, "unit": unit, "allowed": allowed}
    extra["added_later"] = added_later
    return Field(default, description=meaning, json_schema_extra=extra, **bounds)


def length(default: float, meaning: str, *, symbol: str = "", least: float = SHORTEST) -> Any:
    return parameter(default, meaning, symbol=symbol, unit="px", ge=least, le=LONGEST)


class Model(Settings):
    title: ClassVar[str]
    """What to call these birds in a figure. By default, the model's name."""
    variables: ClassVar[Mapping[str, Variable]] = {}
    """Titles, units and formats for its own tracks, traits and results."""
    generator: ClassVar[str] = "PCG64"
    is_flat: ClassVar[bool] = False
    """Whether its birds have no height, so that a start may give none."""

    model: str = parameter(DEFAULT_MODEL, "The rules that the birds follow")
    birds: int = parameter(25, "Flock size", symbol="n", ge=1, le=MAX_BIRDS)
    steps: int = parameter(2000, "Length of a run", symbol="T", ge=1, le=MAX_STEPS)
    start: Start = parameter("random", "Starting positions", allowed=ALLOWED_STARTS)
    wingspan: float = length(50, "Wingspan", symbol="w")

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        """List the class's parameters in its docstring, for `help`."""
        super().__pydantic_init_subclass__(**kwargs)
        # A class with no docstring gets one too, or `help` would show the list of its base.
        summary = cls.__doc__ or f"A model based on {cls.__mro__[1].__name__}."
        cls.__doc__ = with_parameters(summary, cls.model_fields)

    @abstractmethod
    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        """Simulate one run. Without `keep_frames`, the final frame is enough."""

    def fly_from(
        self,
        x: Floats,
        y: Floats,
        streams: Streams,
        steps: int,
        keep_frames: bool = True,
        **others: Floats,
    ) -> Flight:
        """Fly on from a frame. `others` are its z and heading, and NaN marks an absent bird.

        In the built-in rules, all else goes on from where the last flight with `streams` ended.
        """
        raise InputError(f"The model {self.model} cannot fly on from a given frame.")

    def space(self) -> Space:
        return Space(self.wingspan)

    def length_units(self) -> dict[str, float]:
        """The size in px of each unit in which its parameters give lengths."""
        return {"px": 1.0}

    def explain(self, flight: Flight, step: int, bird: int) -> object:
        """For the inspector: why, in words, a bird does what it does after this step."""
        return None

    def frame_of_reference(self) -> str:
        return "fixed"

    def seconds_per_run(self) -> float:
        """A guess, from the parameters alone, by which a cell's runs are cut into files."""
        return self.steps * self.birds * (5e-6 + 5e-9 * self.birds)

    def bytes_per_run(self) -> float:
        """A guess at the room that its frames take on disk."""
        return 18.0 * self.birds * self.steps

    def parameters(self) -> dict[str, Any]:
        """Every parameter by its name, as JSON would hold it."""
        return self.model_dump(mode="json")

    @cached_property
    def setup(self) -> Setup:
        space = Space(*map(float, self.space()))
        if fault := space.fault():
            raise InputError(f"The space of the model {self.model} cannot be used: {fault}.")
        return Setup(_description(type(self)), self.parameters(), space)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Made afresh, as pydantic's own would keep lengths worked out from the old values."""
        given = {name: getattr(self, name) for name in type(self).model_fields}
        return self.checked({**given, **(update or {})})

    def require(self, name: str, holds: bool, wanted: str) -> None:
        """For a validator: refuse the parameter `name` unless a condition holds."""
        if not holds:
            raise InputError(invalid_value_message(name, getattr(self, name), wanted))

    @model_validator(mode="before")
    @classmethod
    def _given_positions_set_birds(cls, values: dict[str, Any]) -> dict[str, Any]:
        start = values.get("start")
        x = to_builtin(start.get("x")) if isinstance(start, Mapping) else None
        return {"birds": len(x) or 1, **values} if isinstance(x, list | tuple) else values

    @model_validator(mode="after")
    def _birds_match_given_positions(self) -> Self:
        if isinstance(self.start, Positions):
            given = len(self.start.x)
            self.require("birds", self.birds == given, f"{given}, as in start, or left out")
            if self.is_flat and self.start.z:
                raise InputError(f"start gives z, but the birds of {self.model} fly in a plane.")
        return self


Model.__pydantic_init_subclass__()  # pydantic calls it only for subclasses


@cache
def _description(kind: type[Model]) -> Description:
    return Description(
        title=kind.title,
        parameters={
            name: Parameter(
                default=to_jsonable_python(field.get_default(call_default_factory=True)),
                meaning=field.description or name,
                symbol=field_extra(field, "symbol"),
                unit=field_extra(field, "unit"),
                added_later=bool(field_extra(field, "added_later")),
            )
            for name, field in kind.model_fields.items()
        },
    )
