"""What the player can say of each bird: its links to the others, and its indicators."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

import numpy as np

from flocktui.engine.core.run import Run
from flocktui.engine.core.variables import Variables
from flocktui.engine.indicators.flocks import split_into_flocks
from flocktui.engine.indicators.frames import Frames
from flocktui.engine.indicators.measuring import measure_flight, measure_frames
from flocktui.engine.indicators.registry import INDICATORS, is_small_real_flight, of_kind
from flocktui.engine.indicators.summary import Values
from flocktui.engine.support.arrays import Array, Columns, Ints, has_value
from flocktui.engine.support.source_locations import PluginError

_FRAMES_TRIED = 5
_BUILT_IN = tuple(
    indicator.name
    for indicator in of_kind(INDICATORS.values(), "frame", "bird")
    if not indicator.location
)


class BirdValues:
    """The values of each bird in a run. Each method takes a frame's index."""

    def __init__(self, run: Run, frames_at: Callable[[Ints], Frames]) -> None:
        self._run, self._frames_at = run, frames_at
        self.variables: Variables = {}
        """The indicators of each bird or pair that have a value. `prepare` finds them."""
        self._constant: Columns = {}
        self._measured = lru_cache(16)(self._measure)

    def prepare(self, stored: Values, times: Ints) -> None:
        """Finds the indicators that have a value.

        `stored` stands in for indicators whose code is not loaded. `times` span the run.
        """
        run = self._run
        arrays = [indicator for indicator in INDICATORS.values() if indicator.per != "flock"]
        tried = times[np.linspace(0, len(times) - 1, _FRAMES_TRIED).astype(int)]
        variables = {}
        for indicator in arrays:
            name = indicator.name
            is_wanted = indicator.is_default or is_small_real_flight(run.setup)
            if name in stored.columns and indicator.of == "flight" and not indicator.location:
                self._constant[name] = stored.columns[name]
            elif indicator.of == "flight" and run.has_frames and is_wanted:
                with suppress(PluginError):
                    self._constant[name] = measure_flight(run, [indicator])[name][0]
            if indicator.of == "frame" or name in self._constant:
                frames = run.representative_frame, *tried
                if any(has_value(self.values(name, frame)).any() for frame in frames):
                    variables[name] = indicator.variable.in_units(run.setup.units)
        for name, variable in stored.variables.items():
            if name not in INDICATORS or (
                INDICATORS[name].of == "flight" and name not in self._constant
            ):
                self._constant[name] = stored.columns[name]
                variables[name] = variable._replace(
                    title=f"{variable.title}, as stored for the run"
                )
        self.variables = variables

    def values(self, name: str, frame: int) -> Array:
        """An indicator's value for each bird, or each pair."""
        if name in self._constant:
            return self._constant[name]
        # The built-in ones come from one pass over the frame, so they are measured together.
        return np.asarray(
            self._measured(_BUILT_IN if name in _BUILT_IN else (name,), frame)[name][0]
        )

    def segments(self, frame: int) -> list[Ints]:
        """The two birds at the ends of each segment."""
        return [
            flocks.birds[row][segment[:2]]
            for flocks in split_into_flocks(self._frames(frame))
            for row in range(len(flocks))
            for segment in flocks.structure(row).segments
        ]

    def flock_of(self, bird: int, frame: int) -> list[int]:
        """The birds in this bird's flock, itself included."""
        for flocks in split_into_flocks(self._frames(frame)):
            for row, member in np.argwhere(flocks.birds == bird):
                labels = flocks.structure(row).flock * (not flocks.space.separates_flocks)
                return list(flocks.birds[row][labels == labels[member]].tolist())
        return [bird]

    def _measure(self, names: tuple[str, ...], frame: int) -> Columns:
        return measure_frames(
            self._frames(frame), [INDICATORS[name] for name in names], failures={}
        )

    def _frames(self, frame: int) -> Frames:
        return self._frames_at(np.array([frame]))
