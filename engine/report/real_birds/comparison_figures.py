"""Real flights beside their nulls, and beside simulated birds."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...core.variables import Variable, Variables
from ...core.wording import shortened
from ...indicators.dynamics.measures import MEASURES
from ...indicators.kernels.shapes import FORMATIONS, is_headline
from ...store.results import Results
from ..contents import PanelGrid
from ..figures.mix import stacked_shares
from ..figures.style import BLUE, GREY, ORANGE, PALE, legible, margins, ticks_for
from .samples import METHODS, RealFlight, Sample

_UNITS = ("runs", "frames")
_NULL_STYLES = ((-0.24, GREY, 2, "Rotated, 95% of draws"), (0.24, PALE, 3.5, "Shifted in time"))


def formations(samples: Sequence[Sample], results: Results) -> Figure:
    shares = {
        name: [sample.formations[name] / max(1, len(sample.frames)) for sample in samples]
        for name in FORMATIONS
        if any(sample.formations[name] for sample in samples)
    }
    labels = [
        f"{sample.title}\n{len(sample.frames):,} {_UNITS[isinstance(sample, RealFlight)]}; "
        f"{sample.lengths}"
        for sample in samples
    ]
    return stacked_shares(labels, shares, "Share of frames, or of simulated runs")


def indicators(samples: Sequence[Sample], variables: Variables, results: Results) -> PanelGrid:
    panels = {
        name: partial(_means, samples, name, variable)
        for name, variable in variables.items()
        if is_headline(name)
        # Alone, a measure of dynamics would only repeat its flight's own figure.
        if name not in MEASURES or _cells_with(name, samples) > 1
    }
    return PanelGrid(panels, 3, 0.65 + 0.22 * len(samples))


def _cells_with(name: str, samples: Sequence[Sample]) -> int:
    return len({id(sample.cell) for sample in samples if sample.mean(name).runs})


def _means(samples: Sequence[Sample], name: str, variable: Variable, axes: Axes) -> None:
    for row, sample in enumerate(samples):
        mean, is_real = sample.mean(name), isinstance(sample, RealFlight)
        marker, colour, label = ("o", BLUE, "Real") if is_real else ("s", ORANGE, "Simulated")
        axes.errorbar(mean.mean, row, xerr=margins([mean]), fmt=marker, color=colour, label=label)
        for method, (offset, shade, width, words) in zip(METHODS, _NULL_STYLES, strict=True):
            if isinstance(sample, RealFlight) and not np.isnan(
                (null := sample.null(name, method)).p
            ):
                ends, height = [null.null_low, null.null_high], [row + offset] * 2
                axes.plot(ends, height, "-|", color=shade, lw=width, ms=width, label=words)
    axes.set_yticks(range(len(samples)), [shortened(sample.label, 20) for sample in samples])
    axes.set(
        ylim=(len(samples) - 0.5, -0.5),
        xlim=legible(*axes.get_xlim()),
        xlabel=variable.label,
    )
    axes.xaxis.label.set_fontsize(7)
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.xaxis.set_major_formatter(ticks_for(variable.format))
