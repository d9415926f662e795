"""Many frames of one space, as the indicators get them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..core.run import FinalStates, Run
from ..core.space import Space
from ..support.arrays import NOBODY, Array, Columns, on_grid

if TYPE_CHECKING:
    from .kernels.scores import Scores


@dataclass(frozen=True, eq=False)
class Frames:
    tracks: Columns
    """(frame, bird), with x and y among them. Traits stand here too, the same in each frame."""
    space: Space
    scale: float = 1
    """How many of its model's px make one unit of these positions and lengths."""

    @classmethod
    def at_the_end(cls, final_states: FinalStates) -> Frames:
        return cls(final_states.finals | final_states.traits, final_states.setup.space)

    @classmethod
    def of_run(cls, run: Run, times: Array) -> Frames:
        held = np.minimum(times, run.tracks["x"].shape[1] - 1)
        tracks = {name: track.T[held] for name, track in run.tracks.items()}
        shape = tracks["x"].shape
        traits = {name: np.broadcast_to(trait, shape) for name, trait in run.traits.items()}
        return cls(tracks | traits, run.setup.space)

    def __len__(self) -> int:
        return len(self.tracks["x"])

    @property
    def features(self) -> set[str]:
        """What they offer to the `needs` of an indicator."""
        headed = {"direction"} if "heading" in self.tracks else set()
        return {*self.space.features, *self.tracks, *headed}

    def mean_of_birds(self, track: str) -> Array:
        """In each frame, of the birds that are there and have a value."""
        values = self.tracks[track]
        known = ~np.isnan(values + self.tracks["x"])
        with np.errstate(invalid="ignore"):
            return np.asarray(values.sum(axis=1, where=known) / known.sum(axis=1))

    @cached_property
    def scores(self) -> Scores:
        from .kernels.scores import score_frames  # only measuring waits for numba

        # In px, birds that tied before a trip through metres tie again.
        scaled = {axis: self.tracks[axis] * self.scale for axis in "xyz" if axis in self.tracks}
        space = (
            Space(*on_grid(np.array(self.space) * self.scale)) if self.scale != 1 else self.space
        )
        scores = score_frames(self.tracks | scaled, space)
        for length in ("segment_distance", "compactness"):
            scores.columns[length] /= self.scale
        return scores

    @cached_property
    def links(self) -> tuple[Array, Array]:
        """In wingspans, across and along: from each bird to the one that it follows, or NaN."""
        scores, wingspan = self.scores, self.space.wingspan * self.scale
        across, along = (
            np.where(
                scores.follows == NOBODY, np.nan, np.take_along_axis(own, scores.follows, 1) - own
            )
            for own in (scores.x, scores.y)
        )
        return across / wingspan, along / wingspan
