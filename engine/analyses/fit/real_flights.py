"""The frames of a real flight that a fit looks at, and the lengths by which it measures them."""

import math
from dataclasses import replace

import numpy as np

from ...core.run import Run
from ...core.space import Space
from ...core.variables import POSITIONS
from ...indicators.flocks import seen_from_largest_flock
from ...indicators.frames import Frames
from ...inference.null_models import evenly_spaced
from .summaries import FRAMES

_ENOUGH_FRAMES = 500
_REACH = 2
"""In wingspans. Birds that seek only a view follow from further aside than real birds' reach."""


def usual_flock(flight: Run) -> tuple[int, Frames]:
    """The commonest size of a flight's largest flock, and some frames in which it has that size."""
    frames = Frames.of_run(flight, flight.with_birds(2))
    if not len(frames):
        return 1, frames
    frames = evenly_spaced(frames, _ENOUGH_FRAMES)
    sizes = seen_from_largest_flock(frames)[1].sum(axis=1)
    usual = int(np.bincount(sizes[sizes > 1], minlength=2)[1:].argmax()) + 1
    return usual, evenly_spaced(frames[sizes == usual], FRAMES)


def frames_to_fit(flight: Run, *, with_heights: bool) -> Frames:
    frames = usual_flock(flight)[1]
    names = [name for name in POSITIONS if name in frames.tracks and (with_heights or name != "z")]
    tracks = {name: frames.tracks[name] for name in names}
    return replace(frames, tracks=tracks, space=measuring_space(frames.space))


def measuring_space(space: Space) -> Space:
    """The flight's lengths, with a wider reach unless it has set its own."""
    if math.isclose(space.reach, Space.of_real_birds(space.wingspan).reach):
        return space._replace(reach=_REACH * space.wingspan)
    return space
