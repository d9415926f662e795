"""Changes the run in the player at the frame in view, and flies it on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from flocktui.engine.simulation.changes import Change, ChangingRun, why_not_in_flight

from .assignments import amended
from .replay import Replay
from .sources import Changed, Fresh, Source, model_for

KEPT_STEPS = 3000
"""How far back a flight without end keeps its frames, unless its run is longer than that."""


def tuned(
    source: Source, replay: Replay | None, time: int, values: Mapping[str, Any]
) -> tuple[Source, str]:
    """The run with these values from this frame on. Or else a run anew, and the reason for that."""
    setup = replay.setup_at(time) if replay else source.setup
    base = source if isinstance(source, Fresh) else Fresh(setup, source.seed, source.run)
    anew = amended(base, "", **values)
    model = model_for(anew.setup)
    reason = why_not_in_flight(model_for(setup), model)
    if reason or not replay or replay.only_the_end or not replay.first + time:
        return anew, reason
    changed = _as_changed(source, replay)
    return replace(changed, flight=changed.flight.changed(Change(replay.first + time, model))), ""


def disturbed(
    source: Source, replay: Replay, time: int, bird: int, move: tuple[float, float] | None
) -> Changed:
    """The run with a bird moved, or else removed, and from there as long again as it was."""
    changed, step = _as_changed(source, replay), replay.first + time
    x, y = (replay.run.tracks[axis][:, replay.index(time)].copy() for axis in "xy")
    dx, dy = move or (np.nan, np.nan)
    x[bird], y[bird] = x[bird] + dx, y[bird] + dy
    model = next(change.model for change in changed.flight.changes[::-1] if change.step <= step)
    flight = changed.flight.changed(Change(step, model, (x, y))).until(step + model.steps)
    what = "moved by ({:g}, {:g})".format(*move) if move else "removed"
    return Changed(changed.origin, flight, f"bird {bird} {what} at {source.setup.time_text(step)}")


def flown_further(source: Source, replay: Replay, time: int, steps: int) -> Changed:
    """The run flown to so many steps beyond this frame, without the frames of long ago."""
    changed, step = _as_changed(source, replay), replay.first + time
    kept = max(KEPT_STEPS, source.setup.steps)
    return replace(changed, flight=changed.flight.until(step + steps).since(step - kept))


def _as_changed(source: Source, replay: Replay) -> Changed:
    if isinstance(source, Changed):
        return source
    return Changed(source, ChangingRun.of(replay.run, model_for(source.setup)))
