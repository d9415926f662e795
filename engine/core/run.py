"""One run, and how many runs ended. Simulating makes these, and all else reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ..support.arrays import Array, Columns, Ints, as_words, concatenate, stack_rows
from .setup import Setup
from .variables import Variables, merge_variables


@dataclass(frozen=True, eq=False)
class Run:
    setup: Setup
    seed: int
    number: int
    tracks: Columns
    """(bird, frame), with x and y among them. A bird that is absent has NaN in both."""
    traits: Columns
    """(bird,)"""
    results: dict[str, Any]
    variables: Variables
    has_frames: bool
    """If so, tracks begin at step 0 and their last frame repeats. If not, they hold the end."""
    frames_checksum: int | None = None
    """Outlasts the frames of a user's model, whose code may change before it flies them again."""

    @property
    def stable_from(self) -> int | None:
        return int(self.results["stabilization_time"]) if self.results["stable"] == 1 else None

    def final(self, track: str) -> Array:
        return self.tracks[track][:, -1]

    def full_track(self, name: str) -> Array:
        """A track over every step."""
        track = self.tracks[name]
        frames = np.empty((len(track), self.setup.steps + 1), track.dtype)
        frames[:, : track.shape[1]] = track
        frames[:, track.shape[1] :] = track[:, -1:]
        return frames

    def with_birds(self, least: int) -> Ints:
        """The frames in which at least so many birds are there."""
        return np.flatnonzero((~np.isnan(self.tracks["x"])).sum(axis=0) >= least)

    @property
    def fullest_frame(self) -> int:
        """The middle one of those with the most birds."""
        counts = (~np.isnan(self.tracks["x"])).sum(axis=0)
        fullest = np.flatnonzero(counts == counts.max())
        return int(fullest[len(fullest) // 2])

    def final_state(self, frame: int = -1) -> "Run":
        """Without its frames, which can then be freed."""
        last = {name: track[:, [frame]] for name, track in self.tracks.items()}
        return replace(self, tracks=last, has_frames=False)

    def differences(self, other: "Run") -> list[str]:
        """The names of what `other` lacks or has otherwise, in the frames that this one has."""

        def held(run: Run) -> dict[str, Any]:
            track = run.full_track if self.has_frames else run.final
            return {name: track(name) for name in run.tracks} | run.traits | run.results

        theirs = held(other)
        names = [name for name, ours in held(self).items() if not same(ours, theirs.get(name))]
        has_other_frames = self.frames_checksum not in (None, other.frames_checksum)
        return names or ["the frames before the last"] * has_other_frames


@dataclass(frozen=True, eq=False)
class FinalStates:
    """Consecutive runs of one setup, without their frames."""

    setup: Setup
    seed: int
    runs: range
    finals: Columns
    """Each track's last frame, as (run, bird)."""
    traits: Columns
    results: Columns
    variables: Variables
    frames_checksums: dict[int, int] = field(default_factory=dict)
    """By the number of each run that has one."""

    @classmethod
    def of(cls, runs: Sequence[Run]) -> Self:
        first = runs[0]
        return cls(
            first.setup,
            first.seed,
            range(first.number, first.number + len(runs)),
            stack_rows([{name: run.final(name) for name in run.tracks} for run in runs]),
            stack_rows([run.traits for run in runs]),
            stack_rows([run.results for run in runs]),
            merge_variables(run.variables for run in runs),
            {run.number: run.frames_checksum for run in runs if run.frames_checksum is not None},
        )

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        first, rows = parts[0], [len(part.runs) for part in parts]
        return cls(
            first.setup,
            first.seed,
            range(first.runs.start, parts[-1].runs.stop),
            concatenate([part.finals for part in parts], rows),
            concatenate([part.traits for part in parts], rows),
            concatenate([part.results for part in parts], rows),
            merge_variables(part.variables for part in parts),
            {run: value for part in parts for run, value in part.frames_checksums.items()},
        )

    def run(self, number: int) -> Run:
        row = self.runs.index(number)
        return Run(
            self.setup,
            self.seed,
            number,
            {name: values[row, :, None] for name, values in self.finals.items()},
            {name: values[row] for name, values in self.traits.items()},
            {name: values[row] for name, values in self.results.items()},
            self.variables,
            has_frames=False,
            frames_checksum=self.frames_checksums.get(number),
        )


def same(stored: Any, fresh: Any) -> bool:
    """No value is the same as no value, and as nothing at all."""
    ours = np.asarray(stored)
    theirs = np.full(ours.shape, np.nan) if fresh is None else np.asarray(fresh)
    if "U" in (ours.dtype.kind, theirs.dtype.kind):
        return np.array_equal(as_words(ours), as_words(theirs))
    return np.array_equal(ours, theirs, equal_nan=True)
