"""Figures of single birds in stored runs, which show why a rule matters."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.run import Run
from ...indicators.kernels.scores import structure
from ...indicators.kernels.segments import HEAD, TAIL, is_bifurcation
from ...models.thesis.explain import Turn, explain_turn
from ...models.thesis.large import LargeBirds
from ...models.thesis.parameters import ThesisModel
from ...models.thesis.small import SmallBirds
from ...report.figures.birds import around, draw_birds, frame, gallery, still_of
from ...report.figures.style import BLUE, GREEN, GREY, INK, RED, SKY, legend_below, lettered, panels
from ...store.results import Results
from ...support.arrays import Floats
from ..cells import large, small
from .examples import SINGLE_WIDTH

_LAST_STEPS = 12


def bifurcation(results: Results) -> Figure:
    cell = results.cell(small(15))
    for stored in results.runs_where(cell, formation="v", segments=2):
        _, space, x, y, *_ = still = still_of(f"Small birds, run {stored.number}", stored)
        found = structure({"x": x, "y": y}, space)
        for bird in range(len(x)):
            if is_bifurcation(found.follows, bird):
                figure, (axes,) = gallery([still], 1, SINGLE_WIDTH)
                ends = found.segments[:, [TAIL, HEAD]].T
                axes.plot(x[ends], y[ends], "--", color=BLUE, linewidth=0.9)
                _highlight(axes, "bifurcation", x[bird], y[bird])
                return figure
    return gallery(["No V of two segments has a bifurcation."], 1, SINGLE_WIDTH)[0]


def behind_two(results: Results) -> Figure:
    for stored in results.runs_where(results.cell(small(15)), formation="branched", stable=True):
        _, _, x, y, *_ = still = still_of(f"Run {stored.number}", stored)
        model = SmallBirds.checked(stored.setup.model_parameters)
        for bird in range(len(x)):
            ahead = list(explain_turn(model.geometry, x, y, bird).in_regions_of)
            if ahead and x[ahead].min() < x[bird] < x[ahead].max():
                figure, (axes,) = gallery([still], 1, SINGLE_WIDTH)
                clearance, top = model.parameters()["clearance"], axes.get_ylim()[1]
                axes.fill_betweenx(
                    [y[bird], top],
                    x[bird] - clearance,
                    x[bird] + clearance,
                    color=SKY,
                    alpha=0.4,
                    lw=0,
                )
                _highlight(axes, "at rest, with a clear strip ahead", x[bird], y[bird])
                return figure
    return gallery(["No stable, branched run has such a bird."], 1, SINGLE_WIDTH)[0]


def _highlight(axes: Axes, words: str, x: float, y: float) -> None:
    axes.plot(x, y, "o", markersize=9, markerfacecolor="none", color=BLUE, label=words)
    axes.legend(loc="best")


def swinging_bird(results: Results) -> Figure:
    cell = results.cell(large(15, 170))
    model = LargeBirds.checked(cell.setup.model_parameters)
    for stored in results.runs_where(cell, with_frames=True, stable=False):
        x, y = (stored.tracks[axis][:, -_LAST_STEPS:] for axis in "xy")
        swings = (x[:, 2:] == x[:, :-2]).all(axis=1) & (x[:, -1] != x[:, -2])
        for bird in np.flatnonzero(swings).tolist():
            turns = [explain_turn(model.geometry, x[:, t], y[:, t], bird) for t in (-2, -1)]
            if turns[0].sees != turns[1].sees and turns[0].move[0] == -turns[1].move[0] != 0:
                return _swing(stored, model, bird, turns)
    return gallery(["No run with frames ends with a swinging bird."], 1, SINGLE_WIDTH)[0]


def _swing(stored: Run, model: ThesisModel, bird: int, turns: list[Turn]) -> Figure:
    figure, axes = panels(3, 1, 1.9, 6)
    x, y = stored.tracks["x"], stored.tracks["y"]
    flickering = sorted(set(turns[0].sees) ^ set(turns[1].sees))
    for index, (turn, time) in enumerate(zip(turns, (model.steps - 1, model.steps), strict=True)):
        _draw_turn(axes[index], model, x[:, time], y[:, time], bird, turn)
        axes[index].plot(
            x[flickering, time],
            y[flickering, time],
            "s",
            color=GREEN,
            markersize=9,
            markerfacecolor="none",
            label="seen every other step",
        )
        key_xs = np.r_[x[[bird, *flickering], -1], [turn.station for turn in turns]]
        across = np.ptp(key_xs) + 5 * model.wingspan
        frame(
            axes[index],
            around(key_xs, across),
            (y[bird, -1] - across * 0.06, y[bird, -1] + across * 0.2),
        )
        way = "right" if turn.move[0] > 0 else "left"
        axes[index].set_title(
            lettered(
                index,
                f"Run {stored.number}, t = {time}: bird {bird} sees {len(turn.sees)} birds, "
                f"and slides {way}",
            )
        )
    times = np.arange(model.steps + 1)[-_LAST_STEPS:]
    axes[2].plot(times, x[bird, times], "o-", color=RED)
    axes[2].set(
        title=lettered(2, f"Bird {bird} in the last steps"),
        xlabel="Time (steps)",
        ylabel="x (px)",
    )
    legend_below(figure, axes)
    return figure


def _draw_turn(axes: Axes, model: ThesisModel, x: Floats, y: Floats, bird: int, turn: Turn) -> None:
    seen = np.isin(np.arange(len(x)), turn.sees)
    draw_birds(axes, x[~seen], y[~seen], model.wingspan, GREY, "x", 4)
    draw_birds(axes, x[seen], y[seen], model.wingspan, INK, size=3.5)
    draw_birds(axes, x[[bird]], y[[bird]], model.wingspan, RED, "^", 5)
    axes.plot([], [], "o", color=INK, label="seen")
    axes.plot([], [], "x", color=GREY, label="not seen")
    far = 2 * np.ptp(x) + model.arena
    rise = far * turn.view_slope
    axes.plot(
        x[bird] + np.array([-far, 0, far]),
        y[bird] + np.array([rise, 0, rise]),
        ":",
        color=GREY,
        linewidth=0.8,
        label="edge of the search angle",
    )
    assert turn.station is not None
    for gap in turn.gaps:
        low, high = np.clip(gap.tips, x[bird] - far, x[bird] + far)
        axes.axvspan(low, high, color=SKY, alpha=0.2, linewidth=0, label="gaps")
    axes.axvline(turn.station, color=BLUE, linestyle="--", linewidth=0.9, label="its station")
