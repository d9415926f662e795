"""What a search's winner gives on fresh seeds, and which settings cannot be told from it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...core.design import BETTER, TOO_FEW, WINNER, WORSE, Analysis
from ...core.run import Run
from ...core.wording import (
    also_in_wingspans,
    design_sentence,
    difference_text,
    in_a_sentence,
    number,
    parameter_text,
    precise_format,
    range_text,
    unit_text,
    with_interval,
    with_unit,
)
from ...indicators.summary import Runs, possible_values
from ...inference.contrasts import Contrast, contrast, holm
from ...inference.search import FINALISTS, LEAST_SHARE_WITH_A_VALUE, MOVING_ROUNDS
from ...support.arrays import Array
from ...support.inputs import counted, join_with_and
from ...support.statistics import ALPHA, Estimate, estimate, never_varies
from ..base import Arrays, answer_dataset, estimate_arrays, range_arrays, variable_arrays

if TYPE_CHECKING:
    import xarray as xr

CONFIRMATION, DEFAULTS = "confirmation", "defaults"
"""The parts of a search that follow its rounds."""
_END_OF_RANGE = 0.02  # as a share of the range
_DECADES = 1000  # the ratio of a range's ends, from which a log scale is advised
_MOST_FIRST_POINTS = 400
_NO_ESTIMATE = estimate(np.array([]))


def rounds_among(parts: Mapping[str, Runs]) -> list[Runs]:
    return [runs for part, runs in parts.items() if part not in (CONFIRMATION, DEFAULTS)]


def sign_of(analysis: Analysis) -> int:
    return 1 if analysis.kind == "maximize" else -1


class ProfilePoint(NamedTuple):
    """One parameter at one value, with the others at their best."""

    setting: float
    value: Estimate
    difference: Estimate
    """The difference from the winner, in runs with the same seeds."""
    verdict: str
    """How the setting compares with the winner, or "" if the runs cannot tell them apart."""


class Optimum:
    def __init__(self, analysis: Analysis, parts: Mapping[str, Runs]) -> None:
        self.analysis, self.parts, (self.indicator,) = analysis, parts, analysis.indicators
        confirmation = parts[CONFIRMATION]
        self.setup, self.variable = confirmation.setup, confirmation.variable(self.indicator)
        assert self.setup.design
        self.runs = self.setup.design.runs
        self._values = confirmation.number(self.indicator).reshape(-1, self.runs)
        self._settings = confirmation.values[:: self.runs].points
        self.best = {name: self._settings[name][0].item() for name in self.setup.ranges}
        self.value = self._estimate(self._values[0])
        every_value = [runs.number(self.indicator) for runs in parts.values()]
        self.is_found = self.value.runs > 0 and not never_varies(np.concatenate(every_value))
        self.against_defaults, self.profiles = self._against_defaults(), self._profiles()

    def has_enough(self, value: Estimate) -> bool:
        """Whether enough of a setting's runs have a value for its mean to count."""
        return value.runs >= LEAST_SHARE_WITH_A_VALUE * self.runs

    def has_room_beyond(self, parameter: str) -> bool:
        """Whether the winner lies at an end of the range, which the model would let it pass."""
        bounds = self.setup.ranges[parameter]
        limits = self.analysis.limits.get(CONFIRMATION, {}).get(parameter, [])
        ends = [end for end in bounds.ends if end not in limits]
        gaps = np.abs(bounds.shares_of(ends) - bounds.shares_of(self.best[parameter]))
        return bool((gaps <= _END_OF_RANGE).any())

    def as_good(self, parameter: str) -> list[tuple[float, float]]:
        """The stretches of a range in which no value that was tried is clearly worse."""
        stretches = groupby(
            self.profiles[parameter],
            lambda point: self.has_enough(point.value) and point.verdict != WORSE,
        )
        good = (list(points) for is_as_good, points in stretches if is_as_good)
        return [(points[0].setting, points[-1].setting) for points in good]

    def _against_defaults(self) -> Contrast | None:
        """The winner against the defaults, unless those are not valid beside the fixed values."""
        if DEFAULTS not in self.parts:
            return None
        defaults = self.parts[DEFAULTS].number(self.indicator)
        found = contrast(self._values[0], defaults, is_paired=True)
        return found._replace(baseline=self._estimate(defaults))

    def _profiles(self) -> dict[str, list[ProfilePoint]]:
        """For each parameter, its values in ascending order, with the winner among them.

        All of them are tested against the winner together, with Holm's correction.
        """
        rows = {
            (name, setting): row
            for name, best in self.best.items()
            for row, setting in enumerate(self._settings[name].tolist())
            if setting != best
        }
        contrasts = [
            contrast(self._values[row], self._values[0], is_paired=True) for row in rows.values()
        ]
        p_values = holm([found.p for found in contrasts])
        profiles = {
            name: [ProfilePoint(best, self.value, _NO_ESTIMATE, WINNER)]
            for name, best in self.best.items()
        }
        for ((name, setting), row), found, p in zip(rows.items(), contrasts, p_values, strict=True):
            value, verdict = self._estimate(self._values[row]), ""
            if not self.has_enough(value):
                verdict = TOO_FEW
            elif p <= ALPHA:
                verdict = BETTER if sign_of(self.analysis) * found.difference.mean > 0 else WORSE
            profiles[name].append(ProfilePoint(setting, value, found.difference, verdict))
        return {name: sorted(points) for name, points in profiles.items()}

    def _estimate(self, values: Array) -> Estimate:
        return estimate(values).within(possible_values(self.indicator, self.setup, self._values))


def answer(analysis: Analysis, parts: Mapping[str, Runs], flights: Mapping[str, Run]) -> xr.Dataset:
    optimum = Optimum(analysis, parts)
    findings = list(_findings(optimum))
    lacks_values = optimum.is_found and optimum.value.runs < optimum.runs
    return answer_dataset(
        analysis,
        _arrays(optimum),
        question=f"Which setting {analysis.kind}s {in_a_sentence(optimum.variable)}?",
        findings=findings,
        headlines=findings[: 2 if lacks_values else 1],
        method=_method(optimum),
    )


def _arrays(optimum: Optimum) -> Arrays:
    names, value, each = list(optimum.best), optimum.value, ["parameter"]
    default = optimum.against_defaults.baseline if optimum.against_defaults else _NO_ESTIMATE
    best, low, high = np.full((3, len(names)), np.nan)
    for index, (name, winner) in enumerate(optimum.best.items()):
        best[index] = winner if optimum.is_found else np.nan
        for least, most in optimum.as_good(name):
            if least <= winner <= most:
                low[index], high[index] = least, most
    varied = [name for name, points in optimum.profiles.items() for _ in points]
    settings, values, differences, verdicts = zip(
        *(point for points in optimum.profiles.values() for point in points), strict=True
    )
    first = rounds_among(optimum.parts)[0].values.by_point()[:_MOST_FIRST_POINTS]
    first_settings = np.array([first.points[name] for name in names], float)
    first_values = first.columns.get(optimum.indicator, first_settings[0] * np.nan).astype(float)
    mean = f"Mean {optimum.indicator}"
    return {
        "parameter": (each, names, "Parameter"),
        "best": (each, best, "The best setting"),
        "value": ([], value.mean, f"{mean} there, on fresh seeds"),
        "low": ([], value.low, "Its lower 95% bound"),
        "high": ([], value.high, "Its upper 95% bound"),
        "runs": ([], value.runs, "The fresh runs that have a value"),
        "as_good_from": (each, low, "The least setting near the best that is not clearly worse"),
        "as_good_to": (each, high, "The greatest setting near the best that is not clearly worse"),
        "default_value": ([], default.mean, f"{mean} at the defaults, on the same seeds"),
        "default_low": ([], default.low, "Its lower 95% bound"),
        "default_high": ([], default.high, "Its upper 95% bound"),
        "fresh_runs": ([], optimum.runs, "The runs of each setting that was tried again"),
        "profile_parameter": (["profile"], varied, "The parameter that differs from the best"),
        "profile_setting": (["profile"], np.array(settings, float), "That parameter's value"),
        **estimate_arrays("profile_value", "profile", values, f"{mean} there"),
        **estimate_arrays("profile_difference", "profile", differences, "Less that of the best"),
        "profile_verdict": (["profile"], verdicts, "How it compares with the best"),
        "first_setting": ([*each, "point"], first_settings, "A setting of the first round"),
        "first_value": (["point"], first_values, f"{mean} there"),
        **variable_arrays([], [optimum.variable]),
        **range_arrays(each, [optimum.setup], names),
    }


def _findings(optimum: Optimum) -> Iterator[str]:
    variable, value, against = optimum.variable, optimum.value, optimum.against_defaults
    title = in_a_sentence(variable)
    if not value.runs:
        yield (
            "There is no best setting, as no fresh run of the search's winner has a value of "
            f"{title}."
        )
        return
    if not optimum.is_found:
        constant = number(value.mean, variable.format) + unit_text(variable)
        yield f"There is no best setting, as {title} is {constant} in every run."
        return
    spec = precise_format(variable.format, against.difference) if against else variable.format
    yield _winner(optimum, spec)
    if value.runs < optimum.runs:
        doubt = "" if optimum.has_enough(value) else " That is too few to rely on this setting."
        yield f"Only {value.runs:,} of those runs have a value, and the mean is of these.{doubt}"
    yield _defaults(optimum, spec)
    if optimum.has_enough(value):
        yield from (_as_good(optimum, name) for name in optimum.best)
    yield "Brackets hold 95% intervals. A setting between those that were tried may do as well."


def _settings_text(optimum: Optimum, values: Mapping[str, Any]) -> str:
    texts = []
    for name, value in values.items():
        text = "none"
        if value is not None:
            text = with_unit(parameter_text(value), optimum.setup.describe(name).unit)
            text += also_in_wingspans(optimum.setup, name, value)
        texts.append(f"{name} = {text}")
    return join_with_and(texts)


def _winner(optimum: Optimum, spec: str) -> str:
    variable, against = optimum.variable, optimum.against_defaults
    setting = _settings_text(optimum, optimum.best)
    gives = (
        f"It gives {with_interval(optimum.value, spec)}{unit_text(variable)} for "
        f"{in_a_sentence(variable)}, in {counted(optimum.runs, 'run')} with seeds that the search "
        "never used."
    )
    lead, doubt = f"The best setting found is {setting}.", ""
    if against and against.difference.runs > 1 and optimum.has_enough(against.baseline):
        if against.p > ALPHA:
            doubt = " That is not clearly better than the defaults."
        elif sign_of(optimum.analysis) * against.difference.mean < 0:
            lead = f"The search's winner, {setting}, is worse than the defaults."
    tried = [point for points in optimum.profiles.values() for point in points]
    if gains := [point.difference for point in tried if point.verdict == BETTER]:
        gain = max(gains, key=lambda difference: abs(difference.mean))
        size = number(abs(gain.mean), precise_format(spec, gain)) + unit_text(variable)
        doubt += f" The search fell short: a setting that was tried afterwards is better by {size}."
    return f"{lead} {gives}{doubt}"


def _defaults(optimum: Optimum, spec: str) -> str:
    if optimum.against_defaults is None:
        return "The defaults of these parameters are not valid beside the fixed ones."
    parameters = optimum.parts[DEFAULTS].setup.parameters
    defaults = _settings_text(optimum, {name: parameters[name] for name in optimum.best})
    _, baseline, difference, _ = optimum.against_defaults
    if not baseline.runs:
        return f"At the defaults, {defaults}, no run has a value."
    return (
        f"At the defaults, {defaults}, it is {with_interval(baseline, spec)}. The winner differs "
        f"from that by {difference_text(difference, spec)}."
    )


def _as_good(optimum: Optimum, name: str) -> str:
    points, stretches = optimum.profiles[name], optimum.as_good(name)
    better = [parameter_text(point.setting) for point in points if point.verdict == BETTER]
    if stretches == [optimum.setup.ranges[name].ends] and not better:
        return f"No value of {name} can be told from the best by these runs."
    if all(point.verdict in (WINNER, WORSE) for point in points):
        words = (
            f"All {len(points) - 1} other values of {name} that were tried again are clearly worse."
        )
    else:
        words = (
            f"Of the {len(points)} values of {name} that were tried again, those that are not "
            "clearly worse than the best are "
            f"{join_with_and(range_text(*ends) for ends in stretches)}."
        )
    if better:
        words += f" At {join_with_and(better)} it is better still. Raise points."
    bounds = optimum.setup.ranges[name]
    spans_decades = not bounds.is_log and 0 < _DECADES * bounds.low < bounds.high
    if spans_decades and bounds.shares_of(optimum.best[name]) <= _END_OF_RANGE:
        words += " Its range spans decades, of which log: true would search the lowest more finely."
    elif optimum.has_room_beyond(name):
        words += " The best lies at an end of its range, so a better value may lie beyond."
    return words


def _method(optimum: Optimum) -> str:
    rounds = rounds_among(optimum.parts)
    return (
        f"{design_sentence(optimum.setup)} The search took {len(rounds)} rounds of "
        f"{counted(len(rounds[0]), 'run')}, and began at Sobol points. Up to round "
        f"{MOVING_ROUNDS}, each drew its settings from a Gaussian that was fitted to the best "
        "quarter of the last round, with each run judged together with its neighbours. That is the "
        f"cross-entropy method. In the other rounds, up to {FINALISTS[0]} of the best settings "
        "raced by their means. The best of many noisy means always looks better than it is, so "
        "only the winner's figure on fresh seeds is reported. A mean leaves out the runs that have "
        "no value, and a setting does not count if most of its runs have none."
    )
