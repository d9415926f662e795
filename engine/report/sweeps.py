"""The analysis that any simulated study gets: for each sweep, the figures for its design."""

from collections.abc import Iterator
from functools import partial

from ..indicators.field_savings import DRAG_CAVEAT
from ..indicators.kernels.shapes import SHARES
from ..store.manifest import Cell
from ..store.results import Results
from .analysis import Analysis
from .answers import answers
from .contents import Chapter, Illustration, ReportSection
from .figures import final_states, mix, over_time, samples, sweeps
from .figures.grid import Grid
from .tables import tables

_MOST_CELLS_OVER_TIME = 12


class Sweeps(Analysis):
    name = "sweeps"

    def cells(self) -> list[Cell]:
        return self.results.manifest.simulated

    def dataset(self) -> None:
        """The sweep files hold all its numbers."""

    def section(self) -> ReportSection:
        results = self.results
        by_sweep = {name: list(_pictures(results, name)) for name in results.manifest.sweeps}
        pictures = [picture for own in by_sweep.values() for picture in own]
        caption = (
            "How runs end, with wings to scale and leaders as orange triangles. Each is the "
            "lowest-numbered run of its cell's commonest formation."
        )
        return ReportSection(
            [Chapter("sweeps", "Sweeps", "sweeps.html", pictures, {"by_sweep": by_sweep})],
            tables(results),
            answer=answers(results),
            opening=Illustration("endings", "Typical endings", caption, final_states.typical),
        )


def _pictures(results: Results, name: str) -> Iterator[Illustration]:
    sweep, cells = results.manifest.sweeps[name], results.cells_of(name)
    shown = results.shown(cells, sweep.runs)
    caveat = f" {DRAG_CAVEAT}" if "drag_saving" in shown else ""
    if not shown:
        return
    if sweep.sampled:
        caption = (
            "Each dot is the mean of one sampled point, and each line a least-squares trend. ρ is "
            f"Spearman's rank correlation, which a curved or joint effect can escape.{caveat}"
        )
        yield Illustration(f"sweep-{name}", "Indicators", caption, partial(samples.trends, name))
        return
    is_map = len(cells) > 1 and Grid(results.manifest, name).is_heat_map
    if any(results.summary(cell, sweep.runs).formations for cell in cells):
        caption = "The share of runs that end in each formation."
        if cells[0].window != 1:
            caption = "The share of the window's frames in each formation."
        caption = f"The commonest formation, and then {caption.lower()}" if is_map else caption
        yield Illustration(
            f"formations-{name}", "Formations", caption, partial(mix.formations, name)
        )
    means = "Means." if is_map else "Means, with 95% intervals."
    caption = means if len(cells) > 1 else "How the runs ended."
    if (window := cells[0].window) != 1:
        frames = "all its frames" if window == "all" else f"its last {window:,} frames"
        caption += f" Each run's value is its mean over {frames}."
    if "stabilization_time" in shown:
        caption += " A run that never settles counts as its full length."
    if shown.keys() - SHARES.keys():
        draw = partial(sweeps.indicators, name)
        yield Illustration(f"sweep-{name}", "Indicators", caption + caveat, draw)
    if len(cells) <= _MOST_CELLS_OVER_TIME and (
        "stable" in shown
        or (any(cell.trajectories for cell in cells) and over_time.indicators(results))
    ):
        caption = (
            f"Indicators are means of the first runs that kept their frames, at most "
            f"{over_time.RUNS}, with a band for the 95% interval."
        )
        if "stable" in shown:
            caption = f"The share of all runs that have settled for good by each step. {caption}"
        yield Illustration(f"time-{name}", "Over time", caption, partial(over_time.curves, name))
