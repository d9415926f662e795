"""Reads and checks a study: its plugins, its sweeps, and how many runs each cell gets."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..core.setup import Window
from ..indicators.kernels.shapes import SHARES
from ..indicators.registry import INDICATORS, Indicator, indicator_names, select_indicators
from ..models.base import Model
from ..models.registry import make_model, models_with
from ..plugins.loading import load_plugins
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
from .designs import require_few_cells
from .document import EXAMPLE, name_in, read_document
from .names import checked_name, study_name
from .observed import StoredTracks, Tracks, tracks_of
from .sweeps import Combinations, expand

_SETTINGS = ("name", "steps", *Sampling.model_fields)


class CellRequest(NamedTuple):
    """The runs that a study asks of one cell."""

    model: Model
    seed: int
    window: Window
    runs: int
    with_frames: int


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
    indicators: list[Indicator]
    named_indicators: list[str]
    chapters: list[str]
    for_real_birds: list[Indicator]
    """What its small real flights store besides, if it does not name its indicators."""

    @property
    def cells(self) -> dict[tuple[str, Window], CellRequest]:
        """By the key of their flights and their window. A shared cell gets the larger request."""
        cells: dict[tuple[str, Window], CellRequest] = {}
        for sweep in self.sweeps.values():
            sampling = sweep.sampling
            for model, seed in sweep.cells():
                key = flights_key(model, seed), sampling.window
                runs, kept = cells[key][3:] if key in cells else (0, 0)
                sizes = max(runs, sampling.runs), max(kept, sampling.runs_with_frames(model))
                cells[key] = CellRequest(model, seed, sampling.window, *sizes)
        return cells


def flights_key(model: Model, seed: int) -> str:
    """Cells with the same key have the same flights, and so share their run files."""
    return f"{seed} {model.model_dump_json()}"


def read_study(path: Path, overrides: Mapping[str, Any] | None = None) -> Study:
    """`overrides` replace the study's settings, also where a sweep has its own."""
    overrides = dict(overrides or {})
    with error_context("--config"):
        _check_settings(overrides, _SETTINGS)
    with error_context(path):
        content, document = read_document(path)
        typed = _plugin_names(document.pop("plugins", None))
        plugins = dict(zip(typed, load_plugins(typed, path.parent), strict=True))
        _check_settings(
            document, (*_SETTINGS, "plugins", "sweeps", "tracks", "indicators", "chapters")
        )
        indicators = _chosen_indicators(named := document.pop("indicators", None))
        chapters = _chapters(document.pop("chapters", None))
        name = name_in(document, path, overrides.pop("name", None))
        document.pop("name", None)
        tracks = list(tracks_of(document.pop("tracks", None), path))
        given = document.pop("sweeps", None)
        sweeps = _sweeps(given, document, overrides, indicators) if given or not tracks else {}
    settings = {**document, **overrides}
    seed = Sampling.checked({key: settings[key] for key in settings.keys() & {"seed"}}).seed
    texts = {key: str(value) for key, value in overrides.items()}
    if tracks or any(sweep.sampling.window != 1 for sweep in sweeps.values()):
        indicators = select_indicators([one.name for one in indicators], window="all")
    for_real_birds = [
        one for one in INDICATORS.values() if one.is_default_for_real_birds and tracks and not named
    ]
    reporting = indicators, indicator_names(named or []), chapters, for_real_birds
    return Study(path, content, name, seed, texts, plugins, sweeps, tracks, *reporting)


def _chapters(given: object) -> list[str]:
    names = given.replace(",", " ").split() if isinstance(given, str) else given or []
    words = [normalize_word(name) for name in names] if isinstance(names, list) else [names]
    if not all(word in CHAPTERS for word in words):
        wanted = f"a list with any of {join_with_or(CHAPTERS)}"
        raise InputError(invalid_value_message("chapters", given, wanted))
    return [name for name in CHAPTERS if name in words]


def _chosen_indicators(given: object) -> list[Indicator]:
    """A study has the shares of the formations wherever it has `formation`."""
    with error_context("indicators"):
        names = [one.name for one in select_indicators(given)]
    return select_indicators(["formation" if name in SHARES else name for name in names])


def _plugin_names(given: object) -> list[str]:
    names = [given] if isinstance(given, str) else given or []
    if not isinstance(names, list) or not all(isinstance(name, str) and name for name in names):
        raise InputError(
            invalid_value_message("plugins", given, "a list of files or modules, such as [mine.py]")
        )
    return list(dict.fromkeys(names))


def _check_settings(settings: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in settings:
        if key not in known:
            if models_with(key):
                raise InputError(
                    f"{key} is a parameter, so it belongs in a sweep of the study file."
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
    if not sweeps or not isinstance(sweeps, dict):
        raise InputError(
            invalid_value_message("sweeps", sweeps, f"one or more named sweeps, {EXAMPLE}")
        )
    expanded: dict[str, Combinations] = {}
    for typed_name, settings in sweeps.items():
        name = checked_name("a sweep's name", typed_name)
        with error_context(f"sweep {name}"):
            if name.casefold() in map(str.casefold, expanded):
                raise InputError("another sweep has this name, or one that differs only in case.")
            if not isinstance(settings, dict | None):
                raise InputError(
                    invalid_value_message("it", settings, f"a mapping of parameters, {EXAMPLE}")
                )
            for key in {"seed", "indicators", "chapters"} & (settings or {}).keys():
                raise InputError(f"{key} is set once for the whole study, outside the sweeps.")
            sweep = expanded[name] = expand(settings or {}, defaults, overrides)
            for model in sweep.models:
                sweep.sampling.runs_with_frames(model)
                sweep.sampling.checked_setup(model, indicators)
            require_few_cells(sum(len(other.models) for other in expanded.values()))
    return expanded
