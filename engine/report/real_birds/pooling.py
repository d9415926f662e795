"""Several flights together, with each flight as one observation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...core.run import Run
from ...indicators.registry import INDICATORS
from ...inference.contrasts import Contrast, contrast
from ...inference.null_models import Method
from ...support.arrays import Array
from ...support.statistics import Estimate, estimate
from ...tracks.projection import in_degrees
from .flights import Flight

_SHARED_BY_CHANCE = 0.01  # as a share of a flight's hashes


class Pool(NamedTuple):
    title: str
    file: str
    flights: Sequence[Flight]

    def mean(self, name: str) -> Estimate:
        means = [flight.mean(name).mean for flight in self.flights]
        birds = max(flight.frames.birds for flight in self.flights)
        return estimate(np.array(means)).within(INDICATORS[name].bounds(birds))

    def beyond_chance(self, name: str, method: Method = "rotation") -> Contrast:
        """Each flight is paired with its own null."""
        nulls = [
            null for flight in self.flights if not np.isnan((null := flight.null(name, method)).p)
        ]
        observed, by_chance = np.reshape([null[:2] for null in nulls], (-1, 2)).T
        return contrast(observed, by_chance, is_paired=True)


def distinct_flights(flights: Sequence[Flight]) -> list[Flight]:
    """Of flights that share fixes, as one file read in two winds does, only the longest counts."""
    if len(flights) == 1:
        return list(flights)
    hashes = [_position_hashes(flight.run) for flight in flights]
    counted: list[int] = []
    for index in sorted(range(len(flights)), key=lambda index: -len(hashes[index])):
        shared = sum(
            np.isin(hashes[index], hashes[other], assume_unique=True).sum() for other in counted
        )
        if shared <= _SHARED_BY_CHANCE * len(hashes[index]):
            counted.append(index)
    return [flights[index] for index in sorted(counted)]


def _position_hashes(run: Run) -> Array:
    """Hashes of pairs of positions, which no name, wind, period or scale changes.

    A bird's steps are kept in a copy with fewer birds, and pairs of birds in one with fewer frames.
    """
    assert run.setup.observation
    x, y = run.x, run.y
    if middle := run.setup.observation.middle:
        x, y = (degrees.round(9) for degrees in in_degrees(middle, x, y))
    places = x + 1j * y
    across = np.sort(places, axis=0)
    with np.errstate(all="ignore"):
        ratios = np.r_[(places[:, 1:] / places[:, :-1]).ravel(), (across[1:] / across[:-1]).ravel()]
    ratios = ratios[np.isfinite(ratios) & (ratios.imag != 0)]
    parts = pd.DataFrame({"real": ratios.real, "imaginary": np.abs(ratios.imag)}).round(13)
    return np.unique(pd.util.hash_pandas_object(parts, index=False))
