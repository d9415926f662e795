"""What a user's indicator is given: one flock in one frame, or one whole flight."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ..core.run import Run
from ..core.space import Space
from ..support.arrays import Array, Floats
from .flocks import Flocks
from .frames import Frames
from .measuring import measure_frames, with_bird_names
from .registry import INDICATORS

LINKS = ("follows", "across", "along", "above")
"""The indicators, one value for each bird, that a view offers beside the tracks."""


class NotRecordedError(AttributeError):
    """The run has no track or trait of this `name`."""


class _View:
    x: Floats
    y: Floats
    space: Space
    _names: Collection[str] = ()

    @property
    def wingspan(self) -> float:
        return self.space.wingspan

    def _array(self, name: str) -> Array:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        """An array by name, as a copy, so that an indicator cannot change what the next sees."""
        if name in self._names or name in LINKS:
            values = self._array(name)
        elif name == "z":
            values = self.x * 0
        elif name == "heading":
            values = self.x * 0 + (np.pi / 2 if self.space.has_regions else np.nan)
        else:
            known = ", ".join(dict.fromkeys([*self._names, *LINKS, "z", "heading", "wingspan"]))
            raise NotRecordedError(f"there is no {name}, only {known}.", name=name)
        setattr(self, name, values)
        return values


class Frame(_View):
    """x, y, z, heading, the links, and the model's tracks and traits, for each bird of a flock.

    `number` gives those birds' own numbers, and `follows` an index into these arrays.
    """

    def __init__(self, flocks: Flocks, row: int) -> None:
        self._flocks, self._row = flocks, row
        self.space, self._names = Space(*flocks.lengths[row].tolist()), flocks.tracks

    @property
    def number(self) -> Array:
        return np.array(self._flocks.birds[self._row])

    def _array(self, name: str) -> Array:
        flocks = self._flocks
        values = flocks.tracks[name] if name in flocks.tracks else INDICATORS[name].compute(flocks)
        return np.array(values[self._row])


class WholeFlight(_View):
    """A Frame's arrays for all birds, as (bird, time) over the ground, with NaN for the absent.

    `results` has the model's own results, and `interval` the time from one frame to the next.
    """

    def __init__(self, run: Run) -> None:
        self._run, self.results, self.interval = run, dict(run.results), run.setup.interval
        self.space, self._names = run.setup.space, run.tracks | run.traits

    def _array(self, name: str) -> Array:
        run, periods = self._run, {"x": self.space.torus_width, "y": self.space.torus_height}
        if name in run.tracks:
            return _unwrapped(run.full_track(name), periods.get(name, np.inf))
        if name in run.traits:
            return run.traits[name].copy()
        columns = measure_frames(Frames.of_run(run), [INDICATORS[name]])
        return with_bird_names(columns, np.arange(run.setup.birds))[name].T


def _unwrapped(track: Array, period: float) -> Array:
    if np.isfinite(period):
        for path in track:
            known = ~np.isnan(path)
            path[known] = np.unwrap(path[known], period=period)
    return track
