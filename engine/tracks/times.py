"""Parses dates and times of day into seconds."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..support.arrays import Floats
from ..support.inputs import InputError

_ZONE = r"Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?"
_PARTS = (
    r"(?i)^(?:(?P<date>.*?\d)[\s,T]+)?(?P<clock>\d+:\d\d?(?::\d\d?(?:[.,]\d+)?)?)"
    rf"\s*(?P<half>[AP]M)?\s*(?P<zone>{_ZONE})?$"
)
_DATES = "%Y/%m/%d %Y%m%d %d/%m/%Y %m/%d/%Y %d/%m/%y %m/%d/%y %y/%m/%d %d/%b/%Y %d/%B/%Y %d/%b/%y"
_DATES += " %b/%d/%Y %B/%d/%Y"
_EPOCH = pd.Timestamp(0, tz="UTC")
_ADVICE = "If it is one, set time_format, such as %d/%m/%Y %H:%M:%S"

Where = Callable[[int], str]
"""A function from the index of a time text to the file and line where that text occurs."""


class Origin(NamedTuple):
    moment: pd.Timestamp
    has_date: bool

    def after(self, seconds: float) -> str:
        moment = (self.moment + pd.Timedelta(seconds=seconds)).round("ms")
        text: str = moment.strftime("%Y-%m-%d " * self.has_date + "%H:%M:%S.%f")
        return text.rstrip("0").rstrip(".")


def clock_times(texts: pd.Series, time_format: str | None, where: Where) -> tuple[Floats, Origin]:
    """Parse times into seconds from an origin. Times with a UTC offset are converted to UTC."""
    has_date = True
    if time_format:
        try:
            moments = pd.to_datetime(texts, format=time_format, utc=True, errors="coerce")
        except ValueError as error:
            raise InputError(f"time_format: {error}") from None
        _require(moments.notna(), texts, where, f"does not fit time_format, {time_format}")
    else:
        parts = texts.str.extract(_PARTS)
        _require(parts.clock.notna(), texts, where, f"is not a time. {_ADVICE}")
        for part, words in (("date", "date"), ("zone", "time zone")):
            has = parts[part].notna()
            _require(has | ~has.any(), texts, where, f"has no {words}, though other times have")
        moments = _times_of_day(parts)
        _require(moments.notna(), texts, where, "is not a time of day")
        if parts.date.notna().any():
            days, has_date = _days(parts.date, texts, where)
            moments += days
        elif moments.max() - moments.min() > pd.Timedelta(hours=23):
            raise InputError(f"{where(0)}: the times pass midnight, so they need their dates.")
        else:
            has_date = False
    origin = moments.median().floor("s")  # not the first, which may be a stray
    return (moments - origin).dt.total_seconds().to_numpy(), Origin(origin, has_date)


def _times_of_day(parts: pd.DataFrame) -> pd.Series:
    zone = parts.zone.fillna("").str.replace(r"(?i)UTC|GMT|Z", "", regex=True)
    texts = "1970-01-01 " + parts.clock.str.replace(",", ".") + zone.mask(zone == "", "Z")
    moments = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
    if parts.half.isna().all():
        return moments
    hours, half = parts.clock.str.partition(":")[0].astype(float), parts.half.str.upper()
    shift = 12 * ((half == "PM") & (hours < 12)) - 12 * ((half == "AM") & (hours == 12))
    return moments + pd.to_timedelta(shift, unit="h")


def _days(dates: pd.Series, texts: pd.Series, where: Where) -> tuple[pd.Series, bool]:
    """Parse dates into offsets from 1970, and say whether the dates are unambiguous.

    Ambiguous dates are accepted only if every format that fits puts them equally far apart.
    """
    codes, distinct = pd.factorize(dates)
    plain = distinct.str.replace(r"[\s,./-]+", "/", regex=True)
    tried = [
        pd.to_datetime(plain, format=form, utc=True, errors="coerce") - _EPOCH
        for form in _DATES.split()
    ]
    best = max(tried, key=lambda days: days.notna().sum())
    _require(pd.Series(best.notna()[codes]), texts, where, f"is not a date. {_ADVICE}")
    readings = [days for days in tried if days.notna().all()]
    if any(((days - days[0]) != (best - best[0])).any() for days in readings):
        raise InputError(
            f"{where(0)}: dates such as {distinct[0]} and {distinct[-1]} may have the day or the "
            "month first. Set time_format, such as %d/%m/%Y %H:%M:%S or %m/%d/%Y %H:%M:%S"
        )
    return pd.Series(best[codes]), all(days[0] == best[0] for days in readings)


def _require(is_fine: pd.Series, texts: pd.Series, where: Where, fault: str) -> None:
    for index in np.flatnonzero(~is_fine)[:1]:
        raise InputError(f"{where(index)}: {texts[index]!r} {fault}.")
