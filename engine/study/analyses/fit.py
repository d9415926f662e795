"""Reads an analysis with the key `fit`."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from ...core.run import Run
from ...core.setup import DEFAULT_MODEL
from ...indicators.flocks import seen_from_largest_flock
from ...indicators.frames import Frames
from ...indicators.registry import INDICATORS
from ...inference.null_models import evenly_spaced
from ...inference.rejection import FEWEST_COMPLETE
from ...models.base import MAX_BIRDS
from ...models.registry import MODELS, model_name
from ...models.starts import Snapshot
from ...simulation.designs import points_field
from ...store.questions import (
    FitQuestion,
    Published,
)
from ...support.inputs import (
    InputError,
    Settings,
    error_context,
    format_value,
    invalid_value_message,
    join_with_or,
    normalize_word,
)
from ...support.names import checked_name, named_entries
from .settings import (
    AnalysisRequest,
    StudySettings,
    design_cell,
    pop_size,
    range_names,
    refuse_settings,
    without,
)
from .targets import nearest_indicator, require_no_time, target_names

_DEFAULT_MATCH = ("tip_spacing", "depth", "tip_spacing_sd", "depth_sd", "leaders")
_PUBLISHED = "published numbers, such as {opening_angle: {mean: 34, sd: 6}}"
_ENOUGH_FRAMES = 500


class _FitSize(Settings):
    points: int = points_field(default=4096)


class _Published(Settings):
    mean: float
    sd: float = Field(ge=0)


def read_fit(kind: str, settings: dict[str, Any], study: StudySettings) -> AnalysisRequest:
    points = pop_size(_FitSize, settings, study).points
    tracks = {one.name: one for one in study.tracks}
    if points < FEWEST_COMPLETE:
        wanted = f"at least {FEWEST_COMPLETE}, as a fit cannot be judged from fewer runs"
        raise InputError(invalid_value_message("points", points, wanted))
    question = _question(settings.pop(kind), settings.pop("match", None), list(tracks))
    flight = tracks.get(question.tracks)
    like = flight.options.space.in_wingspans() if flight else None
    defaults, overrides = (without(one, "window") for one in (study.defaults, study.overrides))
    study, parts = replace(study, defaults=defaults, overrides=overrides), {}
    has_candidates = "candidates" in settings
    for name, own in _candidates(settings):
        with error_context(f"candidate {name}") if has_candidates else nullcontext():
            for key in own.keys() & {"points", "match", "candidates"}:
                raise InputError(f"{key} is set once for the whole fit, outside its candidates.")
            refuse_settings(own, "runs", "window")
            if "birds" not in (*own, *range_names(own)) and not isinstance(
                own.get("start"), dict | Snapshot
            ):
                if flight is None:
                    raise InputError(
                        "published numbers do not say how large a flock is. Give birds."
                    )
                own["birds"] = _usual_flock_size(flight.run)
            parts[name] = design_cell(own, "sobol", points, question, study)._replace(
                reference_space=like
            )
            for other in (
                one for one in parts if one != name and parts[one].flights == parts[name].flights
            ):
                raise InputError(f"it is the same as {other}. Give each its own model or ranges.")
    return AnalysisRequest(question, parts)


def _question(target: object, match: object, tracks: list[str]) -> FitQuestion:
    if isinstance(target, dict) and target:
        if match is not None:
            raise InputError("match is for tracks. Published numbers are all matched.")
        published = {_one_name(name): _published(name, own) for name, own in target.items()}
        return FitQuestion(indicators=list(published), published=published)
    if not isinstance(target, str) or checked_name("fit", target) not in tracks:
        known = f" ({join_with_or(tracks)})" if tracks else ", of which it has none"
        wanted = f"the name of one of the study's tracks{known}, or {_PUBLISHED}"
        raise InputError(invalid_value_message("fit", target, wanted))
    names = target_names("match", _DEFAULT_MATCH if match is None else match)
    with error_context("match"):
        for name in names:
            if name not in INDICATORS:
                raise InputError(
                    f"real birds have no {format_value(name)}. {nearest_indicator(name)}"
                )
            require_no_time(name, INDICATORS[name].variable)
    return FitQuestion(indicators=names, tracks=checked_name("fit", target))


def _one_name(typed: object) -> str:
    name, *others = target_names("fit", typed)
    if others:
        raise InputError(invalid_value_message("fit", typed, _PUBLISHED))
    return name


def _published(name: str, given: object) -> Published:
    with error_context(f"fit: {name}"):
        if not isinstance(given, dict):
            raise InputError(invalid_value_message("it", given, "such as {mean: 34, sd: 6}"))
        published = Published(**_Published.checked(given).model_dump())
        least, most = (
            INDICATORS[name].bounds(MAX_BIRDS) if name in INDICATORS else (-np.inf, np.inf)
        )
        advice = ". Write a share as a fraction, such as 0.36" * (most == 1)
        if not least <= published.mean <= most:
            wanted = f"at least {least:g}" if published.mean < least else f"at most {most:g}"
            raise InputError(invalid_value_message("mean", published.mean, wanted + advice))
        widest = (most - max(least, -most)) / 2  # values between two bounds can spread no more
        if published.sd > widest:
            wanted = f"at most {widest:g}, as {name} cannot vary by more"
            raise InputError(invalid_value_message("sd", published.sd, wanted + advice))
        return published


def _candidates(settings: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each takes the fit's own parameters and ranges, unless it sets them itself.

    One that is named after a model is that model, unless its own `model` says otherwise.
    """
    if "candidates" not in settings:
        yield model_name(settings.get("model", DEFAULT_MODEL)), settings
        return
    given = settings.pop("candidates")
    example = "such as  candidates: {still: {model: large, ranges: {...}}}"
    for name, own in named_entries(given or [], "candidates", "candidate", example):
        shared = without(settings, *range_names(own))
        if isinstance(shared.get("ranges"), dict) and isinstance(own.get("ranges", {}), dict):
            own = own | {"ranges": without(shared["ranges"], *own) | own.get("ranges", {})}
        named = {"model": name} if normalize_word(name) in MODELS else {}
        if "model" not in shared | named | own:
            raise InputError(
                f"candidate {name}: it has no model, and is not named after one. Give it one of "
                f"{join_with_or(MODELS)}, as in  {name}: {{model: {DEFAULT_MODEL}}}"
            )
        yield name, shared | named | own


def _usual_flock_size(flight: Run) -> int:
    """The commonest size of a flight's largest flock, while it has two birds or more."""
    frames = evenly_spaced(Frames.of_run(flight).in_window("all"), _ENOUGH_FRAMES)
    sizes = seen_from_largest_flock(frames)[1].sum(axis=1) if len(frames) else np.zeros(0, int)
    if not (sizes > 1).any():
        raise InputError("no two of these real birds ever fly in one flock.")
    return int(np.bincount(sizes[sizes > 1]).argmax())
