"""The numbers that an analysis is about: indicators, or a model's own results."""

import difflib
from collections.abc import Iterable

from ...core.variables import UNITS, Variable
from ...indicators.kernels.shapes import SHARES
from ...indicators.registry import INDICATORS, Indicator
from ...store.questions import Question
from ...support.inputs import InputError, invalid_value_message


def target_names(key: str, given: object) -> list[str]:
    """A name that is no indicator may be a model's result, which only a trial flight can tell."""
    typed = given.replace(",", " ").split() if isinstance(given, str) else given
    if not (typed and isinstance(typed, list | tuple) and all(isinstance(n, str) for n in typed)):
        raise InputError(invalid_value_message(key, given, "one or more indicators, such as depth"))
    names = [name.lower() if name.lower() in INDICATORS else name for name in map(str.strip, typed)]
    for indicator in (INDICATORS[name] for name in names if name in INDICATORS):
        if indicator.per != "flock":
            raise InputError(
                f"{key}: {indicator.name} has a value for each {indicator.per}, but an analysis "
                "needs one number for each run."
            )
        if indicator.name == "formation":
            raise InputError(f"{key}: formation is a word. Use share_v, or another shape's share.")
    return list(dict.fromkeys(names))


def indicators_for(questions: Iterable[Question]) -> list[Indicator]:
    """Those that the runs must store to answer these questions. A fit always needs `formation`."""
    names = [
        "formation" if name in SHARES else name
        for question in questions
        for name in (*question.indicators, *["formation"] * (question.kind == "fit"))
    ]
    return [INDICATORS[name] for name in dict.fromkeys(names) if name in INDICATORS]


def nearest_indicator(name: str, others: Iterable[str] = ()) -> str:
    """Advice for a name that is not known."""
    nearest = difflib.get_close_matches(name.lower(), {*INDICATORS, *others} - {name}, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else "docs/indicators.md lists the indicators."


def require_no_time(name: str, variable: Variable) -> None:
    if variable.unit in ("time", "s", UNITS["time"]):
        raise InputError(f"{name} is a time, which cannot be matched, as a step has no duration.")
