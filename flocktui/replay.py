"""One run, ready to be played."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import NOBODY, Flags, Floats
from engine.baseline import random_line_share
from engine.field_estimates import FIELD_RANGE
from engine.inputs import InputError
from engine.labels import run_title
from engine.measures.frames import Anatomy, anatomy, measure_frames
from engine.models.base import Model
from engine.models.registry import make_model
from engine.models.thesis.explain import Turn, explain_turn
from engine.models.thesis.parameters import ThesisModel
from engine.runs import fly_run, tracks
from engine.sampling import Sampling
from engine.store.read import StoredRun, read_run

from .camera import Box, framing

_SAMPLES = 400
_MOST_PAIRS = 20_000_000  # of birds, over the samples


class Frame(NamedTuple):
    x: Floats
    y: Floats
    heading: Floats | None


@dataclass(eq=False)
class Replay:
    model: Model
    seed: int
    run: int
    tracks: dict[str, Floats]
    """(bird, frame). Time past the last frame repeats it."""
    stable_from: int | None
    remark: str = ""
    only_the_end: bool = False

    @property
    def title(self) -> str:
        return run_title(self.model, self.seed, self.run)

    @property
    def ending(self) -> str:
        if self.stable_from is None:
            return "not stable" if self.model.yardstick().has_regions else "never stops"
        return f"stable from {self.stable_from}"

    @property
    def last(self) -> int:
        """The last step at which there is something new to see."""
        return self.model.steps if self.stable_from is None else self.stable_from

    def _index(self, time: int) -> int:
        return max(0, min(time, self.tracks["x"].shape[1] - 1))

    def frame(self, time: int) -> Frame:
        now = {name: track[:, self._index(time)] for name, track in self.tracks.items()}
        return Frame(now["x"], now["y"], now.get("heading"))

    def box(self, time: int) -> Box:
        return Box(*self._boxes[min(self._index(time), self.last)])

    @cached_property
    def _boxes(self) -> Floats:
        x, y = (self.tracks[axis].T[: self.last + 1] for axis in "xy")
        return framing(x, y, self.model.yardstick())

    def anatomy(self, time: int) -> Anatomy:
        return anatomy(*self.frame(time), self.model.yardstick())

    def leading(self, time: int) -> Flags:
        """Birds without regions have no leaders."""
        return np.asarray(
            (self.anatomy(time).follows == NOBODY) & self.model.yardstick().has_regions
        )

    def moving(self, time: int) -> Flags:
        """Which birds moved in the step that led here."""
        before, now = self.frame(time - 1), self.frame(time)
        return np.asarray((before.x != now.x) | (before.y != now.y))

    def swinging(self, time: int) -> Flags:
        """Which birds have just turned back, or are about to."""
        moves = np.diff([self.frame(time + offset).x for offset in (-2, -1, 0, 1)], axis=0)
        return np.asarray((moves[1:] * moves[:-1] < 0).any(axis=0))

    @cached_property
    def context(self) -> str:
        """What to hold the line share and the drag against."""
        chance = random_line_share(self.model).mean
        return f"random lines {chance:.2f}; drag is a ceiling (geese: {FIELD_RANGE})"

    def values(self, time: int) -> dict[str, Any]:
        """The indicators of one frame, and how many birds are `moving`."""
        return {name: column[0] for name, column in self._measure(np.array([time])).items()}

    @cached_property
    def series(self) -> tuple[Floats, dict[str, Any]]:
        """Times up to `last`, then the run's end, and the values at each."""
        count = min(self.last + 1, _SAMPLES, max(2, _MOST_PAIRS // self.model.birds**2))
        times = np.r_[np.linspace(0, self.last, count).round(), self.model.steps]
        return times, self._measure(times.astype(int))

    def _measure(self, times: Any) -> dict[str, Any]:
        frames = {
            name: track.T[np.minimum(times, track.shape[1] - 1)]
            for name, track in self.tracks.items()
        }
        columns, _ = measure_frames(
            frames["x"], frames["y"], frames.get("heading"), self.model.yardstick()
        )
        moving = [np.nan if self.only_the_end else self.moving(time).sum() for time in times]
        return {**columns, "moving": np.array(moving, float)}

    def turn(self, time: int, bird: int) -> Turn | None:
        """What the bird would do next, if its model can say."""
        if not isinstance(self.model, ThesisModel):
            return None
        before, now = self.frame(time - 1), self.frame(time)
        slide = now.x[bird] - before.x[bird] if now.y[bird] == before.y[bird] else 0.0
        x, y = (np.array(values) for values in (now.x, now.y))
        return explain_turn(self.model.geometry, x, y, bird, slide)

    def prepare(self) -> "Replay":
        """Do the slow work, compiling included, so that playing need not."""
        _ = self.series, self.box(0), self.anatomy(0), self.turn(0, 0), self.context
        return self


def fly_replay(model: Model, seed: int, run: int) -> Replay:
    Sampling(runs=1).runs_with_frames(model)
    flight = fly_run(model, seed, run, keep_frames=True)
    stable_from = int(flight.stabilization_time) if flight.stable else None
    return Replay(model, seed, run, tracks(flight), stable_from, "Simulated now, and not stored.")


def warm_up() -> None:
    """Load or compile the kernels that playing a stored run needs."""
    still = {axis: np.zeros((1, 1)) for axis in "xy"}
    Replay(make_model({"birds": 1}), 0, 0, still, 0).prepare()


def open_replay(path: Path, run: int | None) -> Replay:
    """A run whose frames were not kept is simulated again, and checked against its stored end."""
    stored = read_run(path, run)
    if stored.frames:
        return _replay(stored, stored.frames)
    try:
        again = fly_replay(stored.header.model, stored.header.seed, stored.run).tracks
    except InputError:
        return end_of(
            stored, "No frames were kept, and they would not fit in memory. This is the stored end."
        )
    if all(np.array_equal(again[axis][:, -1], stored.outcome[f"{axis}_final"]) for axis in "xy"):
        return _replay(
            stored, again, "No frames were kept: simulated again, and it ends as stored."
        )
    return end_of(
        stored,
        "No frames were kept, and simulated again it ends DIFFERENTLY. This is the stored end.",
    )


def end_of(stored: StoredRun, remark: str = "") -> Replay:
    final = {
        name.removesuffix("_final"): values[:, None]
        for name, values in stored.outcome.items()
        if name.endswith("_final")
    }
    replay = _replay(stored, final, remark)
    replay.only_the_end = True
    return replay


def _replay(stored: StoredRun, frames: dict[str, Floats], remark: str = "") -> Replay:
    if not all(np.isfinite(track).all() for track in frames.values()):
        raise InputError(f"Run {stored.run} is damaged: some of its positions are not numbers.")
    stable_from = int(stored.outcome["stabilization_time"]) if stored.outcome["stable"] else None
    return Replay(stored.header.model, stored.header.seed, stored.run, frames, stable_from, remark)
