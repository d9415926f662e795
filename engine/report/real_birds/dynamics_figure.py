"""How the birds of a real flight follow each other: each follower, and the jitter's fading."""

import math
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...core.run import Run
from ...indicators.dynamics.flight import Dynamics, dynamics_of
from ...indicators.dynamics.measures import autocovariances, measures, sums_by
from ...store.results import Results
from ...support.arrays import Columns
from ..contents import PanelGrid
from ..figures.style import BLUE, INK, ORANGE, PALE, margins, say_missing

CAPTION = (
    "Each dot is a follower, and the square is the whole flight, with 95% intervals. A bird that "
    "only drifts with the air lags by its travel time, on the diagonal. A gain above 1 means that "
    "swings grow down an arm. The last panel shows how long the sideways distance to the bird "
    "ahead remembers itself: it starts at the square of the jitter."
)


def figure(run: Run, results: Results) -> PanelGrid:
    dynamics = dynamics_of(run)
    panels = {
        "lag": partial(_by_follower, dynamics, "follow_lag", "Lag (s)", "Lag and travel time"),
        "gain": partial(_by_follower, dynamics, "sway_gain", "Gain", "Gain in turning"),
        "jitter": partial(_fading, dynamics),
    }
    return PanelGrid(panels, 3, 2.3)


def _of_followers(dynamics: Dynamics) -> Columns:
    assert dynamics.links
    sums, counts = sums_by(dynamics.links.follower, dynamics.links.terms.mean(axis=1))
    return measures(sums / counts[:, None], dynamics.bin_seconds)


def _by_follower(dynamics: Dynamics, name: str, label: str, title: str, axes: Axes) -> None:
    if name in dynamics.reasons:
        say_missing(axes, f"This flight gives\nno {label.split()[0].lower()}.")
        return
    followers, travel = _of_followers(dynamics), dynamics.estimate("travel_time")
    ends = [0, 1.1 * followers["travel_time"].max()]
    axes.plot(ends, ends if name == "follow_lag" else [1, 1], color=PALE, linewidth=0.8)
    dots = followers["travel_time"], followers[name]
    axes.plot(*dots, "o", color=BLUE, alpha=0.6, markeredgewidth=0, label="A follower")
    whole = dynamics.estimate(name)
    bars = margins([whole]), margins([travel])
    axes.errorbar(travel.mean, whole.mean, *bars, fmt="s", color=ORANGE, label="The flight")
    axes.set(xlim=ends, xlabel="Travel time (s)", ylabel=label, title=title)
    axes.xaxis.set_major_locator(MaxNLocator(4))


def _fading(dynamics: Dynamics, axes: Axes) -> None:
    if "jitter" in dynamics.reasons:
        say_missing(axes, "This flight gives\nno jitter.")
        return
    assert dynamics.links
    (curve,) = autocovariances(dynamics.links.terms.mean(axis=(0, 1))[None])
    axes.axhline(0, color=PALE, linewidth=0.8)
    axes.plot(dynamics.bin_seconds * np.arange(len(curve)), curve, color=INK)
    fading = dynamics.estimate("jitter_time")
    axes.errorbar(fading.mean, curve[0] / math.e, xerr=margins([fading]), fmt="s", color=ORANGE)
    axes.set(xlabel="Time apart (s)", ylabel="Autocovariance (m²)", title="How jitter fades")
