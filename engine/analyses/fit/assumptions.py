"""What a fit took for granted, and how it worked, in words."""

from collections.abc import Iterable, Iterator, Mapping

from ... import __version__
from ...core.variables import Variable
from ...core.wording import design_text, parameter_text, range_text, unit_text
from ...inference.abc import (
    ACCEPTED,
    CANDIDATE_TREES,
    MOST_HELD_OUT,
    PARAMETER_TREES,
    needs_forests,
)
from ...support.inputs import counted, join_with_and
from .defaults import NO_RULE
from .evidence import TrackedFlight
from .question import Question
from .summaries import FRAMES, has_default_summaries
from .verdicts import Fit, FittedCandidate
from .whole_flights import is_of_whole_flights

_MANY_UNSETTLED = 0.1


def assumptions(question: Question, fits: Mapping[str, Fit]) -> Iterator[str]:
    first, flights = next(iter(fits.values())), _flights(fits)
    if not flights:
        yield _of_published_numbers(question, first)
        return
    yield _of_tracking(flights, is_explained=all(fit.explaining for fit in fits.values()))
    for name, asked in question.candidates.items():
        setup = flights[0].runs[name].setup
        if "birds" in asked.estimated or "birds" not in setup.ranges:
            size = parameter_text(setup.parameters["birds"]).replace("..", " to ")
            yield f"But “{name}” flies {size} birds, as was set."
    shares = {
        name: max(flight.unsettled_share(name) for flight in flights)
        for name in question.candidates
    }
    if many := [
        f"{share:.0%} of “{name}”" for name, share in shares.items() if share > _MANY_UNSETTLED
    ]:
        yield (
            f"Many runs had not settled by their last step: {join_with_and(many)}. Raise their "
            "steps, or their warm_up if they have one, before you rely on this answer."
        )
    names = list(filter(is_of_whole_flights, first.evidence.matched))
    if names and not all(map(flights[0].is_imitated_by, question.candidates)):
        yield (
            f"For a model in steps, the fit holds {join_with_and(names)} of whole runs, with their "
            "start and with no tracker's errors, against the real flight. That is fair only for a "
            "number that depends on neither."
        )
    if names := [name for name, asked in question.candidates.items() if asked.takes_speed]:
        yield _of_speed(names, flights)


def _of_speed(candidates: list[str], flights: list[TrackedFlight]) -> str:
    speeds = [flight.runs[candidates[0]].setup.parameters["airspeed"] for flight in flights]
    said = (
        f"The airspeed of {join_with_and(f'“{name}”' for name in candidates)} is the birds' own "
        f"speed, {range_text(min(speeds), max(speeds))} m/s."
    )
    if any(flight.tracking.heading_error for flight in flights):
        said += " That assumes still air, so give the wind if you know it."
    return said


def _flights(fits: Mapping[str, Fit]) -> list[TrackedFlight]:
    return [flight for fit in fits.values() for flight in fit.evidence.flights]


def _either(texts: Iterable[str]) -> str:
    return " or ".join(dict.fromkeys(texts))


def _of_published_numbers(question: Question, fit: Fit) -> str:
    sizes = _either(
        parameter_text(candidate.setup.parameters["birds"]) for candidate in fit.candidates
    )
    published = join_with_and(
        f"{name} = {parameter_text(given.mean)} ± {parameter_text(given.sd)}"
        + unit_text(fit.evidence.variables.get(name, Variable(name)))
        for name, given in question.published.items()
    )
    return (
        f"The numbers are {published}. They do not say how large the flocks were, so the fit "
        f"assumes {sizes.replace('..', ' to ')} birds."
    )


def _of_tracking(flights: list[TrackedFlight], *, is_explained: bool) -> str:
    tracked = [flight.tracking for flight in flights]
    errors = _either(
        f"{range_text(*flight.tracking.error)} {flight.run.setup.units['length']}"
        for flight in flights
    )
    wingspans = _either(str(flight.run.setup.wingspan) for flight in flights)
    sizes = [tracking.birds for tracking in tracked]
    missed = max(tracking.missed for tracking in tracked)
    unseen = f"up to {missed} unseen" if missed else "none unseen"
    assumed = [
        f"a wingspan of {wingspans}",
        f"positions with an error (SD) of {errors}",
        f"{range_text(min(sizes), max(sizes))} birds seen and {unseen}",
    ]
    if turn := max(tracking.heading_error for tracking in tracked):
        assumed.append(f"an unknown wind that turns the course by about {turn:g}°")
    said = f"The fit assumes {', '.join(assumed[:-1])}, and {assumed[-1]}."
    if not all(tracking.is_error_stated for tracking in tracked):
        said += " Stating the tracks' error would sharpen it."
    elif not is_explained:
        said += " A wrong error can reject a true rule, so if you are unsure of it, give a range."
    return said


def method(question: Question, fits: Mapping[str, Fit]) -> str:
    """A paragraph for the methods of a paper."""
    fit, flights = next(iter(fits.values())), _flights(fits)
    points, matched = len(fit.evidence.runs(fit.candidates[0].name)), fit.evidence.matched
    said = [
        f"We fitted {counted(len(fit.candidates), 'candidate')} by approximate Bayesian "
        f"computation, in flocktui {__version__}.",
        *map(_model, fit.candidates),
        f"Each flew {points:,} settings from a Sobol sequence, which makes the priors uniform.",
        _observation(fit, flights) if flights else _published_noise(fit),
    ]
    relative = ""
    if needs_forests(len(matched)):
        relative = " and relative to those runs' own distances (Breunig et al., 2000)"
        said.append(
            "From those numbers and a linear fit to them, extremely randomized trees (Geurts, "
            f"Ernst and Wehenkel, 2006) predicted each parameter ({PARAMETER_TREES} trees) and the "
            f"candidate ({CANDIDATE_TREES}). Distances were taken between the predictions "
            "(Fearnhead and Prangle, 2012)."
        )
    said.append(
        f"The {ACCEPTED} nearest runs of each candidate were accepted, and their parameters "
        "adjusted by linear regression (Beaumont, Zhang and Balding, 2002). A candidate's "
        f"probability is its share of the {ACCEPTED} nearest runs of all. Its adequacy is the "
        "share of its own runs that lie as far from their nearest runs as the data do, in the "
        f"scaled numbers{relative}. As a check, up to {MOST_HELD_OUT:,} of its runs were each held "
        "out and fitted in the same way."
    )
    if len(fits) > 1:
        said.append(
            "Each group was fitted by itself. A difference was called clear if its 95% interval "
            "excluded 0, after Bonferroni's correction."
        )
    return " ".join(said)


def _model(candidate: FittedCandidate) -> str:
    rule, model = candidate.asked.rule, design_text(candidate.setup)
    if not rule:
        return f"The model of “{candidate.name}” is {model}."
    source = "" if rule == NO_RULE else ", by the rules of Nathan (2007)"
    return f"“{candidate.name}” has {rule}{source}. Its model is {model}."


def _published_noise(fit: Fit) -> str:
    is_set = fit.candidates[0].setup.reference_space
    return (
        f"Each run gave {join_with_and(fit.evidence.matched)}, measured by "
        f"{'the lengths that were set' if is_set else 'its own lengths'}, and with noise of the "
        "published standard deviation added."
    )


def _observation(fit: Fit, flights: list[TrackedFlight]) -> str:
    matched, space = fit.evidence.matched, flights[0].frames.space.in_wingspans()
    numbers = join_with_and(matched)
    if has_default_summaries(matched):
        numbers = (
            f"{len(matched)} numbers: means of indicators of spacing and structure, the shares of "
            "the shapes, and percentiles of the way to the bird followed"
        )
    said = (
        f"We kept {FRAMES} frames from the end of each run, and observed them as the tracker would "
        "have. The SD of a position's error was drawn log-uniformly from its range, and split at "
        "random into an offset that each bird kept and fresh noise in each frame. Unseen birds "
        "were picked at random, and an unknown wind turned the flock by a normal angle. Those "
        f"frames, and {max(len(flight.frames) for flight in flights)} that were spread over the "
        f"real flight, were measured {'with heights' if flights[0].has_heights else 'from above'}"
        f", with regions of {space.reach:g} wingspans to each side and {space.region_depth:g} "
        f"behind. They gave {numbers}."
    )
    if any(flights[0].is_imitated_by(candidate.name) for candidate in fit.candidates):
        seconds = _either(f"{flight.tracking.seconds:.3g}" for flight in flights)
        said += (
            f" For the numbers of a whole flight, the last {seconds} s of each run were observed "
            "at the real flight's rate, with an offset that drifted over 1 to 100 s."
        )
    if len(flights) > 1:
        said += (
            " Each setting flew once for each real flight, at that flight's flock size, and the "
            "flights' numbers were averaged."
        )
    return said
