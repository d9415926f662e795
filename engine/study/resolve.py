"""Checks a study, and works out its cells and run files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ..inputs import InputError, refusal, unknown_key
from ..models.base import Model
from ..models.registry import make_model, models_with
from ..sampling import Sampling
from ..store.identity import RUNS_PER_FILE, run_file_path
from ..store.manifest import Cell, Manifest, RunFile, Sweep
from ..store.version import code_fingerprint
from .document import read_document
from .names import checked_name
from .sweeps import Combinations, expand, require_few_cells

MAX_RUN_FILES = 20_000
_SETTINGS = ("name", "steps", *Sampling.model_fields)
_EXAMPLE = "such as  sweeps: {mine: {birds: [15, 25]}}"


def read_study(path: Path, overrides: Mapping[str, Any] | None = None) -> Manifest:
    """`overrides` replace the study's settings, also where a sweep has its own."""
    overrides = dict(overrides or {})
    with _blaming("--config"):
        _check_settings(overrides, _SETTINGS)
    with _blaming(str(path)):
        document = read_document(path)
        if not isinstance(document, dict):
            raise InputError(f"a study is a mapping of keys to values, {_EXAMPLE}")
        _check_settings(document, (*_SETTINGS, "sweeps"))
        settings = {"name": path.stem, **document, **overrides}
        name = checked_name("name", settings.pop("name"))
        overrides.pop("name", None)
        return _manifest(name, _sweeps(settings.pop("sweeps", None), settings, overrides))


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            "\n".join(f"{place}: {line}" for line in str(error).splitlines())
        ) from None


def _check_settings(settings: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in settings:
        if key not in known:
            if models_with(key):
                raise InputError(
                    f"{key} is a parameter, so it belongs in a sweep of the study file."
                )
            raise InputError(unknown_key(key, known))
    Sampling.checked({key: settings[key] for key in Sampling.model_fields if key in settings})
    if "steps" in settings:
        make_model({"steps": settings["steps"]})
    if "name" in settings:
        checked_name("name", settings["name"])


def _sweeps(
    sweeps: object, defaults: Mapping[str, Any], overrides: Mapping[str, Any]
) -> dict[str, Combinations]:
    if not sweeps or not isinstance(sweeps, dict):
        raise InputError(refusal("sweeps", sweeps, f"one or more named sweeps, {_EXAMPLE}"))
    expanded: dict[str, Combinations] = {}
    for typed_name, settings in sweeps.items():
        name = checked_name("a sweep's name", typed_name)
        with _blaming(f"sweep {name}"):
            if name.casefold() in map(str.casefold, expanded):
                raise InputError("another sweep has this name, or one that differs only in case.")
            if not isinstance(settings, dict | None):
                raise InputError(refusal("it", settings, f"a mapping of parameters, {_EXAMPLE}"))
            if "seed" in (settings or {}):
                raise InputError("seed is set once for the whole study, outside the sweeps.")
            sweep = expanded[name] = expand({**defaults, **(settings or {}), **overrides})
            for model in sweep.models:
                sweep.sampling.runs_with_frames(model)
            require_few_cells(sum(len(other.models) for other in expanded.values()))
    return expanded


def _manifest(name: str, sweeps: Mapping[str, Combinations]) -> Manifest:
    # A cell that two sweeps share gets as many runs and frames as either asks for.
    sizes: dict[Model, tuple[int, int]] = {}
    for sweep in sweeps.values():
        for model in sweep.models:
            runs, kept = sizes.get(model, (0, 0))
            sizes[model] = (
                max(runs, sweep.sampling.runs),
                max(kept, sweep.sampling.runs_with_frames(model)),
            )
    files = sum(-(-runs // RUNS_PER_FILE) for runs, _ in sizes.values())
    if files > MAX_RUN_FILES:
        raise InputError(
            f"that makes {files:,} run files of up to {RUNS_PER_FILE:,} runs, "
            f"but a study may have at most {MAX_RUN_FILES:,}. Use fewer runs or cells."
        )
    seed = next(iter(sweeps.values())).sampling.seed
    places = {model: place for place, model in enumerate(sizes)}
    code = cache(code_fingerprint)
    return Manifest(
        name=name,
        seed=seed,
        sweeps={
            key: Sweep(
                dimensions=sweep.dimensions,
                runs=sweep.sampling.runs,
                cells=[places[model] for model in sweep.models],
            )
            for key, sweep in sweeps.items()
        },
        cells=[_cell(model, seed, code(type(model)), *size) for model, size in sizes.items()],
    )


def _cell(model: Model, seed: int, code: str, runs: int, kept: int) -> Cell:
    files = []
    for first in range(0, runs, RUNS_PER_FILE):
        numbers = range(runs)[first : first + RUNS_PER_FILE]
        frames = len(numbers[: max(0, kept - first)])
        path = run_file_path(model, seed, code, numbers, frames)
        files.append(RunFile(path=path, first=first, last=numbers[-1], frames=frames))
    return Cell(parameters=model.parameters(), runs=runs, trajectories=kept, files=files)
