"""Makes labels of any length fit their panels, which matplotlib's layout does not."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from ...core.wording import shortened

_LETTER_WIDTH = 0.56  # of the font's size, on average
_MOST_LINES, _MOST_LAYOUTS = 4, 3
_OVERHANG = 0.15  # inches by which a label may be longer than its panel
_MARGIN = 0.55  # inches of a panel that its ticks and its other label take


def letters_in(inches: float, font_size: float) -> int:
    return max(6, int(inches * 72 / font_size / _LETTER_WIDTH))


def wrapped(text: str, width: int) -> str:
    """Wraps a text, also after underscores. What is still too long loses its middle."""
    lines = []
    for line in text.split("\n"):
        # textwrap breaks only at spaces and hyphens, so a marked space follows each underscore.
        parts = textwrap.wrap(shortened(line, _MOST_LINES * width).replace("_", "_\0 "), width + 1)
        if len(line) > width:
            lines += [part.replace("\0 ", "").replace("\0", "") for part in parts]
        else:
            lines.append(line)
    return "\n".join(lines)


def main_axes(figure: Figure) -> list[Axes]:
    """The panels, without their colour bars."""
    return [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]


def lay_out(figure: Figure) -> None:
    """Wraps the labels, and places the panels for good.

    Labels are wrapped to a guess of each panel's size. Only if that was too much does it go again.
    """
    panels, engine = main_axes(figure), figure.get_layout_engine()
    assert engine
    texts = [(axes.get_xlabel(), axes.get_ylabel(), axes.get_title("left")) for axes in panels]
    for axes, labels in zip(panels, texts, strict=True):
        place = axes.get_subplotspec()
        assert place
        rows, columns, *_ = place.get_geometry()
        width, height = figure.get_figwidth() / columns, figure.get_figheight() / rows
        longest = _wrap_ticks(axes.yaxis, 0.4 * width, height - _MARGIN)
        width -= max(_MARGIN, longest + 0.25) + _MARGIN * (len(figure.axes) > len(panels))
        _wrap_labels(axes, labels, width, height - _MARGIN)
    for _ in range(_MOST_LAYOUTS):
        engine.execute(figure)
        overflowing = [
            pair for pair in zip(panels, texts, strict=True) if _overflows(figure, pair[0])
        ]
        for axes, labels in overflowing:
            width, height = axes.bbox.width / figure.dpi, axes.bbox.height / figure.dpi
            _wrap_labels(axes, labels, width - 0.1, height - 0.1)
        if not overflowing:
            break
    figure.set_layout_engine(None)


def _wrap_labels(axes: Axes, texts: tuple[str, str, str], width: float, height: float) -> None:
    size = axes.xaxis.label.get_fontproperties().get_size_in_points()
    axes.xaxis.label.set_text(wrapped(texts[0], letters_in(width + _OVERHANG, size)))
    axes.yaxis.label.set_text(wrapped(texts[1], letters_in(height + _OVERHANG, size)))
    if texts[2]:
        size = axes.title.get_fontproperties().get_size_in_points()
        axes.set_title(wrapped(texts[2], letters_in(width + _OVERHANG, size)))


def _overflows(figure: Figure, axes: Axes) -> bool:
    """Whether a label is much longer than its panel, or leaves the figure."""
    room = [size + 2 * _OVERHANG * figure.dpi for size in axes.bbox.size]
    for text in (*axes.get_children(), axes.xaxis.label, axes.yaxis.label):
        if isinstance(text, Text) and text.get_text() and text not in axes.texts and axes.axison:
            box, along = text.get_window_extent(), int(text is axes.yaxis.label)
            is_outside = box.min[along] < 0 or box.max[along] > figure.bbox.max[along]
            if is_outside or box.size[along] > room[along]:
                return True
    return False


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
