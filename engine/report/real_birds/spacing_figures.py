"""Where real and simulated birds fly with respect to the bird that they follow."""

import math
import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...indicators.kernels.shapes import FORMATIONS
from ...store.results import Results
from ..contents import Sheet
from ..frame_samples import FrameSample
from .mix import stacked_shares
from .style import BLUE, GREY, RED, say_missing

OPTIMUM = math.pi / 4
"""In wingspans, how far apart the tip vortices are. A wing tip is best placed on one."""
_BEST_ACROSS = (1 + OPTIMUM) / 2
_BIN = 0.1


def _title(sample: FrameSample) -> str:
    return "\n".join([*textwrap.wrap(sample.title, 36), *textwrap.wrap(sample.lengths, 40)])


def _sheet(draw: partial[None], every: Sequence[FrameSample], height: float) -> Sheet:
    panels = {str(index + 1): partial(draw, one) for index, one in enumerate(every)}
    return Sheet({**panels}, max(2, min(3, len(every))), height)


def _region(sample: FrameSample) -> tuple[float, float]:
    space = sample.frames.space
    return space.reach / space.wingspan, space.region_depth / space.wingspan


def bird_ahead(every: Sequence[FrameSample], results: Results) -> Sheet:
    reach, depth = np.max(list(map(_region, every)), axis=0)
    return _sheet(partial(_map, reach, depth), every, 3.4)


def _map(reach: float, depth: float, sample: FrameSample, axes: Axes) -> None:
    axes.set_title(_title(sample), fontsize=7.5)
    if not len(sample.links[0]):
        say_missing(axes, "No bird follows another.")
        return
    size = max(_BIN, max(reach, depth) / 50)
    half = np.arange(size / 2, reach + size, size)
    bins = np.r_[-half[::-1], half], np.arange(0, depth + size, size)
    axes.hist2d(*sample.links, bins, cmap="Blues", norm=PowerNorm(0.7, 0), rasterized=True)
    side, deep = _region(sample)
    axes.add_patch(Rectangle((-side, 0), 2 * side, deep, fill=False, color=GREY, label="Region"))
    axes.vlines(
        [-_BEST_ACROSS, _BEST_ACROSS], 0, depth, RED, "dashed", label="Optimum", linewidth=0.7
    )
    axes.plot([-0.5, 0, 0.5], [0, 0, 0], "ko-", markevery=[1], linewidth=2)
    axes.set(xlabel="To the right (wingspans)", ylabel="Ahead (wingspans)", aspect="equal")
    axes.set(xlim=(-reach - 0.2, reach + 0.2), ylim=(-0.2, depth + 0.2))


def tip_spacing(every: Sequence[FrameSample], results: Results) -> Sheet:
    return _sheet(partial(_histogram, max(_region(one)[0] for one in every)), every, 2.1)


def _histogram(reach: float, sample: FrameSample, axes: Axes) -> None:
    axes.set_title(_title(sample), fontsize=7.5)
    tips = np.abs(sample.links[0]) - 1
    if not len(tips):
        say_missing(axes, "No bird follows another.")
        return
    weights = np.full(len(tips), 100 / len(tips))
    axes.hist(tips, 30, range=(-1, reach - 1), weights=weights, color=BLUE)
    axes.axvline(_BEST_ACROSS - 1, color=RED, linestyle="--", linewidth=0.7, label="Optimum")
    axes.set(xlabel="Wing-tip spacing (wingspans)", ylabel="Followers (%)")


def formations(every: Sequence[FrameSample], results: Results) -> Figure:
    shares = {
        name: [one.formations[name] / max(1, len(one.frames)) for one in every]
        for name in FORMATIONS
        if any(one.formations[name] for one in every)
    }
    labels = [f"{one.title}\n{one.lengths}" for one in every]
    return stacked_shares(labels, shares, "Share of frames, or of simulated runs")
