"""Reads what a fit is to explain: flights, groups of flights, or published numbers."""

from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np

from ...core.units import WINGSPANS, Length, in_unit, metres_in
from ...indicators.registry import INDICATORS
from ...models.base import MAX_BIRDS
from ...support.inputs import (
    InputError,
    bare_number,
    counted,
    error_context,
    format_value,
    invalid_value_message,
    join_with_or,
)
from ...support.names import checked_name
from ..base import RealBirds
from ..settings import nearest_indicator, target_names
from .question import NO_NAME, Published, Question, Tracking
from .real_flights import usual_flock
from .whole_flights import has_seconds, is_of_whole_flights, seconds_to_observe

PUBLISHED = "published numbers, such as {opening_angle: {mean: 34, sd: 6}}"
FEWEST_BIRDS = 4
_DEFAULT_ERROR, _DEFAULT_ERROR_OF_DEGREES = (0.02, 2), (0.3, 3)  # metres
_UNKNOWN_WIND = 5  # degrees


def parse_target(
    target: object, match: object, tracks: Mapping[str, RealBirds]
) -> tuple[list[str], Question]:
    """The numbers that are named for matching, and the question without its candidates."""
    if is_published(target):
        assert isinstance(target, dict)
        if match is not None:
            raise InputError("match is for tracks. Published numbers are all matched.")
        published = {_single_name(name): _published(name, given) for name, given in target.items()}
        return list(published), Question(published=published)
    groups = _groups(target, tracks)
    _require_distinct([name for names in groups.values() for name in names], tracks)
    flights, matched = {}, [] if match is None else _matched(match)
    for name in (name for names in groups.values() for name in names):
        with error_context(f"the flight {name}"):
            flights[name] = tracking_of(tracks[name], matched)

    def how_observed(name: str) -> tuple[int, str, str]:
        return flights[name].birds, flights[name].model_dump_json(), str(tracks[name].space)

    # The order decides which runs stand for which flight, so it must not be the user's.
    groups = {group: sorted(names, key=how_observed) for group, names in groups.items()}
    flights = {name: flights[name] for names in groups.values() for name in names}
    return matched, Question(flights=flights, groups=groups)


def is_published(target: object) -> bool:
    """Whether it maps names to numbers, and not to flights."""
    return isinstance(target, dict) and any(
        isinstance(given, dict) or bare_number(given) is not None for given in target.values()
    )


def _groups(target: object, tracks: Mapping[str, RealBirds]) -> dict[str, list[str]]:
    known = f" ({join_with_or(tracks)})" if tracks else ", of which it has none"
    wanted = (
        f"the name of one of the study's tracks{known}, a list of such names, groups of them such "
        f"as {{adults: [a, b], young: [c, d]}}, or {PUBLISHED}"
    )

    def flights(given: object) -> list[str]:
        names = given if isinstance(given, list) and given else [given]
        for name in names:
            if not isinstance(name, str) or checked_name("fit", name) not in tracks:
                raise InputError(invalid_value_message("fit", name, wanted))
        return [checked_name("fit", name) for name in names]

    if not (target and isinstance(target, dict)):
        return {NO_NAME: flights(target)}
    if len(target) == 1:
        return {NO_NAME: flights(*target.values())}
    groups = {}
    for name, given in target.items():
        with error_context(f"group {name}"):
            groups[checked_name("its name", name)] = flights(given)
    return groups


def _require_distinct(names: list[str], tracks: Mapping[str, RealBirds]) -> None:
    """Refuse a flight that is there twice, as it would pass for twice the evidence."""
    if len(names) == 1:
        return
    from ...tracks.overlap import position_hashes, shares_fixes  # pandas is slow to import

    hashes = [position_hashes(tracks[name].run, tracks[name].tracker) for name in names]
    for first, second in permutations(range(len(names)), 2):
        if names[first] == names[second]:
            raise InputError(f"the flight {names[first]} is listed twice. List each flight once.")
        if shares_fixes(hashes[first], [hashes[second]]):
            raise InputError(
                f"the flights {names[first]} and {names[second]} share fixes, so the same flight "
                "is listed twice. List each flight once."
            )


def tracking_of(flight: RealBirds, matched: Sequence[str] = ()) -> Tracking:
    birds, tracker = usual_flock(flight.run)[0], flight.tracker
    if birds < FEWEST_BIRDS:
        raise InputError(
            f"its largest flock mostly has {counted(birds, 'bird')}, but a fit needs at least "
            f"{FEWEST_BIRDS} that fly together."
        )
    metres = metres_in(Length(flight.space.wingspan, flight.length_unit))
    least, most = _DEFAULT_ERROR_OF_DEGREES if tracker.middle else _DEFAULT_ERROR
    is_heading_known = tracker.wind is not None or "heading" not in flight.run.tracks
    is_timed = any(map(is_of_whole_flights, matched)) and has_seconds(flight.run.setup)
    return Tracking(
        seconds=seconds_to_observe(flight.run) if is_timed else 0,
        birds=birds,
        missed=tracker.missed,
        error=tracker.error or (least / metres, most / metres),
        is_error_stated=tracker.error is not None,
        heading_error=0 if is_heading_known else _UNKNOWN_WIND,
    )


def _matched(match: object) -> list[str]:
    names = target_names("match", match)
    for name in names:
        if name not in INDICATORS:
            raise InputError(
                f"match: real birds have no {format_value(name)}. {nearest_indicator(name)}"
            )
    return names


def _single_name(typed: object) -> str:
    name, *others = target_names("fit", typed)
    if others:
        raise InputError(invalid_value_message("fit", typed, PUBLISHED))
    return name


def _published(name: str, given: object) -> Published:
    with error_context(f"fit: {name}"):
        if not isinstance(given, dict):
            raise InputError(invalid_value_message("it", given, "such as {mean: 34, sd: 6}"))
        is_length = name not in INDICATORS or INDICATORS[name].variable.unit in (
            "length",
            WINGSPANS,
        )
        if is_length:
            given = {key: in_unit(key, value, WINGSPANS) for key, value in given.items()}
        published = Published.checked(given)
        least, most = (
            INDICATORS[name].bounds(MAX_BIRDS) if name in INDICATORS else (-np.inf, np.inf)
        )
        advice = ". Write a share as a fraction, such as 0.36" if most == 1 else ""
        if not least <= published.mean <= most:
            wanted = f"at least {least:g}" if published.mean < least else f"at most {most:g}"
            raise InputError(invalid_value_message("mean", published.mean, wanted + advice))
        widest = (most - max(least, -most)) / 2  # values between two bounds can spread no more
        if published.sd > widest:
            wanted = f"at most {widest:g}, as {name} cannot vary by more"
            raise InputError(invalid_value_message("sd", published.sd, wanted + advice))
        return published
