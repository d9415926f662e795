"""A grid of characters. It knows nothing of Textual."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from .text import clipped


class Ink(IntEnum):
    """The role of a character. The code that displays the canvas maps each role to a colour."""

    PLAIN = 0
    FAINT = 1
    LEADER = 2
    GUIDE = 3
    GOOD = 4
    BAD = 5
    CHOSEN = 6
    LOW = 7
    MIDDLE = 8
    HIGH = 9


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = max(width, 0), max(height, 0)
        self.letters = np.full((self.height, self.width), " ")
        self.inks = np.zeros((self.height, self.width), np.uint8)

    def put(self, columns: ArrayLike, rows: ArrayLike, letters: ArrayLike, ink: ArrayLike) -> None:
        """Set the characters at these positions, ignoring any outside the canvas."""
        columns, rows, letters, ink = np.broadcast_arrays(columns, rows, letters, ink)
        inside = (columns >= 0) & (columns < self.width) & (rows >= 0) & (rows < self.height)
        where = rows[inside].astype(int), columns[inside].astype(int)
        self.letters[where], self.inks[where] = letters[inside], ink[inside]

    def write(self, column: int, row: int, text: str, ink: Ink = Ink.PLAIN) -> None:
        """Write a line of text. If it runs over the right edge, it ends in a mark."""
        if text := clipped(text, self.width - column):
            self.put(column + np.arange(len(text)), row, list(text), ink)

    def paste(self, column: int, row: int, other: "Canvas") -> None:
        rows, columns = np.indices(other.letters.shape)
        self.put(column + columns, row + rows, other.letters, other.inks)

    def is_blank(self, column: int, row: int, length: int) -> bool:
        """Whether a span lies inside the canvas and holds only spaces and dots."""
        if not (0 <= row < self.height and 0 <= column <= self.width - length):
            return False
        where = row, slice(column, column + length)
        return bool(((self.letters[where] == " ") | (self.letters[where] == ".")).all())

    def lines(self) -> list[str]:
        return ["".join(row).rstrip() for row in self.letters.tolist()]

    def stretches(self, row: int, start: int, end: int) -> Iterator[tuple[str, Ink]]:
        """Yield part of a row as pieces of text that each have one ink."""
        text, ink = "", 0
        for letter, its_ink in zip(
            self.letters[row, start:end].tolist(), self.inks[row, start:end].tolist(), strict=True
        ):
            if its_ink != ink and text:
                yield text, Ink(ink)
                text = ""
            text, ink = text + letter, its_ink
        yield text, Ink(ink)
