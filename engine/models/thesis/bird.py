"""The argument (`Bird`) and the result (`Move`) of a `turn` that is written in Python."""

import math
from typing import Any, NamedTuple, Protocol

from ...support.arrays import Floats


class Move(NamedTuple):
    """The move that a bird makes in one turn, as `turn` returns it.

    The move is relative to the flock, which flies along +y. It is rounded to a multiple of 2^-30
    px, and made with no test for a collision.

    Parameters
    ----------
    dx : float, default 0
        The distance to the right, in px.
    dy : float, default 0
        The distance forward, in px.

    Examples
    --------
    >>> class Drifting(flocktui.LargeBirds):
    ...     def turn(self, bird, rng):
    ...         return flocktui.Move(dx=2)
    >>> drifting = Drifting(start={"x": [0], "y": [0]}, steps=3)
    >>> drifting.fly(flocktui.Streams(seed=1, run=0), keep_frames=True).x
    array([[0., 2., 4., 6.]])
    """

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
    """The bird whose turn it is, as an overridden `turn` receives it.

    flocktui makes these objects. Other birds are identified by their numbers.

    Attributes
    ----------
    number : int
        The bird's number, from 0.
    x, y : float
        The bird's position, in px. To change it, return a `Move` from `turn`.
    step : int
        The current step, from 1.
    flock : named tuple of ndarray
        A read-only snapshot of every bird's `x` and `y`, indexed by number.
    seen : tuple of int
        The numbers of the birds that this bird sees, from left to right.
    station : float or None
        The x that the bird is making for, if it is seeking a gap and has found one.
    rule : str
        The thesis's rule that applies: "lead", "approach", "clear_view", "on_station",
        "no_station", "slide" or "blocked".
    state : dict
        The bird's own memory, which lasts for the run. A number in it is stored as a track, unless
        its key begins with an underscore.

    Examples
    --------
    >>> class Talking(flocktui.LargeBirds):
    ...     def turn(self, bird, rng):
    ...         if bird.number == 0:
    ...             print(bird.step, bird.x, bird.seen, bird.rule, bird.station)
    ...         return super().turn(bird, rng)
    >>> talking = Talking(start={"x": [0, 41], "y": [0, 40]}, steps=3)
    >>> flight = talking.fly(flocktui.Streams(seed=1, run=0), keep_frames=True)
    1 0.0 (1,) slide -4.0
    2 -3.0 (1,) slide -4.0
    3 -4.0 (1,) on_station -4.0
    """

    __slots__ = ("_rules", "number", "state", "x", "y")

    def __init__(self, rules: Rules, number: int, x: float, y: float) -> None:
        self._rules, self.number, self.x, self.y = rules, number, x, y
        self.state: dict[str, Any] = {}

    @property
    def step(self) -> int:
        """The current step, from 1. This turn's move shows in the frame with that number."""
        return self._rules.step

    @property
    def flock(self) -> FlockPositions:
        """A read-only snapshot of every bird's x and y, indexed by number."""
        return self._rules.flock

    @property
    def seen(self) -> tuple[int, ...]:
        """The numbers of the birds that this bird sees, from left to right."""
        return self._rules.seen()

    @property
    def station(self) -> float | None:
        """The x that this bird is making for, if it is seeking a gap and has found one."""
        station = self._rules.station()
        return None if math.isnan(station) else station

    @property
    def rule(self) -> str:
        """The rule's name: lead, approach, clear_view, on_station, no_station, slide or blocked."""
        return self._rules.rule()

    def thesis_move(self) -> Move:
        return self._rules.move()
