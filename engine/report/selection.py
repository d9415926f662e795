"""Which of a sweep's numbers its study asked about, and which of those vary at all."""

from typing import NamedTuple

import numpy as np

from ..core.variables import SETTLING, Variables, merge_variables
from ..indicators.registry import INDICATORS
from ..store.results import Results
from ..support.statistics import ROUNDING, Moments


class Selection(NamedTuple):
    varying: Variables
    """The numbers that vary, with the study's own concerns first."""
    constant: Variables
    """The numbers with one value in every run that has any."""
    mixed: Variables
    """The numbers that its cells give in different units, and that so cannot be compared."""


def select(results: Results, sweep: str) -> Selection:
    manifest, cells = results.manifest, results.cells_of(sweep)
    runs, named = manifest.sweeps[sweep].runs, manifest.named_indicators
    summaries = [results.summary(cell, runs) for cell in cells]
    every = merge_variables(summary.variables for summary in summaries)
    # One that only repeats another is of no interest, unless the study names it.
    wanted = [
        *results.informative_variables(cells, runs),
        *(name for name in named if name in every),
    ]
    wanted = [name for name in wanted if not named or name in named or name not in SETTLING]
    if any(summary.formations for summary in summaries):
        wanted.append("share_v")
    selection = Selection({}, {}, {})
    for name in sorted(dict.fromkeys(wanted), key=lambda name: _rank(name, named)):
        if known := [
            summary.moments[name]
            for summary in summaries
            if name in summary.moments and summary.moments[name].runs
        ]:
            if every[name].has_mixed_units:
                selection.mixed[name] = every[name]
            else:
                (selection.constant if _is_constant(known) else selection.varying)[name] = every[
                    name
                ]
    return selection


def _rank(name: str, named: list[str]) -> int:
    """A sort key: the named numbers, a user's or a model's own, the share of Vs, then the rest."""
    typed = "formation" if name == "share_v" and name not in named else name
    if typed in named:
        return named.index(typed) - len(named)
    is_built_in = name in SETTLING or (name in INDICATORS and not INDICATORS[name].location)
    return is_built_in * (1 + (name != "share_v") + (name in SETTLING))


def _is_constant(moments: list[Moments]) -> bool:
    means = np.array([of_cell.mean for of_cell in moments])
    spread = max(np.ptp(means), *(of_cell.sd if of_cell.runs > 1 else 0 for of_cell in moments))
    return bool(spread <= ROUNDING * np.abs(means).max())
