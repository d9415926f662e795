"""Draws birds that are too near each other for whole characters."""

import numpy as np

from flocktui.engine.support.arrays import Array, Flags, Floats

from .camera import Viewport
from .canvas import Canvas

_BRAILLE = 0x2800
_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint32)
"""The bit of each dot in a Braille character, by its row and column. The dots are square."""
_NEAREST = 0.89  # wingspans across, from a bird to its neighbour in a formation


def merging(columns: Floats, rows: Floats, within: int) -> Flags:
    """Which birds have another in their row, within so many columns."""
    order = np.lexsort((columns, rows))
    is_near = (np.diff(rows[order]) == 0) & (np.diff(columns[order]) <= within)
    merges = np.zeros(len(order), bool)
    merges[order] = np.r_[is_near, False] | np.r_[False, is_near]
    return merges


def draw_in_dots(
    canvas: Canvas, view: Viewport, x: Floats, y: Floats, heading: Floats, span: float, inks: Array
) -> None:
    """Draws each bird in Braille dots, as a body with its wings swept back."""
    dot, (down, across) = view.scale / 2, _BITS.shape
    half = int(np.clip(_NEAREST * span / dot / 2 - 1, 0, 500))  # which leaves a dot between birds
    out = np.arange(-half, half + 1)[:, None]
    back = np.minimum(np.abs(out), 1 + np.abs(out) // 4)
    # As for whole characters, wings are counted from the body, and so keep their shape.
    cos, sin = np.cos(heading), np.sin(heading)
    xs = np.floor(x / dot) + np.round(out * sin - back * cos)
    ys = np.floor(y / dot) - np.round(out * cos + back * sin)
    columns, rows = view.column((xs + 0.5) * dot), view.row((ys + 0.5) * dot)
    inside = (columns >= 0) & (columns < canvas.width) & (rows >= 0) & (rows < canvas.height)
    cells = rows[inside].astype(int), columns[inside].astype(int)
    dots = np.zeros(canvas.letters.shape, np.uint32)
    places = down - 1 - ys[inside].astype(int) % down, xs[inside].astype(int) % across
    np.bitwise_or.at(dots, cells, _BITS[places])
    letters = (_BRAILLE + dots[cells]).view("U1")
    canvas.put(cells[1], cells[0], letters, np.broadcast_to(inks, inside.shape)[inside])


def draw_as_letters(
    canvas: Canvas, columns: Floats, rows: Floats, bodies: Array, inks: Array
) -> None:
    """Draws each bird as one character. Several in one place are drawn as their number."""
    _, place, counts = np.unique(columns + 1j * rows, return_inverse=True, return_counts=True)
    numbers = np.where(counts < 10, counts.astype(str), "#")[place]
    canvas.put(columns, rows, np.where(counts[place] > 1, numbers, bodies), inks)
