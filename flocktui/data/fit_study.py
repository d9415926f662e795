"""Writes the study that `flocktui fit` runs, with all its defaults spelled out for editing."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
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
from flocktui.engine.plugins.revisions import loaded_revisions
from flocktui.engine.simulation.fly import is_built_in
from flocktui.engine.simulation.sampling import DEFAULT_SEED
from flocktui.engine.store import layout
from flocktui.engine.study.document import read_document
from flocktui.engine.study.observed import Tracks, tracks_of
from flocktui.engine.study.resolve import Study, read_study
from flocktui.engine.support.files import replacing, write_text
from flocktui.engine.support.inputs import (
    InputError,
    error_context,
    invalid_value_message,
    join_with_or,
)
from flocktui.engine.support.names import study_name
from flocktui.engine.tracks.read import read_flight
from flocktui.engine.tracks.settings import TrackOptions, bird_names, files_named, stem_of

from .sources import Observed, Source, Stored
from .study_file import StudyFile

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


def study_for(birds: Source, plugins: list[str]) -> StudyFile:
    """Write the study that fits the real birds in the player."""
    name = birds.setup.parameters["tracks"]
    if isinstance(birds, Observed):
        options = TrackOptions.checked(birds.settings)
        flight = files_named(birds.files, Path()), birds.flight
    else:
        assert isinstance(birds, Stored)
        path = StudyFile.of_results(birds.cell.stored.folder).path
        listed = tracks_of(read_document(path)[1].get("tracks"), path)
        tracks = next((tracks for tracks in listed if tracks.name == name), None)
        if not isinstance(tracks, Tracks):
            raise InputError(f"{path.name} no longer has the files of {name}.")
        options, flight = (
            tracks.options,
            ([Path(os.path.relpath(file)) for file in tracks.files], tracks.run),
        )
    with fit_study({name: flight}, options, {}, plugins) as study:
        return StudyFile(study.path, allowed=set(plugins))


@contextmanager
def fit_study(
    flights: Flights, options: TrackOptions, of_fit: Mapping[str, Any], plugins: list[str]
) -> Iterator[Study]:
    """Write the study in the working folder. If it is refused, no new file is left."""
    text = _study_text(flights, options, of_fit, plugins)
    path = _path_for(next(iter(flights)) if len(flights) == 1 else "flights", text)
    is_new = not path.exists()
    write_text(path, text)
    try:
        study = read_study(path)
        _copy_runs_of_other_studies(study)
        yield study
    except InputError as error:
        if is_new:
            path.unlink()
        message = str(error).replace(f"{path}: ", "").replace(f"analysis {ANALYSIS}: ", "")
        raise InputError(message) from error.__cause__


def _path_for(name: str, text: str) -> Path:
    """The file of this very study, or else one that neither it nor its results would replace."""
    name = study_name(name)
    for stem in chain([name], (f"{name}-{number}" for number in count(2))):
        path = Path(f"{stem}.yaml")
        if path.is_file() and path.read_bytes() == text.encode():
            break
        if not (
            path.is_symlink() or path.exists() or (layout.RESULTS / stem / layout.MANIFEST).exists()
        ):
            break
    return path


def _copy_runs_of_other_studies(study: Study) -> None:
    """Take the runs that an earlier fit here has flown. A folder's name says all that is in it.

    A plugin's runs are flown again, as only their own study knows what data they rest on.
    """
    for cell in study.analyses[ANALYSIS].parts.values():
        if is_built_in(cell.model):
            name = layout.cell_folder(
                cell.setup, cell.seed, loaded_revisions().model(cell.model.model)
            )
            ours = layout.RESULTS / study.name / layout.RUNS / name
            for folder in (other / layout.RUNS / name for other in layout.RESULTS.glob("*")):
                for file in (match[0] for match in layout.run_files_in(folder)):
                    if not (ours / file).exists():
                        with replacing(ours / file) as partial:
                            shutil.copyfile(folder / file, partial)


def _study_text(
    flights: Flights, options: TrackOptions, of_fit: Mapping[str, Any], plugins: list[str]
) -> str:
    of_tracks = options.model_dump(mode="json", exclude_unset=True)
    if options.error and options.error[0] == options.error[1]:
        of_tracks["error"] = options.error[0]
    birds = max(usual_flock(run)[0] for _, run in flights.values())
    candidates = {}
    for name, model in _models(of_fit.get("candidates")).items():
        kind = model_class(model)
        steps = {"steps": of_fit["steps"]} if "steps" in of_fit else default_steps(kind, birds)
        ranges = _ranges(kind, of_tracks["wingspan"])
        candidates[name] = {"model": model, **steps, "ranges": ranges}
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
