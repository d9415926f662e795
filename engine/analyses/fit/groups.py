"""How the parameters of later groups of flights differ from those of the first."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...inference.abc import quantiles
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
        """Whether its sign is beyond doubt, with Bonferroni's correction for so many."""
        doubt = min(np.mean(self.draws <= 0), np.mean(self.draws >= 0))
        return bool(doubt < ALPHA / 2 / comparisons)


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
