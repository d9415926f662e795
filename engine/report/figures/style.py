"""How every figure looks. Colour is never the only thing that tells two series apart."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    Formatter,
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    ScalarFormatter,
)

from ...core.design import Range
from ...support.statistics import Estimate
from .label_layout import letters_in, wrapped

PAGE_WIDTH = 7.2  # inches, which is two columns of a journal
_FILLS_THE_PAGE = 6  # inches
_HANDLE = 8  # a legend's marker and margins, in letters
_width: ContextVar[float | None] = ContextVar("width", default=None)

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
    "axes.titley": 1.0,  # or each draw measures every label to place the title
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
    "svg.hashsalt": "flocktui",  # or its ids are random
    "text.hinting": "no_hinting",  # so that the layout measures text as wide as a vector has it
    "text.parse_math": False,
}


@contextmanager
def house_style(width: float | None = None) -> Iterator[None]:
    """A context in which figures have the report's style.

    With a `width` in inches, every figure is laid out for that, with text of the same size.
    """
    token = _width.set(width)
    try:
        with matplotlib.style.context(["default", SETTINGS]):
            yield
    finally:
        _width.reset(token)


def panels(
    count: int, columns: int, row_height: float, width: float = PAGE_WIDTH
) -> tuple[Figure, list[Axes]]:
    """A figure with a grid of panels.

    At another width, there are more or fewer columns, so that a panel keeps about its size.
    """
    if wanted := _width.get():
        panel_width = width / columns
        columns = max(1, min(count, round(wanted / panel_width)))
        zoom = wanted / columns / panel_width
        # A panel that filled the page has long labels, which take more lines when it is narrower.
        row_height *= max(1, zoom**-0.4) if panel_width >= _FILLS_THE_PAGE else zoom**0.5
        width = wanted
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


def set_scale(axes: Axes, bounds: Range, name: Literal["x", "y"] = "x") -> None:
    """Give the axis of a parameter the scale of its range, with ticks that are plain numbers."""
    axis = axes.xaxis if name == "x" else axes.yaxis
    if bounds.is_log:
        axes.set(**{f"{name}scale": "log"})
        multiples = (1, 2, 5) if bounds.high < 100 * bounds.low else (1,)
        axis.set_major_locator(LogLocator(subs=multiples, numticks=5))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())
    elif bounds.is_whole:
        axis.set_major_locator(MaxNLocator(4, integer=True))


def legible(low: float, high: float) -> tuple[float, float]:
    """Widen an axis range until its ticks differ in their first few digits."""
    spare = max(0, 0.1 * max(abs(low), abs(high)) - (high - low)) / 2 if low or high else 0.5
    return low - spare, high + spare


def series(index: int) -> dict[str, Any]:
    """A colour, a marker and a dash that tell up to 12 lines apart."""
    colour, marker = SERIES[index % len(SERIES)]
    return {"color": colour, "marker": marker, "linestyle": "-" if index < len(SERIES) else "--"}


def legend_below(figure: Figure, axes: Sequence[Axes]) -> None:
    """Adds one legend for all the panels, and the height that it takes."""
    room = letters_in(figure.get_figwidth(), SETTINGS["legend.fontsize"])
    entries = {
        label: handle
        for panel in axes
        for handle, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return
    labels = [wrapped(label, room - _HANDLE) for label in entries]
    widths = [min(room, len(label) + _HANDLE) for label in labels]
    columns = len(widths) if sum(widths) < room else max(1, room // max(widths))
    legend = figure.legend(entries.values(), labels, loc="outside lower center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + legend.get_window_extent().height / figure.dpi)
