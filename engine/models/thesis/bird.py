"""The argument (`Bird`) and the result (`Move`) of a `turn` that is written in Python."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...support.arrays import Floats

INDUCED_SHARE = 0.33
"""The share of a lone bird's power that its induced drag takes, unless its model says otherwise."""
_NUMBER = (float, int)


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


class Move3D(NamedTuple):
    """A `Move` with a change of height, for migrants that fly in three dimensions.

    For those birds `super().turn` gives one of these. A plain `Move` leaves the height as it is.

    Parameters
    ----------
    dx, dy, dz : float, default 0
        The distances to the right, forward and up, in px.

    Examples
    --------
    >>> class Climbing(flocktui.Migrants):
    ...     def turn(self, bird, rng):
    ...         return flocktui.Move3D(dz=2)
    >>> climbing = Climbing(start={"x": [0], "y": [0], "z": [0]}, steps=3)
    >>> climbing.fly(flocktui.Streams(seed=1, run=0), keep_frames=True).z
    array([[0., 2., 4., 6.]])
    """

    dx: float = 0.0
    dy: float = 0.0
    dz: float = 0.0


class FlockPositions(NamedTuple):
    x: Floats
    y: Floats


class FlockPositions3D(NamedTuple):
    x: Floats
    y: Floats
    z: Floats


class Rules(Protocol):
    """The thesis's rules, for the bird whose turn it is."""

    step: int

    @property
    def flock(self) -> FlockPositions | FlockPositions3D: ...
    def move(self) -> Move | Move3D: ...
    def power_at(self, dx: float, dy: float, dz: float, /) -> float: ...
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
    x, y, z : float
        The bird's position, in px, with a z of 0 in a plane.
        To change it, return a `Move` from `turn`.
    step : int
        The current step, from 1.
    flock : named tuple of ndarray
        A read-only snapshot of every bird's `x`, `y` and perhaps `z`, indexed by number. Migrants
        get it as they see it: `delay` steps old, and NaN for a bird that is dropping back.
    power : float
        The power that the bird needs where it is, as a share of a lone bird's.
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

    __slots__ = ("_rules", "number", "state", "x", "y", "z")

    def __init__(self, rules: Rules, number: int, x: float, y: float, z: float) -> None:
        self._rules, self.number, self.x, self.y, self.z = rules, number, x, y, z
        self.state: dict[str, Any] = {}

    @property
    def step(self) -> int:
        """The current step, from 1. This turn's move shows in the frame with that number."""
        return self._rules.step

    @property
    def flock(self) -> FlockPositions | FlockPositions3D:
        """A read-only snapshot of every bird's position, as this bird sees it, by number."""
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

    @property
    def power(self) -> float:
        """The power that this bird needs where it is, as a share of a lone bird's."""
        return self._rules.power_at(0.0, 0.0, 0.0)

    def power_at(self, dx: Any, dy: Any, dz: Any = 0.0) -> Any:
        """The power that this bird would need after a move, if the others stayed where they are.

        Parameters
        ----------
        dx, dy, dz : float or array_like
            The move to the right, forward and up, in px, or several such moves.

        Returns
        -------
        float or ndarray
            A share of a lone bird's power. It is under 1 in upwash, and over 1 in downwash.
        """
        if isinstance(dx, _NUMBER) and isinstance(dy, _NUMBER) and isinstance(dz, _NUMBER):
            return self._rules.power_at(dx, dy, dz)
        return np.vectorize(self._rules.power_at, [float])(dx, dy, dz)[()]

    def thesis_move(self) -> Move | Move3D:
        return self._rules.move()
