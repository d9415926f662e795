"""Diagrams of the rules' geometry, with lengths and gaps from the engine itself."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...models.registry import make_model
from ...models.thesis.explain import Turn, explain_turn
from ...models.thesis.parameters import ThesisModel
from ...report.figures.birds import Span, draw_birds, frame
from ...report.figures.style import BLUE, GREY, INK, ORANGE, RED, SKY, panels
from ...store.results import CellQuery, Results
from ..cells import large, small

Point = tuple[float, float]
_WIDTH = 4.8


class _Diagram:
    """A drawing of a few birds with one cell's geometry. Lengths are in px."""

    def __init__(self, results: Results, wanted: CellQuery, across: Span, along: Span) -> None:
        model = make_model(results.cell(wanted).parameters)
        assert isinstance(model, ThesisModel)
        self.geometry = model.geometry
        self.half_span = model.wingspan / 2
        shape = (along[1] - along[0]) / (across[1] - across[0])
        self.figure, (axes,) = panels(1, 1, (_WIDTH - 0.6) * shape + 0.5, _WIDTH)
        self.axes: Axes = axes
        frame(axes, across, along)

    def birds(self, **named: Point) -> Turn:
        """Draw and label the birds, and return the explanation of the first bird's turn."""
        x, y = np.array(list(named.values()), float).T
        draw_birds(self.axes, x, y, self.geometry.wingspan, size=6)
        for name, position in named.items():
            self.axes.annotate(
                name,
                position,
                (5, 4),
                textcoords="offset points",
                style="italic",
                fontsize=10,
            )
        return explain_turn(self.geometry, x, y, 0)

    def area(self, across: Span, along: Span, colour: str, words: str = "") -> None:
        size = across[1] - across[0], along[1] - along[0]
        self.axes.add_patch(
            Rectangle(
                (across[0], along[0]),
                *size,
                facecolor=(colour, 0.3),
                edgecolor=colour,
                linewidth=0.6,
            )
        )
        self.axes.text(sum(across) / 2, along[0] + 0.75 * size[1], words, ha="center", va="center")

    def length(self, start: Point, end: Point, words: str, offset: Point = (0, 6)) -> None:
        arrow = {
            "arrowstyle": "|-|,widthA=0.25,widthB=0.25",
            "shrinkA": 0,
            "shrinkB": 0,
            "color": GREY,
            "lw": 0.8,
        }
        self.axes.annotate("", end, start, arrowprops=arrow)
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        self.axes.annotate(
            words, middle, offset, textcoords="offset points", ha="center", va="center", color=INK
        )


def upwash(results: Results) -> Figure:
    diagram = _Diagram(results, large(), (-80, 90), (-72, 24))
    geometry, half = diagram.geometry, diagram.half_span
    inner, outer, depth = (
        geometry.station_offset - half,
        geometry.reach - half,
        geometry.region_depth,
    )
    diagram.area((-inner, inner), (-depth, 0), ORANGE, "downwash")
    diagram.area((-outer, -inner), (-depth, 0), SKY, "upwash")
    diagram.area((inner, outer), (-depth, 0), SKY, "upwash")
    diagram.birds(i=(0, 0), j=(geometry.station_offset, -0.7 * depth))
    diagram.length((-half, 12), (half, 12), "w")
    diagram.length((-outer, -depth - 6), (-inner, -depth - 6), "ℓ", (0, -8))
    diagram.length((inner, -depth - 6), (half, -depth - 6), "−λ", (0, -9))
    diagram.length((-outer - 8, -depth), (-outer - 8, 0), "d", (-7, 0))
    diagram.axes.vlines(half, -depth - 6, 0, color=GREY, linestyle=":", linewidth=0.7)
    return diagram.figure


def distances(results: Results) -> Figure:
    diagram = _Diagram(results, large(), (-40, 170), (-25, 85))
    diagram.birds(i=(0, 0), j=(120, 65))
    diagram.axes.plot([0, 120], [0, 65], "--", color=BLUE, linewidth=0.9)
    diagram.axes.text(
        52,
        38,
        "distance",
        color=BLUE,
        rotation=np.degrees(np.arctan2(65, 120)),
        ha="center",
        va="center",
    )
    diagram.length((0, -12), (120, -12), "dx", (0, -7))
    diagram.length((155, 0), (155, 65), "dy", (10, 0))
    diagram.axes.vlines([0, 120], -12, [0, 65], color=GREY, linestyle=":", linewidth=0.7)
    diagram.axes.hlines([0, 65], [0, 120], 155, color=GREY, linestyle=":", linewidth=0.7)
    return diagram.figure


def gaps(results: Results) -> Figure:
    across = -190, 230
    diagram = _Diagram(results, large(), across, (-20, 170))
    turn = diagram.birds(i=(-50, 0), j=(-70, 70), k=(55, 100), l=(125, 25))
    for number, gap in enumerate(turn.gaps, 1):
        low, high = max(gap.tips[0], across[0] - 5), min(gap.tips[1], across[1] + 5)
        diagram.area((low, high), (-25, 175), SKY, f"gap {number}")
    diagram.length(
        (55 + diagram.half_span, 75), (125 - diagram.half_span, 75), "too\nnarrow", (0, -15)
    )
    return diagram.figure


def hidden_gap(results: Results) -> Figure:
    diagram = _Diagram(results, large(), (-130, 210), (-20, 170))
    birds = {"i": (-60.0, 0.0), "j": (10.0, 130.0), "k": (160.0, 150.0), "l": (-20.0, 60.0)}
    positions = list(birds.values())
    (gap,) = (gap for gap in diagram.birds(**birds).gaps if (gap.left, gap.right) == (1, 2))
    level = positions[gap.anchor][1]
    diagram.area(gap.tips, (-25, 175), SKY)
    diagram.axes.text(sum(gap.tips) / 2, 40, "gap", ha="center")
    diagram.axes.fill(
        [positions[0][0], *gap.opening],
        [positions[0][1], level, level],
        color=ORANGE,
        alpha=0.6,
        lw=0,
    )
    diagram.length((gap.opening[0], level + 8), (gap.opening[1], level + 8), "w + 2λ")
    assert gap.hidden_by is not None
    x, y = np.array([positions[gap.hidden_by]]).T
    draw_birds(diagram.axes, x, y, diagram.geometry.wingspan, RED, size=6)
    return diagram.figure


def proximity(results: Results) -> Figure:
    diagram = _Diagram(results, small(), (-85, 85), (-72, 30))
    geometry, half = diagram.geometry, diagram.half_span
    outer, depth, clearance = (
        geometry.reach - half,
        geometry.region_depth,
        geometry.station_offset - half,
    )
    diagram.area((-outer, outer), (-depth, 0), ORANGE, "proximity region")
    diagram.area((-clearance, clearance), (0, 35), SKY)
    diagram.birds(i=(0, 0))
    diagram.length((0, 18), (clearance, 18), "Δ")
    diagram.length((-half, -depth - 6), (half, -depth - 6), "w", (0, -8))
    diagram.length((half, -depth - 6), (outer, -depth - 6), "ℓ", (0, -8))
    diagram.length((-outer - 8, -depth), (-outer - 8, 0), "d", (-7, 0))
    return diagram.figure


def clear_strip(results: Results) -> Figure:
    diagram = _Diagram(results, small(), (-85, 85), (-12, 90))
    offset = diagram.geometry.station_offset
    clearance = offset - diagram.half_span
    diagram.area((-clearance, clearance), (0, 95), SKY)
    diagram.birds(i=(0, 0), j=(-offset, 40), k=(offset, 58))
    diagram.length((-clearance, 75), (clearance, 75), "2Δ")
    return diagram.figure


def small_spacing(results: Results) -> Figure:
    diagram = _Diagram(results, small(), (-60, 90), (-22, 60))
    offset, half = diagram.geometry.station_offset, diagram.half_span
    diagram.area((half - offset, offset - half), (0, 65), SKY)
    diagram.birds(i=(0, 0), j=(offset, 40))
    diagram.length((0, 22), (offset - half, 22), "Δ")
    diagram.length((offset - half, 22), (half, 22), "−λ")
    diagram.length((0, -9), (half, -9), "w/2", (0, -8))
    diagram.axes.vlines(half, -9, 40, color=GREY, linestyle=":", linewidth=0.7)
    return diagram.figure
