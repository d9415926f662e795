"""A model's input for one run (`Streams`) and its output (`Flight`)."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from ..core.variables import POSITIONS
from ..support.arrays import Array, Floats, Ints
from .state import FlightState


class Streams:
    """The random number generators of one run, which depend only on the seed and the run's number.

    Each purpose has an independent stream, so that different models can share a start, and so that
    a new random draw in one stream leaves the others unchanged. The object also carries a run's
    state from one flight to the next, for `Model.fly_from`.

    Parameters
    ----------
    seed : int
        The study's seed.
    run : int
        The run's number, from 0.

    Attributes
    ----------
    start : numpy.random.Generator
        The stream for starting positions and headings.
    flight : numpy.random.Generator
        The stream for random draws during the flight.
    turn : numpy.random.Generator
        The stream that an overridden `turn` receives as `rng`.

    Examples
    --------
    Draws from one stream do not affect another:

    >>> first, second = flocktui.Streams(seed=1, run=0), flocktui.Streams(seed=1, run=0)
    >>> noise = second.flight.normal(size=100)
    >>> first.start.integers(100, size=3), second.start.integers(100, size=3)
    (array([68, 88,  3]), array([68, 88,  3]))
    """

    def __init__(self, seed: int, run: int) -> None:
        self._seed, self._run = seed, run
        self._generators: dict[int, np.random.Generator] = {}
        self.flies_once = False
        """Whether it is certain that no flight follows the next, so that none needs its state."""
        self.state: FlightState | None = None
        """The state after the last flight by built-in rules.

        `Model.fly` discards this state, and `Model.fly_from` continues from it.
        """

    def resume(self, numbers: Ints, **fresh: Array) -> FlightState:
        """Begin the state of a new flight of the birds with these numbers.

        A bird keeps its values from the last flight, if it has any, and otherwise gets `fresh`.
        """
        last, self.state = self.state, FlightState(numbers, fresh, np.arange(len(numbers)))
        if last:
            self.state.restore_from(last)
        return self.state

    def numbered(self, stream: int) -> np.random.Generator:
        """The stream with this number. 0 to 2 are the named streams, and the rest are free."""
        if stream not in self._generators:
            sequence = np.random.SeedSequence(self._seed, spawn_key=(self._run, stream))
            self._generators[stream] = np.random.Generator(np.random.PCG64(sequence))
        return self._generators[stream]

    @property
    def start(self) -> np.random.Generator:
        return self.numbered(0)

    @property
    def flight(self) -> np.random.Generator:
        return self.numbered(1)

    @property
    def turn(self) -> np.random.Generator:
        """The stream that an overridden `turn` receives as `rng`."""
        return self.numbered(2)


@dataclass(frozen=True, eq=False)
class Flight:
    """The trajectories and results of one run, as `Model.fly` returns them.

    If frames are kept, there is a frame for each step from 0, but a stable flight may end early.
    The last frame is always the final state. The parameters are also the attributes.

    Parameters
    ----------
    x, y : ndarray of shape (bird, frame)
        The positions. A bird that is absent from a frame has NaN in both.
    heading : ndarray of shape (bird, frame), optional
        The headings, in radians anticlockwise from +x.
    z : ndarray of shape (bird, frame), optional
        The heights.
    tracks : mapping of str to ndarray of shape (bird, frame), optional
        Other variables that have a value for each bird in each frame.
    traits : mapping of str to ndarray of shape (bird,), optional
        Variables that have one value for each bird.
    results : mapping of str to scalar, optional
        Variables that have one value for the run, such as `stable` and `stabilization_time`.

    Attributes
    ----------
    steps : int
        The number of steps that the frames span.

    Examples
    --------
    >>> x = np.zeros((1, 3))
    >>> first = flocktui.Flight(x, np.array([[0.0, 1, 2]]))
    >>> second = flocktui.Flight(x, np.array([[2.0, 4, 6]]))
    >>> both = first.then(second, sped_up_at=first.steps)
    >>> both.steps, both.y.tolist(), both.results
    (4, [[0.0, 1.0, 2.0, 4.0, 6.0]], {'sped_up_at': 2})
    """

    x: Floats
    y: Floats
    heading: Floats | None = None
    _: KW_ONLY
    z: Floats | None = None
    tracks: Mapping[str, Array] = field(default_factory=dict)
    traits: Mapping[str, Array] = field(default_factory=dict)
    results: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, tracks: Mapping[str, Array], traits: Mapping[str, Array], results: Mapping[str, Any]
    ) -> "Flight":
        """Build a flight from a mapping of tracks that includes the positions."""
        positions = {name: tracks[name] for name in POSITIONS if name in tracks}
        others = {name: track for name, track in tracks.items() if name not in POSITIONS}
        return cls(**positions, tracks=others, traits=traits, results=results)

    @property
    def steps(self) -> int:
        """The number of steps that the frames span."""
        return int(np.shape(self.x)[-1]) - 1

    def every_track(self) -> dict[str, Array]:
        positions = {name: getattr(self, name) for name in POSITIONS}
        return {name: track for name, track in positions.items() if track is not None} | {
            **self.tracks
        }

    def then(self, after: "Flight", **results: Any) -> "Flight":
        """Join this flight and its continuation into one flight.

        Parameters
        ----------
        after : Flight
            The continuation. Its first frame replaces the last frame of this flight.
        **results
            Further results of the run, by name.

        Returns
        -------
        Flight
            The joined flight. A track that either part lacks is NaN in that part. Traits and
            results of `after` replace those of the same name, and its `stabilization_time` is
            counted from the start of this flight.
        """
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
