"""Birds seen from above, with their wings to scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...arrays import NOBODY, Floats
from ...measures.frames import anatomy
from ...models.base import Model
from ...models.thesis.parameters import ThesisModel
from ...store.read import StoredRun
from .style import INK, PAGE_WIDTH, RED, lettered, panels, say_missing

Span = tuple[float, float]


class Scene(NamedTuple):
    title: str
    model: Model
    x: Floats
    y: Floats


def final_scene(title: str, stored: StoredRun) -> Scene:
    return Scene(title, stored.header.model, stored.outcome["x_final"], stored.outcome["y_final"])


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


def draw_flock(axes: Axes, scene: Scene) -> None:
    _, model, x, y = scene
    leads = anatomy(x, y, None, model.yardstick()).follows == NOBODY
    draw_birds(axes, x[~leads], y[~leads], model.wingspan)
    draw_birds(axes, x[leads], y[leads], model.wingspan, RED, "^", 3.8)


def draw_headed(
    axes: Axes, x: Floats, y: Floats, heading: Floats, wingspan: float, width: float
) -> None:
    place, ahead = x + 1j * y, np.exp(1j * heading) * wingspan
    ends = np.concatenate(
        [np.c_[place - 0.5j * ahead, place + 0.5j * ahead], np.c_[place, place - 0.6 * ahead]]
    )
    axes.add_collection(
        LineCollection(
            list(np.stack([ends.real, ends.imag], axis=-1)), colors=INK, linewidths=width
        )
    )


def frame(axes: Axes, model: Model, across: Span, along: Span) -> None:
    """Show this part of the plane, given in px, at equal scale."""
    unit, name = (
        (model.arena, "arena") if isinstance(model, ThesisModel) else (model.wingspan, "wingspans")
    )
    longest = max(across[1] - across[0], along[1] - along[0])
    for axis, (low, high) in ((axes.xaxis, across), (axes.yaxis, along)):
        locator = MaxNLocator(max(2, round(6 * (high - low) / longest)), steps=[1, 2, 5, 10])
        marks = np.array(locator.tick_values(low / unit, high / unit))
        axis.set_ticks(marks * unit, [f"{mark:zg}".replace("-", "−") for mark in marks])
    axes.set(xlim=across, ylim=along, aspect="equal", xlabel=f"x ({name})", ylabel=f"y ({name})")


def around(values: Floats, size: float) -> Span:
    middle = (values.min() + values.max()) / 2
    return middle - size / 2, middle + size / 2


def gallery(
    scenes: Sequence[Scene | str],
    columns: int = 3,
    width: float = PAGE_WIDTH,
    *,
    one_view: bool = False,
) -> tuple[Figure, list[Axes]]:
    """Formations at one scale. In place of a scene may stand the reason why there is none."""
    shown = [scene for scene in scenes if isinstance(scene, Scene)]
    if one_view:
        x, y = np.concatenate([(scene.x, scene.y) for scene in shown], axis=1)
        shown = [scene._replace(x=x, y=y) for scene in shown]
    across = max((np.ptp(scene.x) + 2.4 * scene.model.wingspan for scene in shown), default=1)
    along = max((np.ptp(scene.y) + 2.4 * scene.model.wingspan for scene in shown), default=0.4)
    across = np.maximum(across, along / 1.3)
    lines = max((scene.title.count("\n") for scene in shown), default=0)
    figure, axes = panels(
        len(scenes), columns, (width / columns - 0.55) * along / across + 0.7 + 0.15 * lines, width
    )
    for place, (one, scene) in enumerate(zip(axes, scenes, strict=True)):
        if isinstance(scene, str):
            say_missing(one, scene)
            continue
        draw_flock(one, scene)
        view = shown[0] if one_view else scene
        frame(one, scene.model, around(view.x, across), around(view.y, along))
        one.set_title(lettered(place, scene.title) if len(scenes) > 1 else scene.title)
    return figure, axes
