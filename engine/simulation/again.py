"""Simulates again, from the seed, the frames that were not kept."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from typing import NamedTuple, cast

from ..core.run import Run
from ..core.setup import Setup
from ..core.variables import FLIGHT_SPEED
from ..models.base import Model
from ..models.flight import Flight, Streams
from ..models.registry import MODELS, make_model
from ..support.arrays import Floats
from ..support.inputs import InputError
from ..support.source_locations import users_code
from .fly import fly_run, run_of, seeded
from .sampling import require_room_for_frames


def model_of(setup: Setup) -> Model:
    """The model that made a stored run. Raises InputError if that model's code is not loaded."""
    if setup.observation:
        raise InputError("these are real birds, and no model made their flight.")
    if setup.model not in MODELS:
        raise InputError(
            f"that needs the plugin with the model {setup.model}. Import it in Python, or name it "
            "with --plugin."
        )
    return make_model(setup.model_parameters)


def simulate_again(stored: Run, model: Model | None = None) -> Run:
    """The run with all its frames. Raises InputError, unless it ends exactly as stored."""
    try:
        model = model or model_of(stored.setup)
        require_room_for_frames(model)
        run = fly_run(model, stored.seed, stored.number, keep_frames=True)
        if differing := stored.final_state().differences(run):
            raise InputError(f"today's code flies it DIFFERENTLY, in {', '.join(differing)}.")
    except InputError as error:
        raise InputError(
            f"Run {stored.number} kept no frames, and cannot be simulated again: {error}"
        ) from error.__cause__
    return replace(run, setup=stored.setup)


class Disturbance(NamedTuple):
    """A move of the birds to x and y at a step. NaN takes one away."""

    time: int
    x: Floats
    y: Floats


def simulate_what_if(run: Run, disturbances: Sequence[Disturbance]) -> Run:
    """The run up to the last disturbance, and from there as long again.

    The earlier disturbances are those that made `run`. It is flown again through them, because no
    frame holds the whole state: the random numbers, and what birds remember, go on as they were.
    """
    model, last = model_of(run.setup), disturbances[-1].time
    with seeded(run.seed, run.number):
        after = _fly_through(model, run, disturbances)
    tracks = {name: run.full_track(name)[:, : last + 1] for name in run.tracks}
    flight = Flight.of(tracks, run.traits, {}).then(after)
    setup = replace(run.setup, parameters={**run.setup.parameters, "steps": last + model.steps})
    return replace(run_of(model, run.seed, run.number, flight, keep_frames=True), setup=setup)


def _fly_through(model: Model, run: Run, disturbances: Sequence[Disturbance]) -> Flight:
    """The flight that follows the last disturbance."""
    streams = Streams(run.seed, run.number)
    times = [disturbance.time for disturbance in disturbances]
    if times[0]:
        with (
            suppress(InputError),
            _models_code(model),
        ):  # a user's model may count on its full length
            model.model_copy(update={"steps": times[0]}).fly(streams, True)
    for (time, x, y), end in zip(disturbances, [*times[1:], times[-1] + model.steps], strict=True):
        if streams.state:
            streams.state.step = time  # a flock that had settled flew no further
        carried = ["z", "heading", *[FLIGHT_SPEED] * model.takes_speeds]
        others = {name: run.full_track(name)[:, time] for name in carried if name in run.tracks}
        with _models_code(model):
            flight = model.model_copy().fly_from(x, y, streams, end - time, True, **others)
    return flight


def explain_bird(model: Model, run: Run, step: int, bird: int) -> object:
    """What the model says of a bird, or why it could not."""
    try:
        with _models_code(model):
            return model.explain(cast(Flight, run), step, bird)
    except InputError as error:
        return str(error)


def _models_code(model: Model) -> AbstractContextManager[None]:
    location = MODELS[model.model].location
    return users_code(location, "model", f"the model {model.model}") if location else nullcontext()
