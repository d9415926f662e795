"""What a model is given for one run, and what it gives back."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..core.variables import POSITIONS
from ..support.arrays import Array, Floats, Ints
from .state import FlightState


class Streams:
    """A run's random numbers. They depend only on the seed and the run's number.

    They are apart so that different models can share a start, and so that a new use of chance
    leaves the others as they were. They also carry a run's state from one flight to the next.
    """

    def __init__(self, seed: int, run: int) -> None:
        self._seed, self._run = seed, run
        self._made: dict[int, np.random.Generator] = {}
        self.state: FlightState | None = None
        """Of the last flight by built-in rules. `fly` forgets it, and `fly_from` goes on."""

    def resume(self, numbers: Ints, **fresh: Array) -> FlightState:
        """The state for a flight of these birds: that of the last flight, or else `fresh`."""
        last, self.state = self.state, FlightState(numbers, fresh, np.arange(len(numbers)))
        if last:
            self.state.take_over(last)
        return self.state

    def numbered(self, stream: int) -> np.random.Generator:
        """Streams 0 to 2 are the named ones. A model may take any others."""
        if stream not in self._made:
            sequence = np.random.SeedSequence(self._seed, spawn_key=(self._run, stream))
            self._made[stream] = np.random.Generator(np.random.PCG64(sequence))
        return self._made[stream]

    @cached_property
    def start(self) -> np.random.Generator:
        return self.numbered(0)

    @cached_property
    def flight(self) -> np.random.Generator:
        return self.numbered(1)

    @cached_property
    def turn(self) -> np.random.Generator:
        """The `rng` of `turn`."""
        return self.numbered(2)


@dataclass(frozen=True, eq=False)
class Flight:
    """One run. Positions and tracks are (bird, frame), and their last frame is the final one.

    Where frames are kept there is one for each step from 0, but a stable flight may end early.
    A bird that is absent from a frame has NaN in both x and y.
    """

    x: Floats
    y: Floats
    heading: Floats | None = None
    """Radians, anticlockwise from +x."""
    _: KW_ONLY
    z: Floats | None = None
    tracks: Mapping[str, Array] = field(default_factory=dict)
    traits: Mapping[str, Array] = field(default_factory=dict)
    """One value for each bird."""
    results: Mapping[str, Any] = field(default_factory=dict)
    """One value for the run, such as `stable` and `stabilization_time`."""

    @classmethod
    def of(
        cls, tracks: Mapping[str, Array], traits: Mapping[str, Array], results: Mapping[str, Any]
    ) -> "Flight":
        """From tracks that have the positions among them."""
        positions = {name: tracks[name] for name in POSITIONS if name in tracks}
        others = {name: track for name, track in tracks.items() if name not in POSITIONS}
        return cls(**positions, tracks=others, traits=traits, results=results)

    @property
    def steps(self) -> int:
        """How many steps its frames span."""
        return int(np.shape(self.x)[-1]) - 1

    def every_track(self) -> dict[str, Array]:
        positions = {name: getattr(self, name) for name in POSITIONS}
        return {name: track for name, track in positions.items() if track is not None} | {
            **self.tracks
        }

    def then(self, after: "Flight", **results: Any) -> "Flight":
        """This flight, and then one that flew on from its last frame, which it replaces."""
        first, second = self.every_track(), after.every_track()
        tracks = {
            name: np.hstack(
                [
                    first.get(name, np.full(self.x.shape, np.nan))[:, :-1],
                    second.get(name, np.full(after.x.shape, np.nan)),
                ]
            )
            for name in first | second
        }
        both = {**self.results, **after.results}
        if "stabilization_time" in after.results:
            both["stabilization_time"] += self.steps
        traits = {**self.traits, **after.traits}
        return Flight.of(tracks, traits, both | results)
