"""The picture with which a report opens."""

import textwrap

from matplotlib.figure import Figure

from ...core.labels import varying
from ...core.wording import setting, shortened
from ...indicators.kernels.shapes import formation_title
from ...store.results import Results
from ...support.inputs import counted
from .birds import Still, gallery, still_of

_LETTERS = 24


def typical(results: Results) -> Figure:
    """A run of each cell."""
    cells = results.manifest.cells
    names = varying([cell.setup for cell in cells]) or ["model", "birds"]
    stills: list[Still | str] = []
    for cell in cells:
        commonest = results.summary(cell).formations.most_common(1)
        run = next(
            results.runs_where(cell, formation=commonest[0][0])
            if commonest
            else results.runs_where(cell)
        )
        sampled = cell.design.ranges if cell.design else {}
        settings = [
            setting(run.setup, name)
            for name in dict.fromkeys([*names, *sampled])
            if name in cell.parameters
        ]
        parts = [
            shortened(words, _LETTERS).replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
            for words in settings
        ]
        where = textwrap.wrap(", ".join(parts), _LETTERS + 1, max_lines=3, placeholder=" …")
        what = [
            f"{formation_title(name)} ({count:,} of {counted(cell.runs, 'run')})"
            for name, count in commonest
        ]
        still = still_of("\n".join([*where, *what]), run)
        stills.append(still if len(still.x) else "No bird is left at the end.")
    return gallery(stills, len(stills), 2.4 * max(1.6, len(stills)), one_scale=False)[0]
