"""What the flights show, in plain words and with their uncertainty."""

import math
from collections.abc import Iterator

from ...indicators.kernels.shapes import formation_title
from ...indicators.registry import INDICATORS
from ...inference.null_tests import RECIPROCITY, NullResult
from ...support.statistics import ALPHA, Estimate
from ...support.time_series import why_no_interval
from ..wording import interval, number, with_interval
from .flights import Flight
from .pooling import Pool
from .samples import HYPOTHESES

_SHAPES = {"v": "a V", "j": "a J", "w": "a W", "echelon": "an echelon", "cluster": "a cluster"}
_SHAPES |= {"inverted_v": "an inverted V"}
_TOO_SHORT = "The flight is too short to give its means intervals."


def _mean(flight: Flight, mean: Estimate, spec: str, unit: str = "") -> str:
    """If the whole flight is too short for intervals, the paragraph says that once."""
    doubt = interval(mean, spec)
    if not doubt and not flight.is_too_short and why_no_interval(mean) == "too short to tell":
        doubt = "(too little data for an interval)"
    return f"{number(mean.mean, spec)}{unit} {doubt}".strip()


def p_text(p: float) -> str:
    return number(p, ".3f" if 0.045 <= p < 0.055 else ".2f")  # so that no p rounds to the level


def _by_chance(null: NullResult, spec: str) -> str:
    if math.isnan(null.p):
        return ""
    return f", against {number(null.null, spec)} by chance (p = {p_text(null.p)})"


def opening(flight: Flight) -> str:
    if not len(flight.frames):
        return f"{flight.title}: no two birds are in the air at once."
    said = shape(flight), upwash(flight), view(flight), _TOO_SHORT * flight.is_too_short
    return f"{flight.title}: {' '.join(said).strip()}"


def shape(flight: Flight) -> str:
    name = flight.formations.most_common(1)[0][0] or "cluster"
    share = f"share_{name}"
    words = (
        f"two birds or more fly for {flight.seconds:,.0f} s. The largest flock is "
        f"{_SHAPES.get(name, formation_title(name).lower())} in "
        f"{_mean(flight, flight.mean(share), '.0%', ' of the frames')}"
        f"{_by_chance(flight.null(share), '.0%')}."
    )
    if flight.arms:
        words += (
            f" In the {flight.arms.frames:,} frames with arms, the opening angle is "
            f"{_mean(flight, flight.mean('opening_angle'), '.0f', '°')}."
        )
    return words


def upwash(flight: Flight) -> str:
    mean, null = flight.mean("drag_saving"), flight.null("drag_saving")
    return (
        f"The share of induced drag saved is "
        f"{_mean(flight, mean, '.1%')}{_by_chance(null, '.1%')}. "
        f"{_verdict_of(null, 'drag_saving')}"
    )


def view(flight: Flight) -> str:
    mean, null = flight.mean("spacing_correlation"), flight.null("spacing_correlation")
    if not mean.runs:
        return "Too few birds follow another to test whether they keep each other in view."
    return (
        f"Sideways spacing and depth correlate at {_mean(flight, mean, '.2f')}"
        f"{_by_chance(null, '.2f')}. {_verdict_of(null, 'spacing_correlation')}"
    )


def _verdict_of(null: NullResult, name: str) -> str:
    if math.isnan(null.p):
        return f"There is no null to test the {HYPOTHESES[name]} hypothesis against."
    return _verdict(name, null.observed, null.observed - null.null if null.p <= ALPHA else 0)


def _verdict(name: str, observed: float, beyond_chance: float) -> str:
    """Both hypotheses predict a value above 0, and above chance. No clear difference is 0."""
    hypothesis = f"the {HYPOTHESES[name]} hypothesis"
    if not beyond_chance:
        return f"That cannot be told from chance, so it is no evidence for {hypothesis}."
    if beyond_chance < 0:
        return f"That is below chance, which is the opposite of what {hypothesis} predicts."
    if observed <= 0:
        return f"That is above chance but not above zero, so it falls short of {hypothesis}."
    return f"That is as {hypothesis} predicts."


def arms(flight: Flight) -> Iterator[str]:
    if not flight.arms:
        yield "The flock has arms in too few frames to measure them."
        return
    across = flight.arms.across
    if across.difference.runs:
        yield (
            f"A bird is {_mean(flight, across.left, '.2f', ' wingspans')} to the side of the one "
            f"ahead on the left arm, and {_mean(flight, across.right, '.2f')} on the right. Frame "
            f"by "
            f"frame, right minus left is {_mean(flight, across.difference, '.2f')}. A slight "
            f"crosswind makes the arms differ too. {_TOO_SHORT * flight.is_too_short}"
        )
    if across.growth.runs:
        finding = "This flight cannot tell."
        if across.growth.low > 0 or across.growth.high < 0:
            finding = f"Here it varies {'more' if across.growth.low > 0 else 'less'}."
        yield (
            "Seiler, Pant and Hedrick (2003) predict that spacing varies more toward the rear. "
            f"{finding} With each place, the mean deviation of the sideways spacing changes by "
            f"{_mean(flight, across.growth, '+.3f', ' wingspans')}."
        )


def turn_order(flight: Flight) -> str:
    order = [(flight.run.setup.bird_name(bird), own) for bird, own in flight.turn_order.items()]
    if not order:
        return ""
    (first, earliest), (last, latest) = order[0], order[-1]
    doubt = "The flight is too short to tell this order from chance."
    if not math.isnan(earliest.low):
        rivals = sum(not own.high < earliest.low for _, own in order[1:])
        doubt = f"The first cannot be told from {rivals} of the {len(order) - 1} others." * bool(
            rivals
        )
    return (
        f"{first} turns first, with a mean delay in seconds of {with_interval(earliest, '+.2f')}, "
        f"and {last} last, with {with_interval(latest, '+.2f')}. {doubt}"
    ).strip()


def reciprocity(flight: Flight) -> str:
    null = flight.null(RECIPROCITY, "time_shift")
    if math.isnan(null.p):
        return ""
    way = "more" if null.observed > null.null else "less"
    finding = f"Pairs match their times behind each other {way} than chance would."
    return (
        f"In the largest flock of the tested frames, reciprocity is {number(null.observed, '.2f')}"
        f"{_by_chance(null, '.2f')}. {finding if null.p <= ALPHA else 'That may be chance.'}"
    )


def heights(flight: Flight) -> str:
    if not flight.heights_remove_many_links:
        return "Heights remove many links in another flight, so this one is given from above too."
    return (
        f"With their heights, birds follow another {flight.links:,} times, and as seen from above "
        f"{flight.from_above.links:,} times. A logger's height is often metres off, which breaks "
        "links and wakes that are there, while the view from above makes some that are not. So "
        "both "
        "sets of numbers are given."
    )


def wind(flight: Flight) -> str:
    assert flight.cell.observation
    if flight.cell.observation.wind or not len(flight.frames):
        return ""
    words = "The study gives no wind, so all numbers assume still air."
    degrees, *blown = flight.in_crosswinds()
    if math.isnan(degrees):
        return words
    still, left, right = (number(one.mean("drag_saving").mean, ".1%") for one in (flight, *blown))
    words += (
        f" A crosswind of 1 m/s would turn the headings by {degrees:.1f}°. In place of {still}, "
        f"the "
        f"drag saved would be {left} with the wind from the left, and {right} from the right."
    )
    spacings = [
        f"{one.arms.across.left.mean:.2f} and {one.arms.across.right.mean:.2f}"
        for one in blown
        if one.arms and one.arms.across.difference.runs
    ]
    if len(spacings) == 2:
        words += " The left and right arms' sideways spacings would be {}, or {}.".format(*spacings)
    return words


def pooled(pool: Pool) -> str:
    said = [f"{pool.title}, with each of the {len(pool.flights)} as one observation."]
    for name, hypothesis in HYPOTHESES.items():
        mean, beyond = pool.mean(name), pool.beyond_chance(name)
        variable = INDICATORS[name].variable
        if beyond.runs < 2:
            said.append(f"Too few flights can test the {hypothesis} hypothesis.")
            continue
        is_clear = beyond.low > 0 or beyond.high < 0
        said.append(
            f"{variable.title} is {with_interval(mean, variable.format)}, and minus each flight's "
            f"null it is {with_interval(beyond, '+' + variable.format)}. "
            f"{_verdict(name, mean.mean, beyond.mean * is_clear)}"
        )
    return " ".join(said)
