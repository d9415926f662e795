"""What the thesis says of three earlier models."""

import math
from collections.abc import Iterator

from ...core.wording import cell_name, with_interval
from ...indicators.by_chance import random_line_share
from ...report.tables import IN_LINES, in_lines
from ...store.manifest import Cell
from ...support.statistics import Estimate
from ..cells import rival
from ..verdicts import FEWEST_RUNS, Check, Claims, Evidence, between, larger

RIVAL_CLAIMS = Claims()
claim = RIVAL_CLAIMS.claim

_RARELY, _MOSTLY = 0.05, 0.5
_LIKE = 0.1


@claim(
    "2.2.1",
    "Reynolds's boids look like a school or a herd, not a V.",
    f"From random starts, under {_RARELY:.0%} of runs reach a line share of {IN_LINES}, "
    "in every cell.",
)
def _reynolds(evidence: Evidence) -> Iterator[Check]:
    for cell in _cells_of(evidence, "reynolds"):
        yield _forms_lines(evidence, cell, -math.inf, _RARELY)


@claim(
    "2.2.2",
    "With Flake's rule V shapes appear, but not reliably, and not with every bird in them.",
    "At the default settings, more birds fly in lines than with Reynolds's rules. From random "
    f"starts, under {_MOSTLY:.0%} of runs reach a line share of {IN_LINES}, in every cell. "
    "The line share finds lines, and cannot tell a V from other shapes made of them.",
)
def _flake(evidence: Evidence) -> Iterator[Check]:
    yield from evidence.compare(rival("flake"), rival("reynolds"), "line_share", larger)
    for cell in _cells_of(evidence, "flake"):
        yield _forms_lines(evidence, cell, -math.inf, _MOSTLY)


@claim(
    "2.2.3",
    "Fuzzy boids behave like Reynolds's, and make line formations only when they start in a line.",
    f"From random and circular starts, line share and polarization are within {_LIKE} of "
    f"Reynolds's. A line share of {IN_LINES} is reached in over {_MOSTLY:.0%} of runs from a line, "
    f"and under {_RARELY:.0%} from other starts. The membership functions are ours, so this tests "
    "our version of the model.",
)
def _fuzzy(evidence: Evidence) -> Iterator[Check]:
    for start in ("random", "circle"):
        for indicator in ("line_share", "polarization"):
            yield from evidence.compare(
                rival("fuzzy", start), rival("reynolds", start), indicator, _within_tolerance
            )
    for cell in _cells_of(evidence, "fuzzy", "line"):
        yield _forms_lines(evidence, cell, _MOSTLY, math.inf)
    for cell in _cells_of(evidence, "fuzzy", "circle") + _cells_of(evidence, "fuzzy"):
        yield _forms_lines(evidence, cell, -math.inf, _RARELY)


def _within_tolerance(difference: Estimate, baseline: float) -> bool | None:
    return between(difference, -_LIKE, _LIKE)


def _cells_of(evidence: Evidence, model: str, start: str = "random") -> list[Cell]:
    """The study's cells of this model and start that have enough runs, whatever their settings."""
    return [
        cell
        for cell in evidence.results.manifest.fixed
        if (cell.setup.model, cell.parameters["start"]) == (model, start)
        and cell.runs >= FEWEST_RUNS
    ]


def _forms_lines(evidence: Evidence, cell: Cell, low: float, high: float) -> Check:
    summary, formed = evidence.results.summary(cell), in_lines(evidence.results, cell)
    numbers = (
        f"{with_interval(formed, '.1%')} of {cell.runs:,} runs reach {IN_LINES}; line share "
        f"{summary.mean('line_share').mean:.2f}, "
        f"and {random_line_share(cell.setup).mean:.2f} by chance"
    )
    return Check(cell_name(cell.setup), numbers, between(formed, low, high))
