"""The settings that every kind of analysis has: its indicators, fixed parameters and ranges."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ..core.design import Analysis, Method, Range
from ..core.run import Run
from ..core.setup import DEFAULT_MODEL
from ..core.units import Length
from ..core.variables import INDUCED_POWER
from ..indicators.kernels.shapes import SHARES
from ..indicators.registry import INDICATORS, Indicator, select_indicators
from ..models.base import with_plain_lengths
from ..models.registry import model_class, models_with
from ..plugins.generators import refusing_shared_generators
from ..plugins.revisions import loaded_revisions
from ..simulation.designs import CellRequest, checked_design, corners, first_points, make_design
from ..simulation.fly import fly_run
from ..simulation.ranges import is_range, parse_ranges
from ..simulation.sampling import Sampling
from ..support.arrays import Array
from ..support.inputs import (
    InputError,
    Settings,
    invalid_value_message,
    to_builtin,
    unknown_key_message,
)
from .base import SharedSettings

_Size = TypeVar("_Size", bound=Settings)
_KEYS = ("points", "ranges", "candidates", "match", "runs", "window")
_OF_TRACKS = ("error", "missed", "wind", "rate")
_POINTS_CHECKED = 256
_NEEDS = {
    "z": "heights",
    "heading": "headings",
    "direction": "a direction of flight",
    "regions": "regions behind the birds",
    "flocks": "regions or a flock_radius",
    INDUCED_POWER: "a species or a mass",
}
_NO_SUCH_SETTING = {
    "seed": "seed is set once for the whole study, outside the analyses.",
    "indicators": "indicators is set once for the whole study, outside the analyses.",
    "lengths": "lengths is set once for the whole study, outside the analyses.",
    "trajectories": "an analysis keeps only final frames, and flies a run again to play it.",
    "runs": "each point has one run here. For more runs, raise points.",
    "window": "a fit picks its own frames, so it takes no window.",
}


def design_cell(
    settings: Mapping[str, Any],
    method: Method,
    points: int,
    analysis: Analysis,
    shared: SharedSettings,
    *real_wingspans: Length,
    implied_ranges: Mapping[str, Range] = {},
    recent_frames: int = 0,
) -> CellRequest:
    """The cell of a design over `ranges` and any implied ones. Other keys are fixed parameters."""
    model = settings.get("model", DEFAULT_MODEL)
    sampling = sampling_of(settings, shared, points)
    fixed = {**shared.defaults, **settings, **shared.overrides}
    fixed = without(fixed, "ranges", *Sampling.model_fields)
    for key in (*fixed, *range_names(settings)):
        if key in _OF_TRACKS and key not in model_class(model).model_fields:
            raise InputError(f"{key} is a setting of the tracks, so give it beside their wingspan.")
        if not models_with(key):
            raise InputError(unknown_key_message(key, [*model_class(model).model_fields, *_KEYS]))
        if isinstance(fixed.get(key), list) or is_range(fixed.get(key)):
            raise InputError(f"{key} must have one value here. To vary it, put it under ranges.")
    ranges = parse_ranges(settings.get("ranges"), fixed, shared.overrides, *real_wingspans)
    fixed = with_plain_lengths(model_class(model), fixed, *real_wingspans)
    for name, (low, high, _) in ranges.items():
        if name in settings:
            raise InputError(f"{name} is set twice: to one value, and under ranges.")
        if low == high and name not in shared.overrides:
            raise InputError(f"{name} has a range of one value. Set it outside ranges.")
    design = make_design(method, {**implied_ranges, **ranges}, sampling.seed, points)
    design = design.model_copy(update={"recent_frames": recent_frames})
    checked = [*corners(design), *first_points(design, sampling.seed, min(points, _POINTS_CHECKED))]
    middle, design = checked_design(
        design, fixed, checked, sampling, indicators_for(analysis, shared.indicators)
    )
    return CellRequest(middle, sampling.seed, sampling.window, sampling.runs, design=design)


def sampling_of(settings: Mapping[str, Any], shared: SharedSettings, runs: int) -> Sampling:
    given = {**shared.defaults, **settings, **shared.overrides}
    sampling = Sampling.checked({key: given[key] for key in ("seed", "window") if key in given})
    return sampling.model_copy(update={"runs": runs})


def pop_size(kind: type[_Size], settings: dict[str, Any], shared: SharedSettings) -> _Size:
    given = {key: settings.pop(key) for key in kind.model_fields if key in settings}
    given |= {key: shared.overrides[key] for key in kind.model_fields if key in shared.overrides}
    return kind.checked(given)


def refuse_settings(settings: Mapping[str, Any], *others: str) -> None:
    for key in ("seed", "indicators", "lengths", "trajectories", *others):
        if key in settings:
            raise InputError(_NO_SUCH_SETTING[key])


def range_names(settings: Mapping[str, Any]) -> list[str]:
    ranges = settings.get("ranges")
    return list(ranges) if isinstance(ranges, dict) else []


def without(settings: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in keys}


def target_names(key: str, given: object) -> list[str]:
    """The names of indicators or of a model's results, which only a trial flight tells apart."""
    typed = given.replace(",", " ").split() if isinstance(given, str) else to_builtin(given)
    if callable(typed):  # a user may give the function itself
        typed = [typed]
    if isinstance(typed, list | tuple):
        typed = [getattr(name, "__name__", name) for name in typed]
    if not (typed and isinstance(typed, list) and all(isinstance(name, str) for name in typed)):
        raise InputError(invalid_value_message(key, given, "one or more indicators, such as depth"))
    names = [name.lower() if name.lower() in INDICATORS else name for name in map(str.strip, typed)]
    for indicator in (INDICATORS[name] for name in names if name in INDICATORS):
        if indicator.per != "flock":
            raise InputError(
                f"{key}: {indicator.name} has a value for each {indicator.per}, but an analysis "
                "needs one number for each run."
            )
        if indicator.name == "formation":
            raise InputError(f"{key}: formation is a word. Use share_v, or another shape's share.")
    return list(dict.fromkeys(names))


def indicators_for(analysis: Analysis, others: Iterable[Indicator] = ()) -> list[Indicator]:
    """The indicators that its runs must have, with these others."""
    names = ["formation" if name in SHARES else name for name in analysis.indicators]
    names += analysis.other_indicators
    names += (indicator.name for indicator in others)
    return select_indicators([name for name in names if name in INDICATORS])


def nearest_indicator(name: str, others: Iterable[str] = ()) -> str:
    """Advice for a name that is not known."""
    nearest = difflib.get_close_matches(name.lower(), {*INDICATORS, *others} - {name}, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else "The manual lists the indicators."


def trial_flight(cell: CellRequest) -> Run:
    """The end of a run in the middle of a design's ranges, with the cell's lengths."""
    with refusing_shared_generators(loaded_revisions().users_modules(cell.model.model)):
        run = fly_run(cell.model, cell.seed, 0, keep_frames=False)
    return replace(run, setup=replace(cell.model.setup, space=cell.setup.space))


def require_needs(name: str, features: set[str]) -> None:
    for need in INDICATORS[name].needs:
        if need not in features:
            raise InputError(f"{name} needs {_NEEDS.get(need, need)}, which these birds lack.")


def require_no_words(name: str, values: Array) -> None:
    if values.dtype.kind == "U":
        raise InputError(f"{name} gives words, but an analysis needs a number.")
