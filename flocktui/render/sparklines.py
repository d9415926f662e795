"""Sparklines of the indicators over time."""

import numpy as np

from flocktui.engine.support.arrays import Floats

from ..data.replay import Replay
from .canvas import Canvas, Ink
from .text import BARS, short_name, value_words

CURSOR = "│"
_NAME_WIDTH, _VALUE_WIDTH = 9, 6
_MIN_COLUMN_WIDTH = 37
_TYPICAL_COUNT = 8
_DROP_ORDER = (
    "spacing_correlation",
    "depth_sd",
    "tip_spacing_sd",
    "depth",
    "tip_spacing",
    "opening_angle",
    "segment_distance",
    "compactness",
    "groups",
)


def shown(replay: Replay, room: int) -> list[str]:
    """The names of up to `room` series. Built-in ones are dropped before a model's or a user's."""
    names = list(replay.series[1])
    for name in _DROP_ORDER:
        if name in names and len(names) > room:
            names.remove(name)
    return names[-room:]


def columns_in(width: int) -> int:
    return 2 if width >= 2 * _MIN_COLUMN_WIDTH else 1


def rows_needed(replay: Replay | None, width: int, most: int) -> int:
    """The rows that the sparklines need, including a row for the formation's name."""
    count = len(replay.series[1]) if replay and replay.is_prepared else _TYPICAL_COUNT
    return min(-(-count // columns_in(width)), max(most, _TYPICAL_COUNT // columns_in(width))) + 1


def cursor_column(time: int, horizon: int, length: int) -> int:
    return round(min(time / max(horizon, 1), 1) * (length - 1))


def draw_sparklines(replay: Replay, time: int, horizon: int, width: int, height: int) -> Canvas:
    """Draw the sparklines from step 0 to `horizon`, each scaled from its minimum to its maximum."""
    canvas, each, rows = Canvas(width, height), width // columns_in(width), height - 1
    if not replay.is_prepared:
        canvas.write(
            0, rows, "Measuring. The first time, compiling takes a few seconds.", Ink.FAINT
        )
        return canvas
    times, series = replay.series
    now, length = replay.values(time), max(2, each - _NAME_WIDTH - _VALUE_WIDTH - 2)
    formation = f"formation {now['formation']:<10} " if now["formation"] else ""
    fits = len(formation + replay.context) <= width
    canvas.write(0, rows, formation, Ink.LEADER)
    canvas.write(
        len(formation), rows, replay.context if fits else replay.context.split(" (")[0], Ink.FAINT
    )
    samples = np.minimum(np.searchsorted(times, np.linspace(0, horizon, length)), len(times) - 1)
    for index, name in enumerate(shown(replay, rows * columns_in(width))):
        column, row = index // rows * each, index % rows
        value = value_words(now[name], replay.variables[name])
        title = short_name(name, replay.variables)[: _NAME_WIDTH + _VALUE_WIDTH - len(value) - 1]
        canvas.write(column, row, title + value.rjust(_NAME_WIDTH + _VALUE_WIDTH - len(title)))
        if not replay.only_the_end:
            start = column + _NAME_WIDTH + _VALUE_WIDTH + 1
            ink = Ink.GOOD if row % 2 else Ink.GUIDE
            canvas.write(start, row, bars(series[name][samples].astype(float)), ink)
            canvas.write(start + cursor_column(time, horizon, length), row, CURSOR, Ink.LEADER)
    return canvas


def bars(values: Floats) -> str:
    """A bar character for each value, or a space for a missing value."""
    known = np.isfinite(values)
    levels = np.full(len(values), len(BARS))
    if known.any():
        above = values[known] - values[known].min()
        levels[known] = np.round(above / max(above.max(), 1e-9) * (len(BARS) - 1))
    return "".join((BARS + " ")[level] for level in levels)
