"""Finds the columns of a table that hold the bird, the time and the position."""

import re
from collections.abc import Mapping, Sequence

from ..support.inputs import InputError, join_with_or, unknown_key_message

Chosen = Mapping[str, str | list[str] | None]
"""The user's column names, by role. None, or "none", says that the table has no such column."""

_USUAL_HEADERS = {
    "bird": "bird id track individual bird_id track_id individual_local_identifier",
    "time": "time t frame timestamp datetime date_time utc_time",
    "date": "date utc_date",
    "x": "x",
    "y": "y",
    "z": "z height altitude alt height_above_ellipsoid height_above_msl",
    "lon": "lon long lng longitude location_long",
    "lat": "lat latitude location_lat",
    "visible": "visible",
}
_PAIRS = ("x", "y"), ("lon", "lat")
_UNIT_SUFFIX = re.compile(r"[ _]*[(\[](m|s|deg|°|utc)[)\]]$|_(m|s|deg|utc)$")


def plain_name(header: str) -> str:
    return re.sub(r"[\s._-]+", "_", _UNIT_SUFFIX.sub("", header.strip().lower()))


def has_positions(headers: Sequence[str], chosen: Chosen) -> bool:
    return any(all(_candidates(role, headers, chosen) for role in pair) for pair in _PAIRS)


def column_indices(headers: Sequence[str], chosen: Chosen) -> dict[str, int]:
    """The index of each column that is used, by its role."""
    chosen = _checked(chosen)
    listing = f"Its columns are {', '.join(filter(None, headers))}."
    found = {role: _candidates(role, headers, chosen) for role in _USUAL_HEADERS}
    for role, name in chosen.items():
        if not found[role] and not _is_none(name):
            raise InputError(f"it has no column {name}. {listing}")
    named = {index for role in chosen for index in found[role]}
    for role in found.keys() - chosen.keys():
        found[role] = [index for index in found[role] if index not in named]
    pairs = [pair for pair in _PAIRS if all(found[role] for role in pair)]
    pairs = [pair for pair in pairs if chosen.keys() & set(pair)] or pairs
    if not pairs:
        raise InputError(f"it has no x and y, or lon and lat. {listing} {_columns_hint('x', 'y')}")
    if len(pairs) > 1:
        raise InputError(f"it has x and y, and also lon and lat. {_columns_hint('lon', 'lat')}")
    if not found["time"]:
        raise InputError(f"it has no column of times. {listing} {_columns_hint('time')}")
    used = [role for role in ("bird", "time", "date", *pairs[0], "z", "visible") if found[role]]
    for role in used:
        if len(found[role]) > 1:
            names = [headers[index] for index in found[role]]
            advice = _columns_hint(role) if len(set(names)) > 1 else "Rename one."
            raise InputError(f"the {role} could be the column {join_with_or(names)}. {advice}")
    if found[pairs[0][0]] == found[pairs[0][1]]:
        raise InputError(f"{' and '.join(pairs[0])} are the same column.")
    return {role: found[role][0] for role in used}


def _checked(chosen: Chosen) -> Chosen:
    for role in chosen.keys() - _USUAL_HEADERS.keys():
        raise InputError(f"columns: {unknown_key_message(role, _USUAL_HEADERS)}")
    time = chosen.get("time")
    if isinstance(time, list) and len(time) == 2:
        chosen = {**chosen, "date": time[0], "time": time[1]}
    for role, name in chosen.items():
        if isinstance(name, list):
            raise InputError(f"columns: {role} is a list. Only time may be one: [date, time].")
    return chosen


def _is_none(name: object) -> bool:
    return name is None or str(name).lower() == "none"


def _candidates(role: str, headers: Sequence[str], chosen: Chosen) -> list[int]:
    if role not in chosen:
        names = _USUAL_HEADERS[role].split()
    elif _is_none(chosen[role]):
        return []
    elif chosen[role] in headers:
        return [index for index, header in enumerate(headers) if header == chosen[role]]
    else:
        names = [plain_name(str(chosen[role]).lstrip("#"))]
    return [index for index, header in enumerate(headers) if plain_name(header) in names]


def _columns_hint(*roles: str) -> str:
    return f"Say which, with columns: {{{', '.join(f'{role}: NAME' for role in roles)}}}"
