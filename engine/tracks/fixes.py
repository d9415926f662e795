"""Merges files or a DataFrame into one table, with the bird, time and position of each fix."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from ..support.inputs import InputError, error_context, invalid_value_message
from .columns import column_indices, plain_name
from .numbers import Numbers, location
from .settings import TrackOptions, bird_names
from .text import find_header, rows
from .times import Origin, clock_times

MOST_ROWS = 20_000_000
AXES = ("x", "y", "z", "lon", "lat")
_VISIBLE = dict.fromkeys(("true", "t", "1", "yes", ""), True)
_VISIBLE |= dict.fromkeys(("false", "f", "0", "no"), False)
_A_NUMBER = r"\s*[-+]?[\d.,]+([eE][-+]?\d+)?\s*"


@dataclass
class Fixes:
    """A table of fixes, with the columns source, row, bird, time, visible and some of AXES."""

    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    sources: list[str] = field(default_factory=list)
    """For each source, what precedes a row's number in a message, such as "a.csv: line"."""
    headers: dict[str, str] = field(default_factory=dict)
    has_clock_times: bool = False
    origin: Origin | None = None
    notes: list[str] = field(default_factory=list)

    def where(self, label: object) -> str:
        return f"{self.sources[self.table.source[label]]} {self.table.row[label]}"

    def leave_out(self, unwanted: pd.Series, why: str) -> None:
        if count := int(unwanted.sum()):
            self.notes.append(f"Left out {count:,} row{'s' * (count > 1)}: {why}.")
            self.table = self.table[~unwanted]
        if self.table.empty:
            raise InputError(f"No row is left. {' '.join(self.notes)}")


def read_fixes(given: list[Path] | pd.DataFrame, options: TrackOptions) -> Fixes:
    fixes = Fixes()
    parts: list[pd.DataFrame] = []
    if isinstance(given, pd.DataFrame):
        table = given.reset_index(drop=not any(given.index.names))
        headers = [str(name).strip() for name in table.columns]
        table = table.set_axis(range(len(headers)), axis=1).rename_axis("row")
        fixes.sources.append("row")
        with error_context("The table"):
            parts += _parts([table], headers, ",", "bird", fixes, options)
    else:
        for path, name in zip(given, bird_names(given), strict=True):
            fixes.sources.append(f"{path}: line")
            with error_context(path):
                header = find_header(path, options.columns)
                tables = rows(path, header)
                for part in _parts(tables, header.names, header.separator, name, fixes, options):
                    parts.append(part)
                    if sum(map(len, parts)) > MOST_ROWS:
                        raise InputError(f"a set of tracks may have at most {MOST_ROWS:,} rows.")
    for column in ("bird", *["time"] * fixes.has_clock_times):
        words = pd.Index(sorted({word for part in parts for word in part[column].cat.categories}))
        for part in parts:
            part[column] = part[column].cat.set_categories(words)
    fixes.table = pd.concat(parts, ignore_index=True)
    if fixes.has_clock_times:
        _read_clock_times(fixes, options)
    elif options.rate is None and plain_name(fixes.headers["time"]) == "frame":
        raise InputError("The times are frames. Set rate to the number of frames in a second.")
    return fixes


def _parts(
    tables: Iterable[pd.DataFrame],
    headers: list[str],
    separator: str,
    name: str,
    fixes: Fixes,
    options: TrackOptions,
) -> Iterator[pd.DataFrame]:
    used, numbers, count = column_indices(headers, options.columns), Numbers(separator), 0
    names = {role: headers[column] for role, column in used.items()}
    earlier = fixes.headers or names
    if {*AXES} & names.keys() != {*AXES} & earlier.keys():
        raise InputError(
            f"its positions are {_axes(names)}, but those of an earlier file are {_axes(earlier)}. "
            "To do without heights, set columns: {z: none}"
        )
    for table in tables:
        table = pd.DataFrame({role: table[column] for role, column in used.items()})
        table = table[(table.notna() & (table != "")).any(axis=1)]
        if table.empty:
            continue
        part = pd.DataFrame(
            {axis: numbers.read(table[axis], names[axis]) for axis in AXES if axis in used}
        )
        part["bird"] = _as_categories(table.get("bird", pd.Series(name, table.index)))
        part["visible"] = _visible(table["visible"]) if "visible" in used else True
        times = (
            _as_categories(table["time"])
            if table["time"].dtype.kind not in "iuf"
            else table["time"]
        )
        if not fixes.headers:
            is_number = times.head(1000).astype(str).str.fullmatch(_A_NUMBER)
            fixes.has_clock_times = bool(options.time_format or is_number.mean() < 0.5)
            fixes.headers = names
        if fixes.has_clock_times:
            part["time"] = _with_dates(_as_categories(times), table.get("date"))
        else:
            part["time"] = numbers.read(table["time"], names["time"])
        part["source"], part["row"] = np.int32(len(fixes.sources) - 1), part.index
        count += len(part)
        yield part
    numbers.require_one_mark()
    if not count:
        raise InputError("it has no rows under its header.")


def _axes(names: dict[str, str]) -> str:
    return ", ".join(axis for axis in AXES if axis in names)


def _as_categories(column: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(column)
    words = [*distinct.astype(str).str.strip().str.normalize("NFC"), ""]
    recoded, distinct = pd.factorize(pd.Index(words, dtype=str))
    return pd.Series(pd.Categorical.from_codes(recoded[codes], distinct), column.index)


def _visible(column: pd.Series) -> pd.Series:
    values = _as_categories(column).str.lower().map(_VISIBLE)
    for row in values.index[values.isna()][:1]:
        words = invalid_value_message("visible", column[row], "true or false")
        raise InputError(f"{location(column, row)}: {words}")
    return values.astype(bool)


def _with_dates(times: pd.Series, dates: pd.Series | None) -> pd.Series:
    if dates is None:
        return times
    lacks_date = times.str.match(r"\d+(:|$)").astype(bool)
    both = _as_categories(dates).astype(str) + " " + times.astype(str)
    return _as_categories(both.where(lacks_date, times.astype(str)))


def _read_clock_times(fixes: Fixes, options: TrackOptions) -> None:
    texts = fixes.table.time.astype("category")
    known = texts[texts != ""]
    codes, distinct = pd.factorize(known)
    if not len(distinct):
        raise InputError(f"The column {fixes.headers['time']} is empty.")

    def where(code: int) -> str:
        return fixes.where(known.index[np.argmax(codes == code)])

    seconds, fixes.origin = clock_times(pd.Series(distinct.astype(str)), options.time_format, where)
    fixes.table["time"] = pd.Series(seconds[codes], known.index)
