"""Runs that change on the way: a parameter gets a new value, or a bird is moved or removed.

After its first change a run flies in legs of one fixed length. So its frames depend only on the
changes, and not on how far or in how many goes it is flown.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.run import Run, arrays_equal
from ..core.variables import FLIGHT_SPEED, SETTLING
from ..models.base import MAX_STEPS, Model
from ..models.flight import Flight, Streams
from ..models.registry import make_model, newly_implied, require_sensible_lengths, with_changes
from ..support.arrays import Columns, Floats
from ..support.inputs import (
    InputError,
    error_context,
    invalid_value_message,
    join_with_and,
    parse_int,
)
from .fly import checked_flight, fly_run, is_built_in, models_code, run_of, seeded

LEG_STEPS = 250
_EXAMPLE = "a dict from steps to parameters, such as {300: {'search_angle': 170}}"


class Change(NamedTuple):
    step: int
    model: Model
    """The model that flies from this step on."""
    positions: tuple[Floats, Floats] | None = None
    """New x and y for the birds. NaN takes one away."""


def changed_parameters(before: Model, after: Model) -> dict[str, Any]:
    """The values that make one model of the other. A new species brings all that it implies."""
    old, new = before.setup.parameters, after.setup.parameters
    changed = {name: value for name, value in new.items() if value != old.get(name)}
    return changed | {name: new[name] for name in newly_implied(type(after), old, changed)}


def parameters_by_step(changes: Sequence[Change]) -> dict[int, dict[str, Any]]:
    """What each change after the first sets, as `flocktui.simulate` takes it."""
    return {
        change.step: changed_parameters(before.model, change.model)
        for before, change in pairwise(changes)
    }


def why_not_in_flight(before: Model, after: Model) -> str:
    """Why one model cannot take over from the other in flight, or "" if it can."""
    fixed = ["model", "birds", "steps", "start"]
    fixed += (
        name for kind in type(before).__mro__ for name in vars(kind).get("start_parameters", ())
    )
    changed = changed_parameters(before, after)
    if names := [name for name in fixed if name in changed]:
        return f"{join_with_and(names)} cannot change in flight"
    if before.setup.interval != after.setup.interval:
        return "the time from one frame to the next cannot change in flight"
    # A `fly_from` that is inherited from beyond the model's own `fly` lacks what that one does.
    kind = next(kind for kind in type(before).__mro__ if {"fly", "fly_from"} & vars(kind).keys())
    return (
        "" if "fly_from" in vars(kind) else f"the model {before.model} has no fly_from of its own"
    )


@dataclass(frozen=True, eq=False)
class _Leg:
    start: int
    model: Model
    flight: Flight
    """Its frames, in full even if the next leg starts before its end."""
    before: Streams | None = None
    """The streams at its start. The first leg, which `fly` made, has none, and none `after`."""
    after: Streams | None = None
    is_disturbed: bool = False

    @property
    def end(self) -> int:
        return self.start + self.flight.steps

    def frame(self, step: int) -> Columns:
        return {
            name: track[:, step - self.start] for name, track in self.flight.every_track().items()
        }

    def until(self, step: int, varying: set[str]) -> Flight:
        """Its frames up to a step. The traits that are `varying` along the run become tracks."""
        frames, traits = step - self.start + 1, dict(self.flight.traits)
        cut = {name: track[:, :frames] for name, track in self.flight.every_track().items()}
        for name in sorted(varying):
            cut[name] = np.repeat(traits.pop(name)[:, None], frames, axis=1)
        return Flight.of(cut, traits, self.flight.results)


@dataclass(frozen=True, eq=False)
class ChangingRun:
    """A run that can be changed at any step and flown on. Each method gives a new one."""

    seed: int
    number: int
    changes: tuple[Change, ...]
    """The model of the start, and then each change in the order of the steps."""
    legs: tuple[_Leg, ...]

    @classmethod
    def of(cls, run: Run, model: Model) -> Self:
        results = {name: value for name, value in run.results.items() if name not in SETTLING}
        if not np.isnan(stable := run.results["stable"]):
            results |= {"stable": bool(stable), "stabilization_time": run.stable_from or 0}
        flight = Flight.of({name: run.full_track(name) for name in run.tracks}, run.traits, results)
        return cls(run.seed, run.number, (Change(0, model),), (_Leg(0, model, flight),))

    @property
    def first(self) -> int:
        """The first step whose frame is held."""
        return self.legs[0].start

    @property
    def end(self) -> int:
        return self.legs[-1].end

    def changed(self, change: Change) -> Self:
        """The run with this change, in place of any at its step or later, and one leg after it."""
        step = max(change.step, self.first + (self.first > 0))
        flown = self.until(step)
        legs = flown.legs[:1] + tuple(leg for leg in flown.legs[1:] if leg.start < step)
        changes = self.changes[:1] + tuple(made for made in self.changes[1:] if made.step < step)
        # Birds that were moved at this step stay moved.
        moves = (made.positions for made in (change, *self.changes) if made.step == step)
        change = Change(step, change.model, next(filter(None, moves), None))
        kept = replace(self, changes=changes, legs=legs)
        if not (change.positions or changed_parameters(legs[-1].model, change.model)):
            return kept
        return replace(kept, changes=(*changes, change), legs=(*legs, kept._leg_from(change)))

    def until(self, step: int) -> Self:
        """The run flown on, to this step at least."""
        flown = self
        while flown.end < step:
            leg = flown._leg_from(Change(flown.end, flown.legs[-1].model))
            flown = replace(flown, legs=(*flown.legs, leg))
        return flown

    def since(self, step: int) -> Self:
        """The run without the frames of the legs that are over by this step, to free memory."""
        begun = sum(leg.start <= step for leg in self.legs)
        return replace(self, legs=self.legs[max(0, begun - 1) :])

    def run(self, end: int) -> Run:
        """The frames from `first` to `end`, as a run of the last model that starts at `first`."""
        legs = [leg for leg in self.legs if leg.start < end or leg is self.legs[0]]
        ends = [*(leg.start for leg in legs[1:]), end]
        varying = _varying_traits(legs)
        flight = _joined([leg.until(step, varying) for leg, step in zip(legs, ends, strict=True)])
        results = dict(legs[-1].flight.results)
        if "stable" in results:
            settled = _settling_step(legs, end)
            time = (end if settled is None else settled) - self.first
            results |= {"stable": settled is not None, "stabilization_time": max(0, time)}
        model = legs[-1].model
        run = run_of(model, self.seed, self.number, replace(flight, results=results), True)
        parameters = run.setup.parameters | {"steps": end - self.first}
        return replace(run, setup=replace(run.setup, parameters=parameters))

    def _leg_from(self, change: Change) -> _Leg:
        last, (step, model, positions) = self.legs[-1], change
        frame = last.frame(step)
        if positions:
            frame["x"], frame["y"] = positions
        with models_code(model):
            before = self._streams_at(last, step)
            if before.state:
                before.state.step = step  # a flock that had settled flew no further
            after = deepcopy(before)
            flight = self._fly_from(model, frame, after, step, LEG_STEPS)
        frames = np.minimum(np.arange(LEG_STEPS + 1), flight.steps)  # a stable flight ends early
        tracks = {name: track[:, frames] for name, track in flight.every_track().items()}
        flight = Flight.of(tracks, flight.traits, flight.results)
        return _Leg(step, model, flight, before, after, bool(positions))

    def _streams_at(self, leg: _Leg, step: int) -> Streams:
        """Flies a leg again up to a step, as no frame holds random numbers or birds' memories."""
        if leg.after and step == leg.end:
            return deepcopy(leg.after)
        streams = deepcopy(leg.before) or Streams(self.seed, self.number)
        if leg.before:
            self._fly_from(leg.model, leg.frame(leg.start), streams, leg.start, step - leg.start)
        elif step:
            with (
                suppress(InputError),  # a user's model may count on its full length
                models_code(leg.model),
                seeded(self.seed, self.number),
            ):
                leg.model.model_copy(update={"steps": step}).fly(streams, True)
        return streams

    def _fly_from(
        self, model: Model, frame: Columns, streams: Streams, start: int, steps: int
    ) -> Flight:
        carried = ["z", "heading", *[FLIGHT_SPEED] * model.takes_speeds]
        others = {name: frame[name].copy() for name in carried if name in frame}
        x, y = frame["x"].copy(), frame["y"].copy()
        with seeded(self.seed, self.number, start):
            flight = model.model_copy().fly_from(x, y, streams, steps, True, **others)
            return (
                flight if is_built_in(model) else checked_flight(flight, model.birds, steps, True)
            )


def _varying_traits(legs: list[_Leg]) -> set[str]:
    """The traits that a change has altered, as a new mass does a bird's power."""
    shared = set.intersection(*(set(leg.flight.traits) for leg in legs))
    varying = set()
    for before, after in pairwise(leg.flight for leg in legs):
        present = ~np.isnan(after.x[:, 0])
        for name in shared:
            if not arrays_equal(before.traits[name][present], after.traits[name][present]):
                varying.add(name)
    return varying


def _joined(flights: list[Flight]) -> Flight:
    """The flights as one. They are joined by halves, so that a frame is copied only a few times."""
    half = len(flights) // 2
    return _joined(flights[:half]).then(_joined(flights[half:])) if half else flights[0]


def _settling_step(legs: list[_Leg], end: int) -> int | None:
    """The step from which no bird moves, if the flock is stable at `end`."""
    settled = None
    for leg in reversed(legs):
        results = leg.flight.results
        if not results.get("stable") or leg.start + results["stabilization_time"] > end:
            break
        settled, end = leg.start + int(results["stabilization_time"]), leg.start
        if settled > leg.start or leg.is_disturbed:
            break
    return settled


@dataclass(frozen=True)
class Schedule:
    """A model and the changes to its parameters, as `flocktui.simulate` is given them."""

    changes: list[Change]
    """The model of the start, and then each change in the order of the steps."""

    @classmethod
    def checked(cls, model: Model, given: object) -> Self:
        if not (isinstance(given, Mapping) and all(isinstance(v, Mapping) for v in given.values())):
            raise InputError(invalid_value_message("changes", given, _EXAMPLE))
        changes = [Change(0, model)]
        for step, values in sorted(((_step(key), given[key]) for key in given), key=lambda p: p[0]):
            before = changes[-1].model
            with error_context(f"changes at step {step}"):
                require_sensible_lengths({"model": model.model, **values})
                after = make_model(with_changes(before.parameters(), values))
                if reason := why_not_in_flight(before, after):
                    raise InputError(f"{reason}.")
            changes.append(Change(step, after))
        return cls(changes)

    @property
    def last_model(self) -> Model:
        """The model that flies last, with the length of the whole run."""
        step, model, _ = self.changes[-1]
        return model.model_copy(update={"steps": max(step, model.steps)})

    def fly_run(self, last_model: Model, seed: int, number: int, *, keep_frames: bool) -> Run:
        """Stands in for `fly_run`."""
        model = self.changes[0].model
        start = ChangingRun.of(fly_run(model, seed, number, keep_frames=True), model)
        flown = reduce(ChangingRun.changed, self.changes[1:], start).until(last_model.steps)
        run = replace(flown.run(last_model.steps), setup=last_model.setup)
        return run if keep_frames else run.final_state()


def _step(key: object) -> int:
    with suppress(ValueError):
        if 1 <= (step := parse_int(key)) <= MAX_STEPS:
            return step
    wanted = f"a whole number from 1 to {MAX_STEPS:,}"
    raise InputError(invalid_value_message("A step in changes", key, wanted))
