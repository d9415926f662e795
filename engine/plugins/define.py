"""The decorators with which users define their own models and indicators."""

import inspect
import linecache
import re
import sys
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, Literal, TypeVar, overload

from ..core.setup import OBSERVED
from ..core.units import METRES, PER_SECOND, PX, symbol_of
from ..core.variables import FORMAT, Variable, default_title
from ..indicators import registry as indicators
from ..indicators.registry import BIRD_AXES, Per
from ..models import registry as models
from ..models.base import Model
from ..support.inputs import format_value, invalid_value_message
from ..support.source_locations import SourceLocation, location_of
from . import kernel  # noqa: F401  (it guards numba's cache)
from .calling import UsersFunction
from .loading import is_loading
from .names import name_problem
from .needs import require_known_needs

Function = TypeVar("Function", bound=Callable[[Any], Any])
Kind = TypeVar("Kind", bound=type[Model])
Names = str | Iterable[str]


def model(name: str, *, depends: Names = ()) -> Callable[[Kind], Kind]:
    """Register a class as a model, so that studies and calls can name it.

    Parameters
    ----------
    name : str
        Letters, digits, _ and -.
    depends : str or list of str, optional
        Data files that another program or a C library opens for the model, relative to the file
        that defines it.

    Returns
    -------
    callable
        A decorator for a subclass of `Model`, or of a built-in model such as `LargeBirds`.

    Examples
    --------
    >>> @flocktui.model("frozen")
    ... class Frozen(flocktui.LargeBirds):
    ...     def turn(self, bird, rng):
    ...         return flocktui.Move(0, 0)
    >>> run = flocktui.simulate(model="frozen", birds=3, steps=5, run=0)
    >>> bool((run.x_final == run.x.sel(time=0)).all())
    True
    """
    location = location_of(sys._getframe(1))
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_-]{0,59}", name.lower()):
        raise location.error(
            'a model needs a name of letters, digits, _ and -: @flocktui.model("mine")'
        )

    def define(kind: Kind) -> Kind:
        if not (isinstance(kind, type) and issubclass(kind, Model)):
            raise location.error(f"the model {name} must be a subclass of flocktui.Model.")
        if inspect.isabstract(kind):
            raise location.error(f"the model {name} needs {', '.join(kind.__abstractmethods__)}.")
        if name.lower() == OBSERVED:
            raise location.error(f"the name {OBSERVED} is in use for real birds.")
        if name.lower() in models.MODELS:
            _require_replaceable(
                f"the model {name}", models.MODELS[name.lower()].location, location
            )
        _check_units(kind, location)
        _check_parameters(kind, location)
        models.register(name.lower(), models.Entry(kind, location, _names(depends)))
        return kind

    return define


def _check_units(kind: type[Model], location: SourceLocation) -> None:
    for name, known, examples in (
        ("length_unit", METRES, "px, m or cm"),
        ("time_unit", PER_SECOND, "steps or s"),
    ):
        if name in kind.model_fields:
            raise _line_of(name, location).error(f'{name} is no parameter. Write  {name} = "..."')
        if symbol_of(str(unit := getattr(kind, name))) not in known:
            raise location.error(invalid_value_message(name, unit, f"a unit such as {examples}"))
    declaring = (base for base in kind.__mro__ if "wingspan" in inspect.get_annotations(base))
    if symbol_of(kind.length_unit) != PX and next(declaring) is Model:
        raise location.error(
            f"a model in {kind.length_unit} needs a wingspan in that unit, such as  "
            "wingspan: float = 1.4"
        )


def _check_parameters(kind: type[Model], location: SourceLocation) -> None:
    for name, field in kind.model_fields.items():
        fault = name_problem(name, as_a="parameter")
        if name != "interval" and any(name in vars(base) for base in kind.__mro__[1:]):
            fault = "is in use for a method of the model"
        if fault:
            raise _line_of(name, location).error(f"the name of the parameter {name} {fault}.")
        if field.is_required():
            raise _line_of(name, location).error(f"the parameter {name} needs a default.")


def _line_of(field: str, model: SourceLocation) -> SourceLocation:
    for number, line in enumerate(linecache.getlines(model.file)[model.line :], model.line + 1):
        if re.match(rf"\s+{re.escape(field)}\s*:", line):
            return model._replace(line=number)
    return model


@overload
def indicator(function: Function, /) -> Function: ...
@overload
def indicator(
    *,
    of: Literal["frame", "flight"] = ...,
    per: Per = ...,
    unit: str = ...,
    format: str = ...,
    short: str = ...,
    needs: Names = ...,
    depends: Names = ...,
) -> Callable[[Function], Function]: ...
def indicator(
    function: Any = None,
    /,
    *,
    of: Literal["frame", "flight"] = "frame",
    per: Per = "flock",
    unit: str = "1",
    format: str = "",
    short: str = "",
    needs: Names = (),
    depends: Names = (),
) -> Any:
    """Register a function as an indicator, which every run is then measured by.

    The function gives the indicator its name, and the first line of its docstring the title. Each
    value is a number, true or false, a word, or None for no value.

    Parameters
    ----------
    function : callable
        Takes a frame, or a flight. Both have `x`, `y`, `z`, `heading`, `follows`, `across`,
        `along`, `above`, `wingspan`, and the model's own tracks and traits.
    of : {"frame", "flight"}, optional
        A frame is one flock at one time, flying along +y. A flight has (bird, time) arrays, over
        the ground.
    per : {"flock", "bird", "pair"}, optional
        Whether the function returns one value, an array with one for each bird, or a square array
        with one for each bird and each other bird.
    unit : str, optional
        Any unit, or "length" or "time" for the run's own.
    format : str, optional
        Such as ".2f" or ".0%".
    short : str, optional
        A name for narrow columns.
    needs : str or list of str, optional
        Tracks, traits, "regions", "flocks" or "direction". A run that lacks one has no value.
    depends : str or list of str, optional
        Data files that another program or a C library opens for the function.

    Returns
    -------
    callable
        The function itself, or with options, a decorator for it.

    Examples
    --------
    >>> @flocktui.indicator(per="bird", unit="length")
    ... def behind(frame):
    ...     "Distance behind the front bird"
    ...     return frame.y.max() - frame.y
    >>> flocktui.measure([0, -45, 45], [0, -30, -20]).behind.values
    array([ 0., 30., 20.])
    """
    location = location_of(sys._getframe(1))

    def define(function: Function) -> Function:
        name = getattr(function, "__name__", None)
        if name is None:
            raise location.error("an indicator takes its name from its function, and no other.")
        if fault := name_problem(name, as_a="indicator"):
            raise location.error(f"the name of the indicator {name} {fault}.")
        if name in indicators.INDICATORS:
            _require_replaceable(
                f"the indicator {name}", indicators.INDICATORS[name].location, location
            )
        if of not in ("frame", "flight"):
            raise location.error(f"of is {format_value(of)}, but must be frame or flight.")
        if per not in tuple(BIRD_AXES):
            raise location.error(f"per is {format_value(per)}, but must be flock, bird or pair.")
        if not FORMAT.fullmatch(format):
            raise location.error(f"format is {format!r}, but must be like .2f, ,.0f, .3g or .1%.")
        title = (inspect.getdoc(function) or default_title(name)).splitlines()[0].rstrip(".")
        users_function = UsersFunction(function, location, per)
        compute = users_function.of_flocks if of == "frame" else users_function.of_flight
        defined = indicators.Indicator(
            name,
            Variable(title, str(unit), str(short), format),
            compute,
            of,
            per,
            _names(needs),
            location=location,
            depends=_names(depends),
        )
        require_known_needs(defined)
        indicators.register(defined)
        return function

    return define if function is None else define(function)


def _names(given: Any) -> tuple[str, ...]:
    return (str(given),) if isinstance(given, str | PathLike) else tuple(map(str, given))


def _require_replaceable(what: str, old: SourceLocation | None, new: SourceLocation) -> None:
    """Refuses a name that is built in, or that a study's plugins define twice.

    In a notebook, a new definition replaces the old.
    """
    if old is None:
        raise new.error(f"{what} is built in. Choose another name.")
    if is_loading() and old != new:
        raise new.error(f"{what} is already defined, in {old}.")
