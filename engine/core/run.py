"""A run. Models and tracks make runs, and all else reads them."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ..support.arrays import Array, Columns, Ints, as_words
from .setup import Setup
from .variables import POSITIONS, Variables

_Result = TypeVar("_Result")
_STRIDE = 5
"""The steps from one recent frame to the next, in a run that is long enough."""


@dataclass(frozen=True, eq=False)
class Run:
    setup: Setup
    seed: int
    number: int
    tracks: Columns
    """Each track as (bird, frame), x and y among them. A bird that is absent has NaN in both."""
    traits: Columns
    """Each trait, as (bird,)."""
    results: dict[str, Any]
    variables: Variables
    has_frames: bool
    """Whether tracks begin at step 0, and their last frame repeats. If not, they hold one frame."""
    frames_checksum: int | None = None
    """A checksum of the frames of a user's model, which must give the same if it flies again."""
    recent: Columns = field(default_factory=dict)
    """Positions in some of the last frames, as (bird, frame), if it keeps those and no others."""

    # With these, a model's `explain` reads a run as it would the Flight that it made.
    x = property(lambda self: self.tracks["x"])
    y = property(lambda self: self.tracks["y"])
    z = property(lambda self: self.tracks.get("z"))
    heading = property(lambda self: self.tracks.get("heading"))
    steps = property(lambda self: self.x.shape[1] - 1)

    @property
    def stable_from(self) -> int | None:
        """The frame from which no bird moves, if the run is stable."""
        if self.results["stable"] != 1:
            return None
        return int(self.results["stabilization_time"] / self.setup.interval + 1e-6)

    def final(self, track: str) -> Array:
        return self.tracks[track][:, -1]

    def full_track(self, name: str) -> Array:
        """A copy of a track, with its last frame repeated up to the run's last step."""
        track = self.tracks[name]
        frames = np.empty((len(track), self.setup.steps + 1), track.dtype)
        frames[:, : track.shape[1]] = track
        frames[:, track.shape[1] :] = track[:, -1:]
        return frames

    def with_birds(self, least: int) -> Ints:
        """The frames in which at least so many birds are there."""
        return np.flatnonzero((~np.isnan(self.tracks["x"])).sum(axis=0) >= least)

    @property
    def representative_frame(self) -> int:
        """The last frame, or if all frames count, the middle one of those with the most birds."""
        if self.setup.window != "all":
            return self.setup.steps
        counts = (~np.isnan(self.tracks["x"])).sum(axis=0)
        fullest = np.flatnonzero(counts == counts.max())
        return int(fullest[len(fullest) // 2])

    def at_frame(self, frame: int) -> "Run":
        """The run with this frame alone, so that the others can be freed."""
        held = min(frame, self.tracks["x"].shape[1] - 1)
        tracks = {name: track[:, [held]] for name, track in self.tracks.items()}
        return replace(self, tracks=tracks, has_frames=False)

    def final_state(self) -> "Run":
        return self.at_frame(self.setup.steps)

    def recent_positions(self, frames: int) -> Columns:
        """The positions in so many evenly spaced frames, which end with the last."""
        steps = self.setup.steps
        stride = min(_STRIDE, max(1, steps // (2 * frames)))
        times = (steps - stride * np.arange(frames)[::-1]).clip(0, self.steps)
        return {name: track[:, times] for name, track in self.tracks.items() if name in POSITIONS}

    def differences(self, other: "Run") -> list[str]:
        """Names of the tracks, traits and results that differ in `other`, or are missing from it.

        If this run has no frames, only the final ones are compared.
        """

        def held(run: Run) -> dict[str, Any]:
            track = run.full_track if self.has_frames else run.final
            return {name: track(name) for name in run.tracks} | run.traits | run.results

        theirs = held(other)
        names = [
            name for name, ours in held(self).items() if not arrays_equal(ours, theirs.get(name))
        ]
        has_other_frames = self.frames_checksum not in (None, other.frames_checksum)
        if self.recent and other.has_frames:
            fresh = other.recent_positions(self.recent["x"].shape[1])
            has_other_frames |= not all(
                arrays_equal(track, fresh.get(name)) for name, track in self.recent.items()
            )
        return names or (["the frames before the last"] if has_other_frames else [])


def once_per_run(compute: Callable[[Run], _Result]) -> Callable[[Run], _Result]:
    """Caches a costly function of a run for as long as that run lives, and gives out copies."""
    known: WeakKeyDictionary[Run, _Result] = WeakKeyDictionary()

    @wraps(compute)
    def cached(run: Run) -> _Result:
        if run not in known:
            known[run] = compute(run)
        return copy(known[run])

    return cached


def arrays_equal(stored: Any, fresh: Any) -> bool:
    """Whether two arrays are equal. NaN equals NaN, and a missing array one that is all NaN."""
    ours = np.asarray(stored)
    theirs = np.full(ours.shape, np.nan) if fresh is None else np.asarray(fresh)
    if "U" in (ours.dtype.kind, theirs.dtype.kind):
        return np.array_equal(as_words(ours), as_words(theirs))
    return np.array_equal(ours, theirs, equal_nan=True)
