"""The indicators by name, whether built in or a user's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..core.run import Run
from ..core.variables import Variable
from ..support.arrays import Columns, stack_rows
from ..support.source_locations import SourceLocation
from .frames import Frames


@dataclass(frozen=True, eq=False)
class Indicator:
    name: str
    variable: Variable
    compute: Callable[[Any], Any]
    """Of a frame: from Frames to a value for each. Of a flight: from a Run to its value."""
    of: Literal["frame", "flight"] = "frame"
    needs: tuple[str, ...] = ()
    """Tracks, traits, or "regions", "flocks" or "direction". Without one, it has no value."""
    no_value: Any = np.nan
    location: SourceLocation | None = None
    """Where a user defined it."""
    depends: tuple[str, ...] = ()


INDICATORS: dict[str, Indicator] = {}


def register(indicator: Indicator) -> None:
    INDICATORS[indicator.name] = indicator


def of_a_frame() -> list[Indicator]:
    return [indicator for indicator in INDICATORS.values() if indicator.of == "frame"]


def of_a_flight() -> list[Indicator]:
    return [indicator for indicator in INDICATORS.values() if indicator.of == "flight"]


def measure_frames(frames: Frames, indicators: Iterable[Indicator]) -> Columns:
    offered = frames.features
    return {
        indicator.name: indicator.compute(frames)
        if offered.issuperset(indicator.needs)
        else np.full(len(frames), indicator.no_value)
        for indicator in indicators
    }


def measure_flight(run: Run, indicators: Iterable[Indicator]) -> Columns:
    """Columns of one row."""
    offered = Frames.of_run(run, np.arange(0)).features | run.results.keys()
    values = {
        indicator.name: indicator.compute(run)
        if offered.issuperset(indicator.needs)
        else indicator.no_value
        for indicator in indicators
    }
    return stack_rows([values])
