"""What a user's indicator is given: one frame, or one whole flight."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ..core.run import Run
from ..core.space import Space
from ..support.arrays import NOBODY, Array, Floats, Ints
from .frames import Frames


class NotRecordedError(AttributeError):
    """The run has no track or trait of this `name`."""


class _View:
    x: Floats
    y: Floats

    def __init__(self, space: Space, arrays: dict[str, Callable[[], Array]]) -> None:
        self.space, self.wingspan, self._arrays = space, space.wingspan, arrays

    def __getattr__(self, name: str) -> Any:
        """Each is a copy, so that an indicator cannot change what the next one sees."""
        if name in vars(self).get("_arrays", ()):
            values = self._arrays[name]()
        elif name == "z":
            values = self.x * 0
        elif name == "heading":
            values = self.x * 0 + (np.pi / 2 if "direction" in self.space.features else np.nan)
        else:
            known = ", ".join(dict.fromkeys([*self._arrays, "z", "heading", "follows", "wingspan"]))
            raise NotRecordedError(f"there is no {name}, only {known}.", name=name)
        setattr(self, name, values)
        return values


class Frame(_View):
    """x, y, z, heading, follows, and the model's tracks and traits, for each bird that is there.

    `number` gives those birds' own numbers.
    """

    def __init__(self, frames: Frames, row: int) -> None:
        self._frames, self._row = frames, row
        self.number = there = np.flatnonzero(~np.isnan(frames.tracks["x"][row]))

        def cut(track: Array) -> Callable[[], Array]:
            return lambda: track[row][there]

        super().__init__(frames.space, {name: cut(track) for name, track in frames.tracks.items()})

    @cached_property
    def follows(self) -> Ints:
        """The place, in this frame's arrays, of the bird that each follows. -1 for a leader."""
        ahead = self._frames.scores.follows[self._row][self.number]
        return np.where(ahead == NOBODY, NOBODY, np.searchsorted(self.number, ahead))


class WholeFlight(_View):
    """As Frame, but tracks are (bird, time), with NaN where a bird is absent.

    `results` has the model's own results, and `interval` the time from one frame to the next.
    """

    def __init__(self, run: Run) -> None:
        self._run, self.results, self.interval = run, dict(run.results), run.setup.interval
        periods = {"x": run.setup.space.torus_width, "y": run.setup.space.torus_height}

        def whole(name: str) -> Callable[[], Array]:
            return lambda: _unwrapped(run.full_track(name), periods.get(name, np.inf))

        traits = {name: trait.copy for name, trait in run.traits.items()}
        super().__init__(run.setup.space, {name: whole(name) for name in run.tracks} | traits)

    @cached_property
    def follows(self) -> Ints:
        run = self._run
        held = np.arange(run.tracks["x"].shape[1])
        follows = Frames.of_run(run, held).scores.follows
        return np.asarray(follows[np.minimum(np.arange(run.setup.steps + 1), held[-1])].T)


def _unwrapped(track: Array, period: float) -> Array:
    if np.isfinite(period):
        for path in track:
            known = ~np.isnan(path)
            path[known] = np.unwrap(path[known], period=period)
    return track
