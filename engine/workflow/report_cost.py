"""Guesses how long the last job will take, mostly by the panels that it must draw."""

from collections.abc import Mapping

from ..inference.null_tests import NullSettings
from ..report.sizes import (
    FRAMES_OVER_TIME,
    MOST_CELLS_OVER_TIME,
    MOST_PANELS_OF_A_SAMPLE,
    PAIRS_IN_A_NULL_DRAW,
    RUNS_OVER_TIME,
)
from ..store.manifest import Cell, Manifest, Sweep
from .batches import frame_seconds
from .trial import CostFactor

_START, _PER_FILE = 2.5, 0.012  # seconds
_PER_PANEL = 0.075
_PANELS_OF_CHAPTERS = {"thesis": 110, "rivals": 60, "outlook": 25}
_PANELS_OF_A_FLIGHT, _PANELS_OF_AN_ANALYSIS = 40, 25
_PER_RUN_OF_A_DESIGN = 2e-5


def report_seconds(
    manifest: Manifest, earlier: Manifest | None, factors: Mapping[str, CostFactor], cores: int
) -> float:
    """`earlier` is the finished study, whose figures stay where their cells do."""
    files = sum(len(cell.files) for cell in manifest.cells)
    alone = _START + _PER_FILE * files + sum(_flight(cell, factors) for cell in manifest.observed)
    drawing = _PER_PANEL * _PANELS_OF_A_FLIGHT * len(manifest.observed)
    is_same_code = earlier is not None and earlier.derived_by == manifest.derived_by
    known = (
        {file.measures for _, file in earlier.run_files()} if earlier and is_same_code else set()
    )
    changed = 0
    for sweep in manifest.sweeps.values():
        cells = [manifest.cells[index] for index in sweep.cells]
        if not known.issuperset(file.measures for cell in cells for file in cell.files):
            drawing += _sweep(manifest, sweep, cells, factors)
            changed += 1
    chapters = sum(_PANELS_OF_CHAPTERS[name] for name in manifest.chapters)
    drawing += _PER_PANEL * chapters * changed / max(1, len(manifest.sweeps))
    drawing += _PER_PANEL * _PANELS_OF_AN_ANALYSIS * len(manifest.analyses)
    alone += _PER_RUN_OF_A_DESIGN * sum(cell.runs for cell in manifest.cells if cell.design)
    return alone + drawing / cores


def _sweep(
    manifest: Manifest, sweep: Sweep, cells: list[Cell], factors: Mapping[str, CostFactor]
) -> float:
    panels = 0.8 * len(manifest.indicators)  # some never vary, and some are of each bird
    if sweep.has_points:
        return _PER_PANEL * min(MOST_PANELS_OF_A_SAMPLE, panels * len(sweep.sampled))
    if len(cells) > MOST_CELLS_OVER_TIME:  # heat maps have colour bars, and formations their own
        return _PER_PANEL * 2 * (panels + 6)
    over_time = sum(
        min(RUNS_OVER_TIME, cell.trajectories) * FRAMES_OVER_TIME * _frame(cell, factors)
        for cell in cells
    )
    return _PER_PANEL * 2 * panels + over_time


def _flight(cell: Cell, factors: Mapping[str, CostFactor]) -> float:
    frames = cell.setup.steps + 1
    null = NullSettings()
    nulls = 2 * null.draws * min(null.frames, frames, PAIRS_IN_A_NULL_DRAW / cell.setup.birds**2)
    return 2 + (3 * frames + nulls) * _frame(cell, factors)


def _frame(cell: Cell, factors: Mapping[str, CostFactor]) -> float:
    return frame_seconds(cell.setup.birds, factors.get(cell.setup.model, CostFactor()))
