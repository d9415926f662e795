"""Draws a figure of the report, or one of its panels, at any width and in any format."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from ...store.results import Results
from ...support.inputs import InputError, invalid_value_message, join_with_or
from ..contents import FigureSpec, PanelGrid
from .fonts import every_letter_drawn
from .label_layout import lay_out, main_axes
from .style import PAGE_WIDTH, house_style, legend_below, panels

_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
"""Metadata without a date, so that the same study gives the same bytes."""
_PRINT_DPI = 600
_PANEL_SHAPE = 0.72  # its height over its width


class Drawing(NamedTuple):
    figure: Figure
    panels: list[str]
    """The names of all its panels, if it has several."""
    remarks: tuple[str, ...] = ()

    def save(self, path: Path, kind: str, **metadata: Any) -> None:
        """Save the figure. It is laid out once, where savefig would draw all of it twice."""
        dpi = _PRINT_DPI if kind == "png" else None
        with every_letter_drawn(self.figure, kind):
            lay_out(self.figure)
            self.figure.savefig(path, format=kind, dpi=dpi, metadata=_NO_DATE[kind] | metadata)


def drawn(
    results: Results, picture: FigureSpec, panel: str = "", width: float | None = None
) -> AbstractContextManager[Drawing]:
    draw = partial(picture.draw, results.only(picture.cells, picture.sweep))
    return drawing_of(draw, panel, width)


@contextmanager
def drawing_of(
    draw: Callable[[], Figure | PanelGrid], panel: str = "", width: float | None = None
) -> Iterator[Drawing]:
    """Draw a figure in the house style, which holds within the `with`. `width` is in inches."""
    with house_style(width), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # saving sees to those
        made = draw()
        yield _of_grid(made, panel) if isinstance(made, PanelGrid) else _of_figure(made, panel)


def _of_grid(grid: PanelGrid, panel: str) -> Drawing:
    names = list(grid.panels)
    _require_panel(panel, names)
    shown = [panel] if panel else names[: grid.most]
    columns = min(len(shown), grid.columns)
    width = PAGE_WIDTH * max(1 / 2, columns / grid.columns)
    height = max(grid.row_height, _PANEL_SHAPE * width) if len(shown) == 1 else grid.row_height
    figure, axes = panels(len(shown), columns, height, width)
    for panel_axes, name in zip(axes, shown, strict=True):
        grid.panels[name](panel_axes)
    legend_below(figure, axes)
    return Drawing(figure, names, grid.remarks)


def _of_figure(figure: Figure, panel: str) -> Drawing:
    """A whole figure, or the panel with this letter, which is cut out by removing the rest."""
    axes = main_axes(figure)
    names = list(ascii_lowercase[: len(axes)]) if len(axes) > 1 else []
    _require_panel(panel, names)
    if panel:
        kept = axes[names.index(panel)]
        for other in [*figure.legends, *(other for other in figure.axes if other is not kept)]:
            other.remove()
        kept.set_subplotspec(figure.add_gridspec()[0])
        kept.tick_params(labelbottom=True, labelleft=True)
        figure.set_figheight(_PANEL_SHAPE * figure.get_figwidth())
        if not kept.get_legend():
            legend_below(figure, [kept])
    return Drawing(figure, names)


def _require_panel(panel: str, names: list[str]) -> None:
    if panel and panel not in names:
        wanted = join_with_or(names) if names else "left out, as the figure has only one"
        raise InputError(invalid_value_message("the panel", panel, wanted))
