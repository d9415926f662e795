"""Parses dates and times of day into seconds."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..support.arrays import Flags, Floats
from ..support.inputs import InputError

AFTER_DATE = "\t"
"""Joins a date to a time of day from another column."""

_ZONE = r"(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?|Z|[A-Z]{3,5}"
_PARTS = (
    r"(?i)^(?:(?P<date>.*?\d)[\s,T]+)?(?P<clock>\d+:\d\d?(?::\d\d?(?:[.,]\d+)?)?)"
    rf"\s*(?P<half>[AP]M)?\s*(?P<zone>{_ZONE})?$"
)
_BARE_DATE = r"^(\d+[-./]\w+[-./]\d+)(\s+[A-Z]+)?$"
_OFFSETS = {
    name: offset
    for offset, names in {
        "+00:00": "Z UTC GMT WET",
        "+01:00": "CET MET MEZ WEST BST WAT",
        "+02:00": "CEST MEST MESZ EET CAT SAST",
        "+03:00": "EEST EAT IDT",
        "+08:00": "AWST HKT",
        "+09:00": "JST KST",
        "+09:30": "ACST",
        "+10:00": "AEST",
        "+10:30": "ACDT",
        "+11:00": "AEDT",
        "+12:00": "NZST",
        "+13:00": "NZDT",
        "-04:00": "EDT",
        "-05:00": "EST",
        "-06:00": "MDT",
        "-07:00": "MST PDT",
        "-08:00": "AKDT",
        "-09:00": "AKST",
        "-10:00": "HST",
    }.items()
    for name in names.split()
}
"""Abbreviations with one meaning. CST, IST and PST, among others, have several."""
_DATES = "%Y/%m/%d %Y%m%d %d/%m/%Y %m/%d/%Y %d/%m/%y %m/%d/%y %y/%m/%d %d/%b/%Y %d/%B/%Y %d/%b/%y"
_DATES += " %b/%d/%Y %B/%d/%Y"
_EPOCH = pd.Timestamp(0, tz="UTC")
_YEARS = 1890, 2150  # a spreadsheet gives a bare time of day a date in 1899
_DAY, _HOUR = pd.Timedelta(days=1), pd.Timedelta(hours=1)
_ADVICE = "If it is one, set time_format, such as %d/%m/%Y %H:%M:%S"

Where = Callable[[int], str]
"""A function from the index of a time text to the file and line where that text occurs."""


class BadTimesError(InputError):
    """Some texts are no time at all. The others may be parsed without them."""

    def __init__(self, message: str, is_bad: Flags) -> None:
        super().__init__(message)
        self.is_bad = is_bad


class TimeOrigin(NamedTuple):
    moment: pd.Timestamp
    has_date: bool
    has_zone: bool = False
    was_converted: bool = False
    """Whether the times were written in another zone than UTC, which they are now in."""

    def after(self, seconds: float) -> str:
        moment = (self.moment + pd.Timedelta(seconds=seconds)).round("ms")
        text: str = moment.strftime("%Y-%m-%d %H:%M:%S.%f" if self.has_date else "%H:%M:%S.%f")
        return text.rstrip("0").rstrip(".") + (" UTC" if self.was_converted else "")


class ClockTimes(NamedTuple):
    seconds: Floats
    """The times, in seconds from the origin."""
    origin: TimeOrigin
    notes: list[str]


def clock_times(texts: pd.Series, time_format: str | None, where: Where) -> ClockTimes:
    """Parses texts as times. Those with a UTC offset, or a zone's name, are converted to UTC."""
    parser = _Parser(texts, where)
    if time_format:
        moments, has_date = parser.by_format(time_format)
    elif texts.head(3).str.match(r"-?\d+ days?\b").any():
        moments, has_date = parser.as_durations(), False
    else:
        moments, has_date = parser.by_parts()
    origin = moments.median().floor("s")  # not the first, which may be a stray
    seconds = (moments - origin).dt.total_seconds().to_numpy()
    was_converted = any(re.search("[1-9]", offset) for offset in parser.offsets)
    return ClockTimes(
        seconds, TimeOrigin(origin, has_date, bool(parser.offsets), was_converted), parser.notes
    )


class _Parser:
    """Parses texts as times. Each method gives the moments, and whether their date is known."""

    def __init__(self, texts: pd.Series, where: Where) -> None:
        self._texts, self._where = texts, where
        self.notes: list[str] = []
        self.offsets: list[str] = []
        """The offsets from UTC that the texts state."""

    def by_format(self, time_format: str) -> tuple[pd.Series, bool]:
        texts, dates = self._texts.str.replace(AFTER_DATE, " "), None
        is_time_of_day = "%" in time_format and not re.search("%[YymdbBjcxG]", time_format)
        if is_time_of_day and self._texts.str.contains(AFTER_DATE).all():
            dates, _, texts = (part for _, part in self._texts.str.partition(AFTER_DATE).items())
        if time_format.startswith("%H%M%S"):  # as a number, it has lost its leading zeros
            texts = texts.str.replace(r"^\d+", lambda digits: digits[0].zfill(6), regex=True)
        if "%z" in time_format:
            self.offsets = list(texts.str.extract(r"([+-][\d:]+)\s*$")[0].dropna().unique())
        moments = _formatted(texts, time_format)
        if ".%f" in time_format and moments.isna().any():  # many programs drop a fraction of 0
            moments = moments.fillna(_formatted(texts, time_format.replace(".%f", "")))
        self._require_times(moments.notna(), f"does not fit time_format, {time_format}")
        self._require_recent(moments)
        if not is_time_of_day:
            return moments, True
        if dates is None and not re.search("%[HITX]", time_format):
            late = moments.max() - moments.min() > 0.9 * _HOUR
            self._require(pd.Series([not late]), "has no hour, and the times may pass one. Add it")
        return self._dated(moments + (_EPOCH - pd.Timestamp("1900", tz="UTC")), dates)

    def as_durations(self) -> pd.Series:
        durations = pd.to_timedelta(self._texts, errors="coerce")
        self._require_times(
            durations.abs() < 36_500 * _DAY, "is not a duration, as other times are"
        )
        return _EPOCH + durations

    def by_parts(self) -> tuple[pd.Series, bool]:
        parts = self._texts.str.extract(_PARTS)
        if 0 < parts.clock.isna().sum() < len(parts):  # R writes midnight as a bare date
            bare = self._texts[parts.clock.isna()].str.replace(_BARE_DATE, r"\1 0:00\2", regex=True)
            parts.loc[bare.index] = bare.str.extract(_PARTS)
        self._require_times(parts.clock.notna(), f"is not a time. {_ADVICE}")
        for part, words in (("date", "date"), ("zone", "time zone")):
            has = parts[part].notna()
            self._require(has | ~has.any(), f"has no {words}, though other times have")
        texts = "1970-01-01 " + parts.clock.str.replace(",", ".") + self._offsets(parts.zone)
        moments = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
        self._require_times(moments.notna(), "is not a time of day")
        if parts.half.notna().any():
            hours, half = parts.clock.str.partition(":")[0].astype(float), parts.half.str.upper()
            shift = 12 * ((half == "PM") & (hours < 12)) - 12 * ((half == "AM") & (hours == 12))
            moments += pd.to_timedelta(shift, unit="h")
        return self._dated(moments, parts.date if parts.date.notna().any() else None)

    def _offsets(self, zones: pd.Series) -> pd.Series | str:
        if zones.isna().all():
            return "Z"
        zones = zones.str.upper().str.replace(r"^(UTC|GMT)(?=.)", "", regex=True)
        is_known = zones.isin(_OFFSETS) | zones.str.match("[+-]")
        if not is_known.any() and zones.nunique() == 1:  # then the offset changes no interval
            self.notes.append(f"{zones[0]} names no one time zone, so times are not put in UTC.")
            return "Z"
        self._require(
            is_known,
            f"is in {zones[is_known.argmin()]}, which names no one time zone. Write its offset in "
            "its place, such as -06:00",
        )
        offsets = zones.map(_OFFSETS).fillna(zones)
        self.offsets = list(offsets.unique())
        return offsets

    def _dated(self, times_of_day: pd.Series, dates: pd.Series | None) -> tuple[pd.Series, bool]:
        if dates is not None:
            days, has_date = self._days(dates)
            return times_of_day + days, has_date
        if times_of_day.max() - times_of_day.min() <= _DAY - _HOUR:
            return times_of_day, False
        ordered = times_of_day.sort_values(ignore_index=True)
        pauses = ordered.diff()
        if pauses.max() <= _HOUR:
            raise InputError(f"{self._where(0)}: the times go round the clock, so they need dates.")
        self.notes.append("The times have no dates, and were taken to pass midnight.")
        evening = ordered[pauses.idxmax()]
        return times_of_day.where(times_of_day >= evening, times_of_day + _DAY), False

    def _days(self, dates: pd.Series) -> tuple[pd.Series, bool]:
        """Parse dates into offsets from 1970, and say whether the dates are unambiguous.

        Ambiguous dates are accepted only if every format that fits puts them equally far apart.
        """
        codes, distinct = pd.factorize(dates)
        plain = distinct.str.replace(r"[\s,./-]+", "/", regex=True)
        tried = [_formatted(plain, form) for form in _DATES.split()]
        best = max(tried, key=lambda days: days.notna().sum())
        self._require_times(pd.Series(best.notna()[codes]), f"is not a date. {_ADVICE}")
        self._require_recent(pd.Series(best[codes]))
        readings = [days for days in tried if days.notna().all()]
        if any(((days - days[0]) != (best - best[0])).any() for days in readings):
            raise InputError(
                f"{self._where(0)}: dates such as {distinct[0]} and {distinct[-1]} may have the "
                "day or the month first. Set time_format, such as %d/%m/%Y %H:%M:%S or "
                "%m/%d/%Y %H:%M:%S"
            )
        return pd.Series((best - _EPOCH)[codes]), all(days[0] == best[0] for days in readings)

    def _require_recent(self, moments: pd.Series) -> None:
        fault = "is not between the years {} and {}. Correct or delete it".format(*_YEARS)
        self._require_times(moments.dt.year.between(*_YEARS), fault)

    def _require_times(self, is_time: pd.Series, fault: str) -> None:
        if not is_time.all():
            raise BadTimesError(self._message(is_time, fault), ~is_time.to_numpy())

    def _require(self, is_fine: pd.Series, fault: str) -> None:
        if not is_fine.all():
            raise InputError(self._message(is_fine, fault))

    def _message(self, is_fine: pd.Series, fault: str) -> str:
        index = int(np.argmin(is_fine))
        text = self._texts[index].replace(AFTER_DATE, " ")
        return f"{self._where(index)}: {text!r} {fault}."


def _formatted(texts: pd.Series, time_format: str) -> pd.Series:
    try:
        return pd.to_datetime(texts, format=time_format, utc=True, errors="coerce")
    except re.error:
        raise InputError(
            f"time_format, {time_format}, has one part twice. %m is the month, and %M the minute."
        ) from None
    except ValueError as error:
        raise InputError(f"time_format: {error}") from None
