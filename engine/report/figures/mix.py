"""The mix of formations in any sweep."""

import math
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...estimates import Estimate, estimate
from ...measures.indicators import FORMATIONS
from ...store.manifest import Cell
from ..results import Results
from ..wording import formation_name, setting
from .grid import Grid
from .style import legend_below, panels

# Paul Tol's muted colours, which survive colour blindness. Each has a readable colour for text.
_COLOURS = {
    "v": ("#332288", "white"),
    "j": ("#88CCEE", "black"),
    "echelon": ("#44AA99", "black"),
    "branched": ("#117733", "white"),
    "w": ("#DDCC77", "black"),
    "inverted_v": ("#882255", "white"),
    "compound": ("#CC6677", "black"),
    "split": ("#DDDDDD", "black"),
    "cluster": ("#999933", "black"),
}
_MOST_BARS = 30


def formations(results: Results, name: str) -> Figure:
    sweep = results.manifest.sweeps[name]
    cells = [results.manifest.cells[index] for index in sweep.cells]

    def share(formation: str, cell: Cell) -> Estimate:
        counts = results.summary(cell, sweep.runs).formations
        return estimate(np.arange(counts.total()) < counts[formation])

    found = [key for key in FORMATIONS if any(share(key, cell).mean > 0 for cell in cells)]
    if len(cells) > _MOST_BARS:
        grid = Grid(results.manifest, name)
        figure, axes = panels(len(found), 2, 2.3)
        for one, key in zip(axes, found, strict=True):
            grid.plot(one, formation_name(key), partial(share, key), percent=True)
            for image in one.images:
                image.set_clim(0, 1)
        legend_below(figure, axes)
        return figure

    cells = [cell for cell in cells if not math.isnan(share(FORMATIONS[0], cell).mean)]
    figure, (bars,) = panels(1, 1, 0.9 + 0.25 * len(cells))
    left = np.zeros(len(cells))
    for key in found:
        shares, (colour, ink) = np.array([share(key, cell).mean for cell in cells]), _COLOURS[key]
        drawn = bars.barh(
            range(len(cells)),
            shares,
            left=left,
            color=colour,
            edgecolor="white",
            linewidth=0.5,
            label=formation_name(key),
        )
        bars.bar_label(
            drawn,
            [_words(key, value) for value in shares],
            label_type="center",
            color=ink,
            fontsize=6.5,
        )
        left += shares
    keys = list(sweep.dimensions) or ["model"]
    bars.set_yticks(
        range(len(cells)), [", ".join(setting(cell.model, key) for key in keys) for cell in cells]
    )
    bars.set(xlim=(0, 1), ylim=(len(cells) - 0.5, -0.5), xlabel="Share of runs")
    bars.xaxis.set_major_formatter(PercentFormatter(1))
    legend_below(figure, [bars])
    return figure


def _words(formation: str, share: float) -> str:
    """As much as fits in a bar."""
    options = f"{formation_name(formation)} {share:.0%}", formation_name(formation), ""
    return next((words for words in options if 0.011 * (len(words) + 1) <= share), "")
