"""Refuses an analysis before any job, if its real birds or a model lack a number that it needs."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.variables import SETTLING
from ..indicators.frames import Frames
from ..indicators.measuring import measure_runs
from ..indicators.registry import INDICATORS
from ..models.registry import MODELS, make_model
from ..plugins.generators import refusing_shared_generators
from ..plugins.revisions import Revisions
from ..simulation.fly import fly_run
from ..store.manifest import Cell, Manifest
from ..store.questions import FitQuestion, Question
from ..study.analyses.targets import nearest_indicator, require_no_time
from ..study.resolve import Study
from ..support.arrays import has_value
from ..support.inputs import InputError, error_context, join_with_or

_NEEDS = {
    "z": "heights",
    "heading": "headings",
    "direction": "a direction of flight",
    "regions": "regions behind the birds",
    "flocks": "regions or a flock_radius",
}


def require_answerable(study: Study, manifest: Manifest, revisions: Revisions) -> None:
    flights = {tracks.name: tracks for tracks in study.tracks}
    for name, question in manifest.analyses.items():
        with error_context(f"analysis {name}"):
            if isinstance(question, FitQuestion) and question.tracks:
                with error_context(f"tracks {question.tracks}"):
                    _require_values(flights[question.tracks].run, question.indicators)
            for part, cell in manifest.parts_of(name).items():
                if cell.design and not cell.stage:
                    words = (
                        f"candidate {part}"
                        if question.kind == "fit"
                        else f"model {cell.setup.model}"
                    )
                    with (
                        error_context(words),
                        refusing_shared_generators(revisions.users_modules(cell.setup.model)),
                    ):
                        _require_numbers(cell, question)
            if question.kind == "fit" and question.indicators == ["polarization"]:
                _require_headings(manifest.parts_of(name).values(), revisions)


def _require_headings(candidates: Iterable[Cell], revisions: Revisions) -> None:
    for cell in candidates:
        with refusing_shared_generators(revisions.users_modules(cell.setup.model)):
            if "heading" in Frames.of_run(_trial_flight(cell), np.arange(0)).features:
                return
    raise InputError(
        "polarization is always 1 for birds that share a heading, so it cannot test these "
        "candidates. Match other indicators."
    )


def _trial_flight(cell: Cell) -> Run:
    model = make_model(cell.setup.model_parameters)
    run = fly_run(model, cell.seed, 0, keep_frames=False)
    return replace(run, setup=replace(model.setup, space=cell.setup.space))


def _require_values(flight: Run, names: list[str]) -> None:
    indicators = [INDICATORS[name] for name in names]
    for name, column in measure_runs(
        FinalStates.of([flight]), lambda _: flight, indicators
    ).items():
        _require_needs(name, Frames.of_run(flight, np.arange(0)).features)
        _require_no_words(name, column)
        if not has_value(column).any():
            raise InputError(
                f"no frame of this flight has a value of {name}. Leave it out of match."
            )


def _require_numbers(cell: Cell, question: Question) -> None:
    """A trial flight tells what a model records. It is flown only if the model's lengths cannot."""
    for name in question.indicators if question.kind == "fit" else ():
        if name in INDICATORS:
            require_no_time(name, INDICATORS[name].variable)
    in_doubt = [
        name
        for name in question.indicators
        if name not in INDICATORS
        or INDICATORS[name].location
        or not cell.setup.space.features.issuperset(INDICATORS[name].needs)
    ]
    if not in_doubt:
        return
    run = _trial_flight(cell)
    for name in in_doubt:
        if name in INDICATORS:
            _require_needs(name, Frames.of_run(run, np.arange(0)).features | run.results.keys())
            if INDICATORS[name].of == "frame":
                columns = measure_runs(FinalStates.of([run]), lambda _: run, [INDICATORS[name]])
                _require_no_words(name, columns[name])
        elif name not in run.results:
            owners = [
                key
                for key, one in MODELS.items()
                if name in one.kind.variables and key != cell.setup.model
            ]
            advice = (
                f"Did you mean the model {join_with_or(owners)}?"
                if owners and name not in run.variables
                else nearest_indicator(name, run.results)
            )
            raise InputError(f"it has no indicator or result {name}. {advice}")
        elif name in SETTLING and np.isnan(run.results[name]):
            raise InputError(f"it cannot tell whether a flock has settled, so it has no {name}.")
        else:
            _require_no_words(name, np.asarray(run.results[name]))
            if question.kind == "fit":
                require_no_time(name, run.variables[name])


def _require_needs(name: str, features: set[str]) -> None:
    for need in INDICATORS[name].needs:
        if need not in features:
            raise InputError(f"{name} needs {_NEEDS.get(need, need)}, which these birds lack.")


def _require_no_words(name: str, values: np.ndarray) -> None:
    if values.dtype.kind == "U":
        raise InputError(f"{name} gives words, but an analysis needs a number.")
