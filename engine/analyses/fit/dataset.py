"""A fit's findings as a dataset, with all that its figures and tables are drawn from."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.design import Analysis
from ...core.run import Run
from ...core.units import WINGSPANS
from ...core.variables import POSITIONS, Variable, default_title
from ...core.wording import fixed_parameters
from ...indicators.flocks import seen_from_largest_flock
from ...indicators.frames import Frames
from ...indicators.measuring import measure_frames
from ...indicators.registry import INDICATORS
from ...indicators.summary import Runs
from ...inference.abc import ACCEPTED, QUANTILES
from ...support.arrays import NOBODY, is_boolean, padded
from ..base import Arrays, answer_dataset, range_arrays, variable_arrays
from . import sentences
from .assumptions import method
from .evidence import evidence_of_groups
from .groups import differences
from .question import Question
from .verdicts import Fit, FittedCandidate

if TYPE_CHECKING:
    import xarray as xr

_FRAMES_SHOWN = 4
_ONE_PEAK = (np.nan, np.nan)
_EACH, _BOTH = ["candidate"], ["candidate", "parameter"]


def answer(analysis: Analysis, parts: Mapping[str, Runs], flights: Mapping[str, Run]) -> xr.Dataset:
    question = Question.model_validate(analysis.settings)
    groups = evidence_of_groups(analysis, question, parts, flights)
    fits = {group: Fit(question.candidates, evidence) for group, evidence in groups.items()}
    headlines = sentences.headlines(analysis, question, fits)
    return answer_dataset(
        analysis,
        arrays_of_fits(question, fits),
        question=sentences.title(question),
        findings=[*headlines, *sentences.details(fits)],
        headlines=headlines,
        method=method(question, fits),
    )


def arrays_of_fits(question: Question, fits: Mapping[str, Fit]) -> Arrays:
    """The arrays of the answer. With several groups, those that differ have a dimension `group`."""
    first = next(iter(fits.values()))
    parameters = list(dict.fromkeys(key for fitted in first.candidates for key in fitted.ranges))
    by_group = [
        _verdicts(fit) | _estimates(fit, parameters) | _comparisons(fit) for fit in fits.values()
    ]
    arrays = _labels(question, first, parameters) | _nearest_frames(fits)
    if len(fits) == 1:
        return arrays | by_group[0]
    for name, (dimensions, _, title) in by_group[0].items():
        arrays[name] = ["group", *dimensions], [group[name][1] for group in by_group], title
    return arrays | _differences(fits, parameters)


def _labels(question: Question, fit: Fit, parameters: list[str]) -> Arrays:
    """What the fit was asked, which is the same for all groups."""
    candidates, evidence = fit.candidates, fit.evidence
    names, compared = list(question.candidates), [*evidence.matched, *evidence.others]
    variables = [evidence.variables.get(name, Variable(default_title(name))) for name in compared]
    spreads = {name: published.sd for name, published in question.published.items()}

    def default(candidate: FittedCandidate, parameter: str) -> float:
        value = candidate.setup.describe(parameter).default
        return value if isinstance(value, int | float) else np.nan

    return {
        "candidate": (_EACH, names, "Candidate"),
        "chosen": (["chosen"], names, "The candidate for which a held-out run is taken"),
        "parameter": (["parameter"], parameters, "Parameter"),
        "quantile": (["quantile"], QUANTILES, "Quantile"),
        "indicator": (["indicator"], evidence.matched, "Matched number"),
        "compared": (["compared"], compared, "Number, whether matched or not"),
        "model": (
            _EACH,
            [fixed_parameters(candidate.setup) for candidate in candidates],
            "Its model, and the fixed parameters that are not at their defaults",
        ),
        "default": (_BOTH, _table(candidates, parameters, default), "The model's default"),
        "unit": (
            _BOTH,
            _table(candidates, parameters, lambda fitted, key: fitted.setup.describe(key).unit, ""),
            "The parameter's unit",
        ),
        **range_arrays(_BOTH, [fitted.setup for fitted in candidates], parameters),
        "published_sd": (
            ["compared"],
            [spreads.get(name, np.nan) for name in compared],
            "Its standard deviation, if it was published",
        ),
        **variable_arrays(["compared"], variables),
    }


def _table(
    candidates: Sequence[FittedCandidate],
    parameters: list[str],
    value_of: Callable[[FittedCandidate, str], Any],
    missing: Any = np.nan,
) -> list[list[Any]]:
    """A value for each candidate and parameter, or `missing` where it does not estimate that."""
    return [
        [value_of(candidate, name) if name in candidate.ranges else missing for name in parameters]
        for candidate in candidates
    ]


def _verdicts(fit: Fit) -> Arrays:
    candidates = fit.candidates
    posteriors = [candidate.posterior for candidate in candidates]
    verdicts = [
        f"{candidate.verdict}{', borderline' * candidate.posterior.is_borderline}"
        for candidate in candidates
    ]
    return {
        "can_explain": (
            _EACH,
            [candidate.verdict == "yes" for candidate in candidates],
            "Whether it can explain the birds. If not, its estimates mean little",
        ),
        "verdict": (_EACH, verdicts, "The same in words, with any doubt"),
        "adequacy": (
            _EACH,
            [posterior.adequacy for posterior in posteriors],
            "Share of its own runs that lie as far from their nearest runs",
        ),
        "probability": (
            _EACH,
            [posterior.probability if fit.explaining else np.nan for posterior in posteriors],
            "Share of the nearest runs of all candidates, unless none can explain the birds",
        ),
        "confusion": (
            [*_EACH, "chosen"],
            [candidate.checks.confusion for candidate in candidates],
            "Share of held-out runs that are taken for each candidate",
        ),
        "complete": (
            _EACH,
            [posterior.complete for posterior in posteriors],
            "Points with every matched value",
        ),
        "formation_share": (
            _EACH,
            [candidate.formation_share for candidate in candidates],
            "Share of the accepted runs' frames with the birds' commonest formation",
        ),
        "accepted": (
            [*_EACH, "rank"],
            [padded(posterior.accepted, ACCEPTED) for posterior in posteriors],
            f"The accepted points, the nearest first, or {NOBODY}",
        ),
        "distance": (
            [*_EACH, "rank"],
            [padded(posterior.distances, ACCEPTED) for posterior in posteriors],
            "Their distances from the birds",
        ),
    }


def _estimates(fit: Fit, parameters: list[str]) -> Arrays:
    table = partial(_table, fit.candidates, parameters)

    def size_in(unit: str) -> list[list[Any]]:
        return table(lambda candidate, name: candidate.other_units(name).get(unit, np.nan))

    return {
        "estimate": (
            [*_BOTH, "quantile"],
            table(FittedCandidate.estimate, [np.nan] * len(QUANTILES)),
            "Quantiles of the posterior",
        ),
        "posterior": (
            [*_BOTH, "rank"],
            table(FittedCandidate.draws, [np.nan] * ACCEPTED),
            "A sample of the joint posterior: the accepted points' values, once adjusted",
        ),
        "peaks": (
            [*_BOTH, "peak"],
            table(lambda candidate, name: candidate.peaks(name) or _ONE_PEAK, _ONE_PEAK),
            "The posterior's two peaks, if it has two",
        ),
        "coverage": (
            _BOTH,
            table(FittedCandidate.coverage),
            "Share of held-out runs whose 90% interval holds the true value",
        ),
        "unit_in_wingspans": (
            _BOTH,
            size_in(WINGSPANS),
            "For a length, what makes its values wingspans",
        ),
        "unit_in_metres": (
            _BOTH,
            size_in("m"),
            "For a length, what makes them the real birds' metres",
        ),
    }


def _differences(fits: Mapping[str, Fit], parameters: list[str]) -> Arrays:
    (_, *later), candidates = fits, next(iter(fits.values())).candidates
    estimates = np.full((len(later), len(candidates), len(parameters), len(QUANTILES)), np.nan)
    for column, candidate in enumerate(candidates):
        for row, found in enumerate(differences(fits, candidate.name).values()):
            for difference in found:
                estimates[row, column, parameters.index(difference.parameter)] = difference.estimate
    groups: Arrays = {"group": (["group"], list(fits), "Group of flights")}
    dimensions, title = [*_BOTH, "quantile"], "Quantiles of a later group's value less the first's"
    if len(later) == 1:
        return groups | {"difference": (dimensions, estimates[0], title)}
    return groups | {
        "later": (["later"], later, "Group of flights after the first"),
        "difference": (["later", *dimensions], estimates, title),
    }


def _comparisons(fit: Fit) -> Arrays:
    """The birds' numbers beside those of the accepted runs, the matched ones first."""
    evidence = fit.evidence
    names = [*evidence.matched, *evidence.others]
    predicted = np.full((len(fit.candidates), len(names), len(QUANTILES)), np.nan)
    for row, candidate in enumerate(fit.candidates):
        for column, name in enumerate(names):
            if len(values := candidate.predicted.get(name, np.array([]))):
                stored = evidence.runs(candidate.name).number(name)
                is_yes_or_no = not evidence.flights and is_boolean(stored)
                predicted[row, column] = (
                    values.mean() if is_yes_or_no else np.quantile(values, QUANTILES)
                )
    observed = [evidence.observed.get(name, np.nan) for name in names]
    return {
        "observed": (
            ["indicator"],
            observed[: len(evidence.matched)],
            "The matched value, with lengths in wingspans",
        ),
        "compared_value": (["compared"], observed, "The birds' value, with lengths in wingspans"),
        "predicted": (
            [*_EACH, "compared", "quantile"],
            predicted,
            "Quantiles of the accepted runs, or for a yes or no their share",
        ),
    }


def _shown_frames(fits: Mapping[str, Fit]) -> Iterator[tuple[str, str, int, Frames]]:
    """The group, candidate, point and frame of a real flock, and of the nearest runs."""
    for group, fit in fits.items():
        flight = fit.evidence.flights[0] if fit.evidence.flights else None
        if flight:
            yield group, "", NOBODY, flight.frames[len(flight.frames) // 2 :][:1]
        each = max(1, (_FRAMES_SHOWN - bool(flight)) // len(fit.candidates))
        for candidate in fit.candidates:
            for row in candidate.posterior.accepted[:each].tolist():
                if flight:
                    frames = flight.seen(candidate.name, np.array([row]))
                else:
                    frames = Frames.of_run(fit.evidence.runs(candidate.name).run(row).final_state())
                yield group, candidate.name, row, frames[-1:]


def _nearest_frames(fits: Mapping[str, Fit]) -> Arrays:
    shown = list(_shown_frames(fits))
    birds = max((frame.birds for *_, frame in shown), default=1)
    positions = np.full((len(shown), len(POSITIONS), birds), np.nan)
    formations, spaces = [], []
    for index, (*_, frame) in enumerate(shown):
        tracks, is_member = seen_from_largest_flock(frame)
        for axis, name in enumerate(POSITIONS):
            if name in tracks:
                scale = 1 if name == "heading" else frame.space.wingspan
                positions[index, axis, : is_member.sum()] = tracks[name][is_member] / scale
        formations.append(str(measure_frames(frame, [INDICATORS["formation"]])["formation"][0]))
        spaces.append(json.dumps(frame.space.with_wingspan(1).to_dict()))
    groups, names, points = ([entry[column] for entry in shown] for column in range(3))
    return {
        "axis": (["axis"], list(POSITIONS), "Axis"),
        "frame_group": (["frame"], groups, "The group of flights, if there are several"),
        "frame_candidate": (["frame"], names, "The candidate, or none for the real birds"),
        "frame_point": (["frame"], points, f"The accepted point, or {NOBODY}"),
        "frame_formation": (["frame"], formations, "Its formation"),
        "frame_lengths": (["frame"], spaces, "The lengths that measure it, in wingspans"),
        "frame_position": (["frame", "axis", "bird"], positions, "Its largest flock, in wingspans"),
    }
