"""Finds the columns of a table that hold the bird, the time and the position."""

from collections.abc import Mapping, Sequence

from ..support.inputs import InputError, join_with_or, unknown_key_message
from .units import name_and_unit, words_of

Chosen = Mapping[str, int | str | list[int | str] | None]
"""The user's columns by role, each as a name or a number from 1. "none" says that there is none."""

_USUAL_NAMES = {
    "bird": (
        "bird id track individual bird_id track_id individual_local_identifier",
        "animal_id",
        "individual_id",
    ),
    "time": (
        "time t frame timestamp datetime date_time utc_time",
        "seconds secs sec ms milliseconds elapsed elapsed_time frames frame_idx frame_index "
        "frame_id frame_no frame_num frame_number",
        "date",
    ),
    "date": ("date utc_date",),
    "x": ("x",),
    "y": ("y",),
    "z": (
        "z height altitude alt height_above_ellipsoid height_above_msl",
        "height_above_mean_sea_level ele",
        "height_raw height_above_ground_level gps_altitude gps_alt altitude_msl alt_msl",
    ),
    "lon": ("lon long lng longitude location_long",),
    "lat": ("lat latitude location_lat",),
    "confidence": ("confidence likelihood",),
    "visible": ("visible",),
    "outlier": ("import_marked_outlier manually_marked_outlier algorithm_marked_outlier",),
    "valid": ("manually_marked_valid",),
}
"""For each role, groups of names. A later group counts only if no column is in an earlier one."""
_RANKS = {
    role: {name: rank for rank, names in enumerate(groups) for name in names.split()}
    for role, groups in _USUAL_NAMES.items()
}
_PLAIN_UNITS = ("", "m", "s", "deg", "°", "utc")
PAIRS = ("x", "y"), ("lon", "lat")
AXES = ("x", "y", "z", "lon", "lat")
MOVEBANK_BIRDS = ("individual_local_identifier", "individual_id", "animal_id")


def checked_choice(chosen: Chosen) -> Chosen:
    """The choice with one column for each role, and numbers as integers."""
    for role in chosen:
        if role not in _USUAL_NAMES:
            raise InputError(f"columns: {unknown_key_message(role, _USUAL_NAMES)}")
    time = chosen.get("time")
    if isinstance(time, list) and len(time) == 2:
        chosen = {**chosen, "date": time[0], "time": time[1]}
    checked: dict[str, int | str | None] = {}
    for role, name in chosen.items():
        if isinstance(name, list):
            raise InputError(f"columns: {role} is a list. Only time may be one: [date, time].")
        if str(name).lstrip("-").isdecimal() and int(str(name)) < 1:
            raise InputError(f"columns: {role} is {name}, but columns are numbered from 1.")
        is_none = name is None or str(name).lower() == "none"
        checked[role] = None if is_none else int(str(name)) if str(name).isdecimal() else name
    return checked


def numbered_positions(chosen: Chosen) -> list[int]:
    """The indices of the two position columns, if the user gave both by number."""
    for pair in PAIRS:
        indices = [number - 1 for number in map(chosen.get, pair) if isinstance(number, int)]
        if len(indices) == 2:
            return indices
    return []


def has_positions(headers: Sequence[str], chosen: Chosen) -> bool:
    return any(all(candidates(role, headers, chosen) for role in pair) for pair in PAIRS)


def usual_axis(name: str) -> str:
    """The axis for which this is a usual name, or "" if there is none."""
    return next((axis for axis in AXES if name in _RANKS[axis]), "")


def is_confidence(word: str) -> bool:
    return word in _RANKS["confidence"]


def height_columns(headers: Sequence[str]) -> list[int]:
    """The indices of all columns with a usual name for heights, of any rank."""
    names = (name_and_unit(header, "z")[0] for header in headers)
    return [index for index, name in enumerate(names) if name in _RANKS["z"]]


def candidates(role: str, headers: Sequence[str], chosen: Chosen) -> list[int]:
    """The indices of the columns that fit a role best."""
    ranks = _RANKS[role]
    if role in chosen:
        name = chosen[role]
        if not isinstance(name, str):
            return [name - 1] if isinstance(name, int) and name <= len(headers) else []
        if name in headers:
            return [index for index, header in enumerate(headers) if header == name]
        ranks = {name_and_unit(name.lstrip("#"), role)[0]: 0}
    elif role == "time" and {("minute",), ("minutes",), ("min",)} & set(map(words_of, headers)):
        # Beside a column of minutes, one of seconds is only a part of the time.
        ranks = {name: rank for name, rank in ranks.items() if not rank}
    elif role == "z" and "width" in (name_and_unit(header, role)[0] for header in headers):
        ranks = {
            name: rank for name, rank in ranks.items() if name != "height"
        }  # of a tracker's box
    fits = {
        index: (ranks[name], unit not in _PLAIN_UNITS)
        for index, header in enumerate(headers)
        for name, unit in [name_and_unit(header, role)]
        if name in ranks
    }
    best = min(fits.values(), default=None)
    return [index for index, fit in fits.items() if fit == best]


def find_columns(headers: Sequence[str], chosen: Chosen) -> dict[str, list[int]]:
    """The candidates for every role. A column that the user gave to one role has no other."""
    found = {role: candidates(role, headers, chosen) for role in _USUAL_NAMES}
    for role, name in chosen.items():
        if name is not None and not found[role]:
            raise InputError(f"it has no column {name}. {listing(headers)}")
        if isinstance(name, int) and str(name) in (*headers[: name - 1], *headers[name:]):
            raise InputError(
                f"columns: {name} may be a column's number or its label. Label the columns with "
                "words."
            )
    named = {index for role in chosen for index in found[role]}
    for role in found.keys() - chosen.keys():
        found[role] = [index for index in found[role] if index not in named]
    found["date"] = [index for index in found["date"] if index not in found["time"]]
    return found


def position_roles(
    found: Mapping[str, list[int]], headers: Sequence[str], chosen: Chosen
) -> tuple[str, str]:
    pairs = [pair for pair in PAIRS if all(found[role] for role in pair)]
    pairs = [pair for pair in pairs if chosen.keys() & set(pair)] or pairs
    if not pairs:
        raise InputError(
            f"it has no x and y, or lon and lat. {listing(headers)} {columns_hint('x', 'y')}. If "
            f"each bird has columns of its own, name them as in x_anna and y_anna."
        )
    if len(pairs) > 1:
        raise InputError(f"it has x and y, and also lon and lat. {columns_hint('lon', 'lat')}")
    if found[pairs[0][0]] == found[pairs[0][1]]:
        raise InputError(f"{' and '.join(pairs[0])} are the same column.")
    return pairs[0]


def require_one_column(role: str, indices: Sequence[int], headers: Sequence[str]) -> None:
    if len(indices) > 1:
        names = [headers[index] for index in indices]
        advice = columns_hint(role) if len(set(names)) > 1 else "Rename one."
        if role in AXES and len(set(names)) == 1:
            advice = f"If each is of another bird, name them as in {role}_anna and {role}_ben."
        raise InputError(f"the {role} could be the column {join_with_or(names[:5])}. {advice}")


def listing(headers: Sequence[str]) -> str:
    names = [header[:40] for header in headers if header]
    more = " and more" if len(names) > 40 else ""
    return f"Its columns are {', '.join(names[:40])}{more}."


def columns_hint(*roles: str) -> str:
    return f"Say which, with columns: {{{', '.join(f'{role}: NAME' for role in roles)}}}"
