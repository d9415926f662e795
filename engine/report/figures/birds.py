"""Birds seen from above, with their wings to scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...core.run import Run
from ...core.space import Space
from ...core.variables import UNITS
from ...indicators.flocks import seen_from_largest_flock
from ...indicators.frames import Frames
from ...indicators.kernels.scores import structure
from ...support.arrays import NOBODY, Floats
from .style import INK, PAGE_WIDTH, RED, lettered, panels, say_missing

Span = tuple[float, float]


class Still(NamedTuple):
    title: str
    space: Space
    x: Floats
    y: Floats
    heading: Floats | None = None
    z: Floats | None = None
    unit: str = UNITS["length"]


def still_of(title: str, run: Run, time: int = -1) -> Still:
    """The largest flock in a frame. If its birds share a heading, it is turned to fly upward."""
    tracks, is_member = seen_from_largest_flock(Frames.of_run(run, np.array([time])))
    now, space = {name: track[is_member] for name, track in tracks.items()}, run.setup.space
    heading = None if space.has_regions else now.get("heading")
    return Still(title, space, now["x"], now["y"], heading, now.get("z"), run.setup.units["length"])


def draw_birds(
    axes: Axes,
    x: Floats,
    y: Floats,
    wingspan: float,
    colour: str = INK,
    marker: str = "o",
    size: float = 2.6,
) -> None:
    axes.hlines(y, x - wingspan / 2, x + wingspan / 2, color=colour, linewidth=size / 2.6, zorder=3)
    axes.plot(x, y, marker, color=colour, markersize=size, zorder=4)


def draw_flock(axes: Axes, still: Still) -> None:
    _, space, x, y, heading, z, _ = still
    if heading is not None:
        draw_headed(axes, x, y, heading, space.wingspan, 0.9)
        return
    positions = {"x": x, "y": y} | ({} if z is None else {"z": z})
    leads = (structure(positions, space).follows == NOBODY) & (space.has_regions)
    draw_birds(axes, x[~leads], y[~leads], space.wingspan)
    draw_birds(axes, x[leads], y[leads], space.wingspan, RED, "^", 3.8)


def draw_headed(
    axes: Axes, x: Floats, y: Floats, heading: Floats, wingspan: float, width: float
) -> None:
    position, ahead = x + 1j * y, np.exp(1j * heading) * wingspan
    ends = np.concatenate(
        [
            np.c_[position - 0.5j * ahead, position + 0.5j * ahead],
            np.c_[position, position - 0.6 * ahead],
        ]
    )
    axes.add_collection(
        LineCollection(
            list(np.stack([ends.real, ends.imag], axis=-1)), colors=INK, linewidths=width
        )
    )


def frame(axes: Axes, across: Span, along: Span, unit: str = UNITS["length"]) -> None:
    """Show this part of the plane, at equal scale."""
    longest = max(across[1] - across[0], along[1] - along[0])
    for axis, (low, high) in ((axes.xaxis, across), (axes.yaxis, along)):
        ticks = max(2, round(5 * (high - low) / longest))
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axes.set(xlim=across, ylim=along, aspect="equal", xlabel=f"x ({unit})", ylabel=f"y ({unit})")


def around(values: Floats, size: float) -> Span:
    middle = (values.min() + values.max()) / 2
    return middle - size / 2, middle + size / 2


def gallery(
    stills: Sequence[Still | str],
    columns: int = 3,
    width: float = PAGE_WIDTH,
    *,
    one_view: bool = False,
    one_scale: bool = True,
) -> tuple[Figure, list[Axes]]:
    """Formations side by side. In place of a still may stand the reason why there is none."""
    shown = [still for still in stills if isinstance(still, Still)]
    if one_view:
        x, y = np.concatenate([(still.x, still.y) for still in shown], axis=1)
        shown = [still._replace(x=x, y=y) for still in shown]
    across = max((np.ptp(still.x) + 2.4 * still.space.wingspan for still in shown), default=1)
    along = max((np.ptp(still.y) + 2.4 * still.space.wingspan for still in shown), default=0.4)
    across = np.maximum(across, along / 1.3)
    lines = max((still.title.count("\n") for still in shown), default=0)
    figure, axes = panels(
        len(stills), columns, (width / columns - 0.55) * along / across + 0.7 + 0.15 * lines, width
    )
    for index, (panel, still) in enumerate(zip(axes, stills, strict=True)):
        if isinstance(still, str):
            say_missing(panel, still)
            continue
        draw_flock(panel, still)
        view = shown[0] if one_view else still
        spare = 2.4 * still.space.wingspan
        zoom = (
            1
            if one_scale
            else max((np.ptp(still.x) + spare) / across, (np.ptp(still.y) + spare) / along)
        )
        frame(panel, around(view.x, across * zoom), around(view.y, along * zoom), still.unit)
        panel.set_title(lettered(index, still.title) if len(stills) > 1 else still.title)
    return figure, axes
