"""The names that an indicator may need of a run, and a check for slips of the keyboard."""

import difflib
import inspect
from collections.abc import Iterable, Iterator
from functools import cache
from types import CodeType

from ..core.space import Space
from ..core.variables import POSITIONS, SETTLING
from ..indicators.registry import Indicator
from ..models.base import Model
from ..models.registry import MODELS

_OF_ANY_MODEL = {*Space.of_real_birds(1).features, *POSITIONS, *SETTLING}


def require_known_needs(indicator: Indicator, recorded: Iterable[str] = ()) -> None:
    """Refuse a need that no model records, if it is nearly one that a model does.

    Any other may be of a model that is not loaded. `recorded` has the names in a run at hand.
    """
    declared = {name for entry in MODELS.values() for name in entry.kind.variables}
    known = {*_OF_ANY_MODEL, *declared, *recorded}
    for need in indicator.needs:
        nearest = difflib.get_close_matches(need.lower(), sorted(known), n=1, cutoff=0.8)
        if nearest and indicator.location and need not in known | recorded_names():
            raise indicator.location.error(
                f"the indicator {indicator.name} needs {need}, which no model records. Did you "
                f"mean {nearest[0]}? If a model of yours records it, name it in that model's "
                "`variables`, and define the model first."
            )


def recorded_names() -> set[object]:
    """The constants in the user's models, among which are the names of all that they record."""
    return {name for entry in MODELS.values() if entry.location for name in _constants(entry.kind)}


@cache
def _constants(kind: type[Model]) -> set[object]:
    """The constants in a model's methods, among which are the names of what it records."""

    def constants(value: object) -> Iterator[object]:
        if isinstance(value, CodeType):
            yield from constants(value.co_consts)
        elif isinstance(value, tuple):
            for inner in value:
                yield from constants(inner)
        else:
            yield value

    members = (member for base in kind.__mro__ for member in vars(base).values())
    codes = tuple(member.__code__ for member in members if inspect.isfunction(member))
    return {*constants(codes), *kind.variables}
