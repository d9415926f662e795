"""A fit's findings as a dataset, with all that its figures and tables are drawn from."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ...core.design import Analysis
from ...core.run import Run
from ...core.units import WINGSPANS
from ...core.variables import POSITIONS, Variable, default_title
from ...core.wording import fixed_parameters
from ...indicators.flocks import seen_from_largest_flock
from ...indicators.frames import Frames
from ...indicators.summary import Runs
from ...inference.rejection import ACCEPTED, QUANTILES
from ...support.arrays import NOBODY, padded
from ..base import Arrays, answer_dataset, range_arrays, variable_arrays
from . import sentences
from .candidates import Candidate, Fit

if TYPE_CHECKING:
    import xarray as xr

_FRAMES_SHOWN = 4
_EACH, _BOTH = ["candidate"], ["candidate", "parameter"]


def answer(analysis: Analysis, parts: Mapping[str, Runs], flight: Runs | None) -> xr.Dataset:
    fit = Fit(analysis, parts, flight)
    return answer_dataset(
        analysis,
        _verdicts(fit) | _estimates(fit) | _comparisons(fit) | _nearest_frames(fit),
        question=sentences.question(fit),
        findings=sentences.findings(fit),
        headlines=sentences.headlines(fit),
        method=sentences.method(fit),
    )


def _verdicts(fit: Fit) -> Arrays:
    candidates = fit.candidates
    names = [candidate.name for candidate in candidates]
    posteriors = [candidate.posterior for candidate in candidates]
    return {
        "candidate": (_EACH, names, "Candidate"),
        "chosen": (["chosen"], names, "The candidate for which a held-out run is taken"),
        "model": (
            _EACH,
            [fixed_parameters(candidate.setup) for candidate in candidates],
            "Its model, and the fixed parameters that are not at their defaults",
        ),
        "can_explain": (
            _EACH,
            [not candidate.objections for candidate in candidates],
            "Whether it can explain the birds. If not, its estimates mean little",
        ),
        "verdict": (_EACH, list(map(_verdict, candidates)), "The same, or that it was not tested"),
        "adequacy": (
            _EACH,
            [posterior.adequacy for posterior in posteriors],
            "Share of held-out runs that lie as far from their nearest runs",
        ),
        "probability": (
            _EACH,
            [posterior.probability for posterior in posteriors],
            "Share of the nearest runs of all candidates",
        ),
        "confusion": (
            [*_EACH, "chosen"],
            [posterior.confusion for posterior in posteriors],
            "Share of held-out runs that are taken for each candidate",
        ),
        "complete": (
            _EACH,
            [posterior.complete for posterior in posteriors],
            "Runs with every matched value",
        ),
        "formation_share": (
            _EACH,
            [candidate.shape_share for candidate in candidates],
            "Share of accepted runs with the flight's commonest formation",
        ),
        "accepted": (
            [*_EACH, "rank"],
            [padded(posterior.accepted, ACCEPTED) for posterior in posteriors],
            f"The accepted points, the nearest first, or {NOBODY}",
        ),
        "distance": (
            [*_EACH, "rank"],
            [padded(posterior.distances, ACCEPTED) for posterior in posteriors],
            "Their distances, in standard deviations",
        ),
    }


def _verdict(candidate: Candidate) -> str:
    if "untested" in candidate.objections:
        return "not tested"
    return "no" if candidate.objections else "yes"


def _estimates(fit: Fit) -> Arrays:
    candidates = fit.candidates
    parameters = list(dict.fromkeys(name for candidate in candidates for name in candidate.ranges))
    shape = len(candidates), len(parameters)
    estimate, accepted = (np.full((*shape, size), np.nan) for size in (len(QUANTILES), ACCEPTED))
    coverage, default, wingspans, metres = np.full((4, *shape), np.nan)
    unit = np.full(shape, "", object)
    for row, candidate in enumerate(candidates):
        for name in candidate.ranges:
            place, described = (row, parameters.index(name)), candidate.setup.describe(name)
            estimate[place], coverage[place] = candidate.estimate(name), candidate.coverage(name)
            accepted[place] = padded(candidate.accepted.points[name].astype(float), ACCEPTED)
            unit[place], sizes = described.unit, fit.other_units(candidate, name)
            wingspans[place], metres[place] = sizes.get(WINGSPANS, np.nan), sizes.get("m", np.nan)
            if isinstance(described.default, int | float):
                default[place] = described.default
    return {
        "parameter": (["parameter"], parameters, "Parameter"),
        "quantile": (["quantile"], QUANTILES, "Quantile"),
        "estimate": ([*_BOTH, "quantile"], estimate, "Quantiles of the accepted values"),
        "coverage": (
            _BOTH,
            coverage,
            "Share of held-out runs whose 90% interval holds the true value",
        ),
        "unit_in_wingspans": (_BOTH, wingspans, "For a length, what makes its values wingspans"),
        "unit_in_metres": (_BOTH, metres, "For a length, what makes them the real birds' metres"),
        "accepted_value": ([*_BOTH, "rank"], accepted, "The values at the accepted points"),
        "default": (_BOTH, default, "The model's default"),
        "unit": (_BOTH, unit.astype(str), "The parameter's unit"),
        **range_arrays(_BOTH, [candidate.setup for candidate in candidates], parameters),
    }


def _comparisons(fit: Fit) -> Arrays:
    """The birds' numbers beside those of the accepted runs, the matched ones first."""
    names = [*fit.matched, *fit.unmatched]
    predicted = np.full((len(fit.candidates), len(names), len(QUANTILES)), np.nan)
    for row, candidate in enumerate(fit.candidates):
        for column, name in enumerate(names):
            if len(values := candidate.known_values(name)):
                is_share = fit.is_share(name)
                predicted[row, column] = (
                    values.mean() if is_share else np.quantile(values, QUANTILES)
                )
    observed = [fit.observed.get(name, np.nan) for name in names]
    spreads = [fit.published.get(name, {}).get("sd", np.nan) for name in names]
    variables = [fit.variables.get(name, Variable(default_title(name))) for name in names]
    return {
        "indicator": (["indicator"], fit.matched, "Matched indicator"),
        "observed": (
            ["indicator"],
            observed[: len(fit.matched)],
            "The matched value, with lengths in wingspans",
        ),
        "compared": (["compared"], names, "Indicator, whether matched or not"),
        "compared_value": (["compared"], observed, "The birds' value, with lengths in wingspans"),
        "published_sd": (["compared"], spreads, "Its standard deviation, if it was published"),
        "predicted": (
            [*_EACH, "compared", "quantile"],
            predicted,
            "Quantiles of the accepted runs, or for a yes or no their share",
        ),
        **variable_arrays(["compared"], variables),
    }


def _nearest_frames(fit: Fit) -> Arrays:
    """The real flock, and the ends of each candidate's nearest runs, in wingspans."""
    shown: list[tuple[str, int, str, Run]] = []
    if fit.flight:
        run = fit.flight.run(0)
        shown.append(("", NOBODY, "", run.at_frame(run.representative_frame)))
    each = max(1, (_FRAMES_SHOWN - len(shown)) // len(fit.candidates))
    for candidate in fit.candidates:
        runs = candidate.runs
        for row in candidate.posterior.accepted[:each].tolist() or [0]:
            point = row if len(candidate.posterior.accepted) else NOBODY
            formation = str(runs.values.columns["formation"][row])
            shown.append((candidate.name, point, formation, runs.run(row)))
    names, points, formations, ends = zip(*shown, strict=True)
    positions = np.full((len(ends), len(POSITIONS), max(run.setup.birds for run in ends)), np.nan)
    for index, run in enumerate(ends):
        tracks, is_member = seen_from_largest_flock(Frames.of_run(run, np.array([0])))
        for axis, name in enumerate(POSITIONS):
            if name in tracks:
                scale = 1 if name == "heading" else run.setup.space.wingspan
                positions[index, axis, : is_member.sum()] = tracks[name][is_member] / scale
    spaces = [json.dumps(run.setup.space.with_wingspan(1).to_dict()) for run in ends]
    return {
        "axis": (["axis"], list(POSITIONS), "Axis"),
        "frame_candidate": (["frame"], names, "The candidate, or none for the real birds"),
        "frame_point": (["frame"], points, f"The accepted point, or {NOBODY}"),
        "frame_formation": (["frame"], formations, "Its formation"),
        "frame_lengths": (["frame"], spaces, "The lengths that measure it, in wingspans"),
        "frame_position": (["frame", "axis", "bird"], positions, "Its largest flock, in wingspans"),
    }
