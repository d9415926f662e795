"""Where birds fly with respect to each other, beside where chance would put them."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from ...indicators.flocks import Flocks
from ...inference.neighbours import EXTENT, neighbour_density
from ...inference.null_models import NullModel, evenly_spaced
from ...store.results import Results
from ...support.arrays import Floats
from ...support.statistics import Estimate
from ..contents import PanelGrid
from ..figures.style import BLUE, INK, ORANGE, RED, margins, say_missing, series
from .samples import RealFlight, Sample

_VORTEX_SPAN = math.pi / 4
"""How far apart the tip vortices are, in wingspans. A wing tip is best placed on one."""
_BEST_ACROSS = (1 + _VORTEX_SPAN) / 2
DRAWS = 40
_BINS = 30


def neighbours(sample: Sample, results: Results) -> PanelGrid:
    model = NullModel(evenly_spaced(sample.frames, sample.frames_for_nulls))
    observed, tips = neighbour_density(model.observed), _tips(sample, model.observed)
    by_chance, null_tips = 0 * observed, 0 * tips
    for draw in model.draws("rotation", DRAWS, results.manifest.seed):
        by_chance += neighbour_density(draw) / DRAWS
        null_tips += _tips(sample, draw)
    norm = PowerNorm(0.5, 0, max(observed.max(), by_chance.max()) or 1)
    panels = {
        "observed": partial(_map, sample, "Flock mates", observed, norm, has_key=False),
        "rotated": partial(_map, sample, "Rotated at random", by_chance, norm, has_key=True),
        "tip-spacing": partial(_histogram, sample, tips, null_tips),
    }
    return PanelGrid(panels, 3, 2.35)


def _region(sample: Sample) -> tuple[float, float]:
    space = sample.frames.space
    return space.reach / space.wingspan, space.region_depth / space.wingspan


def _map(
    sample: Sample, title: str, density: Floats, norm: PowerNorm, axes: Axes, *, has_key: bool
) -> None:
    extent = (-EXTENT, EXTENT, -EXTENT, EXTENT)
    image = axes.imshow(density, "Blues", norm, origin="lower", extent=extent, interpolation="none")
    side, deep = _region(sample)
    label = "A bird follows one in here"
    axes.add_patch(
        Rectangle((-side, 0), 2 * side, deep, fill=False, color=ORANGE, lw=0.7, label=label)
    )
    axes.plot([-0.5, 0, 0.5], [0, 0, 0], "o-", color=INK, markevery=[1], markersize=2)
    axes.set(xlabel="To the right (wingspans)", ylabel="Ahead (wingspans)", title=title)
    axes.set(xlim=extent[:2], ylim=extent[2:], xticks=range(-4, 5, 2), yticks=range(-4, 5, 2))
    if has_key:
        key = axes.figure.colorbar(image, ax=axes, shrink=0.8, ticks=MaxNLocator(4))
        key.set_label("Birds per wingspan²")


def _edges(sample: Sample) -> Floats:
    return np.linspace(-1, _region(sample)[0] - 1, _BINS + 1)


def _tips(sample: Sample, batches: Iterable[Flocks]) -> Floats:
    tips = [np.abs(flocks.links["across"]).ravel() - 1 for flocks in batches]
    return np.histogram(np.concatenate([[], *tips]), _edges(sample))[0].astype(float)


def _histogram(sample: Sample, counts: Floats, by_chance: Floats, axes: Axes) -> None:
    if not counts.any():
        say_missing(axes, "No bird follows another.")
        return
    edges = _edges(sample)
    axes.stairs(100 * counts / counts.sum(), edges, fill=True, color=BLUE)
    if by_chance.any():
        axes.stairs(100 * by_chance / by_chance.sum(), edges, color=INK, label="Rotated at random")
    axes.axvline(
        _BEST_ACROSS - 1, color=RED, linestyle="--", linewidth=0.7, label="Best for upwash"
    )
    axes.set(
        xlabel="Wing-tip spacing (wingspans)", ylabel="Followers (%)", title="To the bird ahead"
    )


def arms(flight: RealFlight, results: Results) -> PanelGrid:
    assert flight.arms
    across, along = flight.arms.across, flight.arms.along
    panels = {
        "sideways": partial(_by_place, "Sideways", across.means),
        "sideways-deviation": partial(_by_place, "Its mean deviation", across.deviations),
        "depth": partial(_by_place, "Depth", along.means),
        "depth-deviation": partial(_by_place, "Its mean deviation", along.deviations),
    }
    return PanelGrid(panels, 4, 1.9)


def _by_place(title: str, by_place: dict[int, Estimate], axes: Axes) -> None:
    for index, (label, side) in enumerate({"Left arm": -1, "Right arm": 1}.items()):
        on_arm = {side * place: mean for place, mean in by_place.items() if side * place > 0}
        means = list(on_arm.values())
        if means:
            style = series(index)
            axes.errorbar(
                list(on_arm), [mean.mean for mean in means], margins(means), label=label, **style
            )
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axes.set(xlabel="Place on the arm", ylabel="Wingspans", title=title)
    axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
