"""Draws one figure of the report, and saves it as PNG and PDF."""

import warnings
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ...store.results import Results
from ..contents import Illustration, Sheet, figure_file
from .style import house_style, legend_below, panels

_FORMATS: dict[str, dict[str, Any]] = {"png": {"pil_kwargs": {"compress_level": 3}}, "pdf": {}}


def render(results: Results, picture: Illustration, folder: Path) -> tuple[str, ...]:
    """Draw and save a figure, and return the remarks for its caption."""
    with house_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # a name may be in any script
        drawn = picture.draw(results)
        if isinstance(drawn, Sheet):
            _save_sheet(drawn, folder, picture.file)
            return drawn.remarks
        _save(drawn, folder, picture.file)
        return ()


def _save_sheet(sheet: Sheet, folder: Path, name: str) -> None:
    """Save the whole sheet, then crop each panel from it, which is far quicker than redrawing."""
    figure, axes = panels(len(sheet.panels), sheet.columns, sheet.row_height)
    parts = {}
    for one, (panel, draw) in zip(axes, sheet.panels.items(), strict=True):
        before = set(figure.axes)
        draw(one)
        parts[panel] = [one, *(other for other in figure.axes if other not in before)]
    if legend := legend_below(figure, axes):
        height = legend.get_window_extent().height / figure.dpi
        figure.set_figheight(figure.get_figheight() + height)
    _save(figure, folder, name)
    if legend:
        legend.remove()
    for panel, own in parts.items():
        for one in figure.axes:
            one.set_visible(one in own)
        _save(figure, folder, f"{name}/{panel}", _with_legend(figure, own))


def _with_legend(figure: Figure, own: list[Axes]) -> Bbox:
    """Put a panel's legend beside it, and return the bounding box of both, in inches."""
    entries = dict(zip(*reversed(own[0].get_legend_handles_labels()), strict=True))
    if entries:
        own[0].legend(entries.values(), entries, loc="center left", bbox_to_anchor=(1.02, 0.5))
    covered = Bbox.union([box for one in own if (box := one.get_tightbbox())])
    return covered.transformed(figure.dpi_scale_trans.inverted()).padded(0.05)


def _save(figure: Figure, folder: Path, name: str, part: Bbox | None = None) -> None:
    if engine := figure.get_layout_engine():  # lay out once; savefig would draw it all to do so
        engine.execute(figure)
        figure.set_layout_engine(None)
    for suffix, options in _FORMATS.items():
        path = folder / figure_file(name, suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Omit the date, so that the same study gives the same bytes.
        figure.savefig(
            path, format=suffix, metadata={"CreationDate": None}, bbox_inches=part, **options
        )
