"""How every figure looks. Colour is never the only thing that tells two series apart."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...estimates import Estimate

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
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "text.parse_math": False,
}


def panels(
    count: int, columns: int, row_height: float, width: float = PAGE_WIDTH
) -> tuple[Figure, list[Axes]]:
    rows = -(-count // columns)
    figure = Figure(figsize=(width, rows * row_height), layout="constrained")
    layout = figure.add_gridspec(rows, columns)
    return figure, [figure.add_subplot(layout[place]) for place in range(count)]


def lettered(place: int, title: str) -> str:
    return f"({chr(ord('a') + place)}) {title}"


def say_missing(axes: Axes, words: str) -> None:
    axes.set_axis_off()
    axes.text(0.5, 0.5, words, color=GREY, ha="center", va="center", transform=axes.transAxes)


def margins(values: Sequence[Estimate], scale: float = 1) -> list[list[float]]:
    """The intervals as `errorbar` takes them."""
    return [[(v.mean - v.low) * scale for v in values], [(v.high - v.mean) * scale for v in values]]


def legend_below(figure: Figure, axes: Sequence[Axes]) -> None:
    entries = {
        label: handle
        for one in axes
        for handle, label in zip(*one.get_legend_handles_labels(), strict=True)
    }
    if entries:
        widths = [len(label) + 9 for label in entries]  # in letters, with the key
        room = figure.get_figwidth() * _LETTERS_PER_INCH
        columns = len(widths) if sum(widths) < room else max(1, int(room / max(widths)))
        figure.legend(
            list(entries.values()), list(entries), loc="outside lower center", ncols=columns
        )
