"""What a user's indicator is given: one flock in one frame, or one whole flight."""

from collections.abc import Callable
from functools import partial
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

    def __init__(self, space: Space, arrays: dict[str, Callable[[], Array]]) -> None:
        self.space, self.wingspan, self._arrays = space, space.wingspan, arrays

    def __getattr__(self, name: str) -> Any:
        """Each array is a copy, so that an indicator cannot change what the next one sees."""
        if name in vars(self).get("_arrays", ()):
            values = self._arrays[name]()
        elif name == "z":
            values = self.x * 0
        elif name == "heading":
            values = self.x * 0 + (np.pi / 2 if self.space.has_regions else np.nan)
        else:
            known = ", ".join(dict.fromkeys([*self._arrays, "z", "heading", "wingspan"]))
            raise NotRecordedError(f"there is no {name}, only {known}.", name=name)
        setattr(self, name, values)
        return values


class Frame(_View):
    """x, y, z, heading, the links, and the model's tracks and traits, for each bird of a flock.

    `number` gives those birds' own numbers, and `follows` an index into these arrays.
    """

    def __init__(self, flocks: Flocks, row: int) -> None:
        def array(name: str) -> Array:
            if name in flocks.tracks:
                return np.array(flocks.tracks[name][row])
            return np.array(INDICATORS[name].compute(flocks)[row])

        self.number = flocks.birds[row].copy()
        names = *flocks.tracks, *LINKS
        super().__init__(flocks.space, {name: partial(array, name) for name in names})


class WholeFlight(_View):
    """As Frame, but for all birds, as (bird, time) over the ground, with NaN where one is absent.

    `results` has the model's own results, and `interval` the time from one frame to the next.
    """

    def __init__(self, run: Run) -> None:
        self.results, self.interval, space = dict(run.results), run.setup.interval, run.setup.space
        periods = {"x": space.torus_width, "y": space.torus_height}

        def track(name: str) -> Array:
            return _unwrapped(run.full_track(name), periods.get(name, np.inf))

        def link(name: str) -> Array:
            columns = measure_frames(Frames.of_run(run), [INDICATORS[name]])
            return with_bird_names(columns, np.arange(run.setup.birds))[name].T

        arrays: dict[str, Callable[[], Array]] = {name: partial(link, name) for name in LINKS}
        arrays |= {name: partial(track, name) for name in run.tracks}
        super().__init__(space, arrays | {name: own.copy for name, own in run.traits.items()})


def _unwrapped(track: Array, period: float) -> Array:
    if np.isfinite(period):
        for path in track:
            known = ~np.isnan(path)
            path[known] = np.unwrap(path[known], period=period)
    return track
