"""A table of means as shades, with the numbers themselves where they fit."""

import numpy as np

from flocktui.engine.core.variables import Variable
from flocktui.engine.support.arrays import Floats

from .canvas import Canvas, Ink
from .text import SHADES, value_words

Axis = tuple[str, list[str]]
"""A parameter and its values."""


def draw_heat_map(
    title: str, across: Axis, up: Axis, means: Floats, variable: Variable, width: int, height: int
) -> Canvas:
    canvas = Canvas(width, height)
    canvas.write(1, 0, title)
    if np.isnan(means).all():
        canvas.write(1, 2, "No cell has a value.", Ink.FAINT)
        return canvas
    left, top = max(map(len, up[1])) + 2, 2
    rows, columns = (
        _resample(len(up[1]), height - 5)[::-1],
        _resample(len(across[1]), width - left - 1),
    )
    low, high = np.nanmin(means), np.nanmax(means)
    levels = np.minimum((means - low) / ((high - low) or 1) * len(SHADES), len(SHADES) - 1)
    letters = np.array([*SHADES, " "])[np.nan_to_num(levels, nan=len(SHADES)).astype(int)]
    canvas.put(
        left + np.arange(len(columns)),
        top + np.arange(len(rows))[:, None],
        letters[rows][:, columns],
        Ink.GUIDE,
    )
    canvas.write(1, 1, up[0], Ink.FAINT)
    cell_width = len(columns) // len(across[1])
    for row in np.unique(rows):
        line = top + int(np.flatnonzero(rows == row).mean())
        canvas.write(1, line, up[1][row].rjust(left - 2))
        texts = [value_words(mean, variable, mean=True) for mean in means[row]]
        if max(map(len, texts)) + 2 <= cell_width:
            for column, text in enumerate(texts):
                canvas.write(left + column * cell_width + (cell_width - len(text)) // 2, line, text)
    bottom = top + len(rows)
    for column, start in zip(*np.unique(columns, return_index=True), strict=True):
        text = across[1][column]
        start += left + max(0, (cell_width - len(text)) // 2)
        if not canvas.lines()[bottom][start - 1 :] and start + len(text) <= width:
            canvas.write(start, bottom, text)
    canvas.write(
        left + max(0, (len(columns) - len(across[0])) // 2), bottom + 1, across[0], Ink.FAINT
    )
    least, most = (value_words(end, variable, mean=True) for end in (low, high))
    canvas.write(1, bottom + 2, f"{least} {' ' * len(SHADES)} {most}")
    canvas.write(len(least) + 2, bottom + 2, SHADES, Ink.GUIDE)
    return canvas


def _resample(count: int, room: int) -> np.ndarray:
    """Which of `count` values each of up to `room` characters shows."""
    room = max(1, room)
    return (
        np.arange(count).repeat(room // count)
        if count <= room
        else np.linspace(0, count - 1, room).round().astype(int)
    )
