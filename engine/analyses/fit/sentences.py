"""What a fit found, in plain words. The headlines are the part that is meant to be quoted."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import filterfalse

import numpy as np

from ...core.design import Analysis
from ...core.units import with_length_unit
from ...core.variables import Variable
from ...core.wording import in_a_sentence, number, parameter_text, showing, unit_text, with_unit
from ...inference.abc import FEWEST_COMPLETE, LEAST_ADEQUACY
from ...support.arrays import Floats, has_value
from ...support.inputs import counted, join_with_and
from ..base import THE_BIRDS
from .assumptions import assumptions
from .defaults import NO_RULE, SEEKS_UPWASH
from .groups import Difference, common_candidate, differences
from .question import Question
from .verdicts import LEAST_COVERAGE, Fit, FittedCandidate

_CLEAR_LEAD = 3  # the ratio of two probabilities, below which neither candidate is preferred
_LEAST_PROBABILITY = 0.01  # one of the accepted runs
_LEAST_P = 0.001
_SPARE = 1.5  # times the points that would just be enough


def title(question: Question) -> str:
    subject = "the published numbers" if question.published else THE_BIRDS
    if len(question.candidates) > 1:
        return f"Which rule explains {subject}?"
    return f"Can the model explain {subject}?"


def headlines(analysis: Analysis, question: Question, fits: Mapping[str, Fit]) -> list[str]:
    said = list(_differences(fits))
    for group, fit in fits.items():
        lines = [_choice(fit)]
        for candidate in _favoured(fit):
            lines.append(" ".join([_estimates(candidate), *_warnings(analysis, candidate)]))
        lines += (_too_few_runs(candidate) for candidate in fit.candidates)
        said += [_of_group(group, line) for line in lines if line]
    return [*said, *assumptions(question, fits), _scope(fits)]


def details(fits: Mapping[str, Fit]) -> list[str]:
    said = []
    for group, fit in fits.items():
        lines = [_objection(fit, candidate) for candidate in fit.candidates]
        lines += map(_unmatched_misses, _favoured(fit))
        said += [_of_group(group, line) for line in (*lines, _accuracy(fit)) if line]
    return said


def _of_group(group: str, line: str) -> str:
    return f"Group {group}: {line}" if group else line


def _subject(fit: Fit) -> str:
    if not fit.evidence.flights:
        return "these numbers"
    flights = len(fit.evidence.flights)
    return THE_BIRDS if flights == 1 else f"these {flights} flights"


def _named(candidates: Iterable[FittedCandidate]) -> str:
    return join_with_and(f"“{candidate.name}”" for candidate in candidates)


def _introduced(candidate: FittedCandidate) -> str:
    rule = candidate.asked.rule
    return f"“{candidate.name}” ({rule})" if rule else f"“{candidate.name}”"


def _probability(candidate: FittedCandidate) -> str:
    probability = candidate.posterior.probability
    if probability < _LEAST_PROBABILITY:
        return f"under {_LEAST_PROBABILITY}"
    return f"over {1 - _LEAST_PROBABILITY}" if probability == 1 else f"{probability:.2f}"


def _favoured(fit: Fit) -> list[FittedCandidate]:
    """The candidates that can explain the birds, and are not clearly less probable than another."""
    least = fit.ranked[0].posterior.probability / _CLEAR_LEAD
    return [candidate for candidate in fit.explaining if candidate.posterior.probability >= least]


def _choice(fit: Fit) -> str:
    """Which candidate explains the birds, and how sure that is."""
    subject, (best, *others) = _subject(fit), fit.ranked
    if best.verdict == "not tested":
        matched = join_with_and(fit.evidence.matched)
        return (
            f"Nothing is tested, as every run has the same {matched}. Match a number that varies."
        )
    judged = [candidate for candidate in fit.candidates if candidate.verdict != "too few runs"]
    if not judged:
        return "The fit gives no verdict."
    if not others:
        can = "can" if best.verdict == "yes" else "cannot"
        return f"The candidate {_introduced(best)} {can} explain {subject}. {_adequacy(best)}"
    if not fit.explaining:
        which = (
            "these candidates" if judged == fit.candidates else "the candidates that were judged"
        )
        values = join_with_and(f"{_p(candidate)} for “{candidate.name}”" for candidate in judged)
        near = [candidate for candidate in judged if candidate.posterior.is_borderline]
        return (
            f"None of {which} can explain {subject}, so none is ranked. The test of adequacy has a "
            f"limit of {LEAST_ADEQUACY}, and gives {values}."
            + (f" That is borderline for {_named(near)}." if near else "")
        )
    if best.verdict == "too few runs":
        return f"The fit gives no verdict, as {subject} are most like “{best.name}”."
    if best.verdict == "no":
        return (
            f"The fit is inconclusive, as {subject} are most like {_introduced(best)}, which "
            f"cannot explain them. {_adequacy(best)} What can explain them is less probable: "
            f"{_probabilities(fit.explaining)}."
        )
    if best.posterior.probability <= _CLEAR_LEAD * others[0].posterior.probability:
        return (
            f"{subject.capitalize()} hardly tell {_introduced(best)} from "
            f"{_introduced(others[0])}. The probabilities are {_probabilities(fit.ranked)}. "
            f"{_adequacy(best)}"
        )
    return (
        f"The candidate {_introduced(best)} explains {subject} best, with a probability of "
        f"{_probability(best)}, against {_probabilities(others)}. {_adequacy(best)}"
    )


def _probabilities(candidates: Iterable[FittedCandidate]) -> str:
    return join_with_and(
        f"{_probability(candidate)} for “{candidate.name}”" for candidate in candidates
    )


def _adequacy(candidate: FittedCandidate) -> str:
    passes = "passes" if candidate.verdict == "yes" else "fails"
    doubt = ", which is borderline" if candidate.posterior.is_borderline else ""
    return (
        f"“{candidate.name}” {passes} the test of adequacy, with {_p(candidate)} against a limit "
        f"of {LEAST_ADEQUACY}{doubt}."
    )


def _p(candidate: FittedCandidate) -> str:
    adequacy = candidate.posterior.adequacy
    if adequacy < _LEAST_P:
        return f"p < {_LEAST_P}"
    needs_digits = candidate.posterior.is_borderline or adequacy < LEAST_ADEQUACY
    return f"p = {adequacy:.{3 if needs_digits else 2}f}"


def _estimates(candidate: FittedCandidate) -> str:
    vague = [name for name in candidate.ranges if candidate.is_barely_narrowed(name)]
    clauses = [_estimate(candidate, name) for name in candidate.ranges if name not in vague]
    said = f"For “{candidate.name}”, "
    if clauses:
        said += f"with 90% intervals, {'; '.join(clauses)}."
    if vague:
        titles = join_with_and(_title(candidate, name) for name in vague)
        titles = titles if clauses or len(vague) == 1 else "any of its parameters"
        said += f"{' The' if clauses else 'the'} data say little about {titles}."
    return said


def _estimate(candidate: FittedCandidate, parameter: str) -> str:
    estimate, peaks = candidate.estimate(parameter), candidate.peaks(parameter)
    if peaks is None:
        return f"{_title(candidate, parameter)} is {_interval(candidate, parameter, estimate)}"
    unit, size = next(iter(_units(candidate, parameter).items()))
    spec = _format(candidate, parameter, estimate * size)
    low, first, second, high = (
        number(value * size, spec) for value in (estimate[0], *peaks, estimate[2])
    )
    return (
        f"{_title(candidate, parameter)} has two answers, near {with_unit(first, unit)} and near "
        f"{with_unit(second, unit)}, and hardly any between them ({low} to {high})"
    )


def _title(candidate: FittedCandidate, parameter: str) -> str:
    """A parameter's meaning, with its name unless the two are the same."""
    meaning = in_a_sentence(Variable(candidate.setup.describe(parameter).meaning))
    return parameter if meaning.lower() == parameter.lower() else f"{meaning} ({parameter})"


def _units(candidate: FittedCandidate, parameter: str) -> dict[str, float]:
    """The units in which an answer gives a parameter, each with the size of its own unit in it."""
    unit, others = candidate.setup.describe(parameter).unit, candidate.other_units(parameter)
    converted = {with_length_unit(unit, length): size for length, size in others.items()}
    return converted if "m" in others else {unit: 1.0} | converted


def _interval(candidate: FittedCandidate, parameter: str, estimate: Floats, sign: str = "") -> str:
    texts = []
    for unit, size in _units(candidate, parameter).items():
        spec = sign + _format(candidate, parameter, estimate * size)
        low, median, high = (number(value, spec) for value in estimate * size)
        texts.append(f"{with_unit(median, unit)} ({low} to {high})")
    return ", or ".join(texts)


def _format(candidate: FittedCandidate, parameter: str, estimate: Floats) -> str:
    """The format that gives the interval's width two digits, or none for whole numbers."""
    if candidate.ranges[parameter].is_whole and (estimate == estimate.round()).all():
        return ",.0f"
    return showing(",.0f", (np.ptp(estimate) or abs(estimate[0])) / 10)


def _differences(fits: Mapping[str, Fit]) -> Iterator[str]:
    if len(fits) == 1:
        return
    name, first = common_candidate(fits), next(iter(fits))
    if name is None:
        yield "No candidate can explain every group, so their parameters are not compared."
        return
    by_group = differences(fits, name)
    comparisons = sum(map(len, by_group.values()))
    for group, found in by_group.items():
        if clear := [difference for difference in found if difference.is_clear(comparisons)]:
            yield (
                f"For “{name}”, group {group} differs from group {first}, with 90% intervals: "
                f"{'; '.join(map(_difference, clear))}."
                + " No other parameter differs clearly."
                * (len(clear) < len(found))
            )
        else:
            yield (
                f"For “{name}”, no parameter differs clearly between the groups {first} and "
                f"{group}. That does not show that they are equal."
            )


def _difference(difference: Difference) -> str:
    first, _, parameter = difference
    return f"{_title(first, parameter)} by {_interval(first, parameter, difference.estimate, '+')}"


def _scope(fits: Mapping[str, Fit]) -> str:
    candidates = next(iter(fits.values())).candidates
    if len(candidates) == 1:
        return "The fit tests this rule in these ranges, and cannot show that real birds follow it."
    if any(candidate.asked.rule == SEEKS_UPWASH for candidate in candidates):
        return "The fit compares these rules in these ranges, and not every bird that seeks upwash."
    return "The fit compares these rules in these ranges, and not every rule that birds may follow."


def _too_few_runs(candidate: FittedCandidate) -> str:
    if candidate.verdict != "too few runs":
        return ""
    complete, points = candidate.posterior.complete, len(candidate.evidence.runs(candidate.name))
    columns = candidate.evidence.simulated(candidate.name)
    rarest = min(columns, key=lambda name: has_value(columns[name]).sum())
    said = f"“{candidate.name}” cannot be judged, as "
    if not complete:
        return f"{said}none of its points has every matched value. Most lack {rarest}."
    return (
        f"{said}only {complete:,} of its {counted(points, 'point')} have every matched value, and "
        f"a fit needs {FEWEST_COMPLETE}. Raise points, to about "
        f"{math.ceil(_SPARE * FEWEST_COMPLETE * points / complete / 100) * 100:,} or more, or do "
        f"not match {rarest}, which is missing most often."
    )


def _objection(fit: Fit, candidate: FittedCandidate) -> str:
    """Where a rejected candidate fails most. That birds are not random needs no reason."""
    evidence = fit.evidence
    is_foil = candidate.asked.rule == NO_RULE and candidate is not fit.ranked[0]
    if candidate.verdict != "no" or is_foil:
        return ""
    medians = {
        name: float(np.median(candidate.predicted[name]))
        for name in evidence.matched
        if len(candidate.predicted[name]) and not np.isnan(evidence.observed[name])
    }
    misses = {name: abs(median - evidence.observed[name]) for name, median in medians.items()}
    worst = max(misses, key=lambda name: misses[name] / fit.scales[name])
    variable = evidence.variables[worst]
    spec = showing(variable.format, misses[worst], medians[worst])
    ours, theirs = (number(value, spec) for value in (medians[worst], evidence.observed[worst]))
    return (
        f"The nearest runs of “{candidate.name}” are too unlike {_subject(fit)}, most of all in "
        f"{in_a_sentence(variable)}, which is {ours} in the runs and {theirs}{unit_text(variable)} "
        "in the data."
    )


def _unmatched_misses(candidate: FittedCandidate) -> str:
    missed = [
        in_a_sentence(candidate.evidence.variables[name]) for name in candidate.unmatched_misses()
    ]
    if not missed:
        return ""
    return (
        "Of the numbers that were not matched, the birds lie outside all the accepted runs of "
        f"“{candidate.name}” in {join_with_and(missed)}."
    )


def _warnings(analysis: Analysis, candidate: FittedCandidate) -> Iterator[str]:
    """What must be quoted with a candidate's estimates."""
    limits = analysis.limits.get(next(iter(candidate.asked.parts.values())), {})
    for name in filterfalse(candidate.is_barely_narrowed, candidate.ranges):
        unit, size = next(iter(_units(candidate, name).items()))
        if name == "reaction_delay":
            yield (
                "Do not quote reaction_delay as a reaction time: tracks bound it mostly because "
                "flocks with a long delay break up."
            )
        for end in candidate.pressed_ends(name):
            if end not in limits.get(name, ()):  # the model takes no value beyond a limit
                yield (
                    f"The estimate of {name} presses on the end of its range at "
                    f"{with_unit(parameter_text(end * size), unit)}, so the best value may lie "
                    "beyond."
                )
        if candidate.coverage(name) < LEAST_COVERAGE:
            yield (
                f"Do not rely on the interval of {name}: such intervals hold the truth for only "
                f"{candidate.coverage(name):.0%} of held-out runs."
            )


def _accuracy(fit: Fit) -> str:
    """How the method does on simulated runs, whose truth is known."""
    checked = {
        index: candidate
        for index, candidate in enumerate(fit.candidates)
        if candidate.verdict in ("yes", "no")
    }
    if not (checked and fit.explaining):
        return ""
    coverage = np.concatenate([candidate.checks.coverage for candidate in checked.values()])
    span = " to ".join(dict.fromkeys(f"{end:.0%}" for end in (coverage.min(), coverage.max())))
    stand_ins = "flights that were observed in the same way" if fit.evidence.flights else "numbers"
    said = f"For simulated {stand_ins}, the 90% intervals hold the truth in {span} of cases."
    if len(fit.candidates) > 1:
        right = join_with_and(
            f"{candidate.checks.confusion[index]:.0%} for “{candidate.name}”"
            for index, candidate in checked.items()
        )
        said += f" The share in which the true candidate is the most probable is {right}."
    return said
