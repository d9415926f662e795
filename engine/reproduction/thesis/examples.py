"""Figures of example formations from stored runs."""

from itertools import islice

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...core.run import Run
from ...core.wording import cell_name
from ...indicators.kernels.shapes import FORMATIONS, formation_title
from ...models.thesis.large import LargeBirds
from ...report.figures.birds import Still, draw_birds, frame, gallery, still_of
from ...report.figures.style import GREY, panels
from ...store.results import CellQuery, Results
from ..cells import large, small

SINGLE_WIDTH = 4.4
CATALOGUE = [large(15), large(15, 170), small(15), small(clearance=0)]
_NO_V = "No run with frames ends as a V."
_SNAPSHOTS = np.array([0, 0.1, 0.2, 0.4, 0.6, 1])  # fractions of the stabilization time


def catalogue(results: Results) -> Figure:
    return gallery([_example(results, CATALOGUE, name, say_cell=True) for name in FORMATIONS])[0]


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
    model = LargeBirds.checked(stored.setup.model_parameters)
    figure, (axes,) = panels(1, 1, 3.5, 3.6)
    axes.add_patch(
        Rectangle((0, 0), model.arena, model.arena, fill=False, color=GREY, linestyle="--")
    )
    draw_birds(axes, stored.tracks["x"][:, 0], stored.tracks["y"][:, 0], model.wingspan)
    extent = -model.wingspan, model.arena + model.wingspan
    frame(axes, extent, extent)
    axes.set_title(f"Run {stored.number}, t = 0")
    return figure


def snapshots(results: Results) -> Figure:
    stored = _first_v(results)
    if stored is None:
        return gallery([_NO_V], 1, SINGLE_WIDTH)[0]
    times = (_SNAPSHOTS * stored.results["stabilization_time"]).astype(int)
    return gallery(
        [still_of(f"Run {stored.number}, t = {t}", stored, t) for t in times],
        one_view=True,
    )[0]


def _first_v(results: Results) -> Run | None:
    return next(
        results.runs_where(results.cell(large(15)), with_frames=True, formation="v", stable=True),
        None,
    )


def _example(
    results: Results, sources: list[CellQuery], formation: str, *, say_cell: bool = False
) -> Still | str:
    name = formation_title(formation)
    for cell in filter(None, map(results.find, sources)):
        for stored in results.runs_where(cell, formation=formation):
            where = (
                "\n" + cell_name(cell.setup).replace(" birds", "").replace(" = ", "=")
                if say_cell
                else ""
            )
            return still_of(f"{name}, run {stored.number}{where}", stored)
    return f"{name}: no run fits."


def _two_groups(results: Results) -> Still | str:
    for stored in results.runs_where(results.cell(large(15, 170)), formation="split", groups=2):
        return still_of(f"Two groups, run {stored.number}", stored)
    return "Two groups: no run fits."


def _first_three(
    results: Results, wanted: CellQuery, placeholder: str, formation: str | None = None
) -> Figure:
    cell = results.cell(wanted)
    runs = results.runs_where(cell, formation=formation) if formation else results.runs_where(cell)
    stills: list[Still | str] = [
        still_of(f"Run {stored.number}", stored) for stored in islice(runs, 3)
    ]
    return gallery(stills + [placeholder] * (3 - len(stills)))[0]
