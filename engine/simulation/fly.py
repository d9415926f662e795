"""Simulates a run from a model, a seed and a run number, and validates a user's model's output."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..core.run import Run
from ..core.variables import POSITIONS, SETTLING, Variable, default_title
from ..models.base import Model
from ..models.flight import Flight, Streams
from ..models.registry import MODELS
from ..plugins.names import name_problem
from ..plugins.values import as_scalar
from ..support.arrays import Array, Columns, crc32
from ..support.global_random import borrowed_global_generators, seed_global_generators
from ..support.inputs import InputError
from ..support.source_locations import location_of, users_code
from ..support.sources import is_library

MAX_KEPT_POSITIONS = 10_000_000
"""The most birds × steps in a run that keeps its frames. They must fit in memory together."""
_KNOWN = POSITIONS | SETTLING


def fly_run(model: Model, seed: int, number: int, *, keep_frames: bool) -> Run:
    streams, location = Streams(seed, number), MODELS[model.model].location
    if location is None:
        streams.flies_once = True
        return run_of(model, seed, number, model.fly(streams, keep_frames), keep_frames)
    for method in ("turn", "fly"):
        function = getattr(type(model), method, None)
        if hasattr(function, "__code__") and not is_library(location_of(function).file):
            location = location_of(function)
    # Frames that are not kept are still made, so that their checksum can be compared later.
    has_frames = keep_frames or model.birds * model.steps <= MAX_KEPT_POSITIONS
    with (
        users_code(location, "model", f"the model {model.model}, in run {number}"),
        seeded(seed, number),
    ):
        # Fly a copy of the model, so that no state passes from one run to the next.
        flight = checked_flight(
            model.model_copy().fly(streams, has_frames), model.birds, model.steps, has_frames
        )
    run = run_of(model, seed, number, flight, keep_frames)
    return replace(run, frames_checksum=crc32(flight.every_track().values())) if has_frames else run


@contextmanager
def seeded(seed: int, number: int, step: int = 0) -> Iterator[None]:
    """Seed the global generators for a run from a step on, as a user's model may use them."""
    sequence = np.random.SeedSequence(seed, spawn_key=(number, 0, step))
    with borrowed_global_generators():
        seed_global_generators(int(sequence.generate_state(1)[0]))
        yield


def is_built_in(model: Model) -> bool:
    return MODELS[model.model].location is None


def models_code(model: Model) -> AbstractContextManager[None]:
    """A context in which an error in a user's model becomes an InputError with its line."""
    location = MODELS[model.model].location
    return users_code(location, "model", f"the model {model.model}") if location else nullcontext()


def run_of(model: Model, seed: int, number: int, flight: Flight, keep_frames: bool) -> Run:
    tracks = flight.every_track()
    results = dict.fromkeys(SETTLING, np.nan) | {
        name: as_scalar(value) for name, value in flight.results.items()
    }
    setup = model.setup
    variables = {
        name: _in_units(_KNOWN.get(name) or model.variables.get(name), name, *setup.units.values())
        for name in (*tracks, *flight.traits, *results)
    }
    if not setup.counts_steps:  # a model gives the step at which its flock settled
        results["stabilization_time"] *= setup.interval
        variables["stabilization_time"] = variables["stabilization_time"]._replace(format="")
    if not keep_frames:
        tracks = {name: track[:, -1:].copy() for name, track in tracks.items()}
    traits = dict(flight.traits)
    return Run(setup, seed, number, tracks, traits, results, variables, keep_frames)


@cache
def _in_units(variable: Variable | None, name: str, length: str, time: str) -> Variable:
    return (variable or Variable(default_title(name))).in_units({"length": length, "time": time})


def checked_flight(flight: object, birds: int, steps: int, keep_frames: bool) -> Flight:
    if not isinstance(flight, Flight):
        raise InputError(f"fly gave a {type(flight).__name__}, but must give a flocktui.Flight.")
    _check_names(flight)
    results = {name: _checked_result(name, value) for name, value in flight.results.items()}
    _check_settling(results, steps)
    tracks = {name: _checked_array(name, track) for name, track in flight.every_track().items()}
    shape, frames = tracks["x"].shape, steps + 1
    fewest = frames if keep_frames and results.get("stable") != 1 else 1
    if len(shape) != 2 or shape[0] != birds or not fewest <= shape[1] <= frames:
        raise InputError(
            f"x has shape {shape}, but must have ({birds}, {frames}): a row for each bird, "
            "and a column for each step from 0. Only a stable flight may end early."
        )
    traits = {name: _checked_array(name, trait) for name, trait in flight.traits.items()}
    _require_shape(tracks, shape, "as x")
    _require_shape(traits, shape[:1], "a value for each bird")
    positions = {name: tracks.pop(name).astype(float) for name in POSITIONS if name in tracks}
    absent = np.isnan(positions["x"]) & np.isnan(positions["y"])
    for name in [name for name in "xyz" if name in positions]:
        if len(faults := np.argwhere(~np.isfinite(positions[name]) & ~absent)):
            bird, frame = faults[0]
            raise InputError(
                f"{name} is {positions[name][bird, frame]} for bird {bird}"
                f"{f' at step {frame}' if shape[1] > 1 else ''}. A position must be finite, or NaN "
                "in both x and y for a bird that is absent."
            )
    return Flight.of(positions | tracks, traits, results)


def _check_names(flight: Flight) -> None:
    names = [*flight.tracks, *flight.traits, *(set(flight.results) - SETTLING.keys())]
    for name in names:
        fault = "is given twice" if names.count(name) > 1 else name_problem(name, as_a="variable")
        if fault:
            raise InputError(f"the name {name!r}, of a track, a trait or a result, {fault}.")


def _checked_result(name: str, value: object) -> Any:
    try:
        return as_scalar(value)
    except ValueError as error:
        raise InputError(f"for the result {name} it gave {error}") from None


def _check_settling(results: dict[str, Any], steps: int) -> None:
    stable, time = (results.get(name, np.nan) for name in SETTLING)
    if isinstance(stable, str) or isinstance(time, str) or (stable == 1 and not 0 <= time <= steps):
        raise InputError(f"a stable flight needs a stabilization_time from 0 to {steps}.")


def _checked_array(name: str, given: Any) -> Array:
    """A validated copy of a track or trait. It is copied because the model may reuse its arrays."""
    values = np.array(given)
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name} holds {values.dtype}, but must hold numbers, or true and false.")
    if name not in ("x", "y", "z") and np.isinf(values).any():
        raise InputError(f"{name} holds an infinite value.")
    return values if values.dtype == bool else values.astype(float, copy=False)


def _require_shape(arrays: Columns, shape: tuple[int, ...], words: str) -> None:
    for name, values in arrays.items():
        if values.shape != shape:
            raise InputError(f"{name} has shape {values.shape}, but must have {shape}: {words}.")
