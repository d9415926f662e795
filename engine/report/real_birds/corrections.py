"""Holm's correction, over the tests from which the text draws one conclusion."""

from collections.abc import Sequence

from ...inference.contrasts import holm
from ...inference.null_tests import RECIPROCITY
from .flights import Flight
from .samples import SAVING

Corrected = dict[str, float]
"""p-values by the indicator's name."""


def corrected_for_views(views: Sequence[Flight]) -> list[Corrected]:
    """For one flight, with heights and from above. Reciprocity is a question of its own."""
    savings = holm([view.null(SAVING).p for view in views])
    turns = holm([view.null(RECIPROCITY, "time_shift").p for view in views])
    return [{SAVING: one, RECIPROCITY: other} for one, other in zip(savings, turns, strict=True)]
