"""The step loop for a model whose `turn` is written in Python."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from ...support.arrays import FARTHEST, GRID, Floats
from ...support.inputs import format_value
from ...support.source_locations import location_of
from ..flight import Flight
from ..state import FlightState
from .bird import Bird, FlockPositions, Move
from .flight import MOVES, RESTS, WAITS
from .geometry import Geometry
from .rules import Rule
from .single_turns import find_station, list_seen, make_move, pack, reshuffle, take_turn

Turn = Callable[[Bird, np.random.Generator], Move]
_RULES = tuple(rule.name.lower() for rule in Rule)
_SLIDE = Rule.SLIDE.value
_STAY = Move()


class _TurnRunner:
    """Runs each turn, and implements `Rules` for the bird whose turn it is.

    The thesis's move is computed at most once in a turn.
    """

    def __init__(
        self, x: Floats, y: Floats, geometry: Geometry, state: FlightState, birds: int
    ) -> None:
        assert state.random is not None
        numbers = state.numbers
        self.lengths, self.numbers = pack(x, y, geometry)
        self.random, self.has_memory = state.random, geometry.memory != 0
        self.bird_numbers, self.step, self.acting = numbers, 0, 0
        self.birds = [
            Bird(self, *fields)
            for fields in zip(numbers.tolist(), x.tolist(), y.tolist(), strict=True)
        ]
        for bird, remembered in zip(self.birds, state.arrays["states"], strict=True):
            bird.state.update(remembered or {})
        self.positions = np.full((2, birds), np.nan)
        self.positions[:, numbers] = x, y
        self._snapshot: FlockPositions | None = None
        self.slides = state.arrays["slides"].tolist()
        self.decision: tuple[int, int, float, float] | None = None

    @property
    def flock(self) -> FlockPositions:
        """A copy of the positions, which a bird may keep. It is reused until a bird moves."""
        if self._snapshot is None:
            positions = self.positions.copy()
            positions.flags.writeable = False
            self._snapshot = FlockPositions(positions[0], positions[1])
        return self._snapshot

    def decided(self) -> tuple[int, int, float, float]:
        if self.decision is None:
            self.decision = take_turn(
                self.lengths, self.numbers, self.random, self.acting, self.slides[self.acting]
            )
        return self.decision

    def move(self) -> Move:
        _, outcome, dx, dy = self.decided()
        return Move(dx, dy) if outcome == MOVES else _STAY

    def rule(self) -> str:
        return _RULES[self.decided()[0]]

    def station(self) -> float:
        return find_station(self.lengths, self.numbers, self.acting)

    def seen(self) -> tuple[int, ...]:
        seen = np.empty(len(self.birds), np.int64)
        count = list_seen(self.lengths, self.numbers, self.acting, seen)
        return tuple(self.bird_numbers[seen[:count]].tolist())

    def take_turn(self, turn: Turn, rng: np.random.Generator, acting: int) -> int:
        self.acting, self.decision = acting, None
        bird = self.birds[acting]
        x, y = bird.x, bird.y
        move = turn(bird, rng)
        if bird.x != x or bird.y != y:
            raise location_of(turn).error("turn set the bird's x or y. Return a Move instead.")
        dx, dy = (0.0, 0.0) if move is _STAY else _on_grid(move, bird, turn)
        if self.has_memory:
            self.slides[acting] = dx if self.decided()[0] == _SLIDE else 0.0
        if not (dx or dy):
            return WAITS if self.decision and self.decision[1] == WAITS else RESTS
        make_move(self.lengths, self.numbers, acting, dx, dy)
        self.positions[0, bird.number] = bird.x = x + dx
        self.positions[1, bird.number] = bird.y = y + dy
        self._snapshot = None
        return MOVES


def fly_in_turns(
    x: Floats,
    y: Floats,
    geometry: Geometry,
    steps: int,
    state: FlightState,
    keep_frames: bool,
    turn: Turn,
    rng: np.random.Generator,
    birds: int,
    settles: bool,
) -> Flight:
    """Fly the present birds by calling `turn`. `birds` is the flock size, absent birds included."""
    flock, order, before = _TurnRunner(x, y, geometry, state, birds), state.order, state.step
    frames = np.empty((2, len(x), steps + 1 if keep_frames else 1))
    frames[:, :, 0] = x, y
    tracks: dict[str, Floats] = {}
    states = _record_states(flock.birds, tracks, 0, frames.shape[1:])
    last_move, outcome = 0, MOVES
    for step in range(1, steps + 1):
        flock.step = before + step
        reshuffle(flock.random, order)
        outcome = max([flock.take_turn(turn, rng, bird) for bird in order.tolist()], default=RESTS)
        if settles and outcome == RESTS:
            break
        state.step, last_move = flock.step, step if outcome == MOVES else last_move
        frames[:, :, step * keep_frames] = flock.positions[:, state.numbers]
        states = _record_states(flock.birds, tracks, step * keep_frames, frames.shape[1:])
    state.arrays["slides"][:], state.arrays["states"][:] = flock.slides, states
    stable, end = settles and outcome == RESTS, state.step - before + 1
    results = {"stable": stable, "stabilization_time": last_move if stable else steps}
    return Flight(
        frames[0, :, :end],
        frames[1, :, :end],
        tracks={name: track[:, :end] for name, track in tracks.items()},
        results=results if settles else {},
    )


def _on_grid(move: Move, bird: Bird, turn: Turn) -> tuple[float, float]:
    try:
        dx, dy = move
        if abs(bird.x + dx) <= FARTHEST and abs(bird.y + dy) <= FARTHEST:
            return round(dx / GRID) * GRID, round(dy / GRID) * GRID
    except (TypeError, ValueError):
        pass
    raise location_of(turn).error(
        f"turn gave {move if isinstance(move, tuple) else format_value(move)} for bird "
        f"{bird.number} in "
        f"step {bird.step}, but must give a Move(dx, dy) that is finite, and keeps the bird within "
        f"{FARTHEST:,.0f} px of the origin."
    )


def _record_states(
    birds: list[Bird], tracks: dict[str, Floats], frame: int, shape: tuple[int, ...]
) -> list[dict[str, Any]]:
    """Write the numbers in each bird's `state` to `tracks`, and return a copy of each state.

    The copies let the caller discard the changes of the step that finds the flock settled.
    """
    for track in tracks.values():
        track[:, frame] = np.nan
    for row, bird in enumerate(birds):
        for name, value in bird.state.items():
            value = value[()] if isinstance(value, np.ndarray) and not value.ndim else value
            if isinstance(value, float | int | Real | np.bool_) and not name.startswith("_"):
                if name not in tracks:
                    tracks[name] = np.full(shape, np.nan)
                tracks[name][row, frame] = value
    return [bird.state.copy() for bird in birds]
