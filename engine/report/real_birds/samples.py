"""Real and simulated flocks, measured alike so that they can stand side by side."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, get_args

import numpy as np

from ...core.run import Run
from ...core.space import Space
from ...core.wording import cell_name
from ...indicators.frames import Frames
from ...indicators.measuring import concatenate_values, measure_flight, measure_frames
from ...indicators.registry import INDICATORS, Indicator, of_kind, select_indicators
from ...inference.contrasts import Contrast, contrast, holm
from ...inference.means import ARM_INDICATORS, Arms, FlightMeans, arms_of, turn_order
from ...inference.null_models import KEPT_INDICATORS, Method, evenly_spaced
from ...inference.null_tests import RECIPROCITY, NullResult, NullSettings, compare_with_null
from ...store.manifest import Cell
from ...store.results import Results
from ...support.arrays import Array, Columns
from ...support.source_locations import PluginError
from ...support.statistics import Estimate, estimate

MOST_SIMULATED, MOST_RUNS, MOST_WHOLE_RUNS = 6, 1000, 20
SAVING = "drag_saving"
_FOR_THE_TEXT = ("formation", "follows", *ARM_INDICATORS, SAVING)
_FEWEST_FRAMES = 10
_PAIRS_IN_A_NULL_DRAW = 1_000_000
METHODS: tuple[Method, ...] = get_args(Method)
_MOST_LINKS_LOST = 1 / 3
_ENOUGH_FRAMES = 2000
_ODD_HEIGHT = 10  # metres
Corrected = dict[str, float]
"""Corrected p-values by the indicator's name."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The final frames of a cell's runs. A real flight is a subclass, with one run's frames."""

    title: str
    label: str
    """A short title, for an axis."""
    file_pattern: str
    """The name of its figures and tables, with {} for their kind."""
    cell: Cell
    frames: Frames
    indicators: Sequence[Indicator]
    """The indicators that its cell stores."""
    runs: Sequence[Run]
    """The runs on which the indicators of a whole flight are measured."""

    @cached_property
    def frame_indicators(self) -> list[Indicator]:
        names = [indicator.name for indicator in of_kind(self.indicators, "frame", "flock")]
        return select_indicators([*names, *_FOR_THE_TEXT], window="all")

    @cached_property
    def values(self) -> Columns:
        """The indicators in each frame. A user's that is not made for these frames has no value."""
        return measure_frames(self.frames, self.frame_indicators, failures={})

    @cached_property
    def _means(self) -> dict[str, Estimate]:
        """The means of the indicators that give one number."""
        columns = dict(self.values)
        if self.runs:
            for indicator in of_kind(self.indicators, "flight", "flock"):
                with suppress(PluginError):
                    parts = [measure_flight(run, [indicator]) for run in self.runs]
                    columns |= concatenate_values(parts)
        return {
            name: self._mean(column)
            for name, column in columns.items()
            if column.ndim == 1 and column.dtype.kind != "U"
        }

    def mean(self, name: str) -> Estimate:
        """An indicator's mean, with a length in wingspans so that birds of any size compare."""
        is_time = INDICATORS[name].variable.unit == "time"
        if name not in self._means or (is_time and self.cell.setup.units["time"] != "s"):
            return estimate(np.array([]))
        mean = self._means[name].within(INDICATORS[name].bounds(self.frames.birds))
        return Estimate(mean.runs, *(value / self._unit(name) for value in mean[1:]))

    def _unit(self, name: str) -> float:
        return self.frames.space.wingspan if INDICATORS[name].variable.unit == "length" else 1

    def _mean(self, values: Array) -> Estimate:
        return estimate(values)

    @cached_property
    def formations(self) -> Counter[str]:
        return Counter(self.values["formation"].tolist())

    @cached_property
    def frames_for_nulls(self) -> int:
        """How many frames the null tests use.

        More birds get fewer, so that a report stays quick, and none if too few would be left.
        """
        present = int((~np.isnan(self.frames.tracks["x"])).sum(axis=1).max(initial=1))
        frames = min(
            NullSettings().frames, _PAIRS_IN_A_NULL_DRAW // max(present**2, 20 * self.frames.birds)
        )
        return frames if frames >= _FEWEST_FRAMES and len(self.frames) else 0

    @property
    def lengths(self) -> str:
        space = self.frames.space
        depth, reach = space.region_depth / space.wingspan, space.reach / space.wingspan
        return f"regions {depth:.3g} deep, {reach:.3g} to each side"


def loaded_indicators(results: Results, cell: Cell) -> list[Indicator]:
    """A cell's indicators whose code is loaded. `flocktui figure` needs a plugin for a user's."""
    return [INDICATORS[name] for name in results.manifest.indicators_of(cell) if name in INDICATORS]


def simulated_samples(results: Results) -> list[Sample]:
    """The first simulated cells, by the lengths of each real flight that has its own."""
    spaces = dict[str, Space]()
    for cell in results.manifest.observed:
        if not any(_are_alike(cell.setup.space, other) for other in spaces.values()):
            spaces[str(cell.parameters["tracks"])] = cell.setup.space
    samples = [
        sample
        for name, space in spaces.items()
        for sample in _simulated(
            results, space, f", measured like {name}" if len(spaces) > 1 else ""
        )
    ]
    return [
        replace(sample, label=f"Simulated {count}", file_pattern=f"simulated-{{}}-{count}")
        for count, sample in enumerate(samples, 1)
    ]


def _are_alike(space: Space, other: Space) -> bool:
    return np.allclose(space.like(other), space, equal_nan=True)


def _simulated(results: Results, like: Space, remark: str) -> Iterator[Sample]:
    # Cells that differ only in their window have the same final frames.
    by_runs = sorted(results.manifest.fixed, key=lambda cell: cell.runs)
    largest = {cell.files[0].path: cell for cell in by_runs}
    cells = [cell for cell in results.manifest.fixed if largest[cell.files[0].path] is cell]
    for cell in cells[:MOST_SIMULATED]:
        files = [file for file in cell.files if file.first < MOST_RUNS]
        frames = Frames.of_final_states(results.stored(cell).final_states(files))[:MOST_RUNS]
        if "direction" not in frames.features:
            continue
        setup = replace(cell.setup, space=cell.setup.space.like(like))
        chosen = loaded_indicators(results, cell)
        wanted = MOST_WHOLE_RUNS if of_kind(chosen, "flight", "flock") else 0
        runs = [replace(run, setup=setup) for run in results.with_frames(cell, wanted)]
        name = cell_name(cell.setup, without=["window"])
        title = f"Simulated: {name}{remark}".replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        yield Sample(title, "", "", cell, replace(frames, space=setup.space), chosen, runs)


@dataclass(frozen=True, eq=False)
class RealFlight(Sample):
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
    def from_above(self) -> "RealFlight":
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
        """Whether the flight is too short for any interval."""
        return self._over_time.is_too_short

    def _mean(self, values: Array) -> Estimate:
        return self._over_time.of(values)

    @cached_property
    def _means(self) -> dict[str, Estimate]:
        with_intervals = {
            indicator.name: indicator.estimate(self.run)
            for indicator in self.indicators
            if indicator.estimate
        }
        return super()._means | with_intervals

    def null_settings(self, method: Method) -> NullSettings:
        return NullSettings(method=method, seed=self.seed, frames=self.frames_for_nulls or 1)

    @cached_property
    def _nulls(self) -> dict[Method, dict[str, NullResult]]:
        tested = of_kind(self.frame_indicators, "frame", "flock")
        tested = [indicator for indicator in tested if indicator.name not in KEPT_INDICATORS]
        reciprocity = [indicator for indicator in self.indicators if indicator.name == RECIPROCITY]
        return {
            method: compare_with_null(
                self.frames, indicators, self.null_settings(method), failures={}
            )
            for method, indicators in zip(METHODS, (tested, tested + reciprocity), strict=True)
            if self.frames_for_nulls
        }

    def null(self, name: str, method: Method = "rotation") -> NullResult:
        """An indicator's test against a null model, with a length in wingspans."""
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
        left, right = (replace(self, frames=in_wind, indicators=[], runs=[]) for in_wind in turned)
        return Crosswinds(math.degrees(angle), left, right)


class Crosswinds(NamedTuple):
    degrees: float
    from_left: RealFlight
    from_right: RealFlight


def _without_heights(tracks: Columns) -> Columns:
    return {name: track for name, track in tracks.items() if name != "z"}


class Pool(NamedTuple):
    title: str
    file: str
    flights: Sequence[RealFlight]

    def mean(self, name: str) -> Estimate:
        means = [flight.mean(name).mean for flight in self.flights]
        birds = max(flight.frames.birds for flight in self.flights)
        return estimate(np.array(means)).within(INDICATORS[name].bounds(birds))

    def beyond_chance(self, name: str, method: Method = "rotation") -> Contrast:
        """The flights' contrast with chance, in which each is paired with its own null."""
        nulls = [
            null for flight in self.flights if not np.isnan((null := flight.null(name, method)).p)
        ]
        observed, by_chance = np.reshape([null[:2] for null in nulls], (-1, 2)).T
        return contrast(observed, by_chance, is_paired=True)


def distinct_flights(flights: Sequence[RealFlight]) -> list[RealFlight]:
    """The flights that count: of those that share fixes (one file in two winds), the longest."""
    if len(flights) == 1:
        return list(flights)
    from ...tracks.overlap import position_hashes, shares_fixes  # pandas is slow to import

    hashes = [position_hashes(flight.run, flight.run.setup.observation) for flight in flights]
    counted: list[int] = []
    for index in sorted(range(len(flights)), key=lambda index: -len(hashes[index])):
        if not shares_fixes(hashes[index], (hashes[other] for other in counted)):
            counted.append(index)
    return [flights[index] for index in sorted(counted)]


def corrected_for_views(views: Sequence[RealFlight]) -> list[Corrected]:
    """A flight's p-values, corrected over its views. Reciprocity is a question of its own."""
    savings = holm([view.null(SAVING).p for view in views])
    turns = holm([view.null(RECIPROCITY, "time_shift").p for view in views])
    return [
        {SAVING: saving, RECIPROCITY: turn} for saving, turn in zip(savings, turns, strict=True)
    ]
