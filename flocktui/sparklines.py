"""The indicators over time, a line each."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Floats

from .canvas import Canvas, Ink
from .text import BARS, indicator_text, short_name

if TYPE_CHECKING:
    from .replay import Replay

CURSOR = "│"
_WITH_REGIONS = ("leaders", "groups", "segments", "segment_distance", "compactness", "moving")
_WITHOUT = ("flocks", "polarization", "compactness", "moving")
_NAME_WIDTH, _VALUE_WIDTH = 9, 6
_NARROWEST = 37


def shown(replay: Replay) -> tuple[str, ...]:
    return (
        *(_WITH_REGIONS if replay.model.yardstick().has_regions else _WITHOUT),
        "drag_saving",
        "line_share",
    )


def columns_in(width: int) -> int:
    return 2 if width >= 2 * _NARROWEST else 1


def rows_needed(width: int) -> int:
    return -(-(len(_WITH_REGIONS) + 2) // columns_in(width)) + 1


def cursor_column(time: int, horizon: int, length: int) -> int:
    return round(min(time / max(horizon, 1), 1) * (length - 1))


def draw_sparklines(replay: Replay, time: int, horizon: int, width: int) -> Canvas:
    """They run from step 0 to `horizon`, each from its least value to its greatest."""
    canvas, each = Canvas(width, rows_needed(width)), width // columns_in(width)
    rows = canvas.height - 1
    canvas.write(
        0,
        rows,
        replay.context if len(replay.context) <= width else replay.context.split(" (")[0],
        Ink.FAINT,
    )
    times, series = replay.series
    now, length = replay.values(time), max(2, each - _NAME_WIDTH - _VALUE_WIDTH - 2)
    samples = np.minimum(np.searchsorted(times, np.linspace(0, horizon, length)), len(times) - 1)
    for place, name in enumerate(shown(replay)):
        column, row = place // rows * each, place % rows
        value = indicator_text(name, now[name])
        canvas.write(column, row, f"{short_name(name):{_NAME_WIDTH}}{value:>{_VALUE_WIDTH}}")
        if not replay.only_the_end:
            start = column + _NAME_WIDTH + _VALUE_WIDTH + 1
            canvas.write(start, row, bars(series[name][samples]), Ink.GUIDE)
            canvas.write(start + cursor_column(time, horizon, length), row, CURSOR, Ink.LEADER)
    return canvas


def bars(values: Floats) -> str:
    """A space stands for no value."""
    known = np.isfinite(values)
    levels = np.full(len(values), len(BARS))
    if known.any():
        above = values[known] - values[known].min()
        levels[known] = np.round(above / max(above.max(), 1e-9) * (len(BARS) - 1))
    return "".join((BARS + " ")[level] for level in levels)
