"""The thesis's figures, each with the cells that it needs."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from ...indicators.field_savings import DRAG_CAVEAT
from ...report.contents import FigureSpec
from ...store.results import CellQuery, Results
from ..cells import grid, large, small, with_cells
from . import cases, charts, diagrams, energy, examples


def _figure(
    number: str,
    chapter: str,
    draw: Callable[[Results], Figure],
    needs: list[CellQuery],
    caption: str,
) -> tuple[str, list[CellQuery], FigureSpec]:
    return chapter, needs, FigureSpec(f"figure-{number}", f"Figure {number}", caption, draw)


_FIRST = "Each is the lowest-numbered run that fits."
_BARS = (
    "(a-e) Means of the five indicators in {runs} a cell, with 95% intervals. A run that never "
    "settles counts as "
    "its full length. (f) The birds' mean distance to where their segments end up, in the first "
    "ten runs."
)

_FIGURES = (
    _figure("2.2", "energy", examples.catalogue, [large(15), large(15, 170)],
            f"The formations that we name. {_FIRST} Leaders are orange triangles."),
    _figure("3.1", "rules", diagrams.upwash, [large()],
            "The air rises beside a large bird's wake and sinks within it. Bird j is at the best "
            "spacing: its wing tip overlaps i's by -λ."),
    _figure("3.2", "rules", diagrams.distances, [large()],
            "Distances are measured between the centres of the birds' bodies."),
    _figure("3.3", "rules", diagrams.gaps, [large()],
            "The gaps among the birds that i sees. One between two birds must be w + 2λ wide."),
    _figure("3.4", "rules", diagrams.hidden_gap, [large()],
            "Bird i cannot see the gap between j and k, as the wings of l cut its cone of view."),
    _figure("3.5", "rules", cases.swinging_bird, [large(15, 170)],
            "Why some runs never settle at 170°. Each slide changes whom the bird sees, and so "
            "which gap it wants. Birds further ahead, out of the picture, bound some gaps. "
            "This is the lowest-numbered run that ends with such a bird."),
    _figure("4.1", "large", examples.start, [large(15)],
            "A random start in the arena: that of the lowest-numbered run that ends as a V."),
    _figure("4.2", "large", examples.snapshots, [large(15)],
            "The same run, from its start to a stable formation. Orange triangles are birds that "
            "are not yet close behind another."),
    _figure("4.3", "large", examples.two_groups, [large(15, 170)],
            "Two separate groups, in the lowest-numbered run that splits in two."),
    _figure("4.4", "large", cases.bifurcation, [small(15)],
            "Two segments, dashed, that meet at a bifurcation: a bird that is not a leader and has "
            "two followers. This is the lowest-numbered such V of small birds. The thesis "
            "shows large ones, which under our readings hardly ever settle like this."),
    _figure("4.5", "large", examples.one_leader, [large(15)],
            f"Large birds at 180°. {_FIRST}"),
    _figure("4.6", "large", examples.several_leaders, [large(15, 170)],
            f"Large birds at 170°. {_FIRST}"),
    _figure("4.7", "large", partial(charts.indicators, "large"), grid("large"),
            f"Large birds. {_BARS}"),
    _figure("5.1", "small", diagrams.proximity, [small()],
            "A small bird has no upwash. It counts as part of the flock when its wings touch "
            "another's region."),
    _figure("5.2", "small", diagrams.clear_strip, [small()],
            "Bird i's view is clear if no wings reach into the strip of width 2Δ ahead of it."),
    _figure("5.3", "small", diagrams.small_spacing, [small()],
            "A clear view lets the wing tips overlap by w/2 - Δ, so λ = Δ - w/2."),
    _figure("6.1", "small", partial(charts.indicators, "small"), grid("small"),
            f"Small birds. {_BARS} No published values survive."),
    _figure("6.2", "small", cases.behind_two, [small(15)],
            "A small bird at rest behind two others, with a clear view between them. This is the "
            "lowest-numbered stable, branched run with such a bird."),
    _figure("6.3", "small", examples.branched, [small(15)],
            "Small birds at 180°: the three lowest-numbered runs that end branched."),
    _figure("6.4", "small", charts.compactness, [small(), small(clearance=0)],
            "The largest distance between two birds, in the first ten runs."),
    _figure("6.5", "small", examples.without_clearance, [small(clearance=0)],
            "How the first three runs end when birds do not care about their view (Δ = 0)."),
    _figure("2.3", "energy", energy.air_flow, [large()],
            "The vertical flow far behind a bird with elliptic lift, relative to its downwash."),
    _figure("2.4", "energy", energy.saving_by_gap, [large()],
            f"What evenly spaced birds save. {DRAG_CAVEAT}"),
    ("energy", [large()], FigureSpec("drag-saving", "Drag saved",
            f"The final formations of 25 birds, in {{runs}} a cell, with 95% intervals. "
            f"{DRAG_CAVEAT}",
            energy.savings)),
    ("claims", grid("large"), FigureSpec("settling", "Large birds that have settled",
            "The share of each cell's {runs} in which no bird will move again, by each step.",
            charts.settling)),
)  # fmt: skip


_USES_IF_THERE = {"figure-2.2": examples.CATALOGUE, "drag-saving": energy.SAVINGS}


def pictures(results: Results, chapter: str) -> list[FigureSpec]:
    return [
        with_cells(picture, results, [*needs, *_USES_IF_THERE.get(picture.file, ())])
        for its_chapter, needs, picture in _FIGURES
        if its_chapter == chapter and all(map(results.find, needs))
    ]
