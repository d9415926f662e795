"""The migrants' step loop, where their `turn` is written in Python. It has the same parts."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numba.typed import List

from ...support.arrays import Columns, Flags, Floats, Ints
from ...support.jit import bound, kernel
from ..state import FlightState
from ..thesis.bird import Move, Move3D
from ..thesis.geometry import Geometry
from ..thesis.rules import Rule, seeks_gap
from ..thesis.splitmix import State
from ..thesis.turn_runner import RULE_NAMES, STAY, OwnTurn, TurnRunner
from . import steps as parts
from .settings import SIMULTANEOUS, Height, MigrationSettings
from .turn import list_seen, station_in_turn
from .view import OUT_OF_SIGHT, Y

Start = tuple[parts.Birds, Geometry, Height, MigrationSettings, State, Ints, Floats]
"""The arguments of `start_migration`."""
Boxed = Sequence[tuple[parts.Migration, Geometry, Height, MigrationSettings]]
"""A typed list of one item, which a kernel takes as it is. It converts each array of a tuple."""
_Move = tuple[float, float, float]
_BLOCKED = Rule.BLOCKED.value


class _MigrantRunner(TurnRunner):
    def __init__(self, own_turn: OwnTurn, start: Start, state: FlightState, frames: int) -> None:
        birds, geometry, height, self._settings = start[:4]
        super().__init__(own_turn, state, birds.positions, geometry.wingspan, frames)
        (self.loop, self.boxed), self.has_height = _start(*start), height.is_used
        self._at_step_start = birds.positions.copy(), birds.dropping.copy()
        self._decide = bound(_decide, self.boxed, example=(0,))
        self._move = bound(_move, self.boxed, example=(0, 0, 0.0, 0.0, 0.0))
        self._decision: Any = None
        self._rules_move: Move | Move3D | None = None

    def begin_step(self) -> None:
        """Reads every position afresh, as the gusts may have moved every bird."""
        for bird, position in zip(self.birds, self.positions.T.tolist(), strict=True):
            bird.x, bird.y, bird.z = position
        self._at_step_start[0][:], self._at_step_start[1][:] = (
            self.positions,
            self.loop.birds.dropping,
        )

    def take_turn(self, acting: int) -> tuple[bool, bool]:
        """Gives a bird its turn.

        Returns whether the bird moved, and if not, whether chance or memory may yet move it.
        """
        bird = self.birds[acting]
        if self.loop.birds.dropping[acting]:  # it has no choice, so `turn` is not asked
            self._move(acting, 0, 0.0, 0.0, 0.0)
            bird.y = float(self.positions[Y, acting])
            return True, False
        self._decision, self._rules_move = self._decide(acting), None
        self.forget_flock()
        dx, dy, dz = self.ask(acting)
        rule, could_move, _, _ = self._decision
        self._move(acting, rule, dx, dy, dz)
        bird.x, bird.y, bird.z = bird.x + dx, bird.y + dy, bird.z + dz
        waits = could_move and self._rules_move is not None and not any(self._rules_move)
        return bool(dx or dy or dz), waits

    def move(self) -> Move | Move3D:
        if self._rules_move is None:
            rule, _, move, room = self._decision
            dx, dy, dz = self._draw_move(*room) if rule == _BLOCKED else move
            self._rules_move = (
                Move3D(dx, dy, dz) if self.has_height else Move(dx, dy) if dx or dy else STAY
            )
        return self._rules_move

    @cached_property
    def _draw_move(self) -> Callable[[bool, bool], _Move]:
        return bound(_draw_move, self.boxed, example=(True, True))

    def rule(self) -> str:
        return RULE_NAMES[int(self._decision[0])]

    def station(self) -> float:
        return self._station(self.acting) if seeks_gap(self._decision[0]) else math.nan

    @cached_property
    def _station(self) -> Callable[[int], float]:
        return bound(_station, self.boxed, example=(0,))

    def seen(self) -> tuple[int, ...]:
        seen = np.empty(len(self.birds), np.int64)
        return tuple(self.numbers[seen[: self._list_seen(self.acting, seen)]].tolist())

    @cached_property
    def _list_seen(self) -> Callable[[int, Ints], int]:
        return bound(_list_seen, self.boxed, example=(0, np.empty(0, np.int64)))

    def seen_positions(self) -> Floats:
        by_y = self.loop.sight.flock.by_y
        seen = np.array([by_y.x[by_y.rank], by_y.y[by_y.rank], self.loop.sight.z])
        seen[:, seen[Y] == OUT_OF_SIGHT] = np.nan
        seen[:, self.acting] = self.positions[:, self.acting]
        return seen

    def wake_makers(self) -> tuple[Floats, Flags]:
        """The wakes' makers as they are now, or if all birds act at once, as the step began.

        A bird feels the wakes as they are, however old its view.
        """
        if self._settings.update == SIMULTANEOUS:
            return self._at_step_start
        return self.positions, self.loop.birds.dropping


def fly_in_turns(
    start: Start,
    gusts: np.random.Generator,
    state: FlightState,
    steps: int,
    frames: Floats,
    own_turn: OwnTurn,
    can_rest: bool,
) -> tuple[bool, int, Columns]:
    """Fills `frames`. Returns whether the flock settled, its last move, and the birds' own tracks.

    A flock that has settled takes no more turns, but flies on for its accounts.
    """
    settings = start[3]
    flock = _MigrantRunner(own_turn, start, state, frames.shape[2])
    keep_frames = frames.shape[2] > 1
    begin_step = bound(_begin_step, flock.boxed, frames, example=(0, 0))
    end_step = bound(_end_step, flock.boxed, gusts)
    last_move, resting, has_settled = 0, set[int](), False
    states = flock.record_states(0)
    for step in range(1, steps + 1):
        flock.step = state.step + step
        begin_step(flock.step - 1, step - 1)
        flock.begin_step()
        if not has_settled:
            for bird in state.order.tolist():
                has_moved, waits = flock.take_turn(bird)
                if has_moved:
                    last_move, resting = step, set()
                elif not waits and (not last_move or step > last_move + settings.delay):
                    resting.add(bird)
        has_settled = own_turn.settles and can_rest and len(resting) == len(flock.birds)
        end_step()
        states = flock.record_states(step * keep_frames)
    _finish(flock.loop, frames, state.step + steps, steps * keep_frames)
    state.arrays["states"][:] = states
    return has_settled, last_move, flock.tracks


@kernel
def _start(
    birds: parts.Birds,
    geometry: Geometry,
    height: Height,
    settings: MigrationSettings,
    seeds: State,
    order: Ints,
    history: Floats,
) -> tuple[parts.Migration, Boxed]:
    loop = parts.start_migration(birds, geometry, height, settings, seeds, order, history)
    boxed = List()
    boxed.append((loop, geometry, height, settings))
    return loop, boxed


@kernel
def _begin_step(boxed: Boxed, frames: Floats, step: int, frame: int) -> None:
    loop, _, _, settings = boxed[0]
    if frames.shape[2] > 1:
        parts.record(loop, frames, frame)
    parts.begin_step(loop, settings, step, frame == 0)


@kernel
def _decide(boxed: Boxed, bird: int) -> tuple[int, bool, _Move, tuple[bool, bool]]:
    """The rule as a number, which Python gets sooner, `could_move`, the move, and the room.

    A blocked bird's move takes a random number, so it is left to `_draw_move`.
    """
    loop, geometry, height, _ = boxed[0]
    decision = parts.decide(loop, geometry, height, bird)
    is_blocked = decision[0] == Rule.BLOCKED
    move = (0.0, 0.0, 0.0) if is_blocked else parts.move_of(loop.random, geometry, decision)
    return decision[0].value, parts.could_move(loop, geometry, bird, decision), move, decision[3:]


@kernel
def _station(boxed: Boxed, bird: int) -> float:
    loop, geometry, height, _ = boxed[0]
    return station_in_turn(loop.sight, loop.scratch, loop.birds.positions, geometry, height, bird)


@kernel
def _list_seen(boxed: Boxed, bird: int, seen: Ints) -> int:
    loop, geometry, _, _ = boxed[0]
    return list_seen(loop.sight, loop.birds.positions, geometry, bird, seen)


@kernel
def _draw_move(boxed: Boxed, back: bool, forward: bool) -> _Move:
    loop, geometry, _, _ = boxed[0]
    return parts.move_of(loop.random, geometry, (Rule.BLOCKED, 0.0, 0.0, back, forward))


@kernel
def _move(boxed: Boxed, bird: int, rule: Rule, dx: float, dy: float, dz: float) -> None:
    loop, geometry, _, _ = boxed[0]
    if loop.birds.dropping[bird]:
        parts.drop_back(loop, geometry, bird)
    else:
        parts.make_move(loop, bird, rule, dx, dy, dz)
        parts.yield_if_tired(loop, bird)


@kernel
def _end_step(boxed: Boxed, gusts: np.random.Generator) -> None:
    loop, geometry, height, settings = boxed[0]
    parts.end_step(loop, geometry, height, settings, gusts)


@kernel
def _finish(loop: parts.Migration, frames: Floats, step: int, frame: int) -> None:
    parts.record(loop, frames, frame)
    parts.update_view(loop, step, True)
