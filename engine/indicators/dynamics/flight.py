"""The measures of dynamics of one flight, which share one calculation."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.run import Run, once_per_run
from ...core.units import metres_in
from ...support.statistics import Estimate
from . import guards
from .blocks import blocks_of
from .links import MARGIN, Links, frames_in_a_bin, links_of
from .measures import MEASURES, margins, measures


@dataclass(frozen=True, eq=False)
class Dynamics:
    values: dict[str, float]
    """Each measure. It is NaN where there is a reason."""
    reasons: dict[str, str]
    """Why a measure has no value, by its name."""
    links: Links | None = None
    frames: int = 0
    """The frames in the blocks that have links."""
    block_seconds: float = math.nan
    bin_seconds: float = math.nan

    @classmethod
    def without_values(cls, reason: str) -> "Dynamics":
        return cls(dict.fromkeys(MEASURES, math.nan), dict.fromkeys(MEASURES, reason))

    def estimate(self, name: str) -> Estimate:
        """A measure with its 95% interval, if that can be told. `runs` counts the frames."""
        if self.links is None or name in self.reasons:
            return Estimate(0, *[math.nan] * 4)
        value, margin = self.values[name], self._margins[name]
        estimate = Estimate(self.frames, value, math.nan, value - margin, value + margin)
        return estimate.within((-math.inf if name == "follow_lag" else 0, math.inf))

    @cached_property
    def _margins(self) -> dict[str, float]:
        assert self.links
        return margins(self.links, self.bin_seconds)


@once_per_run
def dynamics_of(run: Run) -> Dynamics:
    setup = run.setup
    if reason := guards.why_unmeasurable(setup):
        return Dynamics.without_values(reason)
    interval = setup.seconds_per_frame or math.nan
    blocks = blocks_of(run, interval)
    if not len(blocks.starts):
        return Dynamics.without_values(guards.TOO_SHORT)
    wind = complex(*setup.observation.wind or ()) if setup.observation else 0
    links = links_of(run, blocks, interval, wind / metres_in(setup.wingspan))
    if not len(links.terms):
        return Dynamics.without_values(guards.NO_LINKS)
    block_seconds, bin_seconds = blocks.frames * interval, frames_in_a_bin(interval) * interval
    columns = measures(links.terms.mean(axis=(0, 1))[None], bin_seconds)
    values, reasons = {name: float(column[0]) for name, column in columns.items()}, dict[str, str]()
    for names, reason in guards.doubts(setup, links, values, block_seconds - 2 * MARGIN):
        reasons = dict.fromkeys(names, reason) | reasons
    values |= dict.fromkeys(reasons, np.nan)
    frames = blocks.frames * len(np.unique(links.block))
    return Dynamics(values, reasons, links, frames, block_seconds, bin_seconds)
