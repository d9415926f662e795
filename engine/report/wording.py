"""Numbers and cells as the report writes them."""

import math
import re
from collections.abc import Iterable

from ..core.labels import value_text, varying
from ..core.setup import Setup
from ..core.variables import Variable, number_text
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


def runs_text(counts: Iterable[int], unit: str = "run") -> str:
    """Such as "30 runs", or "4 to 30 runs"."""
    counts = list(counts)
    least, most = min(counts), max(counts)
    return f"{least:,} to " * (least < most) + counted(most, unit)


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


def sentence_label(variable: Variable) -> str:
    """The words for an indicator in a sentence, where those on its axis would read badly."""
    return re.sub(r"^Share of (runs|frames): V$", r"The share of \1 in a V", variable.label)


def in_a_sentence(variable: Variable) -> str:
    title = sentence_label(variable._replace(unit="1"))
    return title[:1].lower() + title[1:] if title[1:2].islower() else title


def precise_format(spec: str, difference: Estimate) -> str:
    """With more decimals, if those of the indicator would round the interval's nearer end to 0."""
    nearer = min(abs(difference.low), abs(difference.high)) * (100 if spec.endswith("%") else 1)
    if not (match := re.fullmatch(r"(,?)\.(\d)([f%])", spec)) or not nearer > 0:
        return spec
    return f"{match[1]}.{min(6, max(int(match[2]), math.ceil(-math.log10(nearer))))}{match[3]}"


def difference_text(difference: Estimate, spec: str) -> str:
    """With its sign and its interval. A difference of two percentages is in points."""
    text = with_interval(difference, f"+{spec}")
    return text.replace("%", " points", 1).replace("%", "") if spec.endswith("%") else text
