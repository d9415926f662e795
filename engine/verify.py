"""Simulates stored runs again, and compares them exactly."""

import numpy as np

from .runs import all_frames, fly_run, outcomes, tracks
from .store.read import StoredRun


def sample(runs: range, size: int | None) -> list[int]:
    """Up to `size` runs, evenly spread from the first to the last. With None, all of them."""
    count = len(runs) if size is None else min(size, len(runs))
    return [runs[place] for place in np.linspace(0, len(runs) - 1, count).round().astype(int)]


def differences(stored: StoredRun) -> list[str]:
    """The variables whose stored values today's code does not give."""
    model = stored.header.model
    flight = fly_run(model, stored.header.seed, stored.run, keep_frames=bool(stored.frames))
    fresh = {name: values[0] for name, values in outcomes(model, [flight]).items()}
    if stored.frames:
        fresh |= {name: all_frames(track, model.steps) for name, track in tracks(flight).items()}
    return [
        name
        for name, values in (stored.frames | stored.outcome).items()
        if not np.array_equal(values, fresh.get(name, ()), equal_nan=values.dtype.kind == "f")
    ]
