"""Calls a `turn` that is written in Python, for the thesis's birds and for the migrants alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ...core.space import LONGEST_WAKE
from ...core.wake import added_drags, relative_power
from ...support.arrays import FARTHEST, GRID, Flags, Floats
from ...support.inputs import InputError, format_value
from ...support.jit import bound, kernel
from ...support.source_locations import location_of
from ..state import FlightState
from .bird import Bird, FlockPositions, FlockPositions3D, Move, Move3D
from .rules import Rule

RULE_NAMES = tuple(rule.name.lower() for rule in Rule)
STAY = Move()


class OwnTurn(NamedTuple):
    """A model's overridden `turn`, with what it takes to call it."""

    turn: Callable[[Bird, np.random.Generator], Move | Move3D]
    rng: np.random.Generator
    birds: int
    """The flock's size, with its absent birds."""
    settles: bool
    induced_share: float


class TurnRunner(ABC):
    """Implements `Rules` for the bird whose turn it is. A subclass has the rules and the flock.

    Birds are given by their indices among those that are present.
    """

    has_height = False

    def __init__(
        self, own_turn: OwnTurn, state: FlightState, positions: Floats, wingspan: float, frames: int
    ) -> None:
        """Makes the birds. `positions` has the rows x, y and z, and the subclass updates it."""
        self.own_turn, self.numbers, self.positions = own_turn, state.numbers, positions
        self.step, self.acting = state.step, 0
        self.birds = [
            Bird(self, *fields)
            for fields in zip(self.numbers.tolist(), *positions.tolist(), strict=True)
        ]
        for bird, remembered in zip(self.birds, state.arrays["states"], strict=True):
            bird.state.update(remembered or {})
        self.tracks: dict[str, Floats] = {}
        self._track_shape = len(self.birds), frames
        self._wake = float(wingspan), float(own_turn.induced_share)
        self._power_at: Callable[..., float] | None = None
        self._snapshot: FlockPositions | FlockPositions3D | None = None

    @abstractmethod
    def move(self) -> Move | Move3D: ...

    @abstractmethod
    def rule(self) -> str: ...

    @abstractmethod
    def station(self) -> float: ...

    @abstractmethod
    def seen(self) -> tuple[int, ...]: ...

    def seen_positions(self) -> Floats:
        return self.positions

    def wake_makers(self) -> tuple[Floats, Flags]:
        """The positions from which the others' wakes come, and which birds make none."""
        return self.positions, np.zeros(len(self.birds), bool)

    @property
    def flock(self) -> FlockPositions | FlockPositions3D:
        """A copy of the positions, which a bird may keep. It is reused until `forget_flock`."""
        if self._snapshot is None:
            positions = np.full((3, self.own_turn.birds), np.nan)
            positions[:, self.numbers] = self.seen_positions()
            positions.flags.writeable = False
            self._snapshot = (
                FlockPositions3D(*positions) if self.has_height else FlockPositions(*positions[:2])
            )
        return self._snapshot

    def forget_flock(self) -> None:
        self._snapshot = None

    def power_at(self, dx: float, dy: float, dz: float, /) -> float:
        if self._power_at is None:  # so that a turn which never asks does not wait for the kernel
            arguments = self.positions, *self.wake_makers(), *self._wake
            self._power_at = bound(_power_at, *arguments, example=(0, 0.0, 0.0, 0.0))
        return self._power_at(self.acting, dx, dy, dz)

    def ask(self, acting: int) -> tuple[float, float, float]:
        """Calls `turn`, and returns its move on the grid. The move is not yet made."""
        self.acting, bird, turn = acting, self.birds[acting], self.own_turn.turn
        x, y, z = bird.x, bird.y, bird.z
        move = turn(bird, self.own_turn.rng)
        if bird.x != x or bird.y != y or bird.z != z:
            raise location_of(turn).error("turn set the bird's x or y. Return a Move instead.")
        if move is STAY:
            return 0.0, 0.0, 0.0
        try:
            dx, dy, dz = move if len(move) == 3 else (*move, 0.0)
            if abs(x + dx) <= FARTHEST and abs(y + dy) <= FARTHEST and abs(z + dz) <= FARTHEST:
                if dz and not self.has_height:
                    raise location_of(turn).error(
                        "turn gave a dz, but these birds fly in a plane. Only migrants with an "
                        "arena_height, or with a z in their start, have height."
                    )
                return round(dx / GRID) * GRID, round(dy / GRID) * GRID, round(dz / GRID) * GRID
        except InputError:
            raise
        except (TypeError, ValueError):
            pass
        given = move if isinstance(move, tuple | None) else format_value(move)
        raise location_of(turn).error(
            f"turn gave {given} for bird "
            f"{bird.number} in step {bird.step}, but must give a Move(dx, dy) that is finite, and "
            f"keeps the bird within {FARTHEST:,.0f} px of the origin."
        )

    def record_states(self, frame: int) -> list[dict[str, Any]]:
        """Write the numbers in each bird's `state` to `tracks`, and return a copy of each state.

        The copies let the caller discard the changes of the step that finds the flock settled.
        """
        for track in self.tracks.values():
            track[:, frame] = np.nan
        for row, bird in enumerate(self.birds):
            for name, value in bird.state.items():
                value = value[()] if isinstance(value, np.ndarray) and not value.ndim else value
                if isinstance(value, float | int | Real | np.bool_) and not name.startswith("_"):
                    if name not in self.tracks:
                        self.tracks[name] = np.full(self._track_shape, np.nan)
                    self.tracks[name][row, frame] = value
        return [bird.state.copy() for bird in self.birds]


@kernel
def _power_at(
    positions: Floats,
    others: Floats,
    makes_no_wake: Flags,
    wingspan: float,
    induced_share: float,
    bird: int,
    move_x: float,
    move_y: float,
    move_z: float,
) -> float:
    x, y, z = positions[0, bird] + move_x, positions[1, bird] + move_y, positions[2, bird] + move_z
    drag = 1.0
    for other in range(len(makes_no_wake)):
        dx, dy, dz = others[0, other] - x, others[1, other] - y, others[2, other] - z
        if other != bird and not makes_no_wake[other] and abs(dy) < LONGEST_WAKE * wingspan:
            drag += added_drags(dx, dy, dz, wingspan)[0]
    return relative_power(drag, induced_share)
