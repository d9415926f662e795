"""Tries a study's plugins on a short flight, so that a fault shows before the long work."""

import time
from contextlib import suppress
from typing import NamedTuple

from ..core.run import Endings, Run
from ..indicators.frames import Frames
from ..indicators.registry import INDICATORS, measure_flight, measure_frames
from ..models.base import Model
from ..models.registry import MODELS
from ..simulation.fly import fly_run
from ..simulation.sampling import MAX_KEPT_POSITIONS
from ..store.chunks import compressed
from ..support.inputs import InputError

_SHORT = 30


class Pace(NamedTuple):
    """How a plugin's flights compare with its model's own guesses."""

    seconds: float = 1
    bytes: float = 1


def try_out(model: Model, seed: int) -> Pace:
    # A model may count on its full length, so only a fault in a real run is held against it.
    with suppress(InputError):
        return _try(model.model_copy(update={"steps": min(model.steps, _SHORT)}), seed)
    return _try(model, seed)


def _try(model: Model, seed: int) -> Pace:
    own = [one for one in INDICATORS.values() if one.place]
    place = MODELS[model.model].place
    of_flights = [one for one in own if one.of == "flight"]
    run = fly_run(model, seed, 0, keep_frames=model.birds * model.steps <= MAX_KEPT_POSITIONS)
    measure_frames(Frames.at_the_end(Endings.of([run])), [one for one in own if one.of == "frame"])
    if run.has_frames:
        measure_flight(run, of_flights)
    if place is None:
        return Pace()
    began = time.perf_counter()
    again = fly_run(model, seed, 0, keep_frames=False)
    seconds = time.perf_counter() - began
    if differing := again.differences(run):
        raise place.error(
            f"the model {model.model} gave another {differing[0]} when it flew run 0 again. Draw "
            "random numbers only from `streams` or `rng`, and keep nothing between runs."
        )
    return Pace(seconds / model.seconds_per_run(), _stored_bytes(run) / model.bytes_per_run())


def _stored_bytes(run: Run) -> int:
    return sum(len(compressed(track, run.setup.steps + 1)) for track in run.tracks.values())
