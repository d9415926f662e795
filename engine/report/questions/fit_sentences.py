"""What a fit found, in plain words."""

from collections.abc import Iterator

import numpy as np

from ...core.variables import Variable
from ...core.wording import in_a_sentence, number, showing
from ...indicators.kernels.shapes import formation_title
from ...inference.fits import (
    LEAST_ADEQUACY,
    LEAST_COVERAGE,
    LEAST_SHAPE_SHARE,
    Candidate,
    Fit,
    Objection,
    is_of_whole_flights,
)
from ...inference.rejection import FEWEST_COMPLETE
from ...support.inputs import counted, join_with_and
from .base import parameter_text, unit_text, with_unit

_NEAR_THE_LIMIT = 0.02  # of adequacy, which is about three of its standard errors
_CLEAR_LEAD = 3  # the ratio of two probabilities, below which neither candidate is preferred


def findings(fit: Fit) -> list[str]:
    said = [_overall(fit), *(_verdict(fit, one) for one in fit.candidates), _assumption(fit)]
    said += (line for one in fit.candidates for line in _doubts(fit, one))
    said += (line for one in fit.explaining for line in _cautions(fit, one))
    return list(filter(None, [*said, _trust(fit), _whole_flights(fit), _limits(fit)]))


def headlines(fit: Fit) -> list[str]:
    best = fit.explaining[:1] if fit.candidates[1:] else fit.candidates
    return list(
        filter(None, [_overall(fit), *(_verdict(fit, one) for one in best), _assumption(fit)])
    )


def _subject(fit: Fit) -> str:
    return "these birds" if fit.flight else "these numbers"


def _overall(fit: Fit) -> str:
    if not fit.candidates[1:]:
        return ""
    if any("untested" in one.objections for one in fit.candidates):
        return "This fit cannot tell the candidates apart."
    unjudged = [f"“{one.name}”" for one in fit.candidates if "incomplete" in one.objections]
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
        f"{shares}.{remark}"
    )


def _verdict(fit: Fit, one: Candidate) -> str:
    if "untested" in one.objections:
        return (
            f"The candidate “{one.name}” is not tested, as every run has the same "
            f"{join_with_and(fit.question.indicators)}. Match a number that varies."
        )
    if one.objections:
        reasons = " ".join(_objection(fit, one, objection) for objection in one.objections)
        doubt = ", or not with these runs" * ("incomplete" in one.objections)
        return f"The candidate “{one.name}” cannot explain {_subject(fit)}{doubt}. {reasons}"
    estimates = join_with_and(_estimate(one, key) for key in one.ranges)
    lead = (
        "estimates, with 90% intervals, are"
        if len(one.ranges) > 1
        else "estimate, with its 90% interval, is"
    )
    return (
        f"The candidate “{one.name}” can explain {_subject(fit)}, with an adequacy of "
        f"{one.posterior.adequacy:.2f}. Its {lead} {estimates}."
    )


def _estimate(one: Candidate, key: str) -> str:
    spec = _estimate_format(one, key)
    low, median, high = (number(value, spec) for value in one.estimate(key))
    doubt = ", which is most of its range" if one.is_barely_narrowed(key) else ""
    return f"{key} = {with_unit(one.cell.setup, key, median)} ({low} to {high}{doubt})"


def _estimate_format(one: Candidate, key: str) -> str:
    """It gives the interval's width two digits, unless the parameter is a whole number."""
    low, _, high = one.estimate(key)
    if isinstance(one.ranges[key][0], int):
        return ",.0f"
    return showing(",.0f", (high - low or abs(high)) / 10)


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
    variable, miss = fit.variables[worst], medians[worst] - fit.observed[worst]
    spec = showing(variable.format, abs(miss), medians[worst])
    ours, theirs = (number(value, spec) for value in (medians[worst], fit.observed[worst]))
    return (
        f"Too few of its runs come near, as its adequacy is {one.posterior.adequacy:.3f}. The "
        f"largest miss is in {in_a_sentence(variable)}, where its nearest runs have {ours} "
        f"against {theirs}{unit_text(variable)}."
    )


def _assumption(fit: Fit) -> str:
    if fit.flight:
        return ""
    sizes = dict.fromkeys(parameter_text(one.cell.parameters["birds"]) for one in fit.candidates)
    published = join_with_and(
        (
            f"{key} = {parameter_text(one.mean)} ± "
            f"{parameter_text(one.sd)}{unit_text(fit.variables.get(key, Variable(key)))}"
        )
        for key, one in fit.question.published.items()
    )
    return (
        f"The numbers are {published}. They do not say how large the flocks were, so the fit "
        f"assumes {' or '.join(sizes).replace('..', ' to ')} birds."
    )


def _doubts(fit: Fit, one: Candidate) -> Iterator[str]:
    """What a verdict hangs on."""
    if (
        one.objections == ["formation"]
        and (share := fit.shape_share_by_own_lengths(one)) >= LEAST_SHAPE_SHARE
    ):
        yield (
            f"By its own lengths, {share:.0%} of the accepted runs of “{one.name}” have that "
            "formation. So its verdict hangs on the reach and the region_depth by which the "
            "tracks are measured, and other values of those may change it."
        )
    elif abs(one.posterior.adequacy - LEAST_ADEQUACY) < _NEAR_THE_LIMIT:
        yield (
            f"The adequacy of “{one.name}” is so near to the limit of {LEAST_ADEQUACY} that "
            "another seed may put it on the other side."
        )


def _whole_flights(fit: Fit) -> str:
    names = [name for name in fit.question.indicators if is_of_whole_flights(name)]
    if not (names and fit.flight):
        return ""
    return (
        f"The fit holds {join_with_and(names)} of whole runs, with their start, against the real "
        "flight. That is fair only for a number that does not depend on the duration."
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
            if end in fit.question.limits.get(one.name, {}).get(key, ()):
                remark = "beyond which the model takes no value"
            else:
                remark = "so the best value may lie beyond"
            yield f"{subject} presses on the end of its range at {parameter_text(end)}, {remark}."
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
        if one.is_tested and not np.isnan(one.posterior.adequacy)
    }
    if not checked:
        return ""
    coverage = _span(np.concatenate([one.coverage for one in checked.values()]))
    words = (
        "When simulated runs stand in for the birds, the 90% intervals hold the true value for "
        f"{coverage} of them."
    )
    if len(checked) > 1:
        right = _span(np.array([one.confusion[index] for index, one in checked.items()]))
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
