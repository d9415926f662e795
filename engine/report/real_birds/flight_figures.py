"""One real flight: where it went, its shapes over time, and who led."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...core.run import Run
from ...indicators.kernels.shapes import FORMATIONS, formation_title
from ...store.results import Results
from ...support.arrays import NOBODY
from ..contents import Sheet
from ..frame_samples import FrameSample
from .style import BLUE, INK, ORANGE, PALE, say_missing

_MOST_POINTS, _SPANS, MOST_BIRDS = 5000, 200, 30


def flight(sample: FrameSample, results: Results) -> Sheet:
    assert sample.run
    panels = {"from-above": _from_above, "shapes": _shapes, "roles": _roles}
    height = max(2.5, 0.6 + 0.11 * min(MOST_BIRDS, sample.run.setup.birds))
    return Sheet(
        {name: partial(draw, sample, sample.run) for name, draw in panels.items()}, 3, height
    )


def _from_above(sample: FrameSample, run: Run, axes: Axes) -> None:
    flying = run.with_birds(1)
    shown = slice(flying[0], flying[-1] + 1, -(-len(flying) // _MOST_POINTS))
    x, y = (run.tracks[axis][:MOST_BIRDS, shown] for axis in "xy")
    axes.plot(x.T, y.T, color=BLUE, linewidth=0.4, alpha=0.6)
    axes.plot(x[:, 0], y[:, 0], "o", color=INK, label="Start")
    axes.set(xlabel="x (m)", ylabel="y (m)", title="From above")
    axes.set_aspect("equal", adjustable="datalim")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(3))


def _shapes(sample: FrameSample, run: Run, axes: Axes) -> None:
    if not len(sample.frames):
        say_missing(axes, "No two birds fly at once.")
        return
    frames, named = run.with_birds(2), sample.values["formation"]
    width = -(-(frames[-1] - frames[0] + 1) // _SPANS)
    span = (frames - frames[0]) // width
    with np.errstate(invalid="ignore"):
        shares = [np.bincount(span, named == name) / np.bincount(span) for name in FORMATIONS]
    ends = np.array([frames[0], frames[0] + width * (span[-1] + 1)]) * run.setup.interval
    axes.set_facecolor(PALE)
    axes.imshow(
        shares,
        cmap="Blues",
        clim=(0, 1),
        aspect="auto",
        interpolation="none",
        extent=(ends[0], ends[1], len(FORMATIONS) - 0.5, -0.5),
    )
    axes.set_yticks(range(len(FORMATIONS)), list(map(formation_title, FORMATIONS)))
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.set(xlabel="Time (s)", title="Shapes")


def _roles(sample: FrameSample, run: Run, axes: Axes) -> None:
    follows = np.nan_to_num(sample.values["follows"], nan=NOBODY).astype(int)
    there = ~np.isnan(sample.frames.tracks["x"])
    followed = np.zeros_like(there)
    frame, bird = np.nonzero(follows != NOBODY)
    followed[frame, follows[frame, bird]] = True
    birds = np.sort(np.argsort(-there.sum(axis=0), kind="stable")[:MOST_BIRDS])
    left = np.zeros(len(birds))
    for label, role, style in (
        ("Leads", followed & (follows == NOBODY), {"color": ORANGE, "hatch": "////"}),
        ("Follows", follows != NOBODY, {"color": BLUE}),
        ("Neither", there & ~followed & (follows == NOBODY), {"color": PALE}),
    ):
        shares = (role.sum(axis=0) / np.maximum(1, there.sum(axis=0)))[birds]
        axes.barh(range(len(birds)), shares, left=left, label=label, linewidth=0, **style)  # type: ignore[arg-type]
        left = left + shares
    names = map(run.setup.bird_name, birds)
    axes.set_yticks(range(len(birds)), [n if len(n) < 15 else f"{n[:7]}…{n[-6:]}" for n in names])
    axes.set(xlim=(0, 1), ylim=(len(birds) - 0.5, -0.5), xlabel="Share of time", title="Roles")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
