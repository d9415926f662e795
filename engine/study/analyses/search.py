"""Reads an analysis with the key `maximize` or `minimize`."""

from contextlib import suppress
from typing import Any

from pydantic import Field

from ...core.design import Method
from ...inference.search import PROFILE_POINTS, rounds_of
from ...models.registry import make_model
from ...simulation.designs import CellRequest, points_field
from ...simulation.sampling import MAX_RUNS
from ...store.questions import (
    CONFIRMATION,
    DEFAULTS,
    SearchQuestion,
)
from ...support.inputs import (
    InputError,
    Settings,
    invalid_value_message,
)
from ...support.sources import ENGINE, digest, fingerprint
from .settings import (
    AnalysisRequest,
    StudySettings,
    design_cell,
    indicators_of,
    pop_size,
    refuse_settings,
    sampling_of,
    without,
)
from .targets import target_names


class _SearchSize(Settings):
    points: int = points_field(default=256)
    runs: int = Field(100, ge=2, le=MAX_RUNS)


def read_search(kind: Any, settings: dict[str, Any], study: StudySettings) -> AnalysisRequest:
    size, typed = pop_size(_SearchSize, settings, study), settings.pop(kind)
    question = SearchQuestion(kind=kind, indicators=target_names(kind, typed))
    if len(question.indicators) > 1:
        raise InputError(invalid_value_message(kind, typed, "one indicator"))
    refuse_settings(settings)
    first, *later = rounds_of(size.points)
    cell = design_cell(settings, "sobol", first.points, question, study, first.runs)
    assert cell.design
    sampled = cell.design
    method_code = fingerprint(ENGINE / "inference" / "search.py")  # it picks the later points
    identity = digest(
        sampled.identity, method_code, str((size.points, kind, question.indicators, cell.window))
    )

    def stage(number: int, method: Method, points: int, **runs: int) -> CellRequest:
        own = {"method": method, "identity": digest(identity, str(number)), **runs}
        design = sampled.model_copy(update=own)
        return cell._replace(design=design, runs=points * design.runs, stage=number)

    parts = {"round 1": cell}
    for number, one in enumerate(later, 1):
        runs = {"runs": one.runs, "first_run": one.first_run}
        parts[f"round {number + 1}"] = stage(number, "round", one.points, **runs)
    settings_tried = 1 + len(sampled.ranges) * PROFILE_POINTS
    parts[CONFIRMATION] = stage(len(parts), "confirmation", settings_tried, runs=size.runs)
    steps = {key: study.defaults[key] for key in study.defaults.keys() & sampled.ranges.keys()}
    with suppress(InputError):  # the defaults may not go with the fixed parameters
        model = make_model(without(cell.setup.model_parameters, *sampled.ranges) | steps)
        sampling_of(settings, study, size.runs).checked_setup(model, indicators_of(question, study))
        parts[DEFAULTS] = CellRequest(model, cell.seed, cell.window, size.runs)
    return AnalysisRequest(question, parts)
