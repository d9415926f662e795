"""Which rules explain real birds or published numbers, and with which parameters."""

from dataclasses import replace
from typing import Any

from ...core.design import Analysis
from ...inference.abc import FEWEST_COMPLETE
from ...simulation.designs import points_field
from ...support.inputs import InputError, Settings, invalid_value_message
from ..base import AnalysisRequest, Kind, SharedSettings
from ..settings import pop_size, without
from .candidates import candidate_cells
from .checks import check
from .dataset import answer
from .format3 import restore
from .targets import parse_target

DEFAULT_POINTS = 2048


class _Size(Settings):
    points: int = points_field(default=DEFAULT_POINTS)


def parse(key: str, settings: dict[str, Any], shared: SharedSettings) -> AnalysisRequest:
    points = pop_size(_Size, settings, shared).points
    if points < FEWEST_COMPLETE:
        wanted = f"at least {FEWEST_COMPLETE}, as a fit cannot be judged from fewer runs"
        raise InputError(invalid_value_message("points", points, wanted))
    matched, question = parse_target(settings.pop(key), settings.pop("match", None), shared.tracks)
    analysis = Analysis(
        kind=key,
        indicators=matched,
        other_indicators=["formation", *(indicator.name for indicator in shared.indicators)],
        tracks=list(question.flights),
    )
    shared = replace(
        shared,
        defaults=without(shared.defaults, "window"),
        overrides=without(shared.overrides, "window"),
    )
    candidates, parts = candidate_cells(settings, points, question, analysis, shared)
    question = question.model_copy(update={"candidates": candidates})
    settings = question.model_dump(mode="json")
    return AnalysisRequest(analysis.model_copy(update={"settings": settings}), parts)


KIND = Kind(("fit",), parse, answer, check=check, restore=restore)
