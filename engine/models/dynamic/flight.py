"""Flies the birds in stretches, so that only the frames that are kept take memory."""

from dataclasses import dataclass

import numpy as np

from ...core.variables import FLIGHT_SPEED
from ...support.arrays import Floats, Ints, on_grid
from ...support.stopping import stop_flag
from ..flight import Flight, Streams
from ..thesis.geometry import Geometry
from ..thesis.walls import walls_for
from .history import AIR_VELOCITY, GROUND_VELOCITY, straight_history
from .settings import Chance, Motion
from .steering import advance
from .surroundings import Draws, gusts_at

_GUSTS, _SWAY, _SENSING = 3, 4, 1  # their streams in `Streams`
_POSITIONS_PER_STRETCH, _LONGEST_STRETCH = 50_000, 1000


@dataclass(frozen=True)
class Flyer:
    """A model's settings, with which it flies any birds."""

    geometry: Geometry
    motion: Motion
    chance: Chance
    warm_up: int
    """In frames."""

    def fly(
        self,
        positions: Floats,
        air_velocities: Floats,
        numbers: Ints,
        birds: int,
        streams: Streams,
        steps: int,
        keep_frames: bool,
        *,
        warms_up: bool,
    ) -> Flight:
        """Fly the birds with these numbers, out of so many `birds`. The arrays are (axis, bird).

        A bird of the last flight with `streams` keeps its history, and so its velocity.
        """
        seeds = streams.state.random if streams.state else None
        if seeds is None:
            generators = (streams.numbered(stream) for stream in (_GUSTS, _SWAY, _SENSING))
            seeds = np.array(
                [generator.bit_generator.random_raw() for generator in generators], np.uint64
            )
        draws = Draws(self.chance, seeds, birds)
        gusts = gusts_at(draws.air(positions[1], self.motion, 0), positions[1])
        fresh = straight_history(positions, air_velocities, gusts, self.motion)
        state = streams.resume(numbers, history=fresh)
        state.random, history = seeds, state.arrays["history"]
        # A bird that is where the last flight showed it flies on exactly as it would have.
        history[-1, :GROUND_VELOCITY] += on_grid(positions) - on_grid(history[-1, :GROUND_VELOCITY])
        first = self.warm_up + state.step
        if warms_up:
            self._advance(history, draws, numbers, range(first), keep_frames=False)
        frames = self._advance(history, draws, numbers, range(first, first + steps), keep_frames)
        state.step += steps
        (x, y), (ux, uy) = on_grid(frames[:2]), frames[2:]
        return Flight(x, y, np.arctan2(uy, ux), tracks={FLIGHT_SPEED: np.sqrt(ux**2 + uy**2)})

    def _advance(
        self, history: Floats, draws: Draws, numbers: Ints, clock: range, keep_frames: bool
    ) -> Floats:
        """Fly through the frames in `clock`. Return the present one and all those, or the last."""
        parts = [np.vstack([history[-1, :GROUND_VELOCITY], history[-1, AIR_VELOCITY:]])[..., None]]
        size = min(_LONGEST_STRETCH, 1 + _POSITIONS_PER_STRETCH // draws.birds)
        for start in range(0, len(clock), size):
            if stop_flag()[0]:
                break
            stretch = clock[start : start + size]
            surroundings = draws.surroundings(history[-1, 1], self.motion, stretch, numbers)
            frames = np.empty((4, len(numbers), len(stretch)))
            walls = walls_for(len(numbers))
            advance(history, walls, self.geometry, self.motion, surroundings, frames)
            history[:] = np.roll(history, -len(stretch) * self.motion.substeps, axis=0)
            parts = [*parts, frames] if keep_frames else [frames[..., -1:]]
        return np.concatenate(parts, axis=2)
