"""The step loop of the thesis's birds, where their `turn` is written in Python."""

import numpy as np

from ...support.arrays import Floats
from ..flight import Flight
from ..state import FlightState
from .bird import Move
from .flight import MOVES, RESTS, WAITS
from .geometry import Geometry
from .rules import Rule
from .single_turns import find_station, list_seen, make_move, pack, reshuffle, take_turn
from .turn_runner import RULE_NAMES, STAY, OwnTurn, TurnRunner

_SLIDE = Rule.SLIDE.value


class _ThesisRunner(TurnRunner):
    """Runs a turn. The thesis's move is computed at most once in it, and only if asked for."""

    def __init__(
        self,
        own_turn: OwnTurn,
        x: Floats,
        y: Floats,
        geometry: Geometry,
        state: FlightState,
        frames: int,
    ) -> None:
        super().__init__(own_turn, state, np.array([x, y, 0 * x]), geometry.wingspan, frames)
        assert state.random is not None
        self._packed = pack(x, y, geometry)
        self.random, self._has_memory = state.random, geometry.memory != 0
        self.slides = state.arrays["slides"].tolist()
        self._decision: tuple[int, int, float, float] | None = None

    def _decided(self) -> tuple[int, int, float, float]:
        if self._decision is None:
            self._decision = take_turn(
                *self._packed, self.random, self.acting, self.slides[self.acting]
            )
        return self._decision

    def move(self) -> Move:
        _, outcome, dx, dy = self._decided()
        return Move(dx, dy) if outcome == MOVES else STAY

    def rule(self) -> str:
        return RULE_NAMES[self._decided()[0]]

    def station(self) -> float:
        return find_station(*self._packed, self.acting)

    def seen(self) -> tuple[int, ...]:
        seen = np.empty(len(self.birds), np.int64)
        count = list_seen(*self._packed, self.acting, seen)
        return tuple(self.numbers[seen[:count]].tolist())

    def take_turn(self, acting: int) -> int:
        self._decision = None
        dx, dy, _ = self.ask(acting)
        if self._has_memory:
            self.slides[acting] = dx if self._decided()[0] == _SLIDE else 0.0
        if not (dx or dy):
            return WAITS if self._decision and self._decision[1] == WAITS else RESTS
        make_move(*self._packed, acting, dx, dy)
        bird = self.birds[acting]
        self.positions[0, acting] = bird.x = bird.x + dx
        self.positions[1, acting] = bird.y = bird.y + dy
        self.forget_flock()
        return MOVES


def fly_in_turns(
    x: Floats,
    y: Floats,
    geometry: Geometry,
    steps: int,
    state: FlightState,
    keep_frames: bool,
    own_turn: OwnTurn,
) -> Flight:
    """Fly the present birds by calling their own `turn`."""
    frames = np.empty((2, len(x), steps + 1 if keep_frames else 1))
    frames[:, :, 0] = x, y
    flock, order, before = (
        _ThesisRunner(own_turn, x, y, geometry, state, frames.shape[2]),
        state.order,
        state.step,
    )
    states = flock.record_states(0)
    last_move, outcome = 0, MOVES
    for step in range(1, steps + 1):
        flock.step = before + step
        reshuffle(flock.random, order)
        outcome = max([flock.take_turn(bird) for bird in order.tolist()], default=RESTS)
        if own_turn.settles and outcome == RESTS:
            break
        state.step, last_move = flock.step, step if outcome == MOVES else last_move
        frames[:, :, step * keep_frames] = flock.positions[:2]
        states = flock.record_states(step * keep_frames)
    state.arrays["slides"][:], state.arrays["states"][:] = flock.slides, states
    stable, end = own_turn.settles and outcome == RESTS, state.step - before + 1
    results = {"stable": stable, "stabilization_time": last_move if stable else steps}
    return Flight(
        frames[0, :, :end],
        frames[1, :, :end],
        tracks={name: track[:, :end] for name, track in flock.tracks.items()},
        results=results if own_turn.settles else {},
    )
