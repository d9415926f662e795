"""Runs a step loop that cannot handle absent birds on a flock that has some."""

from collections.abc import Callable

import numpy as np

from ..support.arrays import Array, Floats, Ints
from ..support.inputs import InputError, invalid_value_message
from .flight import Flight


def without_absent(
    fly: Callable[[Floats, Floats, Ints], Flight], x: Floats, y: Floats, steps: int
) -> Flight:
    """Call `fly` with the positions and numbers of the present birds, and pad its result.

    In the returned flight, absent birds have NaN, or False in a boolean array.
    """
    x, y = np.asarray(x, float), np.asarray(y, float)
    if steps < 0:
        raise InputError(invalid_value_message("steps", steps, "at least 0"))
    if x.ndim != 1 or x.shape != y.shape:
        raise InputError(f"A frame has one x and one y for each bird, not {x.shape} and {y.shape}.")
    present = np.isfinite(x) & np.isfinite(y)
    if present.all():
        return fly(x, y, np.arange(len(x)))
    if not (present | (np.isnan(x) & np.isnan(y))).all():
        raise InputError("A position must be finite, or NaN in both x and y for an absent bird.")
    flight = fly(x[present], y[present], np.flatnonzero(present))

    def padded(values: Array) -> Array:
        fill_value = False if values.dtype == bool else np.nan
        for_all_birds = np.full((len(x), *values.shape[1:]), fill_value)
        for_all_birds[present] = values
        return for_all_birds

    tracks = {name: padded(track) for name, track in flight.every_track().items()}
    traits = {name: padded(trait) for name, trait in flight.traits.items()}
    return Flight.of(tracks, traits, flight.results)
