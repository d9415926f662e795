"""What a fit found, in plain words."""

from collections.abc import Iterator

import numpy as np

from ...indicators.kernels.shapes import formation_title
from ...inference.fits import LEAST_ADEQUACY, LEAST_COVERAGE, Candidate, Fit, Objection
from ...inference.rejection import FEWEST_COMPLETE
from ...support.inputs import counted, join_with_and
from ..wording import in_a_sentence, number
from .base import value_words, with_unit

_NEAR_THE_LIMIT = 0.02  # of adequacy, which is about three of its standard errors
_CLEAR_LEAD = 3  # the ratio of two probabilities, below which neither candidate is preferred


def findings(fit: Fit) -> tuple[list[str], int]:
    """The sentences, and how many of the first of them make up the answer itself."""
    answer = [_overall(fit)] if fit.candidates[1:] else []
    answer += (_verdict(fit, one) for one in fit.candidates)
    answer += [_assumption(fit)] if fit.flight is None else []
    answer += (
        (
            f"The adequacy of “{one.name}” is so near to the limit of {LEAST_ADEQUACY} that "
            "another seed may change its verdict."
        )
        for one in fit.candidates
        if abs(one.posterior.adequacy - LEAST_ADEQUACY) < _NEAR_THE_LIMIT
        and "formation" not in one.objections
    )
    cautions = [line for one in fit.explaining for line in _cautions(fit, one)]
    return list(filter(None, [*answer, *cautions, _trust(fit), _limits(fit)])), len(answer)


def _subject(fit: Fit) -> str:
    return "these birds" if fit.flight else "these numbers"


def _overall(fit: Fit) -> str:
    if not fit.explaining:
        return f"None of these candidates can explain {_subject(fit)}."
    best, *others = fit.explaining
    if not others:
        return (
            f"Of the {len(fit.candidates)} candidates, only “{best.name}” can explain "
            f"{_subject(fit)}."
        )
    shares = join_with_and(
        f"{one.posterior.probability:.2f} for “{one.name}”" for one in fit.explaining
    )
    is_clear = best.posterior.probability > _CLEAR_LEAD * others[0].posterior.probability
    choice = (
        f"“{best.name}” does best"
        if is_clear
        else f"the data hardly tell “{best.name}” from “{others[0].name}”"
    )
    names = join_with_and(f"“{one.name}”" for one in fit.explaining)
    return (
        f"The candidates {names} can explain {_subject(fit)}, and {choice}. The probabilities are "
        f"{shares}."
    )


def _verdict(fit: Fit, one: Candidate) -> str:
    if one.objections:
        reasons = " ".join(_objection(fit, one, objection) for objection in one.objections)
        return f"The candidate “{one.name}” cannot explain {_subject(fit)}. {reasons}"
    estimates = join_with_and(_estimate(one, key) for key in one.ranges)
    return (
        f"The candidate “{one.name}” can explain {_subject(fit)}, with an adequacy of "
        f"{one.posterior.adequacy:.2f}. Its estimates, with 90% intervals, are {estimates}."
    )


def _estimate(one: Candidate, key: str) -> str:
    low, median, high = (_figure(value, one.ranges[key]) for value in one.estimate(key))
    return f"{key} = {with_unit(one.cell.setup, key, median)} ({low} to {high})"


def _figure(value: float, ends: tuple[float, float]) -> str:
    """To about a hundredth of the range."""
    decimals = (
        0
        if isinstance(ends[0], int)
        else max(0, 1 - int(np.floor(np.log10(ends[1] - ends[0] or 1))))
    )
    return number(value, f",.{decimals}f")


def _objection(fit: Fit, one: Candidate, objection: Objection) -> str:
    if objection == "incomplete":
        advice = " Raise points." if one.posterior.complete else ""
        return (
            f"Only {one.posterior.complete:,} of its {one.cell.runs:,} runs have every matched "
            f"value, and a fit needs {FEWEST_COMPLETE}.{advice}"
        )
    if objection == "formation":
        share = f"Only {one.shape_share:.0%}" if one.shape_share else "None"
        commonest = one.formations.most_common(1)[0][0]
        return (
            f"{share} of its accepted runs have the birds' commonest formation "
            f"({formation_title(one.real_formation)}). Its own commonest is "
            f"{formation_title(commonest) or 'none'}."
        )
    medians = {key: float(np.median(one.accepted.columns[key])) for key in fit.scales}
    worst = max(medians, key=lambda key: abs(medians[key] - fit.observed[key]) / fit.scales[key])
    variable = fit.variables[worst]
    ours, theirs = (
        number(value, variable.format) for value in (medians[worst], fit.observed[worst])
    )
    unit = {"1": "", "degree": "°"}.get(variable.unit, f" {variable.unit}")
    ends = [f"{key} = {value_words(end)}" for key in one.ranges for end in one.pressed_ends(key)]
    advice = (
        f" They crowd at {join_with_and(ends)}, so a wider range may do better." if ends else ""
    )
    return (
        f"Too few of its runs come near, as its adequacy is {one.posterior.adequacy:.3f}. The "
        f"nearest miss most in {in_a_sentence(variable)}, with {ours} against "
        f"{theirs}{unit}.{advice}"
    )


def _assumption(fit: Fit) -> str:
    sizes = dict.fromkeys(value_words(one.cell.parameters["birds"]) for one in fit.candidates)
    published = join_with_and(
        f"{key} = {value_words(one.mean)} ± {value_words(one.sd)}"
        for key, one in fit.question.published.items()
    )
    return (
        f"The numbers are {published}. They do not say how large the flocks were, so the fit "
        f"assumes {' or '.join(sizes).replace('..', ' to ')} birds."
    )


def _cautions(fit: Fit, one: Candidate) -> Iterator[str]:
    if missed := [in_a_sentence(fit.variables[name]) for name in fit.missed_by(one)]:
        yield (
            f"Of the {counted(len(fit.unmatched), 'indicator')} that the fit did not match, the "
            f"birds lie outside 90% of the accepted runs of “{one.name}” in "
            f"{join_with_and(missed)}."
        )
    for key in one.ranges:
        subject = f"The estimate of {key} for “{one.name}”"
        for end in one.pressed_ends(key):
            yield (
                f"{subject} presses on the end of its range at {value_words(end)}, so the best "
                "value may lie beyond."
            )
        if one.is_barely_narrowed(key):
            yield f"{subject} is barely narrower than its range, so the data say little about it."
        if one.coverage(key) < LEAST_COVERAGE:
            yield (
                f"{subject} has too narrow an interval: such intervals hold the truth for only "
                f"{one.coverage(key):.0%} of held-out runs. Do not rely on it."
            )


def _trust(fit: Fit) -> str:
    """How the method does on simulated runs, whose truth is known."""
    checked = {
        index: one.posterior
        for index, one in enumerate(fit.candidates)
        if not np.isnan(one.posterior.adequacy)
    }
    if not checked:
        return ""
    coverage = _span(np.concatenate([one.coverage for one in checked.values()]))
    words = (
        "When simulated runs stand in for the birds, the 90% intervals hold the true value for "
        f"{coverage} of them."
    )
    if fit.candidates[1:]:
        right = _span(np.array([one.confusion[index] for index, one in checked.items()]))
        words += f" The method picks the right candidate for {right} of a candidate's runs."
    return words


def _span(shares: np.ndarray) -> str:
    return " to ".join(dict.fromkeys(f"{end:.0%}" for end in (shares.min(), shares.max())))


def _limits(fit: Fit) -> str:
    if not fit.explaining:
        return "This holds for these ranges and these fixed parameters. Others may do better."
    return (
        "To explain them means only that a candidate's runs come as near to the matched numbers as "
        "they come to each other. It does not show that real birds follow its rules."
    )
