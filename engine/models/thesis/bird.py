"""What a `turn` written in Python is given, and what it gives back."""

import math
from typing import Any, NamedTuple, Protocol

from ...support.arrays import Floats


class Move(NamedTuple):
    """In px: to the right, and forward."""

    dx: float = 0.0
    dy: float = 0.0


class FlockPositions(NamedTuple):
    x: Floats
    y: Floats


class Rules(Protocol):
    """The thesis's rules, for the bird whose turn it is."""

    step: int

    @property
    def flock(self) -> FlockPositions: ...
    def move(self) -> Move: ...
    def rule(self) -> str: ...
    def seen(self) -> tuple[int, ...]: ...
    def station(self) -> float: ...


class Bird:
    """The bird whose turn it is. Birds are named by their numbers."""

    __slots__ = ("_rules", "number", "state", "x", "y")

    def __init__(self, rules: Rules, number: int, x: float, y: float) -> None:
        self._rules, self.number, self.x, self.y = rules, number, x, y
        self.state: dict[str, Any] = {}
        """Lasts for the run. A number in it is stored as a track, unless its key begins with _."""

    @property
    def step(self) -> int:
        """From 1: the step whose frame this turn helps to make."""
        return self._rules.step

    @property
    def flock(self) -> FlockPositions:
        """Everyone's x and y now, by number. They keep these values, and cannot be written to."""
        return self._rules.flock

    @property
    def seen(self) -> tuple[int, ...]:
        """The birds that it sees, from left to right."""
        return self._rules.seen()

    @property
    def station(self) -> float | None:
        """The x that it makes for, if it is seeking a gap and has found one."""
        station = self._rules.station()
        return None if math.isnan(station) else station

    @property
    def rule(self) -> str:
        """lead, approach, clear_view, on_station, no_station, slide or blocked."""
        return self._rules.rule()

    def thesis_move(self) -> Move:
        return self._rules.move()
