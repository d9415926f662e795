"""Finds the birds of a wide table, which has columns for each: x1, pt1_X or X_anna."""

import re
from collections.abc import Sequence

from ..support.inputs import InputError
from .columns import AXES, PAIRS, Chosen, candidates, has_positions, is_confidence, usual_axis
from .units import UNITS_OF_ROLE, words_of

_AXIS = r"(?P<axis>x|y|z|lon|long|lng|longitude|lat|latitude|alt|altitude|height)"
_JOINT = r"[\s._:-]+"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_AXIS}(?:{_JOINT}|(?=\d))(?P<bird>.+)",
        rf"(?P<bird>.+?)(?:{_JOINT}|(?<=\d)){_AXIS}",
        r"(?-i:(?P<axis>[xyz])(?P<bird>[A-Z]\w*))",
        rf"{_AXIS}\s*[(\[](?P<bird>.+)[)\]]",
    )
]
_UNITS = "|".join({*UNITS_OF_ROLE["x"], *UNITS_OF_ROLE["lon"]})
_LAST_UNIT = re.compile(rf"(.+?)(?:\s*[(\[]({_UNITS})[)\]]|{_JOINT}({_UNITS})\.?)", re.IGNORECASE)
_QUANTITIES = re.compile(
    r"pos(ition)?|location|vel(ocity)?|speed|acc(el(eration)?)?|gyro|mag|err(or)?|sd|std|raw|"
    r"smooth(ed)?|filt(ered)?|head|tail|beak|wing|midline|cent(er|re|roid)|min|max|mean|cam\d*|"
    r"above"
)
"""Words that tell columns of one bird apart, as in pos_x and vel_x, and so name no bird."""

BirdColumns = dict[str, dict[str, tuple[int, str]]]
"""For each bird and axis, the index of its column, and the unit that its header names."""


def is_wide(headers: Sequence[str], chosen: Chosen) -> bool:
    return len(_complete(_by_bird(headers, chosen))) > 1


def bird_columns(headers: Sequence[str], chosen: Chosen) -> BirdColumns:
    """The birds of a wide table, or none if the table has a row for each fix."""
    found = _by_bird(headers, chosen)
    birds = _complete(found)
    if not birds:
        return {}
    first = next(iter(birds.values()))
    examples = " and ".join(headers[index] for index, _ in list(first.values())[:2])
    taken = {index for axes in birds.values() for index, _ in axes.values()}
    others = ["" if index in taken else header for index, header in enumerate(headers)]
    has_plain_pair = has_positions(others, {})
    if named := candidates("bird", headers, chosen):
        if has_plain_pair or len(birds) < 2:
            return {}
        raise InputError(
            f"it has columns such as {examples}, and also {headers[named[0]]}. If it has columns "
            "for each bird, set columns: {bird: none}. If it has a row for each, say which are the "
            "positions, with columns: {x: NAME, y: NAME}"
        )
    if has_plain_pair and any(bird.isdecimal() for bird in birds):
        raise InputError(
            f"it has columns such as {examples}, and also positions with no number. If those are "
            "of another bird, give them its number. To read them alone, set columns: "
            "{x: NAME, y: NAME}"
        )
    if has_plain_pair or len(birds) < 2:
        return {}
    pair = next(pair for pair in PAIRS if first.keys() >= set(pair))
    for bird, axes in found.items():
        if axes.keys() - {"z"} not in (set(pair), set()):
            raise InputError(
                f"the bird {bird} has {' and '.join(axes)}, but each bird needs "
                f"{' and '.join(pair)} alone, with or without z."
            )
    if "confidence" not in chosen:
        _add_confidences(birds, headers)
    return birds


def _add_confidences(birds: BirdColumns, headers: Sequence[str]) -> None:
    """Give each bird its column of a tracker's scores, such as anna_likelihood."""
    by_words = {words_of(bird): columns for bird, columns in birds.items()}
    for index, words in enumerate(map(words_of, headers)):
        others = tuple(word for word in words if not is_confidence(word))
        if len(others) < len(words) and others in by_words:
            by_words[others]["confidence"] = index, ""


def _by_bird(headers: Sequence[str], chosen: Chosen) -> BirdColumns:
    if any(chosen.get(axis) is not None for pair in PAIRS for axis in pair):
        return {}
    ignored = {axis for axis in AXES if axis in chosen and chosen[axis] is None}
    matches = {index: found for index, header in enumerate(headers) if (found := _split(header))}
    # In x_m the m is a unit, but among X_K and X_L it is a bird.
    are_letters = len({bird for bird, _, _ in matches.values() if len(bird) == 1}) > 1
    birds: BirdColumns = {}
    for index, (bird, axis, unit) in matches.items():
        is_unit = bird.lower() in UNITS_OF_ROLE[axis] and not (are_letters and len(bird) == 1)
        if is_unit or axis in ignored or any(map(_QUANTITIES.fullmatch, words_of(bird))):
            continue
        earlier = birds.setdefault(bird, {}).setdefault(axis, (index, unit))[0]
        if earlier != index and not candidates("bird", headers, chosen):
            raise InputError(f"{headers[earlier]} and {headers[index]} are one column twice.")
    return birds


def _split(header: str) -> tuple[str, str, str] | None:
    """The bird, the axis and the unit that a header names."""
    with_unit = _LAST_UNIT.fullmatch(header)
    if with_unit and with_unit[2] and usual_axis(with_unit[1].lower()):  # as in X (cm)
        return None
    readings = [(with_unit[1], (with_unit[2] or with_unit[3]).lower())] if with_unit else []
    for text, unit in (*readings, (header, "")):
        for pattern in _PATTERNS:
            if match := pattern.fullmatch(text):
                return match["bird"].strip(" ._"), usual_axis(match["axis"].lower()), unit
    return None


def _complete(birds: BirdColumns) -> BirdColumns:
    return {
        bird: axes
        for bird, axes in birds.items()
        if any(axes.keys() >= set(pair) for pair in PAIRS)
    }
