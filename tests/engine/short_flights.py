"""Numbers from flights too short for chaos to matter, so that they hold on any machine.

To store them anew, after a change that is meant to alter them: python -m tests.engine.short_flights
"""

import json

import numpy as np

from flocktui.engine.indicators.frames import Frames
from flocktui.engine.indicators.measuring import measure_frames
from flocktui.engine.indicators.registry import select_indicators
from flocktui.engine.models.registry import MODELS, make_model
from flocktui.engine.simulation.fly import fly_run
from tests.conftest import DATA

STORED = DATA / "short_flights.json"
# Crowded and gusty, so that every rule has a part. Each model takes those that it has.
_BUSY = {"birds": 7, "steps": 12, "arena": 150, "arena_width": 60, "arena_height": 60}
_BUSY |= {"gust": 0.5, "stamina": 3, "delay": 1, "young": 1}


def numbers(name):
    """Of one model: the last frame of each track, the results, and every indicator."""
    own = {key: _BUSY[key] for key in _BUSY.keys() & MODELS[name].kind.model_fields}
    run = fly_run(make_model({"model": name} | own), 1, 0, keep_frames=True)
    values = {track: run.final(track) for track in run.tracks} | run.results
    values |= measure_frames(
        Frames.of_run(run, np.array([0, 6, 12])),
        [one for one in select_indicators() if one.per == "flock"],
    )
    return {key: np.atleast_1d(value).tolist() for key, value in values.items()}


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(numbers(name))}" for name in MODELS)
    STORED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
