"""The decorators with which users define their own models and indicators."""

import inspect
import linecache
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from os import PathLike
from types import CodeType
from typing import Any, Literal, TypeVar, overload

import numpy as np

from ..core.run import Run
from ..core.setup import OBSERVED
from ..core.variables import FORMAT, Variable, default_title
from ..indicators import registry as indicators
from ..indicators.frames import Frames
from ..indicators.views import Frame, NotRecordedError, WholeFlight
from ..models import registry as models
from ..models.base import Model
from ..support.arrays import Array, crc32, stack_rows
from ..support.global_random import borrowed_global_generators, seed_global_generators
from ..support.inputs import InputError, format_value
from ..support.source_locations import SourceLocation, location_of, users_code
from . import kernel  # noqa: F401  (it guards numba's cache)
from .loading import is_loading
from .names import name_problem
from .values import as_scalar, require_one_type

Function = TypeVar("Function", bound=Callable[[Any], Any])
Kind = TypeVar("Kind", bound=type[Model])
Names = str | Iterable[str]


def model(name: str, *, depends: Names = ()) -> Callable[[Kind], Kind]:
    """Makes a subclass of Model, LargeBirds or SmallBirds a model that studies and calls can name.

    `depends` lists the data files that it reads, relative to the file that defines it.

        @flocktui.model("clumsy")
        class Clumsy(flocktui.LargeBirds): ...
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
        _check_parameters(kind, location)
        models.register(name.lower(), models.Entry(kind, location, _names(depends)))
        return kind

    return define


def _check_parameters(kind: type[Model], location: SourceLocation) -> None:
    for name, field in kind.model_fields.items():
        fault = name_problem(name, as_a="parameter")
        if any(name in vars(base) for base in kind.__mro__[1:]):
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
    unit: str = "1",
    format: str = "",
    short: str = "",
    needs: Names = (),
    depends: Names = (),
) -> Any:
    """Makes a function of a frame, or of a whole flight, an indicator of every run.

    The function gives it its name, and the first line of its docstring its title. It returns a
    number, true or false, a word, or None for no value.

        @flocktui.indicator(unit="length")
        def width(frame):
            return frame.x.max() - frame.x.min()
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
        if not FORMAT.fullmatch(format):
            raise location.error(f"format is {format!r}, but must be like .2f, ,.0f, .3g or .1%.")
        title = (inspect.getdoc(function) or default_title(name)).splitlines()[0].rstrip(".")
        compute = partial(_of_frames if of == "frame" else _of_flight, function, location)
        variable = Variable(title, str(unit), str(short), format)
        indicators.register(
            indicators.Indicator(
                name,
                variable,
                compute,
                of,
                _names(needs),
                location=location,
                depends=_names(depends),
            )
        )
        return function

    return define if function is None else define(function)


def _names(given: Any) -> tuple[str, ...]:
    return (str(given),) if isinstance(given, str | PathLike) else tuple(map(str, given))


def _require_replaceable(what: str, old: SourceLocation | None, new: SourceLocation) -> None:
    """In a notebook a new definition replaces the old. Among a study's plugins it is a mistake."""
    if old is None:
        raise new.error(f"{what} is built in. Choose another name.")
    if is_loading() and old != new:
        raise new.error(f"{what} is already defined, in {old}.")


@contextmanager
def _calling(function: Callable[[Any], Any], location: SourceLocation) -> Iterator[None]:
    doing = f"the indicator {function.__name__}"
    with users_code(location, "indicator", doing), borrowed_global_generators():
        yield


def _of_frames(function: Callable[[Frame], Any], location: SourceLocation, frames: Frames) -> Array:
    x, y = frames.tracks["x"], frames.tracks["y"]
    measurable = ~np.isnan(x).all(axis=1) & (np.isnan(x) == np.isnan(y)).all(axis=1)
    with _calling(function, location):
        values = [
            _value(function, Frame(frames, row), location) if measurable[row] else np.nan
            for row in range(len(frames))
        ]
    rows = [{function.__name__: value} for value in values]
    require_one_type(("", row) for row in rows)
    return stack_rows(rows).get(function.__name__, np.array([]))


def _of_flight(function: Callable[[WholeFlight], Any], location: SourceLocation, run: Run) -> Any:
    with _calling(function, location):
        return _value(function, WholeFlight(run), location)


def _value(
    function: Callable[[Any], Any], view: Frame | WholeFlight, location: SourceLocation
) -> Any:
    # By the positions alone, so that a value does not depend on what else is measured.
    seed_global_generators(crc32([view.x, view.y]))
    try:
        value = function(view)
    except NotRecordedError as error:
        if any(
            error.name in _words(entry.kind) for entry in models.MODELS.values() if entry.location
        ):
            return np.nan  # another model records it
        raise InputError(
            f'{error} If only some models have it, add needs="{error.name}".'
        ).with_traceback(error.__traceback__) from None
    try:
        return as_scalar(value)
    except ValueError as error:
        raise location.error(f"the indicator {function.__name__} gave {error}") from None


@cache
def _words(kind: type[Model]) -> set[object]:
    """The constants in a model's methods, among which are the names of what it records."""

    def constants(value: object) -> Iterator[object]:
        if isinstance(value, CodeType | tuple):
            for inner in value.co_consts if isinstance(value, CodeType) else value:
                yield from constants(inner)
        else:
            yield value

    members = (member for base in kind.__mro__ for member in vars(base).values())
    codes = tuple(member.__code__ for member in members if inspect.isfunction(member))
    return {*constants(codes), *kind.variables}
