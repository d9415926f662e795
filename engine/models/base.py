"""The base class of all models, and the declaration of their parameters.

A model is a class whose fields are its parameters. The built-in models import their kernels only
when they fly, so that planning a study does not wait for numba.
"""

import math
import warnings
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property, partial
from numbers import Real
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator
from pydantic_core import to_jsonable_python

from ..core.setup import DEFAULT_MODEL, Description, Parameter, Setup
from ..core.space import Space
from ..core.units import PX, STEPS, Length, in_unit, parse_length, symbol_of
from ..core.variables import Variable
from ..support.arrays import Floats
from ..support.inputs import (
    InputError,
    Settings,
    bare_number,
    field_extra,
    invalid_value_message,
    join_with_or,
    to_builtin,
)
from .docstrings import with_parameters
from .flight import Flight, Streams
from .starts import ALLOWED_STARTS, Positions, Snapshot, Start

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
    range: tuple[float, float] | Mapping[str, Any] | None = None,
    added_later: bool = False,
    **bounds: Any,
) -> Any:
    """Declare a parameter of a model, as a field of its class.

    Tables, axes, error messages and `help` take their wording from this declaration.

    Parameters
    ----------
    default : float, int, bool, str or None
        The value in a run that does not set the parameter.
    meaning : str, optional
        A short description, such as "Flock size".
    symbol : str, optional
        The mathematical symbol, such as "α".
    unit : str, optional
        Any unit, or "length" or "time" for the model's own.
    allowed : str, optional
        The allowed values in words, for error messages. By default they are worded from the type
        and the bounds.
    range : tuple of two numbers, optional
        The least and the greatest plausible value, between which a fit looks unless told otherwise.
        For a log scale, write `{"from": 0.1, "to": 10, "log": True}`.
    added_later : bool, default False
        Whether the parameter is new and changes nothing at its default, so that runs that were
        stored before it existed stay in use.
    **bounds
        Any of `ge`, `gt`, `le` and `lt`: at least, above, at most and below.

    Returns
    -------
    pydantic.fields.FieldInfo
        The field, to assign to an annotated name in the class.

    Examples
    --------
    >>> class Clumsy(flocktui.LargeBirds):
    ...     error: float = flocktui.parameter(1, "Error in a sideways move", unit="px", ge=0)
    >>> Clumsy().error, Clumsy(error=4).error
    (1.0, 4.0)
    >>> print(Clumsy.__doc__)
    A model based on LargeBirds.
    ...
    error : float, default 1
        Error in a sideways move, in px.
    """
    extra: dict[str, Any] = {"symbol": symbol, "unit": unit, "allowed": allowed}
    extra |= {"added_later": added_later, "range": range}
    return Field(default, description=meaning, json_schema_extra=extra, **bounds)


def length(default: float, meaning: str, *, minimum: float = SHORTEST, **others: Any) -> Any:
    return parameter(default, meaning, unit="length", ge=minimum, le=LONGEST, **others)


class Model(Settings):
    """The base class of all models. A model's fields are its parameters.

    Subclass it, declare parameters with `flocktui.parameter`, implement `fly`, and register the
    class with `flocktui.model`. An instance is validated when it is made, and is immutable.

    Attributes
    ----------
    title : str
        The name of these birds in figures. By default, the model's registered name.
    variables : mapping of str to Variable
        Titles, units and formats for the tracks, traits and results that the model records.
    generator : str
        The name of the model's random number generator, which is stored with its runs.
    length_unit, time_unit : str
        The units of its positions and of its time, such as "m" and "s". By default, "px" and
        "steps". With another unit of length, the model declares its own `wingspan`.
    interval : float
        The time from one frame to the next, by default 1. It may be a property.
    is_flat : bool
        Whether the birds fly in a plane. If so, a `start` that gives z is refused.
    takes_headings, takes_speeds : bool
        Whether `fly` reads `start.heading`, and `start.flight_speed`, which is in m/s. If not, a
        `start` that gives them is refused.
    start_parameters : tuple of str
        Its own parameters that `fly_from` cannot change. The player starts a run again for them.

    Examples
    --------
    >>> @flocktui.model("straight")
    ... class Straight(flocktui.Model):
    ...     speed: float = flocktui.parameter(2, "Speed", unit="px a step", gt=0)
    ...
    ...     def fly(self, streams, keep_frames):
    ...         x, y = flocktui.place(self.start, self.birds, 400, 100, streams.start)
    ...         time = np.arange(self.steps + 1)
    ...         return flocktui.Flight(x[:, None] + 0 * time, y[:, None] + self.speed * time)
    >>> runs = flocktui.simulate(model="straight", birds=3, steps=10, start="line", speed=5)
    >>> runs.y_final.values.ravel().tolist()
    [100.0, 100.0, 100.0]
    """

    title: ClassVar[str]
    variables: ClassVar[Mapping[str, Variable]] = {}
    generator: ClassVar[str] = "PCG64"
    length_unit: ClassVar[str] = PX
    time_unit: ClassVar[str] = STEPS
    interval: ClassVar[float] = 1
    is_flat: ClassVar[bool] = False
    takes_headings: ClassVar[bool] = False
    takes_speeds: ClassVar[bool] = False
    start_parameters: ClassVar[tuple[str, ...]] = ()

    model: str = parameter(DEFAULT_MODEL, "The rules that the birds follow")
    birds: int = parameter(25, "Flock size", symbol="n", ge=1, le=MAX_BIRDS)
    steps: int = parameter(2000, "Length of a run", symbol="T", ge=1, le=MAX_STEPS)
    start: Start = parameter("random", "Starting positions", allowed=ALLOWED_STARTS)
    wingspan: float = length(50, "Wingspan", symbol="w")

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # A parameter may be called interval, and for the other two `model` has plainer words.
        warnings.filterwarnings("ignore", 'Field name "(interval|length_unit|time_unit)" in')

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        """List the class's parameters in its docstring, for `help`."""
        super().__pydantic_init_subclass__(**kwargs)
        # A class with no docstring gets one too, or `help` would show the list of its base.
        summary = cls.__doc__ or f"A model based on {cls.__mro__[1].__name__}."
        cls.__doc__ = with_parameters(summary, cls.model_fields, partial(unit_of, cls))

    @abstractmethod
    def fly(self, streams: Streams, keep_frames: bool) -> Flight:
        """Simulate one run from its start. Every model implements this method.

        Parameters
        ----------
        streams : Streams
            The run's random number generators.
        keep_frames : bool
            Whether every frame is wanted. If false, the final frame is enough.

        Returns
        -------
        Flight
            The birds' positions, and whatever else the model records.
        """

    def fly_from(
        self,
        x: Floats,
        y: Floats,
        streams: Streams,
        steps: int,
        keep_frames: bool = True,
        **others: Floats,
    ) -> Flight:
        """Continue a run from given positions. A model need not implement this method.

        In the built-in models, everything but the positions continues from the end of the last
        flight with `streams`: the step count, each bird's state, and the random numbers.

        Parameters
        ----------
        x, y : ndarray of shape (bird,)
            The positions. NaN in both marks an absent bird.
        streams : Streams
            The run's random number generators, which also carry its state between flights.
        steps : int
            The number of steps to fly. A flock that becomes stable may stop sooner.
        keep_frames : bool, default True
            Whether every frame is wanted. If false, the final frame is enough.
        **others : ndarray of shape (bird,)
            The birds' `z`, `heading` and `flight_speed`, for a model that has them.

        Returns
        -------
        Flight
            The continuation. If frames are kept, frame 0 has the given positions.
        """
        raise InputError(f"{self.model} has no fly_from, so it cannot fly on from a given frame.")

    def space(self) -> Space:
        """The lengths by which the indicators measure this model's flocks.

        Returns
        -------
        Space
            By default, only the wingspan. An indicator that needs a missing length has no value.
        """
        return Space(self.wingspan)

    def length_units(self) -> dict[str, float]:
        """The size, in `length_unit`, of each unit in which the parameters give lengths."""
        return {symbol_of(self.length_unit): 1.0}

    def explain(self, flight: Flight, step: int, bird: int) -> object:
        """Say why a bird does what it does next, for the player's inspector.

        Parameters
        ----------
        flight : Flight
            The run, with its frames.
        step : int
            The frame that is shown. The move to explain is the one that follows it.
        bird : int
            The bird's number.

        Returns
        -------
        object
            A sentence, or None for no explanation. The built-in models may return a record of
            the bird's turn, which the inspector puts into words.
        """
        return None

    def frame_of_reference(self) -> str:
        return "fixed"

    def seconds_per_run(self) -> float:
        """A run's duration, estimated from the parameters alone, to split a cell into files."""
        return self.steps * self.birds * (5e-6 + 5e-9 * self.birds)

    def bytes_per_run(self) -> float:
        """An estimate of the disk space that one run's frames take."""
        return 18.0 * self.birds * self.steps

    def parameters(self) -> dict[str, Any]:
        """Every parameter's value by name, as JSON-compatible data."""
        return self.model_dump(mode="json")

    @cached_property
    def setup(self) -> Setup:
        space = Space(*map(float, self.space()))
        if fault := space.validation_error():
            raise InputError(f"The space of the model {self.model} cannot be used: {fault}.")
        description, interval = _description(type(self)), self.interval
        if "interval" in description.parameters and description.units["time"] == STEPS:
            interval = 1  # such a parameter is about something else
        if not (isinstance(interval, Real) and 0 < interval < math.inf):
            raise InputError(invalid_value_message("interval", interval, "a number, above 0"))
        interval = 1 if interval == 1 else float(interval)
        return Setup(description, self.parameters(), space, interval=interval)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A newly validated copy. pydantic's own copy would keep stale cached properties."""
        given = {name: getattr(self, name) for name in type(self).model_fields}
        return self.checked({**given, **(update or {})})

    def require(self, name: str, holds: bool, wanted: str) -> None:
        """Refuse a parameter's value unless a condition holds. Call it in a `model_validator`.

        Parameters
        ----------
        name : str
            The name of the parameter.
        holds : bool
            Whether the value is acceptable.
        wanted : str
            The end of the message "<name> is <value>, but must be <wanted>."

        Returns
        -------
        None
            If the condition holds.

        Raises
        ------
        ValueError
            If the condition does not hold.
        """
        if not holds:
            raise InputError(invalid_value_message(name, getattr(self, name), wanted))

    @classmethod
    def doubtful_lengths(cls, typed: Mapping[str, Any]) -> dict[str, float]:
        """The bare lengths among these parameters that are absurd in px."""
        return {}

    @classmethod
    def implied_parameters(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """The defaults that these parameters give to others, as a species does to the wingspan."""
        return {}

    @model_validator(mode="before")
    @classmethod
    def _given_positions_set_birds(cls, values: dict[str, Any]) -> dict[str, Any]:
        values = cls.implied_parameters(values) | with_plain_lengths(cls, values)
        start = values.get("start")
        if isinstance(start, Snapshot):
            size = {"birds": len(start.tracks["x"]), "start": "random"}
            space = cls.checked({**values, **size}).space()
            start = start.positions(
                space,
                is_flat=cls.is_flat,
                has_headings=cls.takes_headings,
                has_speeds=cls.takes_speeds,
            )
            values = {**values, "start": start}
        x = to_builtin(start.get("x")) if isinstance(start, Mapping) else None
        return {"birds": len(x) or 1, **values} if isinstance(x, list | tuple) else values

    @model_validator(mode="after")
    def _birds_match_given_positions(self) -> Self:
        if isinstance(self.start, Positions):
            given = len(self.start.x)
            self.require("birds", self.birds == given, f"{given}, as in start, or left out")
            if self.is_flat and self.start.z:
                raise InputError(f"start gives z, but the birds of {self.model} fly in a plane.")
            if self.start.heading and not self.takes_headings:
                raise InputError(f"start gives headings, but the birds of {self.model} take none.")
            if self.start.flight_speed and not self.takes_speeds:
                raise InputError(f"start gives speeds, but the birds of {self.model} take none.")
        return self


def _units(model_class: type[Model]) -> dict[str, str]:
    names = {"length": "length_unit", "time": "time_unit"}
    # One that was declared as a parameter by mistake is missing here, and is refused later.
    return {key: symbol_of(str(getattr(model_class, name, ""))) for key, name in names.items()}


def unit_of(model_class: type[Model], name: str) -> str:
    """The unit of a model's parameter, or "" if it has none."""
    unit = "length" if name == "wingspan" else field_extra(model_class.model_fields[name], "unit")
    return str(_units(model_class).get(unit, unit))


def declared_ranges(model_class: type[Model]) -> dict[str, Any]:
    """The ranges that a model's parameters declare, by their names."""
    fields = model_class.model_fields.items()
    return {name: ends for name, field in fields if (ends := field_extra(field, "range"))}


def with_plain_lengths(
    model_class: type[Model], values: Mapping[str, Any], *real_wingspans: Length
) -> dict[str, Any]:
    """The parameters, with each length that is typed with its unit as a number in its own unit.

    With the wingspan of real birds, metres can be converted to px.
    """
    plain, unit = dict(values), _units(model_class)["length"]
    typed = [
        name for name in plain if name in model_class.model_fields and parse_length(plain[name])
    ]
    if not typed:
        return plain
    if "wingspan" in plain:
        plain["wingspan"] = in_unit("wingspan", plain["wingspan"], unit)
    # The model is not yet valid, but its numbers tell the sizes of its units.
    numbers: dict[str, Any] = model_class.implied_parameters(plain) | {
        name: size for name in plain if (size := bare_number(plain[name])) is not None
    }
    draft: Model = model_class.model_construct(None, **numbers)
    wingspans, sizes = (Length(draft.wingspan, unit), *real_wingspans), {}
    with suppress(ArithmeticError):
        sizes = draft.length_units()
    if not sizes or draft.wingspan <= 0:  # checking the model says which number is wrong
        return {name: value for name, value in plain.items() if not parse_length(value)}
    for name in typed:
        if (its_unit := unit_of(model_class, name)) in sizes.keys() - {unit}:
            plain[name] = in_unit(name, plain[name], unit, *wingspans) / sizes[its_unit]
        else:
            plain[name] = in_unit(name, plain[name], its_unit, *wingspans)
    converted = {name: plain[name] for name in typed if isinstance(plain[name], float)}
    if model_class.model_construct(None, **numbers | converted).length_units() != sizes:
        raise InputError(
            f"{join_with_or(converted)} sets the model's own unit, so it takes no other."
        )
    return plain


Model.__pydantic_init_subclass__()  # pydantic calls it only for subclasses


@cache
def _description(model_class: type[Model]) -> Description:
    return Description(
        title=model_class.title,
        units=_units(model_class),
        parameters={
            name: Parameter(
                default=to_jsonable_python(field.get_default(call_default_factory=True)),
                meaning=field.description or name,
                symbol=field_extra(field, "symbol"),
                unit=unit_of(model_class, name),
                added_later=bool(field_extra(field, "added_later")),
            )
            for name, field in model_class.model_fields.items()
        },
    )
