"""Figures of the induced drag that a formation saves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...core.wake import pair_interference
from ...core.wording import cell_name
from ...indicators.field_savings import FIELD_SAVINGS
from ...report.figures.style import BLUE, GREY, INK, ORANGE, PALE, SERIES, SKY, margins, panels
from ...store.results import Results
from ...support.arrays import Floats
from ..cells import large, small, variable_of

SAVINGS = [large(), large(25, 170), small(), small(25, 170), small(clearance=0)]


def downwash(z: Floats) -> Floats:
    """g(z): the air's downward speed far behind a wing, z half-spans from its centre line."""
    beyond = np.abs(z) > 1
    flow = np.ones_like(z)
    flow[beyond] -= np.abs(z[beyond]) / np.sqrt(z[beyond] ** 2 - 1)
    return flow


def air_flow(results: Results) -> Figure:
    figure, (axes,) = panels(1, 1, 2.7, 4.8)
    across = np.linspace(-1.5, 1.5, 1200)
    flow = -downwash(2 * across)
    axes.fill_between(across, flow, where=list(flow > 0), color=SKY, alpha=0.5, lw=0)
    axes.fill_between(across, flow, where=list(flow < 0), color=ORANGE, alpha=0.5, lw=0)
    axes.plot(across, flow, color=INK, linewidth=0.9)
    axes.plot(
        [-0.5, 0, 0.5], [0, 0, 0], "o-", color=INK, linewidth=2.5, markersize=6, markevery=[1]
    )
    axes.text(0, -0.55, "downwash", ha="center", va="center")
    for side in (-1, 1):
        axes.text(side * 0.9, 0.6, "upwash", ha="center")
    axes.set(
        xlabel="Distance from the centre line (wingspans)",
        ylabel="Upward flow (downwash = −1)",
        ylim=(-1.3, 2.5),
    )
    return figure


def saving_by_gap(results: Results) -> Figure:
    figure, (axes,) = panels(1, 1, 3, 5.6)
    gaps = np.linspace(-0.4, 1, 141)
    for birds, (colour, _), dashes in zip((25, 9, 3), SERIES, ("-", "--", "-."), strict=False):
        savings = [
            -2
            / birds
            * sum(
                (birds - apart) * pair_interference(apart * (1 + gap), 0)
                for apart in range(1, birds)
            )
            for gap in gaps
        ]
        axes.plot(gaps, savings, dashes, color=colour, label=f"{birds} birds")
    model = results.cell(large()).parameters
    axes.axvline(
        model["optimal_spacing"] / model["wingspan"],
        color=GREY,
        linewidth=0.7,
        label="λ of large birds",
    )
    axes.set(
        xlabel="Wing-tip gap (wingspans; negative is overlap)",
        ylabel=variable_of("drag_saving").label,
        ylim=(0, 1),
        xlim=(-0.4, 1),
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _mark_field_estimates(axes)
    axes.legend()
    return figure


def _mark_field_estimates(axes: Axes) -> None:
    for source, saving in FIELD_SAVINGS.items():
        axes.axhline(saving, color=GREY, linestyle=":", linewidth=0.7)
        axes.text(
            1.01,
            saving,
            source.split(" (")[0],
            color=GREY,
            fontsize=7,
            va="center",
            transform=axes.get_yaxis_transform(),
        )


def savings(results: Results) -> Figure:
    cells = list(filter(None, map(results.find, SAVINGS)))
    means = [results.summary(cell).mean("drag_saving") for cell in cells]
    figure, (axes,) = panels(1, 1, 0.6 + 0.27 * (len(cells) + len(FIELD_SAVINGS)), 6)
    ours = axes.barh(
        [cell_name(cell.setup) for cell in cells],
        [mean.mean for mean in means],
        xerr=margins(means),
        color=BLUE,
        error_kw={"lw": 0.8, "capsize": 2},
    )
    theirs = axes.barh(
        [f"From photographs: {name}" for name in FIELD_SAVINGS],
        list(FIELD_SAVINGS.values()),
        color=PALE,
    )
    for bars in (ours, theirs):
        axes.bar_label(bars, fmt="{:.0%}", padding=3)
    axes.axvline(0, color=INK, linewidth=0.6)
    axes.set_yticks(axes.get_yticks(), [label.get_text() for label in axes.get_yticklabels()])
    axes.invert_yaxis()
    axes.margins(x=0.15)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Induced drag saved (for geese: induced power)")
    return figure
