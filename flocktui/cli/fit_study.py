"""Writes the study that `flocktui fit` runs, with all its defaults spelled out for editing."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from flocktui.engine.analyses.fit import DEFAULT_POINTS
from flocktui.engine.analyses.fit.defaults import (
    default_candidates,
    default_steps,
    listed_candidates,
)
from flocktui.engine.analyses.fit.real_flights import usual_flock
from flocktui.engine.analyses.settings import target_names
from flocktui.engine.core.run import Run
from flocktui.engine.core.units import PX, Length, in_unit
from flocktui.engine.models.base import Model, declared_ranges, unit_of
from flocktui.engine.models.registry import MODELS, model_class
from flocktui.engine.simulation.sampling import DEFAULT_SEED
from flocktui.engine.support.inputs import (
    InputError,
    error_context,
    invalid_value_message,
    join_with_or,
)
from flocktui.engine.tracks.read import read_flight
from flocktui.engine.tracks.settings import TrackOptions, bird_names, files_named, stem_of

ANALYSIS = "rules"
_HEADER = """\
# Which rule explains these birds? Edit this study, and give it to `flocktui run`.
# Give a length with its unit, as in 2.5 m or 2 wingspans. gust is in 50ths of a wingspan a step.
"""
_LINE = 120

Flights = dict[str, tuple[list[Path], Run]]


def flights_in(typed: Sequence[str], options: TrackOptions) -> Flights:
    """The flights by name. Files of one bird each are one flight, and others a flight each."""
    files = files_named(typed, Path())
    if len(files) < sum(len(files_named([name], Path())) for name in typed):
        raise InputError("A file is listed twice. List each flight once.")
    if len(files) == 1 or not _holds_a_flock(files[0], options):
        name = stem_of(files[0]) if len(files) == 1 else files[0].resolve().parent.name
        return {name: (files, read_flight(name, files, options))}
    flights = {}
    for file, name in zip(files, bird_names(files), strict=True):
        with error_context(file):
            flights[name.replace("/", "-")] = [file], read_flight(name, [file], options)
    return flights


def _holds_a_flock(file: Path, options: TrackOptions) -> bool:
    with suppress(InputError):  # reading all the files together then says what is wrong
        return read_flight(file.stem, [file], options).setup.birds > 1
    return False


def study_text(
    flights: Flights, of_tracks: Mapping[str, Any], of_fit: Mapping[str, Any], plugins: list[str]
) -> str:
    birds = max(usual_flock(run)[0] for _, run in flights.values())
    candidates = {}
    for name, model in _models(of_fit.get("candidates")).items():
        kind = model_class(model)
        steps = {"steps": of_fit["steps"]} if "steps" in of_fit else default_steps(kind, birds)
        ranges = _ranges(kind, of_tracks["wingspan"])
        candidates[name] = {"model": model, **steps, "ranges": ranges}
    for model in (name for name, entry in MODELS.items() if entry.location):
        if model not in candidates and "candidates" not in of_fit:
            print(
                f"{model} is no candidate, as none of its parameters has a range.", file=sys.stderr
            )
    tracks = {
        name: {"files": list(map(str, files)) if files[1:] else str(files[0]), **of_tracks}
        for name, (files, _) in flights.items()
    }
    fit = list(flights) if len(flights) > 1 else next(iter(flights))
    points = of_fit.get("points", DEFAULT_POINTS)
    match = {"match": target_names("match", of_fit["match"])} if "match" in of_fit else {}
    study = {
        **({"plugins": plugins} if plugins else {}),
        "seed": of_fit.get("seed", DEFAULT_SEED),
        "tracks": tracks,
        "analyses": {ANALYSIS: {"fit": fit, **match, "points": points, "candidates": candidates}},
    }
    return _HEADER + yaml.safe_dump(
        study, sort_keys=False, allow_unicode=True, default_flow_style=None, width=_LINE
    )


def _models(typed: str | None) -> dict[str, str]:
    """The models by their candidates' names."""
    defaults = default_candidates()
    known = defaults | {name: name for name in MODELS if declared_ranges(model_class(name))}
    names: Any = defaults if typed is None else listed_candidates(typed.lower())
    for name in names or [typed]:
        if name not in known:
            wanted = f"one or more of {join_with_or(known)}, with commas between them"
            raise InputError(invalid_value_message("--candidates", name, wanted))
    return {name: known[name] for name in names}


def _ranges(kind: type[Model], wingspan: float) -> dict[str, Any]:
    """A model's ranges, with lengths in the birds' metres, as the answer will give them."""
    px = Length(kind.model_fields["wingspan"].default, PX)
    ranges = {}
    for name, ends in declared_ranges(kind).items():
        if isinstance(ends, tuple):
            is_in_px = unit_of(kind, name) == PX and kind.model_fields[name].annotation is float
            if is_in_px and "wingspan" not in declared_ranges(kind):
                ends = [f"{in_unit(name, end, PX, px) * wingspan / px.size:.15g} m" for end in ends]
            ends = dict(zip(("from", "to"), ends, strict=False))
        ranges[name] = ends
    return ranges
