"""Makes labels of any length fit their panels, which matplotlib's layout does not."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from ..wording import shortened

_LETTER_WIDTH = 0.56  # of the font's size, on average
_MOST_LINES = 4
_MARGIN = 0.55  # inches of a panel that its ticks and its other label take


def letters_in(inches: float, font_size: float) -> int:
    return max(6, int(inches * 72 / font_size / _LETTER_WIDTH))


def wrapped(text: str, width: int) -> str:
    """A name breaks after its underscores, and what is still too long loses its middle."""
    lines = []
    for line in text.split("\n"):
        # textwrap breaks only at spaces and hyphens, so a marked space follows each underscore.
        parts = textwrap.wrap(shortened(line, _MOST_LINES * width).replace("_", "_\0 "), width + 1)
        lines += (
            [part.replace("\0 ", "").replace("\0", "") for part in parts]
            if len(line) > width
            else [line]
        )
    return "\n".join(lines)


def main_axes(figure: Figure) -> list[Axes]:
    """The panels, without their colour bars."""
    return [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]


def fit_labels(figure: Figure) -> None:
    panels = main_axes(figure)
    for axes in panels:
        place = axes.get_subplotspec()
        assert place
        rows, columns, *_ = place.get_geometry()
        width, height = figure.get_figwidth() / columns, figure.get_figheight() / rows
        longest = _wrap_ticks(axes.yaxis, 0.4 * width, height - _MARGIN)
        width -= max(_MARGIN, longest + 0.25) + _MARGIN * (len(figure.axes) > len(panels))
        _wrap(axes.xaxis.label, width + 0.25)
        _wrap(axes.yaxis.label, height - _MARGIN / 2)
        if axes.get_title("left"):
            room = letters_in(width + 0.1, axes.title.get_fontproperties().get_size_in_points())
            axes.set_title(wrapped(axes.get_title("left"), room))


def _wrap(text: Text, inches: float) -> None:
    size = text.get_fontproperties().get_size_in_points()
    text.set_text(wrapped(text.get_text(), letters_in(inches, size)))


def _wrap_ticks(axis: Axis, width: float, height: float) -> float:
    """Fits the ticks that are words, and returns how many inches the longest takes."""
    if not isinstance(axis.get_major_locator(), FixedLocator) or not axis.get_majorticklocs().size:
        return 0
    labels = axis.get_majorticklabels()
    size = labels[0].get_fontproperties().get_size_in_points()
    room, lines = letters_in(width, size), max(1, int(height / len(labels) * 72 / size / 1.2))
    texts = [label.get_text() for label in labels]
    fitted = [
        whole if (whole := wrapped(text, room)).count("\n") < lines else _cut(text, room, lines)
        for text in texts
    ]
    if fitted != texts:
        axis.set_ticks(axis.get_majorticklocs(), fitted)
    longest = max(len(line) for text in fitted for line in text.split("\n"))
    return longest * size * _LETTER_WIDTH / 72


def _cut(text: str, room: int, lines: int) -> str:
    short = shortened(text.replace("\n", " "), room * lines)
    return "\n".join(short[start : start + room] for start in range(0, len(short), room))
