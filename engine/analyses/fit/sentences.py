"""What a fit found, in plain words."""

from collections.abc import Iterator

import numpy as np

from ...core.variables import Variable
from ...core.wording import in_a_sentence, number, parameter_text, showing, unit_text, with_unit
from ...indicators.kernels.shapes import formation_title
from ...inference.rejection import ACCEPTED, FEWEST_COMPLETE, MOST_HELD_OUT
from ...support.inputs import counted, join_with_and
from ..base import THE_BIRDS
from .candidates import (
    LEAST_ADEQUACY,
    LEAST_COVERAGE,
    LEAST_SHAPE_SHARE,
    Candidate,
    Fit,
    Objection,
    is_of_whole_flights,
)

_NEAR_THE_LIMIT = 0.02  # of adequacy, which is about three of its standard errors
_CLEAR_LEAD = 3  # the ratio of two probabilities, below which neither candidate is preferred


def findings(fit: Fit) -> list[str]:
    said = [
        _overall(fit),
        *(_verdict(fit, candidate) for candidate in fit.candidates),
        _assumption(fit),
    ]
    said += (line for candidate in fit.candidates for line in _doubts(fit, candidate))
    said += (line for candidate in fit.explaining for line in _cautions(fit, candidate))
    return list(filter(None, [*said, _trust(fit), _whole_flights(fit), _limits(fit)]))


def headlines(fit: Fit) -> list[str]:
    best = fit.explaining[:1] if fit.candidates[1:] else fit.candidates
    return list(
        filter(
            None,
            [_overall(fit), *(_verdict(fit, candidate) for candidate in best), _assumption(fit)],
        )
    )


def _subject(fit: Fit) -> str:
    return THE_BIRDS if fit.flight else "these numbers"


def _overall(fit: Fit) -> str:
    if not fit.candidates[1:]:
        return ""
    if any("untested" in candidate.objections for candidate in fit.candidates):
        return "This fit cannot tell the candidates apart."
    unjudged = [
        f"“{candidate.name}”"
        for candidate in fit.candidates
        if "incomplete" in candidate.objections
    ]
    remark = ""
    if unjudged:
        remark = f" But {join_with_and(unjudged)} had too few complete runs to be judged."
    if not fit.explaining:
        return f"None of these candidates can explain {_subject(fit)}.{remark}"
    best, *others = fit.explaining
    if not others:
        return (
            f"Of the {len(fit.candidates)} candidates, only “{best.name}” can explain "
            f"{_subject(fit)}.{remark}"
        )
    shares = join_with_and(
        f"{candidate.posterior.probability:.2f} for “{candidate.name}”"
        for candidate in fit.explaining
    )
    is_clear = best.posterior.probability > _CLEAR_LEAD * others[0].posterior.probability
    choice = (
        f"“{best.name}” does best"
        if is_clear
        else f"the data hardly tell “{best.name}” from “{others[0].name}”"
    )
    names = join_with_and(f"“{candidate.name}”" for candidate in fit.explaining)
    return (
        f"The candidates {names} can explain {_subject(fit)}, and {choice}. The probabilities are "
        f"{shares}.{remark}"
    )


def _verdict(fit: Fit, candidate: Candidate) -> str:
    if "untested" in candidate.objections:
        return (
            f"The candidate “{candidate.name}” is not tested, as every run has the same "
            f"{join_with_and(fit.matched)}. Match a number that varies."
        )
    if candidate.objections:
        reasons = " ".join(
            _objection(fit, candidate, objection) for objection in candidate.objections
        )
        doubt = ", or not with these runs" if "incomplete" in candidate.objections else ""
        return f"The candidate “{candidate.name}” cannot explain {_subject(fit)}{doubt}. {reasons}"
    estimates = join_with_and(_estimate(candidate, key) for key in candidate.ranges)
    lead = (
        "estimates, with 90% intervals, are"
        if len(candidate.ranges) > 1
        else "estimate, with its 90% interval, is"
    )
    return (
        f"The candidate “{candidate.name}” can explain {_subject(fit)}, with an adequacy of "
        f"{candidate.posterior.adequacy:.2f}. Its {lead} "
        f"{estimates}.{_in_other_units(fit, candidate)}"
    )


def _estimate(candidate: Candidate, key: str) -> str:
    spec = _estimate_format(candidate, key)
    low, median, high = (number(value, spec) for value in candidate.estimate(key))
    doubt = ", which is most of its range" if candidate.is_barely_narrowed(key) else ""
    return (
        f"{key} = {with_unit(median, candidate.setup.describe(key).unit)} ({low} to {high}{doubt})"
    )


def _in_other_units(fit: Fit, candidate: Candidate) -> str:
    """A sentence with the estimates of lengths in wingspans and in metres, if there are any."""
    lengths = []
    for key in candidate.ranges:
        texts = []
        for unit, size in fit.other_units(candidate, key).items():
            values = candidate.estimate(key) * size
            spec = showing(",.0f", (np.ptp(values) or abs(values[0])) / 10)
            low, median, high = (number(value, spec) for value in values)
            if unit != candidate.setup.describe(key).unit:
                texts.append(f"{median} {unit} ({low} to {high})")
        if texts:
            lengths.append(f"{key} is {' or '.join(texts)}")
    return f" So {', and '.join(lengths)}." if lengths else ""


def _estimate_format(candidate: Candidate, key: str) -> str:
    """The format that gives the interval's width two digits, or none for a whole number."""
    low, _, high = candidate.estimate(key)
    if candidate.ranges[key].is_whole:
        return ",.0f"
    return showing(",.0f", (high - low or abs(high)) / 10)


def _objection(fit: Fit, candidate: Candidate, objection: Objection) -> str:
    if objection == "incomplete":
        advice = " Raise points." if candidate.posterior.complete else ""
        return (
            f"Only {candidate.posterior.complete:,} of its {len(candidate.runs):,} runs have every "
            f"matched value, and a fit needs {FEWEST_COMPLETE}.{advice}"
        )
    if objection == "formation":
        share = f"Only {candidate.shape_share:.0%}" if candidate.shape_share else "None"
        commonest = candidate.formations.most_common(1)[0][0]
        return (
            f"{share} of its accepted runs have the birds' commonest formation "
            f"({formation_title(candidate.real_formation)}). Its own commonest is "
            f"{formation_title(commonest) or 'none'}."
        )
    medians = {key: float(np.median(candidate.accepted.columns[key])) for key in fit.scales}
    worst = max(medians, key=lambda key: abs(medians[key] - fit.observed[key]) / fit.scales[key])
    variable, miss = fit.variables[worst], medians[worst] - fit.observed[worst]
    spec = showing(variable.format, abs(miss), medians[worst])
    ours, theirs = (number(value, spec) for value in (medians[worst], fit.observed[worst]))
    return (
        f"Too few of its runs come near, as its adequacy is {candidate.posterior.adequacy:.3f}. "
        f"The largest miss is in {in_a_sentence(variable)}, where its nearest runs have {ours} "
        f"against {theirs}{unit_text(variable)}."
    )


def _assumption(fit: Fit) -> str:
    if fit.flight:
        return ""
    sizes = dict.fromkeys(
        parameter_text(candidate.setup.parameters["birds"]) for candidate in fit.candidates
    )
    published = join_with_and(
        (
            f"{key} = {parameter_text(given['mean'])} ± "
            f"{parameter_text(given['sd'])}{unit_text(fit.variables.get(key, Variable(key)))}"
        )
        for key, given in fit.published.items()
    )
    return (
        f"The numbers are {published}. They do not say how large the flocks were, so the fit "
        f"assumes {' or '.join(sizes).replace('..', ' to ')} birds."
    )


def _doubts(fit: Fit, candidate: Candidate) -> Iterator[str]:
    """What a verdict hangs on."""
    if (
        candidate.objections == ["formation"]
        and (share := candidate.shape_share_by_own_lengths()) >= LEAST_SHAPE_SHARE
    ):
        yield (
            f"By its own lengths, {share:.0%} of the accepted runs of “{candidate.name}” have that "
            "formation. So its verdict hangs on the reach and the region_depth by which the "
            "tracks are measured, and other values of those may change it."
        )
    elif abs(candidate.posterior.adequacy - LEAST_ADEQUACY) < _NEAR_THE_LIMIT:
        yield (
            f"The adequacy of “{candidate.name}” is so near to the limit of {LEAST_ADEQUACY} that "
            "another seed may put it on the other side."
        )


def _whole_flights(fit: Fit) -> str:
    names = [name for name in fit.matched if is_of_whole_flights(name)]
    if not (names and fit.flight):
        return ""
    return (
        f"The fit holds {join_with_and(names)} of whole runs, with their start, against the real "
        "flight. That is fair only for a number that does not depend on the duration."
    )


def _cautions(fit: Fit, candidate: Candidate) -> Iterator[str]:
    if missed := [in_a_sentence(fit.variables[name]) for name in fit.missed_by(candidate)]:
        yield (
            f"Of the {counted(len(fit.unmatched), 'indicator')} that the fit did not match, the "
            f"birds lie outside 90% of the accepted runs of “{candidate.name}” in "
            f"{join_with_and(missed)}."
        )
    for key in candidate.ranges:
        subject = f"The estimate of {key} for “{candidate.name}”"
        for end in candidate.pressed_ends(key):
            if end in fit.analysis.limits.get(candidate.name, {}).get(key, ()):
                remark = "beyond which the model takes no value"
            else:
                remark = "so the best value may lie beyond"
            yield f"{subject} presses on the end of its range at {parameter_text(end)}, {remark}."
        if candidate.is_barely_narrowed(key):
            yield f"{subject} is barely narrower than its range, so the data say little about it."
        if candidate.coverage(key) < LEAST_COVERAGE:
            yield (
                f"{subject} has too narrow an interval: such intervals hold the truth for only "
                f"{candidate.coverage(key):.0%} of held-out runs. Do not rely on it."
            )


def _trust(fit: Fit) -> str:
    """How the method does on simulated runs, whose truth is known."""
    checked = {
        index: candidate.posterior
        for index, candidate in enumerate(fit.candidates)
        if candidate.is_tested and not np.isnan(candidate.posterior.adequacy)
    }
    if not checked:
        return ""
    coverage = _span(np.concatenate([posterior.coverage for posterior in checked.values()]))
    words = (
        "When simulated runs stand in for the birds, the 90% intervals hold the true value for "
        f"{coverage} of them."
    )
    if len(checked) > 1:
        right = _span(
            np.array([posterior.confusion[index] for index, posterior in checked.items()])
        )
        words += f" The method picks the right candidate for {right} of a candidate's runs."
    return words


def _span(shares: np.ndarray) -> str:
    return " to ".join(dict.fromkeys(f"{end:.0%}" for end in (shares.min(), shares.max())))


def _limits(fit: Fit) -> str:
    if not fit.candidates[0].is_tested:
        return ""
    if not fit.explaining:
        return "This holds for these ranges and these fixed parameters. Others may do better."
    return (
        "To explain them means only that a candidate's runs come as near to the matched numbers as "
        "they come to each other. It does not show that real birds follow its rules."
    )


def question(fit: Fit) -> str:
    subject = THE_BIRDS if fit.flight else "the published numbers"
    if fit.candidates[1:]:
        return f"Which model explains {subject}?"
    return f"Can the model explain {subject}?"


def method(fit: Fit) -> str:
    runs = fit.candidates[0].runs
    lengths = (
        "the lengths that were set" if runs.setup.reference_space else "their model's own lengths"
    )
    measured = (
        f"They were measured by {lengths}, and noise with the published standard deviation was "
        "added to each."
    )
    if fit.flight:
        measured = (
            "Their final frames were measured by the real birds' lengths, in wingspans, and held "
            "against the flight's means. The flight so counts as one snapshot, and a longer one "
            "gives no narrower intervals."
        )
    return (
        "This is approximate Bayesian computation, with uniform priors over the ranges. Each "
        f"candidate flew {counted(len(runs), 'run')}, each with other parameters. {measured} The "
        f"distance is Euclidean in {join_with_and(fit.matched)}, each over its standard deviation "
        f"in all the runs. The nearest {ACCEPTED} runs of each candidate were accepted. For the "
        f"checks, up to {MOST_HELD_OUT:,} of its runs were each held out, and fitted in the same "
        "way."
    )
