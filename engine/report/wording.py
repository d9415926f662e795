"""Numbers and cells as the report writes them."""

import math
from collections.abc import Iterable

from ..core.labels import value_text, varying
from ..core.setup import Setup
from ..core.variables import number_text
from ..support.inputs import counted
from ..support.statistics import Estimate

NO_VALUE = "–"


def number(value: float, spec: str) -> str:
    if math.isnan(value):
        return NO_VALUE
    if spec.endswith("d"):
        return format(value, spec)
    return number_text(value, spec.removeprefix("+"), "+" * spec.startswith("+")).replace("-", "−")


def interval(value: Estimate, spec: str) -> str:
    if not value.high > value.low:
        return ""
    return f"({number(value.low, spec)} to {number(value.high, spec)})"


def with_interval(value: Estimate, spec: str) -> str:
    return f"{number(value.mean, spec)} {interval(value, spec)}".strip()


def of_runs(value: Estimate) -> str:
    return f"of {counted(value.runs, 'run')}"


def runs_text(counts: Iterable[int]) -> str:
    """Such as "30 runs", or "4 to 30 runs"."""
    counts = list(counts)
    least, most = min(counts), max(counts)
    return f"{least:,} to " * (least < most) + counted(most, "run")


def rounded(value: object) -> str:
    """A parameter's value, without the many digits of a sampled one."""
    is_long = isinstance(value, float) and len(value_text(value)) > 5
    return value_text(float(f"{value:.4g}") if is_long else value)


def setting(setup: Setup, name: str) -> str:
    """A parameter and its value, such as "α = 170°"."""
    if name == "model":
        return setup.title
    about = setup.describe(name)
    return (
        f"{about.symbol or name} = {value_text(setup.parameters[name])}{'°' * (about.unit == '°')}"
    )


def cell_name(setup: Setup, without: Iterable[str] = ()) -> str:
    """A cell's name: its model, flock size, search angle and other non-default parameters."""
    names = dict.fromkeys(
        ["model", "birds", "search_angle", *varying([setup], or_not_default=True)]
    )
    known = setup.parameters.keys() - set(without)
    return ", ".join(setting(setup, name) for name in names if name in known)


def axis_name(setup: Setup, name: str, *, short: bool = False) -> str:
    about = setup.describe(name)
    words = (
        [about.symbol or name]
        if short
        else ["Model" if name == "model" else about.meaning, about.symbol]
    )
    return " ".join(filter(None, [*words, about.unit and f"({about.unit})"]))


def shortened(name: str, most: int) -> str:
    """Names often differ only at one end, so the middle goes."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - (most + 1) // 2 :]}"
