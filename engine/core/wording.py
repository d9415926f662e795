"""Numbers and cells as reports and answers write them."""

import math
import re
from collections.abc import Iterable

from ..support.inputs import counted, join_with_and
from ..support.statistics import ROUNDING, Estimate
from .labels import distinguishing_parameters, value_text, varying
from .setup import WINDOW, Setup
from .units import WINGSPANS, with_length_unit
from .variables import Variable, number_text

NO_VALUE = "–"
_FINEST = 1e-12  # a smaller amount is taken for rounding, and gets no digits


def number(value: float, spec: str) -> str:
    if math.isnan(value):
        return NO_VALUE
    if spec.endswith("d"):
        return format(value, spec)
    sign = "+" if spec.startswith("+") else ""
    return number_text(value, spec.removeprefix("+"), sign).replace("-", "−")


def showing(spec: str, amount: float, value: float = 0) -> str:
    """The format, with more digits if its last one would be coarser than `amount` at `value`."""
    match = re.fullmatch(r"(\+?,?)(?:\.(\d+)([fg%]))?", spec)
    if not match or not _FINEST <= amount < math.inf:
        return spec
    flags, precision, kind = match.groups()
    needed = math.ceil(round(-math.log10(amount), 9)) - 2 * (kind == "%")
    if kind in ("f", "%"):
        return f"{flags}.{max(int(precision), needed)}{kind}"
    whole_digits = math.floor(math.log10(abs(value))) + 1 if 0 < abs(value) < math.inf else 0
    shown = int(precision or max(4, whole_digits)) - whole_digits
    return spec if needed <= shown else f"{flags}.{max(0, needed)}f"


def format_for(value: Estimate, spec: str) -> str:
    """The format, with enough digits to tell the ends of the interval from its middle."""
    if not _has_interval(value):
        return spec
    return showing(spec, (value.high - value.low) / 2, max(abs(value.low), abs(value.high)))


def _has_interval(value: Estimate) -> bool:
    return value.high - value.low > ROUNDING * abs(value.mean)


def mean_text(value: Estimate, spec: str) -> str:
    """The mean, with the digits of its interval."""
    return number(value.mean, format_for(value, spec))


def interval(value: Estimate, spec: str) -> str:
    if not _has_interval(value):
        return ""
    spec = format_for(value, spec)
    return f"({number(value.low, spec)} to {number(value.high, spec)})"


def with_interval(value: Estimate, spec: str) -> str:
    return f"{mean_text(value, spec)} {interval(value, spec)}".strip()


def of_runs(value: Estimate) -> str:
    return f"of {counted(value.runs, 'run')}"


def runs_text(counts: Iterable[int], unit: str = "run") -> str:
    """A count of runs in words, such as "30 runs" or "4 to 30 runs"."""
    counts = list(counts)
    least, most = min(counts), max(counts)
    return f"{least:,} to {counted(most, unit)}" if least < most else counted(most, unit)


def rounded(value: object) -> str:
    """A parameter's value, without the many digits of a sampled one."""
    is_long = isinstance(value, float) and len(value_text(value)) > 5
    return value_text(float(f"{value:.4g}") if is_long else value)


def setting(setup: Setup, name: str) -> str:
    """A parameter and its value, such as "α = 170°"."""
    if name == "model":
        return setup.title
    about = setup.describe(name)
    degrees = "°" if about.unit == "°" else ""
    return f"{about.symbol or name} = {value_text(setup.parameters[name])}{degrees}"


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
    """The name cut to `most` letters. Names often differ only at one end, so the middle goes."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - (most + 1) // 2 :]}"


def sentence_label(variable: Variable) -> str:
    """The words for an indicator in a sentence, where those on its axis would read badly."""
    return re.sub(r"^Share of (runs|frames): V$", r"The share of \1 in a V", variable.label)


def in_a_sentence(variable: Variable) -> str:
    title = sentence_label(variable._replace(unit="1"))
    return title[:1].lower() + title[1:] if title[1:2].islower() else title


def precise_format(spec: str, difference: Estimate) -> str:
    """The format of a difference and its two sides, with digits that keep its interval from 0."""
    nearer = min(abs(difference.low), abs(difference.high))
    return showing(format_for(difference, spec), nearer, difference.mean)


def difference_text(difference: Estimate, spec: str) -> str:
    """A difference with its sign and its interval. That of two percentages is in points."""
    text = with_interval(difference, f"+{spec}")
    return text.replace("%", " points", 1).replace("%", "") if spec.endswith("%") else text


def parameter_text(value: object) -> str:
    """A parameter's value in a sentence."""
    return re.sub("^-", "−", rounded(value))


def range_text(low: float, high: float, is_log: bool = False) -> str:
    text = " to ".join(dict.fromkeys(map(parameter_text, (low, high))))
    return f"{text} (log scale)" if is_log else text


def with_unit(text: str, unit: str) -> str:
    """A parameter's value with its unit."""
    return f"{text}{unit}" if unit == "°" else f"{text} {unit}".strip()


def unit_text(variable: Variable) -> str:
    """What follows a value of this variable in a sentence."""
    return {"1": "", "degree": " degrees"}.get(variable.unit, f" {variable.unit}")


def fixed_parameters(setup: Setup) -> str:
    """A design's model, and those of its fixed parameters that are not at their defaults."""
    left_out = WINDOW, *(setup.design.varied if setup.design else ())
    names = [name for name in distinguishing_parameters(setup) if name not in left_out]
    values = {name: setup.parameters[name] for name in names}
    if setup.window != 1:
        values[WINDOW] = setup.window
    pairs = (f"{name} = {parameter_text(value)}" for name, value in values.items())
    return ", ".join([setup.title, *pairs])


def design_sentence(setup: Setup) -> str:
    return f"The model is {design_text(setup)}."


def design_text(setup: Setup) -> str:
    """A design's model, its fixed parameters and its ranges."""
    ranges = []
    for name, bounds in setup.ranges.items():
        ends = with_unit(range_text(*bounds.ends), setup.describe(name).unit)
        scale = " on a log scale" if bounds.is_log else ""
        ranges.append(f"{name} from {ends}{also_in_wingspans(setup, name, *bounds.ends)}{scale}")
    return f"{fixed_parameters(setup)}, with {join_with_and(ranges)}"


def also_in_wingspans(setup: Setup, parameter: str, *values: float) -> str:
    """A value or a range in wingspans, such as " (2.4 wingspans)", or "" if it is no length."""
    size = setup.unit_in_wingspans(parameter)
    if math.isnan(size):
        return ""
    ends = [float(f"{value * size:.3g}") for value in values]
    unit = with_length_unit(
        setup.describe(parameter).unit, "wingspan" if ends == [1] else WINGSPANS
    )
    return f" ({range_text(ends[0], ends[-1])} {unit})"
