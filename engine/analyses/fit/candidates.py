"""Reads a fit's candidates, and makes the cell that each flies for each flight."""

import math
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.design import Analysis, Range
from ...core.setup import DEFAULT_MODEL
from ...core.units import PX, Length, in_unit
from ...core.variables import FLIGHT_SPEED
from ...models.base import declared_ranges, unit_of
from ...models.dynamic.model import AIRSPEEDS, Dynamic
from ...models.registry import MODELS, model_class, model_name
from ...models.starts import Snapshot
from ...simulation.designs import CellRequest
from ...simulation.points import point_seed
from ...support.inputs import InputError, bare_number, error_context, join_with_or, normalize_word
from ...support.names import named_entries
from ..base import RealBirds, SharedSettings
from ..settings import design_cell, range_names, refuse_settings, sampling_of, without
from .defaults import (
    NAMED_MODELS,
    default_arena,
    default_candidates,
    default_steps,
    default_timing,
    listed_candidates,
    rule_of,
)
from .question import NO_NAME, Candidate, Question
from .real_flights import measuring_space
from .summaries import FRAMES

_EXAMPLE = (
    "such as  candidates: [upwash, dynamic]  or  candidates: {still: {model: large, ranges: {...}}}"
)


def candidate_cells(
    settings: dict[str, Any],
    points: int,
    question: Question,
    analysis: Analysis,
    shared: SharedSettings,
) -> tuple[dict[str, Candidate], dict[str, CellRequest]]:
    """The candidates, and the cells of all their parts."""
    candidates, cells = {}, dict[str, CellRequest]()
    is_alone = "candidates" not in settings and not settings.keys().isdisjoint({"model", "ranges"})
    for name, candidate in _candidates(settings, question, shared, is_alone=is_alone):
        with nullcontext() if is_alone else error_context(f"candidate {name}"):
            for setting in ("points", "match", "candidates"):
                if setting in candidate:
                    raise InputError(
                        f"{setting} is set once for the whole fit, outside its candidates."
                    )
            refuse_settings(candidate, "runs", "window")
            its_shared = _with_seed_for(name, shared)
            by_flight = _cells(candidate, points, question, analysis, its_shared)
        parts = {
            flight: f"{name} for {flight}" if len(by_flight) > 1 else name for flight in by_flight
        }
        cells |= {parts[flight]: cell for flight, cell in by_flight.items()}
        rule = rule_of(next(iter(by_flight.values())).model)
        estimated = sorted(range_names(candidate))
        takes_speed = _takes_speed(candidate, shared) and any(
            _airspeed(shared.tracks[flight]) for flight in question.flights
        )
        candidates[name] = Candidate(
            rule=rule, estimated=estimated, parts=parts, takes_speed=takes_speed
        )
    return candidates, cells


def _candidates(
    settings: dict[str, Any], question: Question, shared: SharedSettings, *, is_alone: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the candidates, each with those of the fit's settings that it does not set itself."""
    if is_alone:
        given: Any = {model_name(settings.get("model", DEFAULT_MODEL)): None}
    else:
        given = listed_candidates(settings.get("candidates", list(default_candidates())))
    common = without(settings, "candidates")
    entries = dict(named_entries(given or [], "candidates", "candidate", _EXAMPLE))
    models = {name: _model_of(name, entry, common) for name, entry in entries.items()}
    parameters = {key for model in models.values() for key in model_class(model).model_fields}
    for name, entry in entries.items():
        kind = model_class(models[name])
        # A parameter that only other candidates have is theirs alone.
        others = parameters - kind.model_fields.keys()
        candidate = without(common, *others, *range_names(entry)) | entry | {"model": models[name]}
        is_default = normalize_word(name) in NAMED_MODELS and "model" not in common | entry
        layers = [part["ranges"] for part in (common, entry) if "ranges" in part]
        has_defaults = is_default or not layers
        if all(isinstance(layer, dict) for layer in layers):
            declared = without(declared_ranges(kind), *candidate) if has_defaults else {}
            inherited = without(common.get("ranges", {}), *others, *entry)
            candidate["ranges"] = declared | inherited | entry.get("ranges", {})
        if has_defaults and question.flights and "steps" not in {*candidate, *shared.defaults}:
            birds = max(flight.birds for flight in question.flights.values())
            candidate |= without(default_steps(kind, birds), *range_names(candidate))
        yield name, candidate


def _model_of(name: str, entry: dict[str, Any], common: dict[str, Any]) -> str:
    """A candidate's model. One that is named after a model is that, unless it names another."""
    word = str(normalize_word(name))
    if "model" in entry:
        typed = entry["model"]
    else:
        typed = word if word in MODELS else common.get("model", NAMED_MODELS.get(word))
    with error_context(f"candidate {name}"):
        if typed is None:
            raise InputError(
                "it has no model, and is not named after one. Give it one of "
                f"{join_with_or(MODELS)}, as in  {name}: {{model: {DEFAULT_MODEL}}}"
            )
        return model_name(typed)


def _with_seed_for(name: str, shared: SharedSettings) -> SharedSettings:
    """With one seed, two candidates' runs would be twins, and betray each other when held out."""
    seed = point_seed(sampling_of({}, shared, 1).seed, zlib.crc32(name.encode()))
    return replace(shared, overrides={**shared.overrides, "seed": seed})


def _cells(
    candidate: dict[str, Any],
    points: int,
    question: Question,
    analysis: Analysis,
    shared: SharedSettings,
) -> dict[str, CellRequest]:
    """A candidate's cell for each flight. All have the same points, but each its own runs."""
    has_start = isinstance(candidate.get("start"), dict | Snapshot)
    has_size = has_start or "birds" in (*candidate, *range_names(candidate))
    kind, is_set = model_class(candidate["model"]), {*shared.defaults, *range_names(candidate)}
    if question.published:
        if not has_size:
            raise InputError("published numbers do not say how large a flock is. Give birds.")
        timing = default_timing(kind, bare_number(candidate.get("birds")) or 0, 0)
        settings = without(timing, *is_set) | candidate
        return {NO_NAME: design_cell(settings, "sobol", points, analysis, shared)}
    wingspans = {_wingspan(shared.tracks[name]) for name in question.flights}
    # A px has no one size in metres among birds that differ in their wingspans.
    common_wingspan = list(wingspans) if len(wingspans) == 1 else []
    cells = {}
    for names in question.groups.values():
        replicates = Counter[str]()
        for name in names:
            flight, tracking = shared.tracks[name], question.flights[name]
            flock = Range(tracking.birds, tracking.birds + tracking.missed)
            arena = default_arena(kind, tracking.birds)
            timing = default_timing(kind, tracking.birds, tracking.seconds)
            speed = _airspeed(flight) if _takes_speed(candidate, shared) else {}
            settings = without(arena, *range_names(candidate)) | without(timing, *is_set)
            settings |= speed | candidate
            cell = design_cell(
                settings | _real_wingspan(candidate, _wingspan(flight)),
                "sobol",
                points,
                analysis,
                shared,
                *common_wingspan,
                implied_ranges={} if has_size else {"birds": flock},
                recent_frames=FRAMES,
            )
            assert cell.design
            design = cell.design.model_copy(update={"first_run": replicates[cell.flights]})
            replicates[cell.flights] += 1
            reference_space = measuring_space(flight.space).in_wingspans()
            cells[name] = cell._replace(design=design, reference_space=reference_space)
    return cells


def _takes_speed(candidate: Mapping[str, Any], shared: SharedSettings) -> bool:
    """Whether it has dynamic birds, of whose airspeed the user has said nothing."""
    is_set = {*shared.defaults, *shared.overrides, *candidate, *range_names(candidate)}
    is_dynamic = issubclass(model_class(candidate["model"]), Dynamic)
    return is_dynamic and is_set.isdisjoint({"airspeed", "species"})


def _airspeed(flight: RealBirds) -> dict[str, float]:
    """The birds' median speed, if it is known. It is rounded, so that flights can share runs."""
    speeds = flight.run.tracks.get(FLIGHT_SPEED)
    if speeds is None:
        return {}
    return {"airspeed": float(np.clip(np.nanmedian(speeds).round(), *AIRSPEEDS))}


def _wingspan(flight: RealBirds) -> Length:
    return Length(flight.space.wingspan, flight.length_unit)


def _real_wingspan(candidate: Mapping[str, Any], real: Length) -> dict[str, float]:
    """The birds' wingspan, for a model in metres or the like, whose metres must be theirs."""
    unit = unit_of(model_class(candidate["model"]), "wingspan")
    if PX in (unit, real.unit):
        return {}
    wingspan = in_unit("wingspan", str(real), unit)
    given = bare_number(in_unit("wingspan", candidate.get("wingspan", wingspan), unit))
    if "wingspan" in range_names(candidate) or not math.isclose(given or 0, wingspan):
        raise InputError(
            f"a model in {unit} takes these birds' wingspan of {real}. Leave its wingspan out."
        )
    return {"wingspan": wingspan}
