"""Studies whose indicators are random, so that no parameter has an effect but a planted one."""

import numpy as np

from flocktui.engine.core.variables import SETTLING
from flocktui.engine.indicators.registry import INDICATORS
from flocktui.engine.indicators.summary import Values
from flocktui.engine.report.answers import Answers
from flocktui.engine.simulation.points import sampled_runs
from flocktui.engine.store.results import Results
from tests.studies import study_from

DESIGNS = {
    "line": "memory: [0, 0.4, 0.8]",
    "grid": "memory: {from: 0, to: 0.8, count: 9}, birds: [5, 9], "
    "gap_choice: [nearest_visible, nearest]",
    "sample": "sample: {points: 32, ranges: {memory: {from: 0, to: 0.8}, birds: {from: 5, to: 9}}}",
}


def random_columns(rng, start):
    """Half of each value's variance comes with its start."""
    z = (start + rng.normal(size=start.shape)) / np.sqrt(2)
    return {
        "formation": np.where(z[0] > 0, "v", "j"),
        "compactness": 10 + z[1],
        "segment_distance": np.exp(z[2]),
        "leaders": 1.0 + (z[3] > 1.5),
        "segments": np.round(3 + z[4]).clip(0),
        "opening_angle": np.where(z[0] > 0, 100 + 9 * z[5], np.nan),
        "depth": (z[6] > 0) + 0.1 * z[6] + 1,
    }


def results_of_noise(folder, design, runs, draw=random_columns):
    """A function of a seed and an effect."""
    manifest = study_from(folder, f"runs: {runs}\nsweeps: {{a: {{{DESIGNS[design]}}}}}")

    def results(seed, effect=lambda parameters: 0):
        rng, starts, values = np.random.default_rng(seed), {}, {}
        for cell in manifest.cells:
            points = sampled_runs(cell.design, cell.seed, range(cell.runs)) if cell.design else {}
            start = starts.setdefault(cell.setup.birds, rng.normal(size=(7, cell.runs)))
            columns = draw(rng, start)
            columns["compactness"] = columns["compactness"] + effect(cell.parameters | points)
            variables = {name: SETTLING.get(name) or INDICATORS[name].variable for name in columns}
            values[id(cell)] = Values(columns, variables, points)
        made = Results(folder, manifest)
        made.values = lambda cell, runs=None: values[id(cell)][:runs]
        return made

    return results


def false_alarms(folder, design, runs, seeds, draw=random_columns):
    results = results_of_noise(folder, design, runs, draw)
    return np.mean(
        [any(one.is_clear for one in Answers(results(seed)).effects) for seed in range(seeds)]
    )
