"""Reads an analysis with the key `sensitivity`."""

from typing import Any

from ...simulation.designs import points_field
from ...simulation.points import saltelli_block
from ...store.questions import (
    CHANCE,
    SensitivityQuestion,
)
from ...support.inputs import (
    InputError,
    Settings,
    invalid_value_message,
)
from .settings import (
    AnalysisRequest,
    StudySettings,
    design_cell,
    pop_size,
    range_names,
    refuse_settings,
)
from .targets import target_names


class _SensitivitySize(Settings):
    points: int = points_field(default=1024)


def read_sensitivity(kind: str, settings: dict[str, Any], study: StudySettings) -> AnalysisRequest:
    points = pop_size(_SensitivitySize, settings, study).points
    question = SensitivityQuestion(indicators=target_names(kind, settings.pop(kind)))
    if points < 2 or points & (points - 1):
        nearest = (
            f"a power of 2, such as {2 ** max(1, points.bit_length() - 1)} or "
            f"{2 ** max(2, points.bit_length())}"
        )
        raise InputError(invalid_value_message("points", points, nearest))
    refuse_settings(settings, "runs")
    if CHANCE in range_names(settings):
        raise InputError(
            f"{CHANCE} is the name of the runs' own randomness. Rename that parameter."
        )
    rows = points * saltelli_block(len(range_names(settings)))
    return AnalysisRequest(
        question, {"runs": design_cell(settings, "saltelli", rows, question, study)}
    )
