"""Holm's correction, over the tests from which the text draws one conclusion."""

from collections.abc import Iterable, Sequence

from ...inference.contrasts import holm
from ...inference.null_tests import RECIPROCITY
from .flights import Flight
from .samples import HYPOTHESES

Corrected = dict[str, float]
"""p-values by the indicator's name."""


def corrected(tests: Iterable[dict[str, float]]) -> list[Corrected]:
    tests = list(tests)
    adjusted = iter(holm([p for own in tests for p in own.values()]))
    return [{name: next(adjusted) for name in own} for own in tests]


def corrected_for_views(views: Sequence[Flight]) -> list[Corrected]:
    """For one flight, with heights and from above. Reciprocity is a question of its own."""
    hypotheses = corrected({name: view.null(name).p for name in HYPOTHESES} for view in views)
    turns = corrected({RECIPROCITY: view.null(RECIPROCITY, "time_shift").p} for view in views)
    return [one | other for one, other in zip(hypotheses, turns, strict=True)]
