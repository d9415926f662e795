"""A candidate's whole run, as the tracker of a real flight would have recorded it."""

from dataclasses import replace

import numpy as np

from ...core.run import Run
from ...core.setup import Setup
from ...core.variables import FLIGHT_SPEED
from ...indicators.dynamics.blocks import BLOCK, blocks_of
from ...indicators.registry import INDICATORS
from ...simulation.observing import Conditions, observed
from ...support.arrays import Floats
from ...tracks.clock import velocity
from .question import Tracking

LONGEST = 60
"""The most seconds of a run that are observed."""


def is_of_whole_flights(name: str) -> bool:
    return name in INDICATORS and INDICATORS[name].of == "flight"


def has_seconds(setup: Setup) -> bool:
    """Whether its frames are a known number of seconds apart."""
    return (setup.seconds_per_frame or 0) > 0


def seconds_to_observe(flight: Run) -> float:
    """As long as the flight's own blocks of time last, so that a run's are of the same length."""
    interval = flight.setup.seconds_per_frame
    assert interval
    starts, frames, _ = blocks_of(flight, interval)
    if not len(starts):
        frames = len(flight.with_birds(2))
    elif frames * interval > BLOCK - interval:
        frames *= min(len(starts), LONGEST // BLOCK)
    return round(min(frames * interval, LONGEST + interval), 6)


def as_tracked(
    run: Run,
    flight: Setup,
    tracking: Tracking,
    conditions: Conditions,
    rng: np.random.Generator,
    *,
    with_heights: bool,
) -> Run:
    """The end of a run, at the flight's rate and scale, and with its tracker's errors."""
    interval, step = flight.seconds_per_frame, run.setup.seconds_per_frame
    assert interval
    assert step
    count = round(tracking.seconds / interval)
    frames = (run.setup.steps - np.arange(count)[::-1] * interval / step).clip(min=0)
    scale = flight.space.wingspan / run.setup.space.wingspan
    positions = {
        axis: scale * _interpolated(run.full_track(axis), frames)[None]
        for axis in "xyz"[: 2 + with_heights]
    }
    unseen = np.clip([run.setup.birds - tracking.birds], 0, tracking.missed)
    seen = observed(positions, conditions, tracking.error, 0, unseen, rng, interval)
    tracks = {axis: track[0] for axis, track in seen.items()}
    vx, vy = velocity(tracks, interval)
    tracks |= {"heading": np.arctan2(vy, vx), FLIGHT_SPEED: np.hypot(vx, vy)}
    # The run flew in still air.
    observation = flight.observation and flight.observation.model_copy(
        update={"wind": None, "pauses": []}
    )
    sizes = {"birds": run.setup.birds, "steps": count - 1}
    setup = replace(flight, parameters=flight.parameters | sizes, observation=observation)
    return Run(setup, run.seed, run.number, tracks, {}, {}, {}, has_frames=True)


def _interpolated(track: Floats, frames: Floats) -> Floats:
    before = np.minimum(frames.astype(int), track.shape[1] - 2)
    first, second = track[:, before], track[:, before + 1]
    return np.asarray(first + (frames - before) * (second - first))
