"""How the parameters of later groups of flights differ from those of the first."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...inference.abc import QUANTILES, quantiles
from ...support.arrays import Floats
from ...support.statistics import ALPHA
from .verdicts import Fit, FittedCandidate


class Difference(NamedTuple):
    first: FittedCandidate
    later: FittedCandidate
    parameter: str

    @property
    def draws(self) -> Floats:
        """The groups are independent, so each draw of one goes with each of the other."""
        first, later = (group.draws(self.parameter) for group in (self.first, self.later))
        return np.subtract.outer(later, first).ravel()

    @property
    def estimate(self) -> Floats:
        return quantiles(self.draws)

    def is_clear(self, comparisons: int) -> bool:
        """Whether its 95% interval excludes 0, after Bonferroni's correction for so many.

        The draws are too few to show so far a tail, so the 90% interval is stretched as a normal
        one would be.
        """
        low, median, high = self.estimate
        normal = NormalDist()
        stretch = normal.inv_cdf(ALPHA / 2 / comparisons) / normal.inv_cdf(QUANTILES[0])
        return bool(median + stretch * (low - median) > 0 or median + stretch * (high - median) < 0)


def differences(fits: Mapping[str, Fit], candidate: str) -> dict[str, list[Difference]]:
    """For each later group, the difference in each of a candidate's parameters."""
    fitted = {group: fit.candidate(candidate) for group, fit in fits.items()}
    first = fitted.pop(next(iter(fitted)))
    return {
        group: [Difference(first, later, parameter) for parameter in first.ranges]
        for group, later in fitted.items()
    }


def common_candidate(fits: Mapping[str, Fit]) -> str | None:
    """The most probable of the candidates that can explain every group, if there is one."""

    def probability(name: str) -> float:
        return sum(fit.candidate(name).posterior.probability for fit in fits.values())

    explaining = [{candidate.name for candidate in fit.explaining} for fit in fits.values()]
    return max(sorted(set.intersection(*explaining)), key=probability, default=None)
