"""The figures that any study gets: for each sweep, those that suit its design."""

from collections.abc import Iterator
from functools import partial

from ..indicators.field_savings import DRAG_CAVEAT
from .contents import Chapter, Illustration
from .figures import final_states, mix, over_time, samples, sweeps
from .figures.grid import Grid
from .results import Results

_MOST_CELLS_OVER_TIME = 12


def opening_picture() -> Illustration:
    caption = (
        "How runs end, with wings to scale and leaders as orange triangles. Each is the "
        "lowest-numbered run of its cell's commonest formation."
    )
    return Illustration("endings", "Typical endings", caption, final_states.typical)


def sweep_chapter(results: Results) -> Chapter:
    by_sweep = {name: list(_pictures(results, name)) for name in results.manifest.sweeps}
    pictures = [picture for own in by_sweep.values() for picture in own]
    return Chapter("sweeps", "Sweeps", "sweeps.html", pictures, {"by_sweep": by_sweep})


def _pictures(results: Results, name: str) -> Iterator[Illustration]:
    sweep, cells = results.manifest.sweeps[name], results.cells_of(name)
    shown = results.shown(cells, sweep.runs)
    caveat = f" {DRAG_CAVEAT}" if "drag_saving" in shown else ""
    if not shown:
        return
    if len(sweep.dimensions.get("point", ())) > 1:
        caption = (
            "Each dot is the mean of one sampled point, and each line a least-squares trend. ρ is "
            f"Spearman's rank correlation, which a curved or joint effect can escape.{caveat}"
        )
        yield Illustration(f"sweep-{name}", "Indicators", caption, partial(samples.trends, name))
        return
    is_map = len(cells) > 1 and Grid(results.manifest, name).is_heat_map
    if any(results.summary(cell, sweep.runs).formations for cell in cells):
        caption = "The share of runs that end in each formation."
        caption = f"The commonest formation, and then {caption.lower()}" if is_map else caption
        yield Illustration(
            f"formations-{name}", "Formations", caption, partial(mix.formations, name)
        )
    means = "Means." if is_map else "Means, with 95% intervals."
    caption = means if len(cells) > 1 else "How the runs ended."
    if "stabilization_time" in shown:
        caption += " A run that never settles counts as its full length."
    yield Illustration(
        f"sweep-{name}", "Indicators", caption + caveat, partial(sweeps.indicators, name)
    )
    if len(cells) <= _MOST_CELLS_OVER_TIME and (
        "stable" in shown or any(cell.trajectories for cell in cells)
    ):
        caption = (
            f"Indicators are means of the first runs that kept their frames, at most "
            f"{over_time.RUNS}, with a band for the 95% interval."
        )
        if "stable" in shown:
            caption = f"The share of all runs that have settled for good by each step. {caption}"
        yield Illustration(f"time-{name}", "Over time", caption, partial(over_time.curves, name))
