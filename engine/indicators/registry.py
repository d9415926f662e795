"""The indicators by name, whether built in or a user's."""

import difflib
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..core.run import Run
from ..core.setup import Setup, Window
from ..core.variables import SETTLING, Variable
from ..support.inputs import (
    InputError,
    format_value,
    invalid_value_message,
    join_with_or,
    to_builtin,
)
from ..support.source_locations import SourceLocation
from ..support.statistics import Estimate
from .kernels.shapes import SHARES

Per = Literal["flock", "bird", "pair"]
BIRD_AXES: dict[Per, int] = {"flock": 0, "bird": 1, "pair": 2}
"""How many axes of birds an indicator's value has."""
MOST_PAIRS = 100_000_000
"""The most values that an indicator of pairs may have in one array, which must fit in memory."""
FEW_BIRDS = 100
"""The most birds in a real flight for which the costly indicators of pairs are measured unasked."""


@dataclass(frozen=True, eq=False)
class Indicator:
    name: str
    variable: Variable
    compute: Callable[[Any], Any]
    """Its function: for a frame, from Flocks to a row each; for a flight, from a Run to a value."""
    of: Literal["frame", "flight"] = "frame"
    per: Per = "flock"
    needs: tuple[str, ...] = ()
    """What a run must have for a value: tracks, traits, "regions", "flocks" or "direction"."""
    no_value: Any = np.nan
    why_no_value: Callable[[Run], str] = lambda run: ""
    """For one of a whole flight: why a run cannot give a right value, or "" if it can."""
    estimate: Callable[[Run], Estimate] | None = None
    """For one of a whole flight: its value with an interval, if one flight can tell that."""
    is_default: bool = True
    """Whether it is measured without being asked for by name."""
    is_default_for_real_birds: bool = False
    """Whether a study and the player measure it unasked for a real flight with few birds."""
    gives_bird: bool = False
    """Whether its values are birds' numbers, which have no mean and are shown as their names."""
    least: float = -math.inf
    most: float | Literal["birds"] = math.inf
    location: SourceLocation | None = None
    """Where a user defined it."""
    depends: tuple[str, ...] = ()

    def bounds(self, birds: int) -> tuple[float, float]:
        return self.least, birds if self.most == "birds" else self.most

    def shape(self, birds: int) -> tuple[int, ...]:
        return (birds,) * BIRD_AXES[self.per]


INDICATORS: dict[str, Indicator] = {}


def register(indicator: Indicator) -> None:
    INDICATORS[indicator.name] = indicator


def select_indicators(names: object = None, window: Window = 1) -> list[Indicator]:
    """The indicators that a user names, or else the default ones, in the order of their definition.

    Over a window, `formation` brings the share of frames in each formation with it.
    """
    if names is None:
        chosen = {name for name, indicator in INDICATORS.items() if indicator.is_default}
    else:
        chosen = set(indicator_names(names))
    if window != 1 and "formation" in chosen:
        chosen |= SHARES.keys()
    return [indicator for name, indicator in INDICATORS.items() if name in chosen]


def indicator_names(typed: object) -> list[str]:
    """The names that a user gave, checked and in their order. They may include SETTLING's."""
    return list(dict.fromkeys(map(_known_name, _as_list(typed))))


def is_small_real_flight(setup: Setup) -> bool:
    return setup.observation is not None and setup.birds <= FEW_BIRDS


def of_kind(indicators: Iterable[Indicator], of: str, per: Per) -> list[Indicator]:
    return [indicator for indicator in indicators if (indicator.of, indicator.per) == (of, per)]


def _as_list(names: object) -> Iterable[object]:
    names = to_builtin(names)
    if isinstance(names, str):
        return names.replace(",", " ").split() or [names]
    if isinstance(names, dict) or not isinstance(names, Iterable):
        raise InputError(
            invalid_value_message("indicators", names, "a list, such as [leaders, formation]")
        )
    return names


def _known_name(typed: object) -> str:
    name = getattr(typed, "__name__", typed)  # a user may give the function itself
    known = [*INDICATORS, *SETTLING]  # every run has the last two
    if isinstance(name, str):
        for spelling in (name.strip(), name.strip().lower()):
            if spelling in known:
                return spelling
    nearest = difflib.get_close_matches(str(name).lower(), known, n=1)
    advice = f"Did you mean {nearest[0]}?" if nearest else f"Use {join_with_or(INDICATORS)}."
    raise InputError(f"{format_value(name)} is not an indicator. {advice} A plugin can add others.")


def require_few_pairs(indicators: Iterable[Indicator], rows: int, birds: int, what: str) -> None:
    """Refuses an indicator of pairs with too many values. `what` names the rows: runs or frames."""
    for indicator in indicators:
        if indicator.per == "pair" and rows * birds**2 > MOST_PAIRS:
            raise InputError(
                f"{indicator.name} would have {rows * birds**2:,} values ({what} × birds × birds), "
                f"but may have at most {MOST_PAIRS:,}. Use fewer {what}, or leave it out of "
                "`indicators`."
            )
