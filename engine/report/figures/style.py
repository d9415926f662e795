"""How every figure looks. Colour is never the only thing that tells two series apart."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.ticker import Formatter, FuncFormatter, ScalarFormatter

from ...support.statistics import Estimate
from .font import WHOLE, common_letters

PAGE_WIDTH = 7.2  # inches
_LETTERS_PER_INCH = 17

# Okabe and Ito's colours, which survive colour blindness.
BLUE, ORANGE, GREEN, RED, PINK, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
INK, GREY, PALE = "#1d2430", "#7a828e", "#c9ced6"
SERIES = tuple(zip((BLUE, ORANGE, GREEN, RED, PINK, SKY), "os^Dv<", strict=True))

SETTINGS: dict[str, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "figure.dpi": 200,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "text.parse_math": False,
}


def house_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(
        ["default", {**SETTINGS, "font.family": [common_letters(), WHOLE]}]
    )


def panels(
    count: int, columns: int, row_height: float, width: float = PAGE_WIDTH
) -> tuple[Figure, list[Axes]]:
    rows = -(-count // columns)
    figure = Figure(figsize=(width, rows * row_height), layout="constrained")
    layout = figure.add_gridspec(rows, columns)
    return figure, [figure.add_subplot(layout[index]) for index in range(count)]


def lettered(index: int, title: str) -> str:
    return f"({chr(ord('a') + index)}) {title}"


def say_missing(axes: Axes, words: str) -> None:
    axes.set_axis_off()
    axes.text(0.5, 0.5, words, color=GREY, ha="center", va="center", transform=axes.transAxes)


def margins(values: Sequence[Estimate]) -> list[list[float]]:
    """The distances from each mean to the ends of its interval, as `errorbar` takes them."""
    return [[v.mean - v.low for v in values], [v.high - v.mean for v in values]]


def ticks_for(spec: str) -> Formatter:
    return (
        FuncFormatter(lambda tick, _: f"{tick * 100:z.4g}%".replace("-", "−"))
        if spec.endswith("%")
        else ScalarFormatter()
    )


def legible(low: float, high: float) -> tuple[float, float]:
    """Widen an axis range until its ticks differ in their first few digits."""
    spare = max(0, 0.1 * max(abs(low), abs(high)) - (high - low)) / 2 if low or high else 0.5
    return low - spare, high + spare


def series(index: int) -> dict[str, Any]:
    """A colour, a marker and a dash that tell up to 12 lines apart."""
    colour, marker = SERIES[index % len(SERIES)]
    return {"color": colour, "marker": marker, "linestyle": "-" if index < len(SERIES) else "--"}


def legend_below(figure: Figure, axes: Sequence[Axes]) -> Legend | None:
    entries = {
        label: handle
        for one in axes
        for handle, label in zip(*one.get_legend_handles_labels(), strict=True)
    }
    if entries:
        widths = [len(label) + 9 for label in entries]  # in characters, with the handle
        room = figure.get_figwidth() * _LETTERS_PER_INCH
        columns = len(widths) if sum(widths) < room else max(1, int(room / max(widths)))
        return figure.legend(
            list(entries.values()), list(entries), loc="outside lower center", ncols=columns
        )
    return None
