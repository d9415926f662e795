"""The analysis that any simulated study gets: for each sweep, the figures for its design."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from ..indicators.dynamics.guards import LONGEST_LAG
from ..indicators.dynamics.measures import MEASURES
from ..indicators.field_savings import DRAG_CAVEAT
from ..indicators.kernels.shapes import SHARES, is_headline
from ..store.manifest import Cell
from ..store.results import Results
from ..support.inputs import counted, join_with_and
from .answers import Answers
from .contents import Chapter, FigureSpec, Outline, ReportPart, ReportSection
from .figures import final_states, mix, over_time, samples, sweeps
from .figures.grid import Grid, case_texts
from .selection import select
from .tables import tables


class Sweeps(ReportPart):
    name = "sweeps"

    def cells(self) -> list[Cell]:
        return self.results.manifest.simulated

    def dataset(self) -> None:
        """No dataset, as the sweep files hold its numbers and the table of effects its tests."""

    @cached_property
    def _by_sweep(self) -> dict[str, list[FigureSpec]]:
        return {name: list(_pictures(self.results, name)) for name in self.results.manifest.sweeps}

    def outline(self) -> Outline:
        caption = (
            "How runs end in the first, the middle and the last cell, with wings to scale and "
            "leaders as orange triangles. Each is the lowest-numbered run of its cell's commonest "
            "formation."
        )
        cells = self.cells()
        shown = [cells[index] for index in sorted({0, len(cells) // 2, len(cells) - 1})]
        return Outline(
            [picture for of_sweep in self._by_sweep.values() for picture in of_sweep],
            FigureSpec("endings", "Typical endings", caption, final_states.typical, shown),
        )

    def section(self) -> ReportSection:
        results, answers = self.results, Answers(self.results)
        context = {
            "by_sweep": self._by_sweep,
            "answers": answers,
            "cases": partial(case_texts, results.manifest),
        }
        return ReportSection(
            [Chapter("sweeps", "Sweeps", "sweeps.html", context=context)],
            tables(results) | ({"effects": answers.table()} if answers.effects else {}),
            answers.opening(),
        )


def _pictures(results: Results, name: str) -> Iterator[FigureSpec]:
    sweep, cells = results.manifest.sweeps[name], results.cells_of(name)
    varying, runs = select(results, name).varying, counted(sweep.runs, "run")
    caveat = f" {DRAG_CAVEAT}" if "drag_saving" in varying else ""

    def picture(kind: str, title: str, caption: str, draw: Callable[..., Any]) -> FigureSpec:
        return FigureSpec(f"{kind}-{name}", title, caption, partial(draw, name), sweep=name)

    if sweep.has_points:
        runs = counted(sweep.runs // sweep.points, "run")
        if any(map(is_headline, varying)):
            caption = (
                f"Spearman's rank correlation over the points, with {runs} in each of their cells. "
                "Only those that stay significant after Holm's correction over this figure have a "
                "colour. A curved effect can escape it, and with few points, a joint effect of two "
                "parameters can pass for that of a third."
            )
            yield picture("correlations", "Correlations", caption, samples.correlations)
            some = ""
            if sweep.points > samples.MOST_DOTS:
                some = f" The first {samples.MOST_DOTS} points have a dot."
            caption = (
                f"Each dot is one sampled point, the mean of {runs}, and each line a least-squares "
                f"trend over all the points.{some}{caveat}"
            )
            yield picture("sweep", "Indicators", caption, samples.trends)
        return
    is_map = len(cells) > 1 and Grid(results.manifest, name).is_heat_map
    if varying.keys() & SHARES.keys():
        caption = f"share of each cell's {runs} that end in each formation."
        if cells[0].window != 1:
            caption = f"share of the window's frames in each formation, over each cell's {runs}."
        caption = f"The commonest formation, and then the {caption}" if is_map else f"The {caption}"
        yield picture("formations", "Formations", caption, mix.formations)
    caption = f"Means of {runs} a cell{'' if is_map else ', with 95% intervals'}."
    caption = caption if len(cells) > 1 else f"How the {runs} ended."
    if (window := cells[0].window) != 1:
        frames = "all of a run" if window == "all" else f"a run's last {window:,} frames"
        caption += f" An indicator of a frame is its mean over {frames}."
    if varying.keys() & MEASURES.keys():
        caption += " The measures of dynamics are of all frames, from the end of any warm_up."
    if varying.keys() & {"follow_lag", "sway_gain"}:
        caption += (
            f" A run whose lag reads over {LONGEST_LAG} s has no lag or gain, so the mean of a "
            "cell that lacks some is biased."
        )
    if "stabilization_time" in varying:
        caption += " A run that never settles counts as its full length."
    if mixed := select(results, name).mixed:
        caption += (
            f" Only the tables have {join_with_and(mixed)}, as the cells differ in their units."
        )
    if varying.keys() - SHARES.keys():
        yield picture("sweep", "Indicators", caption + caveat, sweeps.indicators)
    if len(cells) <= over_time.MOST_CELLS and over_time.has_panels(results, name):
        yield picture(
            "time", "Over time", "How each cell gets to its end.", over_time.curves
        )._replace(runs_indicators=True)
