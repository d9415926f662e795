"""The positions that are to be measured, and the lengths to measure them by."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.setup import Window
from ..core.space import Space
from ..support.arrays import Array, Columns, Floats, Ints, mean_of_known


@dataclass(frozen=True, eq=False)
class Frames:
    """Any number of frames: those of one run, or the final ones of many runs."""

    tracks: Columns
    """The (frame, bird) tracks, with x and y among them. A trait is the same in each frame."""
    space: Space
    scale: float = 1
    """How many of a model's px make one unit of these positions and lengths."""
    lengths: Floats | None = None
    """A row of `Space` for each frame, if the frames are of runs with different parameters.

    `space` then says only which kinds of length there are.
    """

    @classmethod
    def of_final_states(cls, states: FinalStates) -> Self:
        return cls(states.finals | states.traits, states.setup.space, lengths=states.lengths)

    @classmethod
    def of_run(cls, run: Run, times: Array | None = None) -> Self:
        """The run at these steps, or by default at every step."""
        times = np.arange(run.setup.steps + 1) if times is None else times
        held = np.minimum(times, run.tracks["x"].shape[1] - 1)
        tracks = {name: track.T[held] for name, track in run.tracks.items()}
        shape = tracks["x"].shape
        traits = {name: np.broadcast_to(trait, shape) for name, trait in run.traits.items()}
        return cls(tracks | traits, run.setup.space)

    def __len__(self) -> int:
        return len(self.tracks["x"])

    def __getitem__(self, rows: slice | Array) -> Self:
        tracks = {name: track[rows] for name, track in self.tracks.items()}
        lengths = None if self.lengths is None else self.lengths[rows]
        return replace(self, tracks=tracks, lengths=lengths)

    @property
    def birds(self) -> int:
        return int(self.tracks["x"].shape[1])

    def lengths_of(self, rows: Ints) -> Floats:
        """A row of `Space` for each of these frames."""
        if self.lengths is None:
            return np.full((len(rows), len(self.space)), self.space, float)
        return self.lengths[rows]

    @property
    def features(self) -> set[str]:
        """The names, among an indicator's `needs`, that these frames satisfy."""
        headed = {"direction"} if "heading" in self.tracks else set()
        return {*self.space.features, *self.tracks, *headed}

    def in_window(self, window: Window) -> Self:
        if window == "all":
            return self[(~np.isnan(self.tracks["x"])).sum(axis=1) >= 2]
        return self[-window:]

    def chunks(self, size: int) -> Iterator[tuple[int, Self]]:
        """Parts of about `size` frames, each with the index of its first frame."""
        size = max(1, size)
        return ((first, self[first : first + size]) for first in range(0, len(self), size))

    def without_repeats(self) -> tuple[Self, Ints | slice]:
        """The frames that differ from the one before, and the index that restores the others."""
        is_new = np.zeros(len(self), bool)
        is_new[:1] = True
        compared = list(self.tracks.values())
        if self.lengths is not None:
            compared.append(self.lengths)
        for track in compared:
            if is_new.all():
                return self, slice(None)
            now, before = track[1:], track[:-1]
            is_new[1:] |= ((now != before) & ~(np.isnan(now) & np.isnan(before))).any(axis=1)
        return self[is_new], is_new.cumsum() - 1

    def mean_of_birds(self, track: str) -> Array:
        """A track's mean in each frame, over the birds that are present."""
        return mean_of_known(self.tracks[track] + 0 * self.tracks["x"], axis=1)
