"""How right the default fit is for fresh flights: python -m tests.benchmarks.fit_calibration

Each flight goes through a file and `read_tracks`. An argument replaces the 400 flights of a row.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from flocktui.engine.analyses.fit.groups import Difference
from tests.benchmarks.measuring import heading
from tests.engine.analyses.tracked import Tracker, drawn_truth, fitted_together, scores, tracked

BIRDS, RULES = 15, ("upwash", "view")
ROWS = {
    "0.05 m": Tracker(0.05),
    "0.15 m": Tracker(0.15),
    "0.5 m": Tracker(0.5),
    "1 m": Tracker(1),
    "0.05 m, 1 m/s of wind": Tracker(wind=1),
    "0.05 m, two birds unseen": Tracker(unseen=2),
    "0.05 m, stated": Tracker(is_stated=True),
    "0.05 m, 1.5 m in height": Tracker(height_error=1.5),
    "0.15 m, smoothed": Tracker(0.15, smoothing=5),
    "0.15 m, for 100 s": Tracker(0.15, frames=1000),
}


def fresh(candidate, truths, tracker, rng, flights=1):
    with tempfile.TemporaryDirectory() as folder:
        flight = partial(tracked, Path(folder, "flock.csv"), candidate)
        return [[flight(truth, BIRDS, tracker, rng) for _ in range(flights)] for truth in truths]


def row(count, seed, tracker, candidates=RULES, flights=1):
    rng = np.random.default_rng(seed)
    truths = {name: [drawn_truth(name, rng) for _ in range(count)] for name in candidates}
    cases = [case for name in truths for case in fresh(name, truths[name], tracker, rng, flights)]
    fits = fitted_together(cases)
    return pd.DataFrame(
        {
            name: scores(name, truths[name], fits[index * count : (index + 1) * count])
            for index, name in enumerate(candidates)
        }
    ).T


def claimed_differences(count, change):
    """How often two groups of two flights are said to differ, if the later's spacing changes."""
    rng, tracker = np.random.default_rng([99, abs(change)]), Tracker(0.1, is_stated=True)
    first = [
        drawn_truth("upwash", rng) | {"optimal_spacing": rng.uniform(-10, 0)} for _ in range(count)
    ]
    later = [truth | {"optimal_spacing": truth["optimal_spacing"] + change} for truth in first]
    fits = [
        fit["upwash"] for fit in fitted_together(fresh("upwash", first + later, tracker, rng, 2))
    ]
    claims = pd.DataFrame(
        {
            name: np.sign(difference.estimate[1]) * difference.is_clear(len(pair[0].ranges))
            for name in pair[0].ranges
            for difference in [Difference(*pair, name)]
        }
        for pair in zip(fits[:count], fits[count:], strict=True)
    )
    spacing = claims.pop("optimal_spacing")
    return {
        "spacing is larger": (spacing > 0).mean(),
        "spacing is smaller": (spacing < 0).mean(),
        "another differs": claims.any(axis=1).mean(),
        "any differs": (claims.any(axis=1) | (spacing != 0)).mean(),
    }


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 400
    with ProcessPoolExecutor() as pool:
        rows = {
            name: pool.submit(row, count, seed, tracker)
            for seed, (name, tracker) in enumerate(ROWS.items())
        }
        rows["0.15 m, no rule"] = pool.submit(row, count, 20, Tracker(0.15), ["scatter"])
        rows["0.15 m, four flights"] = pool.submit(row, count // 2, 21, Tracker(0.15), flights=4)
        changes = {px: pool.submit(claimed_differences, count // 2, px) for px in (0, 10, -10)}
        heading(f"{count} flights of each candidate, or half as many sets of four")
        print(pd.concat({name: job.result() for name, job in rows.items()}).round(3).to_string())
        heading(f"{count // 2} pairs of groups, by the true change of optimal_spacing in px")
        print(
            pd.DataFrame({px: job.result() for px, job in changes.items()}).T.round(3).to_string()
        )
