"""False alarms and coverage, on real runs dealt at random: python -m tests.benchmarks.contrasts"""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np

import flocktui
from flocktui.engine.inference.contrasts import contrast
from tests.benchmarks.measuring import heading, row
from tests.engine.report.noise import DESIGNS, false_alarms

POOL, SEEDS = 10_000, 400


def pool(**parameters):
    runs = flocktui.simulate(birds=15, runs=POOL, trajectories=0, cores=2, **parameters)
    return {name: one.values for name, one in runs.items() if one.dims == ("run",)}


def dealt_from(columns):
    def draw(rng, start):
        rows = rng.integers(POOL, size=start.shape[1])
        return {name: column[rows] for name, column in columns.items()}

    return draw


def coverage(ours, theirs, runs):
    rows = np.random.default_rng(0).integers(POOL, size=(2000, runs))
    truth = np.nanmean(ours.astype(float) - theirs)
    found = (contrast(ours[own], theirs[own], is_paired=True).difference for own in rows)
    return np.mean([one.low <= truth <= one.high for one in found])


if __name__ == "__main__":
    visible, nearest, narrow = pool(), pool(gap_choice="nearest"), pool(search_angle=178)
    heading(f"Of {SEEDS} studies whose cells are all alike, the share that report an effect")
    with tempfile.TemporaryDirectory() as folder:
        for design, runs in product(DESIGNS, (4, 30)):
            share = false_alarms(Path(folder), design, runs, SEEDS, dealt_from(narrow))
            row(f"A {design} of {runs} runs a cell", f"{share:.1%}", "at most 5%", share <= 0.07)
    heading("The coverage of compare, between the two gap rules")
    for one in (visible, nearest):
        one["share_v"] = one["formation"] == "v"
    for name, runs in product(("opening_angle", "stabilization_time", "share_v"), (10, 30, 200)):
        share = coverage(nearest[name], visible[name], runs)
        row(f"{name}, {runs} runs", f"{share:.1%}", "95%", share >= 0.93)
