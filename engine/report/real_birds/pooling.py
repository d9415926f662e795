"""Several flights together, with each flight as one observation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...indicators.registry import INDICATORS
from ...inference.contrasts import Contrast, contrast
from ...inference.null_models import Method
from ...support.statistics import Estimate, estimate
from .flights import Flight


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
