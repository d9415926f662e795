"""What the flights show, in plain words and with their uncertainty."""

import math
from collections.abc import Iterator, Sequence

from ...core.variables import INDUCED_POWER
from ...core.wording import difference_text, interval, mean_text, number, with_interval
from ...indicators.delays import why_no_delay
from ...indicators.kernels.shapes import formation_title
from ...inference.null_tests import RECIPROCITY, NullResult
from ...support.inputs import join_with_and
from ...support.statistics import ALPHA, Estimate
from ...support.time_series import why_no_interval
from .samples import SAVING, Corrected, Pool, RealFlight

_SHAPES = {"v": "a V", "j": "a J", "w": "a W", "echelon": "an echelon", "cluster": "a cluster"}
_SHAPES |= {"inverted_v": "an inverted V"}
WHY_THEY_SAVE = (
    "Birds in any staggered line save more than scrambled ones, whatever made them line up, so "
    "this does not tell whether they seek upwash or a clear view. Only a fit compares such rules."
)
_FINEST_DELAY = 0.02  # seconds, which is how far the method itself may be off
_TOO_SHORT = "The flight is too short to give its means intervals."


def _mean(flight: RealFlight, mean: Estimate, spec: str, unit: str = "") -> str:
    """A mean with its interval. If the flight is too short for any, its paragraph says so once."""
    doubt = interval(mean, spec)
    if not doubt and not flight.is_too_short and why_no_interval(mean) == "too short to tell":
        doubt = "(too little data for an interval)"
    return f"{mean_text(mean, spec)}{unit} {doubt}".strip()


def p_text(p: float) -> str:
    """A p-value as text, which is never rounded to 0 or to the level."""
    return number(p, ".2g" if p < 0.005 else ".3f" if 0.045 <= p < 0.055 else ".2f")


def _by_chance(null: NullResult, spec: str, corrected_p: float) -> str:
    if math.isnan(null.p):
        return ""
    return f", against {number(null.null, spec)} by chance (corrected p = {p_text(corrected_p)})"


def opening(flight: RealFlight, p: Corrected) -> str:
    if not len(flight.frames):
        return shape(flight)
    said = shape(flight), saving(flight, p), _TOO_SHORT if flight.is_too_short else ""
    return " ".join(said).strip()


def limits(flights: Sequence[RealFlight]) -> str:
    has_wind = all(flight.cell.observation and flight.cell.observation.wind for flight in flights)
    return (
        "Brackets on real birds hold 95% intervals, and a p is corrected by Holm's method if there "
        f"are two views. The drag saved is a ceiling{'' if has_wind else ', and assumes still air'}"
        f". {WHY_THEY_SAVE}"
    )


def repeats(flights: Sequence[RealFlight]) -> str:
    if not flights:
        return ""
    names = join_with_and(flight.title for flight in flights)
    return (
        f"Flights that share fixes count once, so this summary leaves out {names}. Each still has "
        "its own section."
    )


def shape(flight: RealFlight) -> str:
    if not len(flight.frames):
        return f"{flight.title}: no two birds are in the air at once."
    name = flight.formations.most_common(1)[0][0] or "cluster"
    share = _mean(flight, flight.mean(f"share_{name}"), ".0%")
    words = (
        f"{flight.title}: two birds or more fly for {flight.seconds:,.0f} s. The largest flock is "
        f"{_SHAPES.get(name, formation_title(name).lower())} in {share} of those "
        f"{len(flight.frames):,} frames."
    )
    if flight.arms:
        words += (
            f" In the {flight.arms.frames:,} with arms, the opening angle is "
            f"{_mean(flight, flight.mean('opening_angle'), '.0f', '°')}."
        )
    return words


def saving(flight: RealFlight, p: Corrected) -> str:
    null, mean = flight.null(SAVING), _mean(flight, flight.mean(SAVING), ".1%")
    verdict = _verdict(null.observed, null.observed - null.null, p[SAVING])
    said = (
        f"The share of induced drag saved is {mean}{_by_chance(null, '.1%', p[SAVING])}. {verdict}"
    )
    if (watts := flight.mean("watts_saved")).runs:
        said += (
            f" The saving is {_mean(flight, watts, '.1f', ' W')} of the "
            f"{flight.run.traits[INDUCED_POWER].mean():.3g} W that a lone bird spends on lift."
        )
    return said


def _verdict(saved: float, beyond_chance: float, p: float) -> str:
    if math.isnan(p):
        return "That was not tested against chance."
    if p > ALPHA:
        return "That cannot be told from chance."
    if beyond_chance < 0:
        return "So the birds fare worse than scrambled ones would."
    if saved <= 0:
        return "So the birds save nothing, but lose less than scrambled ones would."
    return "So the birds save more than scrambled ones would."


def arms(flight: RealFlight) -> Iterator[str]:
    if not flight.arms:
        yield "The flock has arms in too few frames to measure them."
        return
    across = flight.arms.across
    if across.difference.runs:
        yield (
            f"A bird is {_mean(flight, across.left, '.2f', ' wingspans')} to the side of the one "
            f"ahead on the left arm, and {_mean(flight, across.right, '.2f')} on the right. Frame "
            f"by frame, right minus left is {_mean(flight, across.difference, '.2f')}. A slight "
            f"crosswind makes the arms differ too. {_TOO_SHORT if flight.is_too_short else ''}"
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


def turn_order(flight: RealFlight) -> str:
    order = [(flight.run.setup.bird_name(bird), delay) for bird, delay in flight.turn_order.items()]
    if not order:
        return ""
    (first, earliest), (last, latest) = order[0], order[-1]
    ends = (
        f"Mean delays, in seconds, run from {with_interval(earliest, '+.2f')} for {first} to "
        f"{with_interval(latest, '+.2f')} for {last}."
    )
    if math.isnan(earliest.low):
        return f"The flight is too short to tell who turns first. {ends}"
    if rivals := sum(not delay.high < earliest.low - _FINEST_DELAY for _, delay in order[1:]):
        return f"No bird clearly turns first, as {rivals + 1} of the {len(order)} may. {ends}"
    return f"{first} turns first. {ends}"


def why_no_turn_order(flight: RealFlight) -> str:
    reason = why_no_delay(flight.run)
    reason = reason or "That needs headings which are alike, and which vary by 10° or more."
    return f"No pair has a turn delay. {reason}"


def reciprocity(flight: RealFlight, corrected: Corrected) -> str:
    null, p = flight.null(RECIPROCITY, "time_shift"), corrected[RECIPROCITY]
    if math.isnan(p):
        return ""
    way = "more" if null.observed > null.null else "less"
    finding = f"Pairs match their times behind each other {way} than chance would."
    if p > ALPHA / 2:  # the draws and the choice of frames move p by this much
        finding = "That may be chance." if p > ALPHA else "That is only weak evidence."
    return (
        f"In the largest flock of the tested frames, reciprocity is {number(null.observed, '.2f')}"
        f"{_by_chance(null, '.2f', p)}. {finding}"
    )


def heights(flight: RealFlight) -> str:
    if not flight.heights_remove_many_links:
        return "Heights remove many links in another flight, so this one is given from above too."
    odd = [
        f"{flight.run.setup.bird_name(bird)} is {abs(offset):.0f} m "
        f"{'above' if offset > 0 else 'below'}"
        for bird, offset in flight.odd_heights().items()
    ]
    suspects = (
        f" As a rule, {join_with_and(odd[:5])} the flock, which may be a fault." if odd else ""
    )
    return (
        f"With their heights, birds follow another {flight.links:,} times, and as seen from above "
        f"{flight.from_above.links:,} times. A logger's height is often metres off, which breaks "
        "links and wakes that are there, while the view from above makes some that are not. "
        f"So both sets of numbers are given.{suspects}"
    )


def wind(flight: RealFlight) -> str:
    assert flight.cell.observation
    if flight.cell.observation.wind or not len(flight.frames):
        return ""
    words = "The study gives no wind, so all numbers assume still air."
    degrees, *blown = flight.in_crosswinds()
    if math.isnan(degrees):
        return words
    still, left, right = (number(view.mean("drag_saving").mean, ".1%") for view in (flight, *blown))
    words += (
        f" A crosswind of 1 m/s would turn the headings by {degrees:.1f}°. In place of {still}, "
        f"the drag saved would be {left} with the wind from the left, and {right} from the right."
    )
    spacings = [
        f"{view.arms.across.left.mean:.2f} and {view.arms.across.right.mean:.2f}"
        for view in blown
        if view.arms and view.arms.across.difference.runs
    ]
    if len(spacings) == 2 and flight.arms:
        across = flight.arms.across
        words += (
            f" In place of {across.left.mean:.2f} and {across.right.mean:.2f} wingspans, the left "
            f"and right arms' sideways spacings would be {spacings[0]}, or {spacings[1]}."
        )
    return words


def pooled(pool: Pool, p: float) -> str:
    said = [f"{pool.title}, with each of the {len(pool.flights)} as one observation."]
    mean, beyond = pool.mean(SAVING), pool.beyond_chance(SAVING).difference
    if mean.runs:
        said.append(f"The share of induced drag saved is {with_interval(mean, '.1%')}.")
    if beyond.runs > 1:
        said.append(
            f"In {beyond.runs} flights it differs from chance by {difference_text(beyond, '.1%')}, "
            f"with a corrected p of {p_text(p)}."
        )
    return " ".join([*said, _verdict(mean.mean, beyond.mean, p)])
