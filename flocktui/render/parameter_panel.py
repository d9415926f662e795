"""A model's parameters with their values, units and meanings."""

import textwrap
from collections.abc import Mapping
from typing import Any

from flocktui.engine.core.labels import value_text
from flocktui.engine.core.setup import Setup
from flocktui.engine.core.wording import with_unit

from .canvas import Canvas, Ink
from .text import clipped, printable

_VALUE_WIDTH = 16
_NOTE_ROWS = 3
_KEYS = " ↑↓ pick, ←→/enter set"


def draw_parameters(
    setup: Setup,
    values: Mapping[str, Any],
    cursor: int,
    note: tuple[str, Ink],
    size: tuple[int, int],
) -> tuple[Canvas, int]:
    """The panel, and the index of the parameter in its first row. A note stands below the list."""
    canvas, names = Canvas(*size), list(values)
    width, height = canvas.width, canvas.height
    lines = textwrap.wrap(
        printable(note[0]), max(width, 10), max_lines=max(1, height // 2), placeholder=" …"
    )
    rows = max(1, min(len(names), height - 1 - max(_NOTE_ROWS, len(lines))))
    top = max(0, min(cursor - rows // 2, len(names) - rows))
    name_width = min(max(map(len, names)), width // 2) + 1
    for row, name in enumerate(names[top : top + rows]):
        about, is_chosen = setup.describe(name), top + row == cursor
        unit = "" if values[name] is None else about.unit
        value = printable(with_unit(value_text(values[name]), unit))
        text = f"{'>' if is_chosen else ' '}{clipped(printable(name), name_width - 1):{name_width}}"
        text = clipped(f"{text}{value:{_VALUE_WIDTH}}".rstrip(), width)
        ink = Ink.PLAIN if values[name] == about.default else Ink.HIGH
        canvas.write(0, row, text, Ink.CHOSEN if is_chosen else ink)
        start = max(len(text) + 1, name_width + _VALUE_WIDTH + 1)
        if width - start >= _VALUE_WIDTH:
            canvas.write(start, row, clipped(printable(about.meaning), width - start), Ink.FAINT)
    place = f" {cursor + 1}/{len(names)}" if rows < len(names) else ""
    canvas.write(0, rows, clipped(_KEYS + place, width), Ink.FAINT)
    for row, line in enumerate(lines, rows + 1):
        canvas.write(0, row, line, note[1])
    return canvas, top
