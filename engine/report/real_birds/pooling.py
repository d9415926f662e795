"""Several flights together, with each flight as one observation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...indicators.registry import INDICATORS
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

    def beyond_chance(self, name: str, method: Method = "rotation") -> Estimate:
        """The mean of each flight's difference from its own null."""
        differences = [
            null.observed - null.null
            for flight in self.flights
            if not np.isnan((null := flight.null(name, method)).p)
        ]
        return estimate(np.array(differences))
