"""The settings that every kind of analysis has: fixed parameters, ranges and a size."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ...core.design import Method
from ...core.setup import DEFAULT_MODEL
from ...indicators.registry import Indicator
from ...models.registry import model_class, models_with
from ...simulation.designs import CellRequest, checked_design, corners, first_points, make_design
from ...simulation.ranges import integer_parameters, is_range, parse_ranges
from ...simulation.sampling import Sampling
from ...store.questions import (
    Question,
)
from ...support.inputs import (
    InputError,
    Settings,
    unknown_key_message,
)
from ..observed import StoredTracks, Tracks
from .targets import indicators_for

_Size = TypeVar("_Size", bound=Settings)
_KEYS = ("points", "ranges", "candidates", "match", "runs", "window")
_POINTS_CHECKED = 256
_NO_SUCH_SETTING = {
    "seed": "seed is set once for the whole study, outside the analyses.",
    "indicators": "indicators is set once for the whole study, outside the analyses.",
    "lengths": "lengths is set once for the whole study, outside the analyses.",
    "trajectories": "an analysis keeps only final frames, and flies a run again to play it.",
    "runs": "each point has one run here. For more runs, raise points.",
    "window": "a fit holds the real birds against final frames, so it takes no window.",
}


class AnalysisRequest(NamedTuple):
    question: Question
    parts: dict[str, CellRequest]


@dataclass(frozen=True)
class StudySettings:
    """What an analysis takes from the rest of its study."""

    defaults: Mapping[str, Any]
    overrides: Mapping[str, Any]
    indicators: list[Indicator]
    tracks: list[Tracks | StoredTracks]


def design_cell(
    settings: Mapping[str, Any],
    method: Method,
    points: int,
    question: Question,
    study: StudySettings,
    runs: int = 1,
) -> CellRequest:
    """The cell of a design over `ranges`. Any other key is a fixed parameter."""
    model = settings.get("model", DEFAULT_MODEL)
    sampling = sampling_of(settings, study, points * runs)
    fixed = {**study.defaults, **settings, **study.overrides}
    fixed = without(fixed, "ranges", *Sampling.model_fields)
    for key in (*fixed, *range_names(settings)):
        if not models_with(key):
            raise InputError(unknown_key_message(key, [*model_class(model).model_fields, *_KEYS]))
        if isinstance(fixed.get(key), list) or is_range(fixed.get(key)):
            raise InputError(f"{key} must have one value here. To vary it, put it under ranges.")
    ranges = parse_ranges(settings.get("ranges"), integer_parameters([model]), study.overrides)
    for name, (low, high, _) in ranges.items():
        if name in settings:
            raise InputError(f"{name} is set twice: to one value, and under ranges.")
        if low == high and name not in study.overrides:
            raise InputError(f"{name} has a range of one value. Set it outside ranges.")
    design = make_design(method, ranges, sampling.seed, points, runs)
    checked = [*corners(design), *first_points(design, sampling.seed, min(points, _POINTS_CHECKED))]
    middle, design = checked_design(
        design, fixed, checked, sampling, indicators_of(question, study)
    )
    return CellRequest(middle, sampling.seed, sampling.window, sampling.runs, design=design)


def indicators_of(question: Question, study: StudySettings) -> list[Indicator]:
    return [*study.indicators, *indicators_for([question])]


def sampling_of(settings: Mapping[str, Any], study: StudySettings, runs: int) -> Sampling:
    given = {**study.defaults, **settings, **study.overrides}
    sampling = Sampling.checked({key: given[key] for key in ("seed", "window") if key in given})
    return sampling.model_copy(update={"runs": runs})


def pop_size(kind: type[_Size], settings: dict[str, Any], study: StudySettings) -> _Size:
    own = {key: settings.pop(key) for key in kind.model_fields if key in settings}
    return kind.checked(
        own | {key: study.overrides[key] for key in kind.model_fields if key in study.overrides}
    )


def refuse_settings(settings: Mapping[str, Any], *others: str) -> None:
    for key in ("seed", "indicators", "lengths", "trajectories", *others):
        if key in settings:
            raise InputError(_NO_SUCH_SETTING[key])


def range_names(settings: Mapping[str, Any]) -> list[str]:
    ranges = settings.get("ranges")
    return list(ranges) if isinstance(ranges, dict) else []


def without(settings: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in keys}
