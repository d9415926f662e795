"""Finds a font for names in a script that the figures' own font lacks, such as Chinese."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from ...support.inputs import InputError

_USUAL = "DejaVu Sans"


def font_file_for(text: str) -> str:
    """The usual font, or else an installed one that has the letters which that one lacks."""
    usual = font_manager.findfont(_USUAL)
    letters = _lacking(text, usual)
    return _installed_font(letters) if letters else usual


@contextmanager
def every_letter_drawn(figure: Figure, kind: str) -> Iterator[None]:
    """A context in which to save a figure as this kind of file, with no box for a letter."""
    texts = figure.findobj(Text)
    letters = _lacking("".join(text.get_text() for text in texts), font_manager.findfont(_USUAL))
    if letters and kind != "svg":
        font_manager.fontManager.addfont(file := _installed_font(letters))
        for text in texts:
            text.set_fontfamily([_USUAL, FT2Font(file).family_name])
    # An SVG can keep its words as text, which its viewer draws with the fonts that it has.
    with rc_context({"svg.fonttype": "none"} if letters else {}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def _lacking(text: str, file: str) -> str:
    font = font_manager.get_font(file)
    letters = sorted(letter for letter in set(text) if letter.isprintable())
    return "".join(letter for letter in letters if not font.get_char_index(ord(letter)))


@cache
def _installed_font(letters: str) -> str:
    # matplotlib's own list would not show a font that was installed after its first use.
    files = sorted(font_manager.findSystemFonts(), key=lambda file: ("Regular" not in file, file))
    for file in files:
        with suppress(RuntimeError, OSError):  # a file that is no font
            font = FT2Font(file)
            if font.scalable and all(font.get_char_index(ord(letter)) for letter in letters):
                return file
    raise InputError(
        f"No font on this machine has the letters {letters[:10]}, which would be drawn as boxes. "
        "Put one that has them, such as Noto Sans CJK, in ~/.fonts, or write an .svg file."
    )
