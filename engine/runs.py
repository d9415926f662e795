"""A model, a seed and a run number make a run."""

from collections.abc import Sequence

import numpy as np

from .arrays import Columns, Floats
from .measures.frames import measure_frames
from .models.base import Flight, Model, Streams


def streams(seed: int, run: int) -> Streams:
    """They depend on nothing else, so no result depends on cores, order or other cells."""
    sequences = (np.random.SeedSequence(seed, spawn_key=(run, stream)) for stream in range(2))
    return Streams(*(np.random.Generator(np.random.PCG64(sequence)) for sequence in sequences))


def fly_run(model: Model, seed: int, run: int, *, keep_frames: bool) -> Flight:
    return model.fly(streams(seed, run), keep_frames)


def tracks(flight: Flight) -> dict[str, Floats]:
    """The flight's (bird, frame) arrays, by the names under which they are stored."""
    arrays = {"x": flight.x, "y": flight.y, "heading": flight.heading}
    return {name: values for name, values in arrays.items() if values is not None}


def all_frames(track: Floats, steps: int) -> Floats:
    """A track with its last frame repeated up to time `steps`."""
    frames = np.empty((len(track), steps + 1))
    frames[:, : track.shape[1]] = track
    frames[:, track.shape[1] :] = track[:, -1:]
    return frames


def ending(flight: Flight) -> Flight:
    """The flight without its frames, which can then be freed."""
    last = {name: track[:, -1:].copy() for name, track in tracks(flight).items()}
    return Flight(last["x"], last["y"], last.get("heading"), *flight[3:])


def outcomes(model: Model, flights: Sequence[Flight]) -> Columns:
    """The final frames and the indicators of these runs."""
    each = [tracks(flight) for flight in flights]
    final = {name: np.array([run[name][:, -1] for run in each]) for name in each[0]}
    indicators, _ = measure_frames(final["x"], final["y"], final.get("heading"), model.yardstick())
    return {
        **{f"{name}_final": values for name, values in final.items()},
        "stable": np.array([flight.stable for flight in flights], bool),
        "stabilization_time": np.array([flight.stabilization_time for flight in flights], float),
        **indicators,
    }
