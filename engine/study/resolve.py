"""Reads and checks a study: its plugins, its sweeps, and how many runs each cell gets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from ..analyses import kinds
from ..analyses.base import AnalysisRequest, SharedSettings
from ..analyses.settings import indicators_for
from ..core.setup import Window
from ..indicators.kernels.shapes import SHARES
from ..indicators.registry import INDICATORS, Indicator, indicator_names, select_indicators
from ..models.registry import make_model, models_with
from ..plugins.loading import load_plugins
from ..simulation.designs import CellRequest
from ..simulation.ranges import require_few_cells
from ..simulation.sampling import Sampling
from ..store.manifest import CHAPTERS
from ..support.inputs import (
    InputError,
    error_context,
    invalid_value_message,
    join_with_or,
    normalize_word,
    unknown_key_message,
)
from ..support.names import named_entries, study_name
from .document import EXAMPLE, name_in, plugin_names, read_document
from .lengths import StudyLengths
from .observed import StoredTracks, Tracks, tracks_of, with_snapshots
from .sweeps import Combinations, expand

_SETTINGS = ("name", "steps", *Sampling.model_fields)
_SECTIONS = ("plugins", "sweeps", "tracks", "analyses", "indicators", "chapters", "lengths")


@dataclass(frozen=True)
class Study:
    path: Path
    content: bytes
    name: str
    seed: int
    overrides: dict[str, str]
    """The settings that were given on the command line, except the name."""
    plugins: dict[str, ModuleType]
    sweeps: dict[str, Combinations]
    tracks: list[Tracks | StoredTracks]
    analyses: dict[str, AnalysisRequest]
    indicators: list[Indicator]
    named_indicators: list[str]
    chapters: list[str]
    for_real_birds: list[Indicator]
    """What its small real flights store besides, if it does not name its indicators."""
    lengths: str = ""
    """In words, the lengths that measure all its cells, if it sets any."""

    @property
    def cells(self) -> dict[tuple[str, Window], CellRequest]:
        """The sweeps' cells, by flights and window. A shared one gets the larger request."""
        cells: dict[tuple[str, Window], CellRequest] = {}
        for request in (cell for sweep in self.sweeps.values() for cell in sweep.cells):
            key = request.flights, request.window
            both = request, cells.get(key, request)
            cells[key] = request._replace(
                runs=max(cell.runs for cell in both),
                with_frames=max(cell.with_frames for cell in both),
            )
        return cells


def read_study(path: Path, overrides: Mapping[str, Any] | None = None) -> Study:
    """Read a study. `overrides` replace its settings, also where a sweep has its own."""
    overrides = dict(overrides or {})
    with error_context("--config"):
        _check_settings(overrides, _SETTINGS)
    with error_context(path):
        content, document = read_document(path)
        typed = plugin_names(document.pop("plugins", None))
        plugins = dict(zip(typed, load_plugins(typed, path.parent), strict=True))
        _check_settings(
            document,
            (*_SETTINGS, *_SECTIONS),
        )
        indicators = chosen_indicators(named := document.pop("indicators", None))
        chapters = _chapters(document.pop("chapters", None))
        name = name_in(document, path, overrides.pop("name", None))
        document.pop("name", None)
        lengths = document.pop("lengths", None)
        tracks = list(tracks_of(document.pop("tracks", None), path))
        given, asked = (
            with_snapshots(document.pop(key, None), tracks) for key in ("sweeps", "analyses")
        )
        flights = {flight.name: flight for flight in tracks}
        analyses = _analyses(asked, SharedSettings(document, overrides, indicators, flights))
        for request in analyses.values():
            indicators = indicators_for(request.analysis, indicators)
        has_sweeps = given or not (tracks or analyses)
        sweeps = _sweeps(given or [], document, overrides, indicators) if has_sweeps else {}
    settings = {**document, **overrides}
    seed = Sampling.checked({key: settings[key] for key in settings.keys() & {"seed"}}).seed
    texts = {key: str(value) for key, value in overrides.items()}
    cells = [sweep.cells[0] for sweep in sweeps.values()]
    cells += (cell for request in analyses.values() for cell in request.parts.values())
    if tracks or any(cell.window != 1 for cell in cells):
        indicators = select_indicators([indicator.name for indicator in indicators], window="all")
    for_real_birds = [
        indicator
        for indicator in INDICATORS.values()
        if indicator.is_default_for_real_birds and tracks and not named
        if indicator not in indicators and not models_with(indicator.name)
    ]
    study = Study(
        path=path,
        content=content,
        name=name,
        seed=seed,
        overrides=texts,
        plugins=plugins,
        sweeps=sweeps,
        tracks=tracks,
        analyses=analyses,
        indicators=indicators,
        named_indicators=indicator_names(named or []),
        chapters=chapters,
        for_real_birds=for_real_birds,
    )
    if lengths is None:
        return study
    with error_context(path), error_context("lengths"):
        return _measured_alike(study, lengths)


def _measured_alike(study: Study, given: object) -> Study:
    if study.chapters:
        raise InputError("the chapters need each model's own lengths. Leave out one of the two.")
    cells = [cell for sweep in study.sweeps.values() for cell in sweep.cells]
    cells += (cell for request in study.analyses.values() for cell in request.parts.values())
    lengths = StudyLengths(given, cells, {flight.name: flight for flight in study.tracks})
    sweeps = {
        name: replace(sweep, cells=list(map(lengths.for_cell, sweep.cells)))
        for name, sweep in study.sweeps.items()
    }
    tracks = {flight.name: lengths.for_tracks(flight) for flight in study.tracks}
    analyses = {name: lengths.for_analysis(request) for name, request in study.analyses.items()}
    return replace(
        study,
        sweeps=sweeps,
        tracks=list(tracks.values()),
        analyses=analyses,
        lengths=lengths.description,
    )


def _analyses(given: object, shared: SharedSettings) -> dict[str, AnalysisRequest]:
    analyses = {}
    for name, settings in named_entries(given, "analyses", "analysis", kinds.EXAMPLE):
        with error_context(f"analysis {name}"):
            if name.casefold() in (*CHAPTERS, "sweeps", "real-birds"):
                raise InputError("the report has a section of this name. Choose another.")
            analyses[name] = kinds.parse_analysis(settings, shared)
    return analyses


def _chapters(given: object) -> list[str]:
    names = given.replace(",", " ").split() if isinstance(given, str) else given or []
    words = [normalize_word(name) for name in names] if isinstance(names, list) else [names]
    if not all(word in CHAPTERS for word in words):
        wanted = f"a list with any of {join_with_or(CHAPTERS)}"
        raise InputError(invalid_value_message("chapters", given, wanted))
    return [name for name in CHAPTERS if name in words]


def chosen_indicators(given: object) -> list[Indicator]:
    """The indicators that a study names. `formation` stands for the shares of the formations."""
    with error_context("indicators"):
        names = [indicator.name for indicator in select_indicators(given)]
    return select_indicators(["formation" if name in SHARES else name for name in names])


def _check_settings(settings: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in settings:
        if key not in known:
            if models_with(key):
                raise InputError(
                    f"{key} is a parameter, so it belongs in a sweep or an analysis of the study "
                    "file."
                )
            raise InputError(unknown_key_message(key, known))
    Sampling.checked({key: settings[key] for key in Sampling.model_fields if key in settings})
    if "steps" in settings:
        make_model({"steps": settings["steps"]})
    if "name" in settings:
        study_name(settings["name"])


def _sweeps(
    sweeps: object,
    defaults: Mapping[str, Any],
    overrides: Mapping[str, Any],
    indicators: list[Indicator],
) -> dict[str, Combinations]:
    expanded: dict[str, Combinations] = {}
    for name, settings in named_entries(sweeps, "sweeps", "sweep", EXAMPLE):
        with error_context(f"sweep {name}"):
            for key in ("seed", "indicators", "chapters", "lengths"):
                if key in settings:
                    raise InputError(f"{key} is set once for the whole study, outside the sweeps.")
            expanded[name] = expand(settings, defaults, overrides, indicators)
            require_few_cells(sum(len(other.cells) for other in expanded.values()))
    return expanded
