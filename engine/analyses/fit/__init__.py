"""Which model explains real birds or published numbers, and with which parameters."""

import math
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from ...core.design import Analysis
from ...core.final_states import FinalStates
from ...core.run import Run
from ...core.setup import DEFAULT_MODEL, Setup
from ...core.units import PX, STEPS, WINGSPANS, Length, in_unit
from ...indicators.flocks import seen_from_largest_flock
from ...indicators.frames import Frames
from ...indicators.measuring import measure_runs
from ...indicators.registry import INDICATORS
from ...inference.null_models import evenly_spaced
from ...inference.rejection import FEWEST_COMPLETE
from ...models.base import MAX_BIRDS, unit_of
from ...models.registry import MODELS, model_class, model_name
from ...models.starts import Snapshot
from ...simulation.designs import CellRequest, points_field
from ...support.arrays import has_value
from ...support.inputs import (
    InputError,
    Settings,
    bare_number,
    error_context,
    format_value,
    invalid_value_message,
    join_with_or,
    normalize_word,
)
from ...support.names import checked_name, named_entries
from ..base import AnalysisRequest, Kind, SharedSettings
from ..settings import (
    design_cell,
    nearest_indicator,
    pop_size,
    range_names,
    refuse_settings,
    require_needs,
    require_no_words,
    target_names,
    trial_flight,
    without,
)
from .candidates import changes_with_scale
from .dataset import answer

_DEFAULT_MATCH = ("tip_spacing", "depth", "tip_spacing_sd", "depth_sd", "leaders")
PUBLISHED = "published numbers, such as {opening_angle: {mean: 34, sd: 6}}"
_ENOUGH_FRAMES = 500


class _Size(Settings):
    points: int = points_field(default=4096)


class _Published(Settings):
    mean: float
    sd: float = Field(ge=0)


def parse(key: str, settings: dict[str, Any], shared: SharedSettings) -> AnalysisRequest:
    points = pop_size(_Size, settings, shared).points
    if points < FEWEST_COMPLETE:
        wanted = f"at least {FEWEST_COMPLETE}, as a fit cannot be judged from fewer runs"
        raise InputError(invalid_value_message("points", points, wanted))
    analysis = _analysis(settings.pop(key), settings.pop("match", None), list(shared.tracks))
    others = ["formation", *(indicator.name for indicator in shared.indicators)]
    analysis = analysis.model_copy(update={"other_indicators": others})
    flight = shared.tracks.get(analysis.tracks)
    reference_space = flight.space.in_wingspans() if flight else None
    wingspans = [Length(flight.space.wingspan, flight.length_unit)] if flight else []
    shared = replace(
        shared,
        defaults=without(shared.defaults, "window"),
        overrides=without(shared.overrides, "window"),
    )
    parts: dict[str, CellRequest] = {}
    has_candidates = "candidates" in settings
    for name, candidate in _candidates(settings):
        with error_context(f"candidate {name}") if has_candidates else nullcontext():
            for setting in ("points", "match", "candidates"):
                if setting in candidate:
                    raise InputError(
                        f"{setting} is set once for the whole fit, outside its candidates."
                    )
            refuse_settings(candidate, "runs", "window")
            has_start = isinstance(candidate.get("start"), dict | Snapshot)
            if "birds" not in (*candidate, *range_names(candidate)) and not has_start:
                if flight is None:
                    raise InputError(
                        "published numbers do not say how large a flock is. Give birds."
                    )
                candidate["birds"] = _usual_flock_size(flight.run)
            if flight:
                candidate |= _real_wingspan(candidate, shared, *wingspans)
            cell = design_cell(candidate, "sobol", points, analysis, shared, *wingspans)
            for other, other_cell in parts.items():
                if other_cell.flights == cell.flights:
                    raise InputError(
                        f"it is the same as {other}. Give each its own model or ranges."
                    )
            parts[name] = cell._replace(reference_space=reference_space)
    return AnalysisRequest(analysis, parts)


def _analysis(target: object, match: object, tracks: list[str]) -> Analysis:
    if isinstance(target, dict) and target:
        if match is not None:
            raise InputError("match is for tracks. Published numbers are all matched.")
        published = {_single_name(name): _published(name, given) for name, given in target.items()}
        return Analysis(kind="fit", indicators=list(published), settings={"published": published})
    if not isinstance(target, str) or checked_name("fit", target) not in tracks:
        known = f" ({join_with_or(tracks)})" if tracks else ", of which it has none"
        wanted = f"the name of one of the study's tracks{known}, or {PUBLISHED}"
        raise InputError(invalid_value_message("fit", target, wanted))
    names = target_names("match", _DEFAULT_MATCH if match is None else match)
    for name in names:
        if name not in INDICATORS:
            raise InputError(
                f"match: real birds have no {format_value(name)}. {nearest_indicator(name)}"
            )
    return Analysis(kind="fit", indicators=names, tracks=checked_name("fit", target))


def _single_name(typed: object) -> str:
    name, *others = target_names("fit", typed)
    if others:
        raise InputError(invalid_value_message("fit", typed, PUBLISHED))
    return name


def _published(name: str, given: object) -> dict[str, float]:
    with error_context(f"fit: {name}"):
        if not isinstance(given, dict):
            raise InputError(invalid_value_message("it", given, "such as {mean: 34, sd: 6}"))
        is_length = name not in INDICATORS or INDICATORS[name].variable.unit in (
            "length",
            WINGSPANS,
        )
        if is_length:
            given = {key: in_unit(key, value, WINGSPANS) for key, value in given.items()}
        published = _Published.checked(given)
        least, most = (
            INDICATORS[name].bounds(MAX_BIRDS) if name in INDICATORS else (-np.inf, np.inf)
        )
        advice = ". Write a share as a fraction, such as 0.36" if most == 1 else ""
        if not least <= published.mean <= most:
            wanted = f"at least {least:g}" if published.mean < least else f"at most {most:g}"
            raise InputError(invalid_value_message("mean", published.mean, wanted + advice))
        widest = (most - max(least, -most)) / 2  # values between two bounds can spread no more
        if published.sd > widest:
            wanted = f"at most {widest:g}, as {name} cannot vary by more"
            raise InputError(invalid_value_message("sd", published.sd, wanted + advice))
        return published.model_dump()


def _candidates(settings: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the candidates, each with those of the fit's settings that it does not set itself.

    A candidate that is named after a model is that model, unless its `model` says otherwise.
    """
    if "candidates" not in settings:
        yield model_name(settings.get("model", DEFAULT_MODEL)), settings
        return
    given = settings.pop("candidates")
    example = "such as  candidates: {still: {model: large, ranges: {...}}}"
    for name, candidate in named_entries(given or [], "candidates", "candidate", example):
        inherited = without(settings, *range_names(candidate))
        if isinstance(inherited.get("ranges"), dict) and isinstance(
            candidate.get("ranges", {}), dict
        ):
            candidate = candidate | {
                "ranges": without(inherited["ranges"], *candidate) | candidate.get("ranges", {})
            }
        named = {"model": name} if normalize_word(name) in MODELS else {}
        if "model" not in inherited | named | candidate:
            raise InputError(
                f"candidate {name}: it has no model, and is not named after one. Give it one of "
                f"{join_with_or(MODELS)}, as in  {name}: {{model: {DEFAULT_MODEL}}}"
            )
        yield name, inherited | named | candidate


def _real_wingspan(
    candidate: dict[str, Any], shared: SharedSettings, real: Length
) -> dict[str, float]:
    """The birds' wingspan, for a model in metres or the like, whose metres must be theirs."""
    settings = {**shared.defaults, **candidate, **shared.overrides}
    unit = unit_of(model_class(settings.get("model", DEFAULT_MODEL)), "wingspan")
    if PX in (unit, real.unit):
        return {}
    wingspan = in_unit("wingspan", str(real), unit)
    given = bare_number(in_unit("wingspan", settings.get("wingspan", wingspan), unit))
    if "wingspan" in range_names(candidate) or not math.isclose(given or 0, wingspan):
        raise InputError(
            f"a model in {unit} takes these birds' wingspan of {real}. Leave its wingspan out."
        )
    return {"wingspan": wingspan}


def _usual_flock_size(flight: Run) -> int:
    """The commonest size of a flight's largest flock, while it has two birds or more."""
    frames = evenly_spaced(Frames.of_run(flight).in_window("all"), _ENOUGH_FRAMES)
    sizes = seen_from_largest_flock(frames)[1].sum(axis=1) if len(frames) else np.zeros(0, int)
    if not (sizes > 1).any():
        raise InputError("no two of these real birds ever fly in one flock.")
    return int(np.bincount(sizes[sizes > 1]).argmax())


def check(request: AnalysisRequest, flight: Run | None) -> None:
    """Refuse a matched number that the real birds lack, or that a candidate cannot match."""
    analysis, candidates = request
    if flight:
        with error_context("the real birds"):
            _require_values(flight, analysis.indicators)
        setups = [cell.setup for cell in candidates.values()]
        if not all(_has_scale_of(flight.setup, setup) for setup in setups):
            _require_free_of_scale(flight, analysis.indicators, setups)
    unit = (flight.setup if flight else next(iter(candidates.values())).setup).units["time"]
    for name, cell in candidates.items():
        with error_context(f"candidate {name}"):
            _require_times_in(unit, cell, analysis.indicators)
    if analysis.indicators == ["polarization"]:
        trials = map(trial_flight, candidates.values())
        if not any("heading" in run.tracks for run in trials):
            raise InputError(
                "polarization is always 1 for birds that share a heading, so it cannot test these "
                "candidates. Match other indicators."
            )


def _has_scale_of(real: Setup, simulated: Setup) -> bool:
    if "wingspan" in simulated.ranges or simulated.units != real.units:
        return False
    return math.isclose(simulated.space.wingspan, real.space.wingspan)


def _require_free_of_scale(flight: Run, names: list[str], setups: list[Setup]) -> None:
    lengths = {"length", *(setup.units["length"] for setup in setups)}
    for name in names:
        if INDICATORS[name].variable.unit not in lengths and changes_with_scale(name, flight):
            raise InputError(
                f"match: {name} changes with the unit of the positions, so real and simulated "
                'birds cannot be compared in it. If it is a length, give it unit="length". If '
                "not, work it out in wingspans, or give every candidate the birds' units."
            )


def _require_values(flight: Run, names: list[str]) -> None:
    indicators = [INDICATORS[name] for name in names]
    columns = measure_runs(FinalStates.of([flight]), lambda _: flight, indicators)
    for name, column in columns.items():
        require_needs(name, Frames.of_run(flight, np.arange(0)).features)
        require_no_words(name, column)
        if not has_value(column).any():
            raise InputError(
                f"no frame of this flight has a value of {name}. Leave it out of match."
            )


def _require_times_in(unit: str, cell: CellRequest, names: list[str]) -> None:
    """Refuse a matched time, unless the candidate has it in the same unit as all the others."""
    results = {} if INDICATORS.keys() >= set(names) else trial_flight(cell).variables
    for name in names:
        variable = INDICATORS[name].variable if name in INDICATORS else results.get(name)
        if variable and variable.dimension == "time":
            if STEPS in (cell.setup.units["time"], variable.unit):
                raise InputError(
                    f"{name} is a time, which cannot be matched, as a step has no duration."
                )
            if cell.setup.units["time"] != unit:
                raise InputError(
                    f"{name} is a time, so every candidate's time_unit must be {unit}."
                )


KIND = Kind(("fit",), parse, answer, check=check)
