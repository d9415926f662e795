"""Formations from stored runs."""

from itertools import islice

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...measures.indicators import FORMATIONS
from ...models.thesis.parameters import ThesisModel
from ...store.read import StoredRun
from ..cells import Wanted, large, small
from ..results import Results
from ..wording import cell_name, formation_name
from .birds import Scene, draw_birds, final_scene, frame, gallery
from .style import GREY, panels

SINGLE_WIDTH = 4.4
_NO_V = "No run with frames ends as a V."
_SNAPSHOTS = np.array([0, 0.1, 0.2, 0.4, 0.6, 1])  # of the time to stabilize


def catalogue(results: Results) -> Figure:
    sources = [large(15), large(15, 170), small(15), small(clearance=0)]
    return gallery([_example(results, sources, name, say_cell=True) for name in FORMATIONS])[0]


def one_leader(results: Results) -> Figure:
    return gallery([_example(results, [large(15)], name) for name in ("v", "j", "echelon")])[0]


def several_leaders(results: Results) -> Figure:
    return gallery(
        [
            _example(results, [large(15, 170)], "w"),
            _two_groups(results),
            _example(results, [large(15, 170)], "inverted_v"),
        ]
    )[0]


def two_groups(results: Results) -> Figure:
    return gallery([_two_groups(results)], 1, SINGLE_WIDTH)[0]


def branched(results: Results) -> Figure:
    return _first_three(results, small(15), "No further run ends branched.", formation="branched")


def without_clearance(results: Results) -> Figure:
    return _first_three(results, small(clearance=0), "There is no further run.")


def start(results: Results) -> Figure:
    stored = _first_v(results)
    if stored is None:
        return gallery([_NO_V], 1, SINGLE_WIDTH)[0]
    model = stored.header.model
    assert isinstance(model, ThesisModel)
    figure, (axes,) = panels(1, 1, 3.5, 3.6)
    axes.add_patch(
        Rectangle((0, 0), model.arena, model.arena, fill=False, color=GREY, linestyle="--")
    )
    draw_birds(axes, stored.frames["x"][:, 0], stored.frames["y"][:, 0], model.wingspan)
    extent = -model.wingspan, model.arena + model.wingspan
    frame(axes, model, extent, extent)
    axes.set_title(f"Run {stored.run}, t = 0")
    return figure


def snapshots(results: Results) -> Figure:
    stored = _first_v(results)
    if stored is None:
        return gallery([_NO_V], 1, SINGLE_WIDTH)[0]
    x, y = stored.frames["x"], stored.frames["y"]
    times = (_SNAPSHOTS * stored.outcome["stabilization_time"]).astype(int)
    return gallery(
        [Scene(f"Run {stored.run}, t = {t}", stored.header.model, x[:, t], y[:, t]) for t in times],
        one_view=True,
    )[0]


def _first_v(results: Results) -> StoredRun | None:
    return next(
        results.runs_where(results.cell(large(15)), with_frames=True, formation="v", stable=True),
        None,
    )


def _example(
    results: Results, sources: list[Wanted], formation: str, *, say_cell: bool = False
) -> Scene | str:
    name = formation_name(formation)
    for cell in filter(None, map(results.manifest.find, sources)):
        for stored in results.runs_where(cell, formation=formation):
            where = (
                "\n" + cell_name(cell.model).replace(" birds", "").replace(" = ", "=")
                if say_cell
                else ""
            )
            return final_scene(f"{name}, run {stored.run}{where}", stored)
    return f"{name}: no run fits."


def _two_groups(results: Results) -> Scene | str:
    for stored in results.runs_where(results.cell(large(15, 170)), formation="split", groups=2):
        return final_scene(f"Two groups, run {stored.run}", stored)
    return "Two groups: no run fits."


def _first_three(
    results: Results, wanted: Wanted, lacking: str, formation: str | None = None
) -> Figure:
    cell = results.cell(wanted)
    runs = results.runs_where(cell, formation=formation) if formation else results.runs_where(cell)
    scenes: list[Scene | str] = [
        final_scene(f"Run {stored.run}", stored) for stored in islice(runs, 3)
    ]
    return gallery(scenes + [lacking] * (3 - len(scenes)))[0]
