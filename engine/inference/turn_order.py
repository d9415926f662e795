"""The order in which birds turn, with an interval for each bird's mean delay."""

import numpy as np

from ..core.run import Run
from ..indicators.delays import longest_lag, turn_delay_within
from ..support.arrays import Floats, mean_of_known
from ..support.statistics import Estimate
from ..support.time_series import margin_from_blocks

_MOST_PARTS = 5
_SHORTEST_PART = 10  # in longest lags


def turn_order(run: Run, delays: Floats) -> dict[int, Estimate]:
    """By bird, the first to turn first. `delays` is the run's `turn_delay`.

    The interval comes from the delays in separate parts of the flight. `runs` counts the partners.
    """
    means, frames = mean_of_known(delays, 1), run.with_birds(2)
    count = min(_MOST_PARTS, len(frames) // max(1, _SHORTEST_PART * longest_lag(run)))
    parts = np.array_split(frames, count) if count and not np.isnan(means).all() else []
    in_parts = np.reshape(
        [mean_of_known(turn_delay_within(run, slice(one[0], one[-1] + 1)), 1) for one in parts],
        (len(parts), len(means)),
    )
    order, longest = {}, longest_lag(run) * run.setup.interval
    for bird in np.argsort(-means, kind="stable"):
        if partners := int((~np.isnan(delays[bird])).sum()):
            mean, margin = float(means[bird]), margin_from_blocks(in_parts[:, bird])
            delay = Estimate(partners, mean, np.nan, mean - margin, mean + margin)
            order[int(bird)] = delay.within((-longest, longest))
    return order
