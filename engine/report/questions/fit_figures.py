"""The figures of a fit."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...core.run import Run
from ...core.wording import axis_name, shortened
from ...indicators.kernels.shapes import formation_title
from ...inference.fits import Candidate, Fit
from ...inference.rejection import QUANTILES
from ...store.results import Results
from ..contents import PanelGrid
from ..figures.birds import Still, gallery, still_of
from ..figures.style import BLUE, GREY, INK, ORANGE, SKY, legible, ticks_for

_LONGEST_NAME, _BARS = 16, 20


def nearest(fit: Fit, results: Results) -> Figure:
    stills: list[Still | str] = []
    if fit.flight:
        run = results.run(fit.flight, 0)
        title = f"{shortened(fit.question.tracks, _LONGEST_NAME)}\nThe real birds"
        stills.append(_in_wingspans(title, run, run.representative_frame))
    each = max(1, (4 - len(stills)) // len(fit.candidates))
    for one in fit.candidates:
        name, rows = shortened(one.name, _LONGEST_NAME), one.posterior.accepted[:each].tolist()
        for row in rows:
            shape = formation_title(str(results.column(one.cell, "formation")[row]))
            title = f"{name}\nPoint {row}{f', {shape}' if shape else ''}"
            stills.append(_in_wingspans(title, results.stored(one.cell).final_state(row)))
        stills += [] if rows else [f"No run of {name}\nis complete."]
    return gallery(stills, min(4, max(2, len(stills))))[0]


def _in_wingspans(title: str, run: Run, time: int = -1) -> Still | str:
    still = still_of(title, run, time)
    if not len(still.x):
        return "No bird is left at the end."
    wingspan = still.space.wingspan
    x, y = ((axis - axis.mean()) / wingspan for axis in (still.x, still.y))
    z = None if still.z is None else still.z / wingspan
    return still._replace(space=still.space.with_wingspan(1), x=x, y=y, z=z, unit="wingspans")


def estimates(fit: Fit) -> PanelGrid:
    panels = {
        f"{one.name}-{key}": partial(_accepted, one, key)
        for one in fit.explaining
        for key in one.ranges
    }
    return PanelGrid(panels, 3, 1.8)


def _accepted(one: Candidate, key: str, axes: Axes) -> None:
    (least, most), (low, median, high) = one.ranges[key], one.estimate(key)
    is_whole = isinstance(least, int)
    bars = min(_BARS, int(most - least) + 1) if is_whole else _BARS
    ends = least - is_whole / 2, most + is_whole / 2
    axes.axvspan(low, high, color=SKY, alpha=0.2, linewidth=0, label="90% interval")
    axes.hist(one.accepted.points[key], bars, range=ends, color=BLUE)
    axes.axvline(median, color=INK, linewidth=1, label="Median")
    default = one.cell.setup.describe(key).default
    if isinstance(default, int | float):
        axes.axvline(default, color=ORANGE, linestyle="--", label="The model's default")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set(title=one.name, xlabel=axis_name(one.cell.setup, key), ylabel="Accepted runs")


def indicators(fit: Fit, names: list[str]) -> PanelGrid:
    panels = {name: partial(_against_observed, fit, name) for name in names}
    return PanelGrid(panels, 3, 0.8 + 0.22 * max(2, len(fit.candidates)))


def _against_observed(fit: Fit, name: str, axes: Axes) -> None:
    variable, is_share = fit.variables[name], fit.is_share(name)
    for row, one in enumerate(fit.candidates):
        if len(values := one.known_values(name)):
            low, middle, high = [values.mean()] * 3 if is_share else np.quantile(values, QUANTILES)
            colour, marker, label = (
                (GREY, "s", "Cannot explain") if one.objections else (BLUE, "o", "Can explain")
            )
            axes.plot([low, high], [row, row], color=colour)
            axes.plot(middle, row, marker, color=colour, label=label)
    if name in fit.observed:
        axes.axvline(
            fit.observed[name], color=ORANGE, label="The real birds" if fit.flight else "Published"
        )
    if published := fit.question.published.get(name):
        axes.axvspan(
            published.mean - published.sd,
            published.mean + published.sd,
            color=ORANGE,
            alpha=0.15,
            linewidth=0,
        )
    labels = [shortened(one.name, _LONGEST_NAME) for one in fit.candidates]
    axes.set_yticks(range(len(labels)), labels)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(ticks_for(variable.format))
    label = variable.label.replace("Share of frames:", "Share:").replace("Share of runs:", "Share:")
    axes.set(xlabel=label, xlim=legible(*axes.get_xlim()), ylim=(len(labels) - 0.5, -0.5))
