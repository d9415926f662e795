"""A subset of matplotlib's font, with the characters that figures mostly use.

Every PDF embeds a subset of its font, and making that from the whole font takes longer than drawing
the figure.
"""

import tempfile
from functools import cache
from pathlib import Path

from fontTools import subset
from matplotlib import font_manager

WHOLE = "DejaVu Sans"
_COMMON = "".join(map(chr, range(32, 127))) + "\N{NO-BREAK SPACE}°±×–−…αδΔελρτℓ"


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="flocktui-")


@cache
def common_letters() -> str:
    """Register the subset with matplotlib, and return its family name."""
    options = subset.Options(drop_tables=["GSUB", "GPOS", "GDEF", "MATH", "FFTM"], legacy_kern=True)
    path, name = Path(_folder().name, "common.ttf"), f"{WHOLE}, common letters"
    with subset.load_font(font_manager.findfont(WHOLE), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=_COMMON)
        subsetter.subset(font)
        subset.save_font(font, str(path), options)
    font_manager.fontManager.ttflist.append(
        font_manager.FontEntry(fname=str(path), name=name, size="scalable", weight=400)
    )
    return name
