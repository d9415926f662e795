"""Writes the study that `flocktui fit` runs, with all its defaults spelled out for editing."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from flocktui.engine.analyses.fit import DEFAULT_POINTS
from flocktui.engine.analyses.fit.defaults import default_candidates, default_steps
from flocktui.engine.analyses.fit.real_flights import usual_flock
from flocktui.engine.core.run import Run
from flocktui.engine.models.base import declared_ranges
from flocktui.engine.models.registry import MODELS, model_class
from flocktui.engine.simulation.sampling import DEFAULT_SEED
from flocktui.engine.support.inputs import InputError, error_context
from flocktui.engine.tracks.read import read_flight
from flocktui.engine.tracks.settings import TrackOptions, bird_names, files_named, stem_of

ANALYSIS = "rules"
_HEADER = """\
# Which rule explains these birds? Edit this study, and give it to `flocktui run`.
# A bare length is in px, of which a wingspan has 50. You may also write 2.5 m, or 2 wingspans.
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
    for name, model in default_candidates().items():
        kind = model_class(model)
        steps = {"steps": of_fit["steps"]} if "steps" in of_fit else default_steps(kind, birds)
        ranges = {key: _as_range(ends) for key, ends in declared_ranges(kind).items()}
        candidates[name] = {"model": model, **steps, "ranges": ranges}
    for model in (name for name, entry in MODELS.items() if entry.location):
        if model not in candidates:
            print(
                f"{model} is no candidate, as none of its parameters has a range.", file=sys.stderr
            )
    tracks = {
        name: {"files": list(map(str, files)) if files[1:] else str(files[0]), **of_tracks}
        for name, (files, _) in flights.items()
    }
    fit = list(flights) if len(flights) > 1 else next(iter(flights))
    points = of_fit.get("points", DEFAULT_POINTS)
    study = {
        **({"plugins": plugins} if plugins else {}),
        "seed": of_fit.get("seed", DEFAULT_SEED),
        "tracks": tracks,
        "analyses": {ANALYSIS: {"fit": fit, "points": points, "candidates": candidates}},
    }
    return _HEADER + yaml.safe_dump(
        study, sort_keys=False, allow_unicode=True, default_flow_style=None, width=_LINE
    )


def _as_range(ends: Any) -> Any:
    return dict(zip(("from", "to"), ends, strict=False)) if isinstance(ends, tuple) else ends
