"""The picture with which a report opens."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from ...core.labels import varying
from ...indicators.kernels.shapes import formation_title
from ...store.manifest import Cell
from ...store.results import Results
from ..wording import setting
from .birds import Still, gallery, still_of

_SHOWN = 3


def typical(results: Results) -> Figure:
    """Of the cells with the most and the fewest Vs, or birds in lines, and of one between."""

    def rank(cell: Cell) -> tuple[float, ...]:
        means = (results.summary(cell).mean(name).mean for name in ("share_v", "line_share"))
        return tuple(-np.nan_to_num(mean, nan=-1) for mean in means)

    cells = sorted(results.manifest.simulated, key=rank)
    indices = np.unique(np.linspace(0, len(cells) - 1, _SHOWN).round().astype(int))
    return typical_of([cells[index] for index in indices], results)


def typical_of(cells: Sequence[Cell], results: Results) -> Figure:
    names = varying([cell.setup for cell in cells]) or ["model", "birds"]
    stills: list[Still | str] = []
    for cell in cells:
        commonest = results.summary(cell).formations.most_common(1)
        run = next(
            results.runs_where(cell, formation=commonest[0][0])
            if commonest
            else results.runs_where(cell)
        )
        where = ", ".join(
            setting(cell.setup, name).replace(" ", "\N{NO-BREAK SPACE}")
            for name in names
            if name in cell.parameters
        )
        what = [
            f"{formation_title(name)} ({count / cell.runs:.0%} of runs)"
            for name, count in commonest
        ]
        still = still_of("\n".join([*textwrap.wrap(where, 30), *what]), run)
        stills.append(still if len(still.x) else "No bird is left at the end.")
    return gallery(stills, len(stills), 2.4 * max(1.6, len(stills)), one_scale=False)[0]
