"""All that the report finds out about one real flight."""

import math
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, get_args

import numpy as np

from ...core.run import Run
from ...indicators.frames import Frames
from ...indicators.registry import of_kind
from ...inference.arms import Arms, arms_of
from ...inference.means import FlightMeans
from ...inference.null_models import KEPT_INDICATORS, Method, evenly_spaced
from ...inference.null_tests import RECIPROCITY, NullResult, NullSettings, compare_with_null
from ...inference.turn_order import turn_order
from ...store.manifest import Cell
from ...store.results import Results
from ...support.arrays import Array, Columns
from ...support.statistics import Estimate
from .samples import Sample, loaded_indicators

METHODS: tuple[Method, ...] = get_args(Method)
_MOST_LINKS_LOST = 1 / 3
_ENOUGH_FRAMES = 2000
_ODD_HEIGHT = 10  # metres


@dataclass(frozen=True, eq=False)
class Flight(Sample):
    seed: int
    stored: Columns
    """The run's stored indicators, with those of each bird and pair."""

    @classmethod
    def of(cls, results: Results, cell: Cell) -> Self:
        run, name = results.run(cell, 0), str(cell.parameters["tracks"])
        chosen = loaded_indicators(results, cell)
        columns = results.stored(cell).values(with_arrays=True).columns
        stored = {key: column[0] for key, column in columns.items()}
        frames = Frames.of_run(run).in_window(cell.window)
        return cls(
            name, name, f"{{}}-{name}", cell, frames, chosen, [run], results.manifest.seed, stored
        )

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def seconds(self) -> float:
        return len(self.frames) * self.run.setup.interval

    @cached_property
    def from_above(self) -> "Flight":
        """The flight without its heights."""
        if "z" not in self.run.tracks:
            return self
        run = replace(self.run, tracks=_without_heights(self.run.tracks))
        frames = replace(self.frames, tracks=_without_heights(self.frames.tracks))
        title, pattern = f"{self.title}, from above", f"above-{self.file_pattern}"
        return replace(
            self, title=title, label=title, file_pattern=pattern, frames=frames, runs=[run]
        )

    @property
    def links(self) -> int:
        return int((~np.isnan(self.values["across"])).sum())

    @property
    def heights_remove_many_links(self) -> bool:
        return self.links < (1 - _MOST_LINKS_LOST) * self.from_above.links

    def odd_heights(self) -> dict[int, float]:
        """The birds whose median height above or below the flock suggests a faulty logger."""
        heights = evenly_spaced(self.frames, _ENOUGH_FRAMES).tracks["z"]
        with warnings.catch_warnings(action="ignore"):  # a frame or a bird may have no height
            offsets = np.nanmedian(heights - np.nanmedian(heights, axis=1)[:, None], axis=0)
        return {int(bird): offsets[bird] for bird in np.flatnonzero(np.abs(offsets) > _ODD_HEIGHT)}

    @cached_property
    def _over_time(self) -> FlightMeans:
        return FlightMeans(self.frames)

    @property
    def is_too_short(self) -> bool:
        """For any interval."""
        return self._over_time.is_too_short

    def _mean(self, values: Array) -> Estimate:
        return self._over_time.of(values)

    def null_settings(self, method: Method) -> NullSettings:
        return NullSettings(method=method, seed=self.seed, frames=self.frames_for_nulls or 1)

    @cached_property
    def _nulls(self) -> dict[Method, dict[str, NullResult]]:
        tested = of_kind(self.frame_indicators, "frame", "flock")
        tested = [one for one in tested if one.name not in KEPT_INDICATORS]
        reciprocity = [one for one in self.indicators if one.name == RECIPROCITY]
        return {
            method: compare_with_null(self.frames, own, self.null_settings(method), failures={})
            for method, own in zip(METHODS, (tested, tested + reciprocity), strict=True)
            if self.frames_for_nulls
        }

    def null(self, name: str, method: Method = "rotation") -> NullResult:
        """With a length in wingspans."""
        *values, p = self._nulls.get(method, {}).get(name, NullResult())
        return NullResult._make([*(value / self._unit(name) for value in values), p])

    @cached_property
    def arms(self) -> Arms | None:
        return arms_of(self.frames, self.values, self._over_time)

    @cached_property
    def turn_order(self) -> dict[int, Estimate]:
        delays = self.stored.get("turn_delay")
        return {} if delays is None else turn_order(self.run, delays)

    def in_crosswinds(self) -> "Crosswinds":
        """The flight as it would be measured in a wind of 1 m/s from each side."""
        speeds = np.hypot(np.diff(self.run.x), np.diff(self.run.y)) / self.run.setup.interval
        speeds = speeds[~np.isnan(speeds)]
        angle = math.atan2(1, np.median(speeds)) if len(speeds) else math.nan
        frames = evenly_spaced(self.frames, _ENOUGH_FRAMES)
        turned = (
            replace(frames, tracks=frames.tracks | {"heading": frames.tracks["heading"] + turn})
            for turn in (angle, -angle)
        )
        left, right = (replace(self, frames=one, indicators=[], runs=[]) for one in turned)
        return Crosswinds(math.degrees(angle), left, right)


class Crosswinds(NamedTuple):
    degrees: float
    from_left: Flight
    from_right: Flight


def _without_heights(tracks: Columns) -> Columns:
    return {name: track for name, track in tracks.items() if name != "z"}
