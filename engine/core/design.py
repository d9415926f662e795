"""Designs, which make a cell's parameters vary from run to run, and the analyses that use them."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field, StrictInt, field_serializer

from ..support.arrays import Array, Floats

POINT, POINT_SEED, POINT_RUN = "point", "point_seed", "point_run"
"""The labels of a design's run: its point, and the seed and run number that decide its flight."""
WINNER, WORSE, BETTER, TOO_FEW = "the winner", "worse", "better", "too few values"
"""How a setting that a search tried again compares with its best."""

Method = Literal["sobol", "latin_hypercube", "saltelli", "round", "confirmation"]
"""How points are chosen. The first three methods sample them, and an analysis picks the rest."""
_DIGITS = 5
"""The precision of sampled values, which are rounded to 10 ** -_DIGITS of their range or finer."""


class Range(NamedTuple):
    """The least and the greatest value. A parameter that takes whole numbers has integers."""

    low: StrictInt | float
    high: StrictInt | float
    is_log: bool = False
    """Whether its values are spread evenly in their logarithm."""

    @property
    def ends(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int)

    @property
    def middle(self) -> float:
        if self.is_log:
            middle: float = self.values_at(np.array([0.5])).item()
            return middle
        return (self.low + self.high) // 2 if self.is_whole else (self.low + self.high) / 2

    def edges_at(self, shares: Floats) -> Floats:
        """The exact places at these shares. A whole number n takes up the part from n to n + 1."""
        if self.is_log:
            return np.asarray(self.low * ((self.high + self.is_whole) / self.low) ** shares)
        return self.low + shares * (self.high - self.low + self.is_whole)

    def values_at(self, shares: Floats) -> Array:
        """The values at these shares of the way through, rounded so that they can be typed."""
        exact = self.edges_at(shares)
        if self.is_whole:
            return np.floor(exact).astype(int).clip(max=self.high)
        widths = np.full(len(exact), self.high - self.low)
        if self.is_log:
            widths = exact * math.log(self.high / self.low)
        rounded = [
            round(value, _DIGITS - math.floor(math.log10(width or 1)))
            for value, width in zip(exact.tolist(), widths.tolist(), strict=True)
        ]
        return np.array(rounded).clip(self.low, self.high)

    def shares_of(self, values: ArrayLike) -> Floats:
        """How far through the range these values lie, from 0 to 1."""
        scale: Any = np.log if self.is_log else np.asarray
        low, high = scale([self.low, self.high + self.is_whole])
        return np.asarray((scale(np.add(values, self.is_whole / 2)) - low) / (high - low or 1))

    def to_dict(self) -> dict[str, Any]:
        """The range as a study writes it, and as a cell lists it among its parameters."""
        return {"from": self.low, "to": self.high} | ({"log": True} if self.is_log else {})


class Design(BaseModel, frozen=True):
    """How the points of a cell are chosen. The runs of each point follow one another."""

    method: Method
    ranges: dict[str, Range]
    identity: str
    """A hash of whatever else decides the points. Unless that is their number, more can follow."""
    runs: int = 1
    """The number of runs of each point."""
    first_run: int = 0
    """The number of each point's first run. Designs that differ only in it are replicates."""
    points: int = 0
    """The number of points, set only for a Latin hypercube, in which every point depends on it."""
    derived: list[str] = []
    """Parameters that a model works out from those with ranges, and that therefore vary too."""
    recent_frames: int = Field(0, exclude_if=lambda frames: not frames)
    """How many frames of each run's last steps are kept. Older hashes lack it, so 0 is left out."""

    @property
    def is_sampled(self) -> bool:
        return self.method not in ("round", "confirmation")

    @property
    def varied(self) -> list[str]:
        return [*self.ranges, *self.derived]

    @property
    def middle(self) -> dict[str, float]:
        """The middle of each range, which stands for the points where one model must."""
        return {name: bounds.middle for name, bounds in self.ranges.items()}

    def as_parameters(self) -> dict[str, dict[str, Any]]:
        return {name: bounds.to_dict() for name, bounds in self.ranges.items()}

    @field_serializer("ranges")
    def _without_default_scale(self, ranges: dict[str, Range]) -> dict[str, tuple[Any, ...]]:
        """Stored runs are found by a hash of this JSON, in which a linear range is a pair."""
        return {
            name: tuple(bounds) if bounds.is_log else bounds.ends for name, bounds in ranges.items()
        }


class Analysis(BaseModel, frozen=True):
    """What an analysis asks, as a manifest records it."""

    kind: str
    """The key that asks for it, such as "fit" or "maximize"."""
    indicators: list[str]
    """The numbers that it is about. They may be a model's own results too."""
    other_indicators: list[str] = []
    """The indicators that its answer also looks at."""
    tracks: list[str] = []
    """The names of the real flights that it is about."""
    settings: dict[str, Any] = {}
    """Whatever else its kind needs in order to answer."""
    parts: dict[str, int] = {}
    """The index of each of its cells in the manifest, by the name of a candidate or a round."""
    limits: dict[str, dict[str, list[float]]] = {}
    """By part and parameter, the ends of its range beyond which the model takes no value."""


def is_listed_range(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() - {"log"} == {"from", "to"}
