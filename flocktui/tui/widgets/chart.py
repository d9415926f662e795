"""plotext charts, and heat maps."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import plotext
from matplotlib.ticker import MaxNLocator
from rich.text import Text
from textual.widget import Widget

from flocktui.engine.core.labels import value_text
from flocktui.engine.core.variables import Variable
from flocktui.engine.support.arrays import Array, Floats, is_boolean
from flocktui.engine.support.statistics import Estimate

from ...render.heat_map import Axis, draw_heat_map
from ...render.text import printable
from .picture import STYLES, is_ascii

MARKERS = tuple(zip("o+x*#@", ("cyan", "red", "green", "magenta", "blue", "default"), strict=True))


class ChartLine(NamedTuple):
    name: str
    means: Sequence[Estimate]


class Chart(Widget):
    """A chart that is cached until its size changes, as plotext is slow."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: Callable[[int, int], Text] = lambda width, height: Text()

    def render(self) -> Text:
        return self._drawn(*self.size)

    def say(self, words: str) -> None:
        self._show(lambda width, height: Text(f"\n {words}"))

    def heat_map(
        self, title: str, across: Axis, up: Axis, means: Floats, variable: Variable
    ) -> None:
        def drawn(width: int, height: int) -> Text:
            canvas = draw_heat_map(title, across, up, means, variable, width, height)
            rows = (canvas.stretches(row, 0, width) for row in range(canvas.height))
            return Text("\n", no_wrap=True).join(
                Text.assemble(*((text, STYLES[ink]) for text, ink in row)) for row in rows
            )

        self._show(drawn)

    def lines(
        self,
        title: str,
        parameter: str,
        values: Sequence[Any],
        series: Sequence[ChartLine],
        variable: Variable,
        *,
        dots: bool,
    ) -> None:
        """Plot means with intervals. With `dots`, as for a sample, plot only the points."""
        numeric = all(isinstance(value, int | float) for value in values)
        at = np.array(values if numeric else range(len(values)), float)
        table = np.array([line.means for line in series])[..., [1, 3, 4]]  # mean, low, high

        def draw(figure: Any) -> None:
            for rows, (letter, colour) in zip(table, MARKERS, strict=False):
                known = np.isfinite(rows[:, 0])
                x, y = at[known].tolist(), rows[known, 0].tolist()
                if x and numeric and not dots:
                    figure.draw(figure.signal(x, y, marker=self._fine_marker(".", colour)).lines())
                for position, (_, low, high) in zip(at, rows, strict=True):
                    if high > low and not dots:
                        figure.draw(
                            figure.segment(
                                [position, position], [low, high], marker=_marker("|", colour)
                            )
                        )
                if x:
                    figure.draw(figure.signal(x, y, marker=_marker(letter, colour)))
            if numeric and len(values) > 5:
                _set_ticks(figure, "x", at.min(), at.max(), "", fitted=False)
            else:
                figure.ruler("x").ticks(
                    at.tolist(), [printable(value_text(value)) for value in values]
                )
            heights = np.r_[0, table[..., 0].ravel() if dots else table.ravel()]
            _set_ticks(figure, "y", np.nanmin(heights), np.nanmax(heights), variable.format)
            figure.label(parameter, "x")

        names = zip(series, MARKERS, strict=False)
        key = Text("\n").join(
            Text(f"{letter} {line.name}", colour) for line, (letter, colour) in names if line.name
        )
        self._plot(title, draw, key)

    def histogram(self, title: str, name: str, column: Array, variable: Variable) -> None:
        values = column.astype(float)
        whole = (values == values.round()).all() and np.ptp(values) < 15
        edges = np.arange(
            min(values.min(), 0 if is_boolean(column) else np.inf) - 0.5, max(values.max(), 1) + 1
        )
        if not whole:
            spare = max(0, 0.05 * np.abs(values).max() - np.ptp(values)) / 2
            edges = np.linspace(values.min() - spare, values.max() + spare, 15)
        counts, middles = np.histogram(values, edges)[0], (edges[1:] + edges[:-1]) / 2

        def draw(figure: Any) -> None:
            figure.draw(
                figure.bar(
                    middles.tolist(),
                    counts.tolist(),
                    marker=self._fine_marker("#", "cyan", "hd"),
                    width=0.7,
                )
            )
            if whole:
                words = (
                    ["no", "yes"] if is_boolean(column) else [f"{middle:g}" for middle in middles]
                )
                figure.ruler("x").ticks(middles.tolist(), words)
            else:
                _set_ticks(figure, "x", edges[0], edges[-1], variable.format, fitted=False)
            _set_ticks(figure, "y", 0, int(counts.max()), "d")
            figure.label(name, "x")

        self._plot(title, draw, Text())

    def _fine_marker(self, plain: str, colour: str, code: str = "braille") -> Any:
        return _marker(plain if is_ascii(self.app) else code, colour)

    def _plot(self, title: str, draw: Callable[[Any], None], key: Text) -> None:
        def drawn(width: int, height: int) -> Text:
            legend = key.wrap(self.app.console, max(width, 1))
            figure = plotext.figure
            figure.clear()
            plotext.terminal.limit(False, False)
            figure.theme("simple")
            figure.plot_size(max(width - 1, 10), max(height - len(legend), 5))
            figure.title(title)
            draw(figure)
            picture = Text.from_ansi(figure.build().string().rstrip("\n"))
            return Text("\n", no_wrap=True).join([picture, *legend])

        self._show(drawn)

    def _show(self, drawn: Callable[[int, int], Text]) -> None:
        self._drawn = lru_cache(maxsize=1)(drawn)
        self.refresh()


def _set_ticks(
    figure: Any, axis: str, low: float, high: float, spec: str, *, fitted: bool = True
) -> None:
    """Put ticks at round numbers. If `fitted`, the axis ends at the outermost ticks."""
    locator = MaxNLocator(4, steps=[1, 2, 5, 10], integer=spec == "d")
    ticks = np.array(locator.tick_values(low, high if high > low else low + 1))
    ticks = ticks if fitted else ticks[(ticks >= low) & (ticks <= high)]
    words = [f"{tick * 100:z.6g}%" if spec.endswith("%") else f"{tick:z.6g}" for tick in ticks]
    figure.ruler(axis).ticks(ticks.tolist(), words)
    if fitted:
        figure.ruler(axis).lim(float(ticks[0]), float(ticks[-1]))


def _marker(letter: str, colour: str) -> Any:
    return plotext.marker(letter, plotext.pixel(colour))
