"""Parses the sources' columns, and joins them as one table of fixes."""

import math
import unicodedata
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ..support.arrays import Flags, Ints
from ..support.inputs import InputError, error_context, invalid_value_message
from .columns import AXES, checked_choice
from .files import naming_damage
from .fixes import Fixes, first_few
from .layout import Layout
from .numbers import Numbers, first_row
from .periods import first_time
from .rates import are_shared_seconds, require_no_hhmmss, require_no_serial_dates, units_per_second
from .settings import TrackOptions
from .sources import Given, Source, sources_of
from .times import AFTER_DATE, BadTimesError, clock_times
from .units import name_and_unit, stated_rate, stated_scale

_TRUTH = dict.fromkeys(("true", "t", "1", "yes"), 1.0)
_TRUTH |= dict.fromkeys(("false", "f", "0", "no"), 0.0) | dict.fromkeys(("", "na", "nan"), np.nan)
_WITHOUT_HEIGHTS = "To do without heights, set columns: {z: none}"
_A_NUMBER = r"\s*[-+]?[\d.,]+([eE][-+]?\d+)?\s*"


def read_fixes(given: Given, options: TrackOptions) -> Fixes:
    fixes = Fixes(sources_of(given, checked_choice(options.columns), options.keypoint))
    parts: list[pd.DataFrame] = []
    without_rows = []
    for index, source in enumerate(fixes.sources):
        with error_context(source.label), naming_damage():
            source_parts = (
                list(_parts(source, source.layout, fixes, options)) if source.layout else []
            )
        parts += (part.assign(source=np.int32(index)) for part in source_parts)
        if not source_parts:
            without_rows.append(source.name)
    if not parts:
        raise InputError(f"{fixes.sources[0].label}: it has no rows of data.")
    if without_rows:
        fixes.notes.append(f"Left out for having no rows: {first_few(without_rows)}.")
    categorical = ["bird", "time"] if fixes.has_clock_times else ["bird"]
    for column in categorical:
        words = pd.Index(
            sorted(set().union(*(part[column].cat.categories.tolist() for part in parts)))
        )
        for part in parts:
            part[column] = part[column].cat.set_categories(words)
    fixes.table = pd.concat(parts, ignore_index=True)
    del parts, source_parts  # a second copy of every fix
    if fixes.has_clock_times:
        _read_clock_times(fixes, options)
        fixes.are_whole_seconds = not (fixes.table.time % 1 > 0).any()
    else:
        require_no_hhmmss(fixes)
        require_no_serial_dates(fixes, options.rate)
        fixes.are_whole_seconds = bool(options.rate) and are_shared_seconds(fixes)
        rate = None if fixes.are_whole_seconds else options.rate
        fixes.per_second = units_per_second(fixes.headers["time"], rate)
    fixes.first_time = first_time(fixes)
    return fixes


def _parts(
    source: Source, layout: Layout, fixes: Fixes, options: TrackOptions
) -> Iterator[pd.DataFrame]:
    names, numbers = layout.names(), Numbers(source.separator)
    scales = _metres_per_unit(layout, options)
    for table in layout.fixes(source.chunks()):
        if table.empty:
            continue
        times = table.time if table.time.dtype.kind in "iuf" else _as_categories(table.time)
        if not fixes.headers:
            filled = times[times.notna() & (times != "")].head(1000).astype(str)
            fixes.has_clock_times = bool(
                options.time_format or filled.str.fullmatch(_A_NUMBER).mean() < 0.5
            )
            fixes.headers = names
            fixes.notes += _unit_notes(scales)
            fixes.has_unit = True
        _require_alike(names, fixes)
        fixes.has_unit &= bool(options.scale) or _states_unit(layout)
        part = pd.DataFrame(index=table.index)
        for axis, scale in scales.items():
            name = f"a bird's {axis}" if layout.birds else names[axis]
            advice = f" {_WITHOUT_HEIGHTS}" if axis == "z" else ""
            part[axis] = numbers.read(table[axis], name, advice).to_numpy() * scale
        part["bird"] = _as_categories(table.get("bird", pd.Series(source.bird, table.index)))
        part["marked"] = _is_marked(table, names)
        if "confidence" in table:  # words, such as "high", are no score
            scores = table.confidence.astype(str).str.replace(",", ".")
            part["confidence"] = pd.to_numeric(scores, errors="coerce").to_numpy()
        if fixes.has_clock_times:
            times = times if times.dtype == "category" else _as_categories(times)
            part["time"] = _with_dates(times, table.get("date"))
        else:
            part["time"] = numbers.read(table.time, names["time"])
        yield part.assign(row=part.index.astype(np.int32)).reset_index(drop=True)
    numbers.require_one_mark()


def _require_alike(names: dict[str, str], fixes: Fixes) -> None:
    ours, earlier = (
        ", ".join(axis for axis in AXES if axis in headers) for headers in (names, fixes.headers)
    )
    if ours != earlier:
        raise InputError(
            f"its positions are {ours}, but those of an earlier file are {earlier}. "
            f"{_WITHOUT_HEIGHTS}"
        )
    rates = {str(stated_rate(headers["time"]) or 1) for headers in (names, fixes.headers)}
    if len(rates) > 1 and not fixes.has_clock_times:
        raise InputError(
            f"its times are {names['time']}, but those of an earlier file are "
            f"{fixes.headers['time']}. Give all files one unit."
        )


def _metres_per_unit(layout: Layout, options: TrackOptions) -> dict[str, float]:
    """For each axis, the factor to metres east, north and up. Degrees stay as they are."""
    headers, names = layout.unit_headers(), layout.names()
    stated = {axis: stated_scale(headers[axis]) for axis in "xyz" if axis in headers}
    known = {axis: scale for axis, scale in stated.items() if not math.isnan(scale)}
    unknown = [axis for axis in stated if axis not in known]
    if options.scale is None:
        for axis in unknown:
            others = [known[other] for other in "xy" if other in known]
            if name_and_unit(headers[axis], axis)[1] or any(scale != 1 for scale in others):
                raise InputError(
                    f"the column {names[axis]} is in no known unit. Set scale to the metres in one."
                )
    elif "x" in known and not unknown and not math.isclose(options.scale, known["x"]):
        raise InputError(
            f"scale is {options.scale:g}, but a unit of {names['x']} is {known['x']:g} m. Leave "
            "scale out, or if the header is wrong, take the unit out of it."
        )
    elif options.scale != 1 and {"x", "z"} <= {*unknown} and _is_bare_altitude(headers["z"]):
        raise InputError(
            f"scale may or may not hold for {names['z']}. Add its unit to its name, as in "
            f"{names['z']} (m) or {names['z']} (px), or set columns: {{z: none}}"
        )
    scales = {axis: known.get(axis, options.scale or 1) for axis in stated}
    if options.y_down:
        if "y" not in scales:
            raise InputError("y_down is for x and y, but the positions are degrees. Leave it out.")
        scales["y"] *= -1
    return {axis: scales.get(axis, 1) for axis in AXES if axis in headers}


def _states_unit(layout: Layout) -> bool:
    headers = layout.unit_headers()
    return "x" not in headers or not math.isnan(stated_scale(headers["x"]))


def _is_bare_altitude(header: str) -> bool:
    """Whether a header is of an altitude with no unit, which may well be in metres.

    A column called z is in the unit of x and y.
    """
    name, unit = name_and_unit(header, "z")
    return not unit and name.startswith(("alt", "height", "ele"))


def _unit_notes(scales: dict[str, float]) -> list[str]:
    factors = [f"{axis} by {scale:g}" for axis, scale in scales.items() if scale != 1]
    return [f"Multiplied {', '.join(factors)}, to give metres."] if factors else []


def _as_categories(column: pd.Series) -> pd.Series:
    """The column as words, each cleaned only once. A missing value is an empty word."""
    codes, distinct = pd.factorize(column)
    words = distinct.astype(str).tolist()
    if distinct.dtype.kind == "f":  # one missing value makes pandas hold whole numbers as floats
        words = [word.removesuffix(".0") for word in words]
    words = [unicodedata.normalize("NFC", word.strip()) for word in words]
    recoded, distinct = pd.factorize(pd.Index([*words, ""], dtype=str))
    return pd.Series(pd.Categorical.from_codes(recoded[codes], distinct), column.index)


def _is_marked(table: pd.DataFrame, names: dict[str, str]) -> Flags:
    """Which fixes Movebank's rule leaves out: the hidden, and outliers not marked as valid."""

    def says(role: str, answer: bool) -> Flags:
        if role not in table:
            return np.zeros(len(table), bool)
        words = _as_categories(table[role]).str.lower()
        is_unknown = ~words.isin(_TRUTH)
        if is_unknown.any():
            place, word = first_row(words[is_unknown])
            raise InputError(
                f"{place}: {invalid_value_message(names[role], word, 'true or false')}"
            )
        return np.asarray(words.map(_TRUTH) == answer)

    outliers = [says(role, True) for role in table if role.startswith("outlier")]
    return np.asarray(says("visible", False) | np.any(outliers, axis=0) & ~says("valid", True))


def _with_dates(times: pd.Series, dates: pd.Series | None) -> pd.Series:
    if dates is None:
        return times
    lacks_date = times.str.match(r"\d+(:|(\.\d+)?$)").astype(bool)
    days = _as_categories(dates).str.removesuffix(" 00:00:00")  # as a spreadsheet holds a date
    both = days.astype(str) + AFTER_DATE + times.astype(str)
    return _as_categories(both.where(lacks_date, times.astype(str)))


def _read_clock_times(fixes: Fixes, options: TrackOptions) -> None:
    """Parses the clock times into seconds. A few that are impossible cost only their rows."""
    texts = fixes.table.time.astype("category")
    is_bad = pd.Series(False, texts.index)
    while True:
        known = texts[(texts != "") & ~is_bad]
        codes, distinct = pd.factorize(known)
        if not len(distinct):
            raise InputError(f"The column {fixes.headers['time']} has no time.")
        where = partial(_first_row_with, fixes, known.index, codes)
        try:
            times = clock_times(pd.Series(distinct.astype(str)), options.time_format, where)
            break
        except BadTimesError as error:
            is_bad[known.index[error.is_bad[codes]]] = True
            if not fixes.are_few(is_bad):
                raise
    fixes.table["time"], fixes.origin = pd.Series(times.seconds[codes], known.index), times.origin
    fixes.notes += times.notes
    fixes.leave_out(is_bad, "its time is impossible")


def _first_row_with(fixes: Fixes, labels: pd.Index, codes: Ints, code: int) -> str:
    return fixes.where(labels[np.argmax(codes == code)])
