"""Sparklines of the indicators over time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flocktui.engine.core.variables import Variable
from flocktui.engine.support.arrays import Floats, Ints

from ..data.common_units import in_wingspans, lengths_differ
from ..data.replay import Replay
from .canvas import Canvas, Ink
from .text import BARS, clipped, short_name, value_words, with_short_unit

CURSOR, CHANGE = "│", "╎"
_LABEL_WIDTH = 19
_MIN_COLUMN_WIDTH = 37
_TYPICAL_COUNT, _FEWEST_ROWS = 8, 4
_ROUNDING = 1e-9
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


class Layout(NamedTuple):
    """What all the runs on a screen share, so that their sparklines line up."""

    names: list[str]
    width: int
    rows: int
    """Those of the sparklines, and one more for the formation's name."""
    in_wingspans: bool

    @classmethod
    def of(cls, replays: Sequence[Replay], width: int, most_rows: int) -> "Layout":
        series = [replay.series[1] for replay in replays if replay.is_prepared]
        names = list(dict.fromkeys(name for columns in series for name in columns))
        columns = _columns_in(width)
        rows = min(-(-(len(names) or _TYPICAL_COUNT) // columns), max(most_rows, _FEWEST_ROWS))
        # Built-in indicators give way before a model's or a user's.
        unshared = [name for name in names if not all(name in columns for columns in series)]
        for name in dict.fromkeys([*unshared, *_DROP_ORDER]):
            if name in names and len(names) > rows * columns:
                names.remove(name)
        differ = lengths_differ([replay.setup for replay in replays])
        return cls(names[-rows * columns :], width, rows + 1, differ)


def _columns_in(width: int) -> int:
    return 2 if width >= 2 * _MIN_COLUMN_WIDTH else 1


def cursor_column(time: int, horizon: int, length: int) -> int:
    return round(min(time / max(horizon, 1), 1) * (length - 1))


def draw_sparklines(replay: Replay, time: int, horizon: int, layout: Layout) -> Canvas:
    """Draw the sparklines from step 0 to `horizon`, each scaled from its minimum to its maximum."""
    canvas, rows = Canvas(layout.width, layout.rows), layout.rows - 1
    if not replay.is_prepared:
        canvas.write(0, rows, "Measuring. The first time, compiling takes a while.", Ink.FAINT)
        return canvas
    (times, series), now = replay.series, replay.values(time)
    each = layout.width // _columns_in(layout.width)
    length = max(2, each - _LABEL_WIDTH - 2)
    marks = np.array([cursor_column(change, horizon, length) for change in replay.changes])
    _write_formation(canvas, rows, now["formation"], replay.context)
    for index, name in enumerate(layout.names):
        column, row = index // rows * each, index % rows
        if name not in replay.variables:
            continue
        variable, size = replay.variables[name], 1.0
        if layout.in_wingspans:
            variable, size = in_wingspans(variable, replay.setup_at(time))
        value = value_words(now[name] if size == 1 else now[name] / size, variable)
        value = with_short_unit(value, variable.unit)
        title = clipped(short_name(name, replay.variables), _LABEL_WIDTH - len(value) - 1)
        canvas.write(column, row, title + value.rjust(_LABEL_WIDTH - len(title)))
        if name in series and not replay.only_the_end:
            start, ink = column + _LABEL_WIDTH + 1, Ink.GOOD if row % 2 else Ink.GUIDE
            values = _by_column(times, series[name].astype(float), horizon, length)
            canvas.write(start, row, bars(values, replay.variables[name]), ink)
            canvas.put(start + marks, row, CHANGE, Ink.HIGH)
            canvas.write(start + cursor_column(time, horizon, length), row, CURSOR, Ink.LEADER)
    return canvas


def _write_formation(canvas: Canvas, row: int, formation: str, context: Sequence[str]) -> None:
    """The formation's name, and as many whole parts of the context as fit beside it."""
    named = f"formation {formation:<10} " if formation else ""
    wholes = ("".join(context[:count]) for count in range(len(context), -1, -1))
    canvas.write(0, row, named.rstrip(), Ink.LEADER)
    fitting = next((text for text in wholes if len(named + text) <= canvas.width), "")
    canvas.write(len(named), row, fitting, Ink.FAINT)


def _by_column(times: Ints, values: Floats, horizon: int, length: int) -> Floats:
    """For each column, the first value from its time on. Within a column, a gap is passed over."""
    edges = np.linspace(0, horizon, length)
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return np.full(length, np.nan)
    at = np.minimum(np.searchsorted(times, edges), len(times) - 1)
    first = known[np.minimum(np.searchsorted(known, at), len(known) - 1)]
    is_near = (first == at) | (np.abs(times[first] - edges) < horizon / (length - 1))
    return np.where(is_near, values[first], np.nan)


def bars(values: Floats, variable: Variable) -> str:
    """A bar character for each value, or a space for a missing value.

    Values that all read the same are level: at half height, or at the lowest if they read as 0.
    """
    known = np.isfinite(values)
    levels = np.full(len(values), len(BARS))
    if known.any():
        low, high = values[known].min(), values[known].max()
        least, most, zero = (value_words(end, variable, mean=True) for end in (low, high, 0.0))
        if least == most or high - low < _ROUNDING:
            levels[known] = 0 if most == zero or abs(high) < _ROUNDING else len(BARS) // 2
        else:
            levels[known] = np.round((values[known] - low) / (high - low) * (len(BARS) - 1))
    return "".join((BARS + " ")[level] for level in levels)
