"""Where the player gets its runs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from flocktui.engine.core.labels import distinguishing_parameters
from flocktui.engine.core.run import Run
from flocktui.engine.core.setup import Setup
from flocktui.engine.support.inputs import error_context

from .entries import CellEntry
from .replay import Replay, Stage, replay_of

if TYPE_CHECKING:
    from flocktui.engine.models.base import Model
    from flocktui.engine.models.starts import Snapshot
    from flocktui.engine.simulation.changes import ChangingRun


@dataclass(frozen=True)
class Stored:
    cell: CellEntry
    run: int

    @property
    def setup(self) -> Setup:
        return self.cell.setup

    @property
    def seed(self) -> int:
        return self.cell.seed

    def at(self, run: int) -> Source:
        if self.setup.observation:
            return self
        return replace(self, run=run) if self.cell.holds(run) else Fresh(self.setup, self.seed, run)

    def open(self) -> Replay:
        replay = replay_of(self.cell.run(self.run))
        replay.read_stored = partial(self.cell.bird_values, self.run)
        return replay

    def python(self) -> str:
        path = repr(str(self.cell.stored.path))
        if not self.cell.stored.is_in_study:
            return f"xarray.open_dataset({path}).sel(run={self.run})"
        if self.cell.stored.cell.analysis:
            return Fresh(self.setup, self.seed, self.run).python()
        return f"flocktui.load({path}, {_arguments(self.setup, run=self.run)})"


@dataclass(frozen=True)
class Fresh:
    setup: Setup
    seed: int
    run: int

    def at(self, run: int) -> Source:
        return replace(self, run=run)

    def open(self) -> Replay:
        from flocktui.engine.simulation.fly import fly_run
        from flocktui.engine.simulation.sampling import require_room_for_frames

        model = model_for(self.setup)
        require_room_for_frames(model)
        return Replay(fly_run(model, self.seed, self.run, keep_frames=True))

    def python(self) -> str:
        return f"flocktui.simulate({_arguments(self.setup, seed=self.seed, run=self.run)})"


@dataclass(frozen=True)
class FlownOn(Fresh):
    """A model that flies on from a frame of real birds."""

    origin: Source
    time: int
    frame: Snapshot
    change: str = ""
    """What was done to a bird of that frame, if anything."""

    def open(self) -> Replay:
        replay, seconds = super().open(), self.origin.setup.time_of(self.time)
        replay.remark = (
            f"What if: the model {self.setup.model} flies on from the real birds at {seconds:g} "
            f"s{self.change}. These are simulated; o goes back."
        )
        return replay

    def python(self) -> str:
        if self.change:
            return super().python()
        parameters = {
            name: value
            for name, value in self.setup.parameters.items()
            if name in ("model", *distinguishing_parameters(self.setup))
            and name not in ("birds", "start")
        }
        start = f"start={self.origin.python()}.isel(time={self.time})"
        keywords = _keywords(parameters | {"seed": self.seed, "run": self.run})
        return f"flocktui.simulate({start}, {keywords})"


@dataclass(frozen=True)
class OfPoint:
    """A run of a sample or an analysis, of which only the final frame is stored."""

    end: Run

    setup = property(lambda self: self.end.setup)
    seed = property(lambda self: self.end.seed)
    run = property(lambda self: self.end.number)

    def at(self, run: int) -> Source:
        return self if run == self.run else Fresh(self.setup, self.seed, run)

    def open(self) -> Replay:
        return replay_of(self.end)

    def python(self) -> str:
        return Fresh(self.setup, self.seed, self.run).python()


@dataclass(frozen=True)
class Changed:
    """A run that flies on from its frames, with parameters changed or birds moved or taken away."""

    origin: Source
    flight: ChangingRun
    what_if: str = ""
    """What was last done to a bird, in words."""

    seed = property(lambda self: self.origin.seed)
    run = property(lambda self: self.origin.run)

    @property
    def setup(self) -> Setup:
        return self._setup_of(self.flight.changes[-1].model)

    def _setup_of(self, model: Model) -> Setup:
        """A study may measure its run by other lengths than the model's, and those are kept."""
        return self.origin.setup if model is self.flight.changes[0].model else model.setup

    @property
    def is_disturbed(self) -> bool:
        return any(change.positions for change in self.flight.changes)

    def at(self, run: int) -> Source:
        return self.origin.at(run)

    def open(self) -> Replay:
        flight, remark = self.flight, ""
        if self.is_disturbed:
            was = "first" if isinstance(self.origin, Fresh) else "stored"
            remark = f"What if: {self.what_if}. No longer the {was} run; o goes back."
        stages = [
            Stage(step - flight.first, self._setup_of(model), model)
            for step, model, _ in flight.changes
        ]
        run = flight.run(flight.end)
        run = replace(run, setup=replace(run.setup, space=self.setup.space))
        return Replay(run, remark, first=flight.first, stages=stages)

    def python(self) -> str:
        from flocktui.engine.simulation.changes import parameters_by_step

        first, end, made, remark = self.origin.setup, self.flight.end, self.flight.changes, ""
        if self.is_disturbed:
            count = next(index for index, change in enumerate(made) if change.positions)
            end, made, remark = made[count].step, made[:count], "  # before the what-if"
        elif len({change.model.setup.space for change in made}) > 1:
            remark = "  # Python measures all its frames by the last lengths"
        changes = parameters_by_step(made)
        if end > first.steps:
            changes[end] = {}
        if not changes:
            return self.origin.python() + remark
        typed = {step: _as_typed(first.model, values) for step, values in changes.items()}
        arguments = _arguments(first, seed=self.seed, run=self.run, changes=typed)
        return f"flocktui.simulate({arguments}){remark}"


@dataclass(frozen=True)
class Observed:
    """Real birds, straight from their files."""

    flight: Run
    files: list[str]
    settings: dict[str, Any]
    seed: int = 0
    run: int = 0

    @classmethod
    def read(cls, files: list[str], settings: dict[str, Any]) -> Observed:
        from flocktui.engine.api.read_tracks import observed_run

        return cls(observed_run(files, settings), files, settings)

    @property
    def setup(self) -> Setup:
        return self.flight.setup

    def at(self, run: int) -> Source:
        return self

    def open(self) -> Replay:
        return replay_of(self.flight)

    def python(self) -> str:
        from flocktui.engine.tracks.settings import TrackOptions

        settings = TrackOptions.checked(self.settings).model_dump(exclude_unset=True)
        files = self.files if len(self.files) > 1 else self.files[0]
        return f"flocktui.read_tracks({files!r}, {_keywords(settings)})"


Source = Stored | OfPoint | Fresh | Changed | Observed


def stored_source(cell: CellEntry, number: int) -> Source:
    """A stored run's source. Raises InputError for a design's run whose file cannot be read."""
    return OfPoint(cell.run(number)) if cell.setup.design else Stored(cell, number)


def model_for(setup: Setup) -> Model:
    from flocktui.engine.simulation.again import model_of

    with error_context("Cannot simulate"):
        return model_of(setup)


def _arguments(setup: Setup, **others: Any) -> str:
    values = {
        name: setup.parameters[name] for name in ("model", *distinguishing_parameters(setup))
    } | others
    return _keywords(values)


def _keywords(values: dict[str, Any]) -> str:
    typed = _as_typed(values.get("model", ""), values)
    return ", ".join(f"{name}={repr(value).removesuffix('.0')}" for name, value in typed.items())


def _as_typed(model: str, values: dict[str, Any]) -> dict[str, Any]:
    """The values, with a unit on the lengths that would be refused as bare numbers."""
    from flocktui.engine.models.registry import MODELS

    doubtful = MODELS[model].kind.doubtful_lengths(values) if model in MODELS else {}
    return values | {name: f"{values[name]!r} px" for name in doubtful}
