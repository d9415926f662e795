"""Simulates again, from the seed, the frames that were not kept."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from ..core.run import Run
from ..core.setup import Setup
from ..models.base import Model
from ..models.flight import Flight
from ..models.registry import MODELS, make_model
from ..support.inputs import InputError
from .fly import fly_run, models_code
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


def simulate_again(
    stored: Run, model: Model | None = None, fly: Callable[..., Run] = fly_run
) -> Run:
    """The run with all its frames. Raises InputError, unless it ends exactly as stored."""
    try:
        model = model or model_of(stored.setup)
        require_room_for_frames(model)
        run = fly(model, stored.seed, stored.number, keep_frames=True)
        if differing := stored.final_state().differences(run):
            raise InputError(f"today's code flies it DIFFERENTLY, in {', '.join(differing)}.")
    except InputError as error:
        raise InputError(
            f"Run {stored.number} kept no frames, and cannot be simulated again: {error}"
        ) from error.__cause__
    return replace(run, setup=stored.setup)


def explain_bird(model: Model, run: Run, step: int, bird: int) -> object:
    """What the model says of a bird, or why it could not."""
    try:
        with models_code(model):
            return model.explain(cast(Flight, run), step, bird)
    except InputError as error:
        return str(error)
