"""One run, ready to be played. Its birds can be drawn at once, and the rest after `prepare`."""

from __future__ import annotations

import gc
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib import import_module
from itertools import groupby
from os.path import commonprefix
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from flocktui.engine.core.labels import run_title
from flocktui.engine.core.run import Run
from flocktui.engine.core.setup import Setup
from flocktui.engine.core.space import Space
from flocktui.engine.core.variables import POSITIONS, Variable, Variables, informative_columns
from flocktui.engine.indicators.by_chance import random_line_share
from flocktui.engine.indicators.field_savings import FIELD_RANGE
from flocktui.engine.indicators.flocks import seen_from_largest_flock
from flocktui.engine.indicators.frames import Frames
from flocktui.engine.indicators.measuring import measure_frames
from flocktui.engine.indicators.registry import Indicator, of_kind, select_indicators
from flocktui.engine.indicators.summary import Values
from flocktui.engine.support.arrays import NOBODY, Array, Columns, Flags, Floats, Ints
from flocktui.engine.support.inputs import InputError
from flocktui.engine.support.source_locations import PluginError

from .bird_values import BirdValues

if TYPE_CHECKING:  # the first screen does not wait for the models
    from flocktui.engine.models.base import Model

_SAMPLES, _LONGEST_TAG = 400, 4
_MOST_PAIRS = 20_000_000  # of birds, over the samples
_IMPORTING = threading.Lock()
KERNELS_LOADED = threading.Event()


class BirdPositions(NamedTuple):
    x: Floats
    y: Floats
    heading: Floats | None


class Stage(NamedTuple):
    """A stretch of a changed run, from one change to the next."""

    time: int
    setup: Setup
    model: Model


def _single_values() -> list[Indicator]:
    return of_kind(select_indicators(), "frame", "flock")


@dataclass(eq=False)
class Replay:
    run: Run
    remark: str = ""
    why_no_frames: str = ""
    is_prepared: bool = False
    model: Model | None = None
    """The run's model, if its code is loaded."""
    read_stored: Callable[[], Values] = lambda: Values({}, {})
    """Gives the run's stored indicators of each bird and pair."""
    indicators: list[Indicator] = field(default_factory=_single_values)
    can_fly_on: bool = False
    """Whether the birds still move at the end, and their model can go on. `prepare` finds out."""
    first: int = 0
    """The step of its first frame, if earlier ones were dropped. Times count from that frame."""
    stages: Sequence[Stage] = ()

    def __post_init__(self) -> None:
        self.birds = BirdValues(self.run, self._frames)
        if self.space.separates_flocks:  # that takes a kernel, for which the screen must not wait
            _import_engine()
            _ = self.positions

    @property
    def setup(self) -> Setup:
        return self.run.setup

    @property
    def space(self) -> Space:
        return self.setup.space

    @property
    def only_the_end(self) -> bool:
        return not self.run.has_frames

    @property
    def title(self) -> str:
        return run_title(self.setup, self.run.seed, self.run.number)

    @property
    def changes(self) -> list[int]:
        """The times at which something was changed."""
        return [stage.time for stage in self.stages[1:] if stage.time >= 0]

    def _stage(self, time: int) -> Stage | None:
        return next((stage for stage in reversed(self.stages) if stage.time <= time), None)

    def setup_at(self, time: int) -> Setup:
        stage = self._stage(time)
        return stage.setup if stage else self.setup

    def _frames(self, times: Array) -> Frames:
        """The frames at these times, which must have the same lengths."""
        return replace(Frames.of_run(self.run, times), space=self.setup_at(times[0]).space)

    @property
    def stability(self) -> str:
        if self.run.stable_from is None:
            return "not stable" if self.run.results["stable"] == 0 else ""
        return f"stable from {self.setup.time_text(self.first + self.run.stable_from)}"

    @cached_property
    def last(self) -> int:
        """The last step at which there is something new to see."""
        if self.only_the_end:
            return self.setup.steps
        if self.setup.observation:
            return int(self.with_birds[-1])
        tracks = (self.run.tracks[name] for name in POSITIONS if name in self.run.tracks)
        pairs = ((track[:, 1:], track[:, :-1]) for track in tracks)
        changes = [
            (~((now == before) | np.isnan(now) & np.isnan(before))).any(axis=0)
            for now, before in pairs
        ]
        settled = int(np.flatnonzero(np.r_[True, np.any(changes, axis=0)])[-1])
        if self.run.stable_from is None:
            return self.setup.steps
        return max(settled, self.run.stable_from, *self.changes)

    @cached_property
    def with_birds(self) -> Ints:
        return self.run.with_birds(1)

    @cached_property
    def tags(self) -> list[str]:
        """The tags beside birds: their numbers, or their names without what all of them share."""
        names = [self.setup.bird_name(bird) for bird in range(self.setup.birds)]
        shared = min(len(commonprefix(names)), min(map(len, names)) - 1)  # noqa: RUF071
        return [name[shared:][:_LONGEST_TAG] for name in names]

    def index(self, time: int) -> int:
        return max(0, min(time, self.run.tracks["x"].shape[1] - 1))

    @cached_property
    def _from_largest_flock(self) -> tuple[Columns, Flags]:
        tracks = {name: self.run.tracks[name].T for name in POSITIONS if name in self.run.tracks}
        return seen_from_largest_flock(Frames(tracks, self.space))

    @property
    def positions(self) -> Columns:
        """The (frame, bird) positions. Birds with a shared heading are turned to fly upward."""
        return self._from_largest_flock[0]

    @property
    def in_largest_flock(self) -> Flags:
        return self._from_largest_flock[1]

    def frame(self, time: int) -> BirdPositions:
        now = {name: track[self.index(time)] for name, track in self.positions.items()}
        return BirdPositions(now["x"], now["y"], now.get("heading"))

    def model_values(self, time: int) -> Columns:
        """The model's other tracks, and its traits."""
        tracks = {name: track[:, self.index(time)] for name, track in self.run.tracks.items()}
        return {
            name: now for name, now in tracks.items() if name not in POSITIONS
        } | self.run.traits

    def leading(self, time: int) -> Flags:
        """Which birds lead. Birds without regions have no leaders."""
        there = ~np.isnan(self.frame(time).x)
        if not self.space.has_regions or not (self.is_prepared or KERNELS_LOADED.is_set()):
            return np.zeros_like(there)
        return np.asarray(there & (self.birds.values("follows", self.index(time)) == NOBODY))

    def moving(self, time: int) -> Flags:
        """Which birds moved in the step that led here."""
        before, now = self.frame(time - 1), self.frame(time)
        return np.asarray(np.abs(now.x - before.x) + np.abs(now.y - before.y) > 0)

    def swinging(self, time: int) -> Flags:
        """Which birds have just turned back, or are about to."""
        moves = np.diff([self.frame(time + offset).x for offset in (-2, -1, 0, 1)], axis=0)
        return np.asarray((moves[1:] * moves[:-1] < 0).any(axis=0))

    @cached_property
    def context(self) -> list[str]:
        """What to hold the line share and the drag against, in parts of which the last may go."""
        chance = random_line_share(self.setup).mean
        return [f"random lines {chance:.2f}", "; drag is a ceiling", f" (geese: {FIELD_RANGE})"]

    @cached_property
    def variables(self) -> Variables:
        """The variables of all that `values` gives. A model's own track is the birds' mean."""
        measured = {
            indicator.name: indicator.variable.in_units(self.setup.units)
            for indicator in self.indicators
        }
        of_model = {
            name: self.run.variables[name] for name in self.run.tracks if name not in POSITIONS
        }
        return {**measured, "moving": Variable("Birds that moved"), **of_model}

    def values(self, time: int) -> dict[str, Any]:
        return {name: column[0] for name, column in self._measure(np.array([time])).items()}

    @cached_property
    def series(self) -> tuple[Ints, Columns]:
        """Times up to `last`, then the run's end, and the numbers that are worth a line at each."""
        frames = self.with_birds if self.setup.observation else np.arange(self.last + 1)
        count = min(len(frames), _SAMPLES, max(2, _MOST_PAIRS // self.setup.birds**2))
        samples = frames[np.linspace(0, len(frames) - 1, count).round().astype(int)]
        times = np.r_[samples, self.setup.steps]
        stretches = (list(group) for _, group in groupby(times, lambda t: self.setup_at(t).space))
        parts = [self._measure(np.array(stretch)) for stretch in stretches]
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        names = informative_columns(columns, self.variables)
        return times, {name: columns[name] for name in names if columns[name].dtype.kind != "U"}

    def _measure(self, times: Array) -> Columns:
        frames = self._frames(times)
        failures: dict[str, PluginError] = {}  # an indicator need only work on the final frame
        columns = measure_frames(frames, self.indicators, failures)
        self.remark = next(map(str, failures.values()), self.remark)
        can_tell = self.run.has_frames and "heading" not in self.run.tracks
        columns["moving"] = np.array(
            [self.moving(time).sum() if can_tell else np.nan for time in times], float
        )
        if self.first:  # the frame before the first is gone
            columns["moving"][times == 0] = np.nan
        return columns | {
            name: frames.mean_of_birds(name) for name in self.run.tracks if name not in POSITIONS
        }

    def explanation(self, time: int, bird: int) -> object:
        """What the bird would do next, if its model can say."""
        from flocktui.engine.simulation.again import explain_bird

        if self.model is None or np.isnan(self.frame(time).x[bird]):
            return None
        stage = self._stage(time)
        return explain_bird(stage.model if stage else self.model, self.run, self.index(time), bird)

    def prepare(self) -> Replay:
        """Do the slow work, compiling included, so that playing need not."""
        _import_engine()
        from flocktui.engine.simulation.again import model_of
        from flocktui.engine.simulation.changes import why_not_in_flight

        with suppress(InputError):
            self.model = self.stages[-1].model if self.stages else model_of(self.setup)
            is_moving = self.run.has_frames and self.run.stable_from is None
            self.can_fly_on = is_moving and not why_not_in_flight(self.model, self.model)
        _ = self.series, self.birds.segments(0), self.context, self.explanation(0, 0)
        self.birds.prepare(self.read_stored(), self.series[0])
        self.is_prepared = True
        _freeze_libraries()
        return self


def _import_engine() -> None:
    """Imports the engine one thread at a time, as Python's locks can deadlock on large packages."""
    with _IMPORTING:
        for name in (
            "indicators.kernels.scores",
            "indicators.kernels.membership",
            "simulation.again",
            "simulation.changes",
        ):
            import_module(f"flocktui.engine.{name}")


def load_kernels() -> None:
    """Loads the kernels while the user reads, so that the first run opens at once."""
    _import_engine()
    from flocktui.engine.indicators.kernels import scores
    from flocktui.engine.models.thesis.flock import lined_up

    scores.load_kernels()
    scores.structure({"x": np.zeros(1), "y": np.zeros(1)}, Space(1))
    KERNELS_LOADED.set()
    lined_up(np.zeros(1), np.zeros(1))
    _freeze_libraries()


@cache
def _freeze_libraries() -> None:
    """Or each full collection walks all of numba, and a key waits for it."""
    gc.freeze()


def replay_of(stored: Run) -> Replay:
    """A stored run's replay. One without frames is simulated again, and checked against its end."""
    if stored.has_frames:
        return Replay(stored)
    from flocktui.engine.simulation.again import simulate_again

    try:
        return Replay(
            simulate_again(stored), "No frames were kept: simulated again, and it ends as stored."
        )
    except InputError as error:
        return Replay(stored, f"{error} This is the stored end.", why_no_frames=str(error))
