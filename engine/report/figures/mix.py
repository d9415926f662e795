"""The mix of formations in any sweep."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...indicators.kernels.shapes import SHARES, formation_title
from ...store.manifest import Cell
from ...store.results import Results
from ..contents import PanelGrid
from .grid import Grid, settings_text
from .style import legend_below, panels
from .sweeps import mean_of

# Paul Tol's muted colours, which survive colour blindness. Each has a readable colour for text.
_COLOURS = {
    "v": ("#332288", "white"),
    "j": ("#88CCEE", "black"),
    "echelon": ("#44AA99", "black"),
    "branched": ("#117733", "white"),
    "w": ("#DDCC77", "black"),
    "inverted_v": ("#882255", "white"),
    "compound": ("#CC6677", "black"),
    "split": ("#DDDDDD", "black"),
    "cluster": ("#999933", "black"),
}
_LETTERS = dict(zip(_COLOURS, "VJEBWICSK", strict=True))
_LETTER_WIDTH = 0.05  # inches
_MOST_BARS, _LETTERS_IN_A_LINE = 30, 45


def formations(name: str, results: Results) -> Figure | PanelGrid:
    sweep, cells = results.manifest.sweeps[name], results.cells_of(name)
    shown = {
        key: variable
        for key, variable in results.informative_variables(cells, sweep.runs).items()
        if key in SHARES
    }
    grid = Grid(results.manifest, name) if len(cells) > 1 else None
    if grid is None or not (grid.is_heat_map or len(cells) > _MOST_BARS):
        return _bars(name, results, {SHARES[key]: key for key in shown})
    drawn: dict[str, Callable[[Axes], None]] = {}
    if grid.is_heat_map:
        drawn["commonest"] = partial(
            _commonest, grid, lambda cell: results.summary(cell, sweep.runs).formations
        )
    for key, variable in shown.items():
        drawn[key] = partial(
            grid.plot, variable, partial(mean_of, results, name, key), is_share=True
        )
    return PanelGrid(drawn, *grid.sheet_shape)


def _commonest(grid: Grid, counts: Callable[[Cell], Counter[str]], axes: Axes) -> None:
    """Maps each cell's commonest formation, with its letter so that it does not rest on colour."""
    names = [
        [next(iter(counts(cell).most_common(1)), ("",))[0] for cell in row] for row in grid.rows
    ]
    found = [name for name in _COLOURS if any(name in row for row in names)]
    indices = [[found.index(name) if name else np.nan for name in row] for row in names]
    colours = ListedColormap([_COLOURS[name][0] for name in found])
    image = grid.heat_map(
        axes, "Commonest formation", indices, cmap=colours, clim=(-0.5, len(found) - 0.5)
    )
    key = axes.figure.colorbar(image, ax=axes)
    key.set_ticks(
        range(len(found)),
        labels=[
            ": ".join(dict.fromkeys([_LETTERS[name], formation_title(name)])) for name in found
        ],
    )
    if max(np.shape(indices)) <= _MOST_BARS:
        for (row, column), name in np.ndenumerate(names):
            if name:
                axes.text(
                    column,
                    row,
                    _LETTERS[name],
                    color=_COLOURS[name][1],
                    ha="center",
                    va="center",
                    fontsize=5.5,
                )


def _bars(name: str, results: Results, found: dict[str, str]) -> Figure:
    sweep = results.manifest.sweeps[name]
    cells = [
        cell for cell in results.cells_of(name) if results.summary(cell, sweep.runs).formations
    ]
    keys = list(sweep.dimensions) or ["model"]
    shares = {
        key: [mean_of(results, name, share, cell).mean for cell in cells]
        for key, share in found.items()
    }
    return stacked_shares(
        [settings_text(sweep, cell, keys) for cell in cells],
        shares,
        f"Share of {'runs' if cells[0].window == 1 else 'frames'}",
    )


def stacked_shares(labels: list[str], shares: dict[str, list[float]], of_what: str) -> Figure:
    """A bar for each label, with a part for each formation."""
    lines = max(label.count("\n") + -(-len(label) // _LETTERS_IN_A_LINE) for label in labels)
    figure, (bars,) = panels(1, 1, 0.65 + (0.13 + 0.12 * min(4, lines)) * len(labels))
    rows, left = range(len(labels)), np.zeros(len(labels))
    for key, widths in shares.items():
        colour, ink = _COLOURS[key]
        drawn = bars.barh(
            rows,
            widths,
            left=left,
            color=colour,
            edgecolor="white",
            linewidth=0.5,
            label=formation_title(key),
        )
        words = [_words(key, value, figure.get_figwidth()) for value in widths]
        bars.bar_label(drawn, words, label_type="center", color=ink, fontsize=6.5)
        left = left + widths
    bars.set_yticks(rows, labels)
    bars.set(xlim=(0, 1), ylim=(len(labels) - 0.5, -0.5), xlabel=of_what)
    bars.xaxis.set_major_formatter(PercentFormatter(1))
    legend_below(figure, [bars])
    return figure


def _words(formation: str, share: float, figure_width: float) -> str:
    """As much of its text as fits in a bar, when the labels take up to half of the figure."""
    room = share * figure_width / 2 / _LETTER_WIDTH
    options = f"{formation_title(formation)} {share:.0%}", formation_title(formation), ""
    return next((words for words in options if len(words) + 1 <= room), "")
