"""plotext charts."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import plotext
from rich.text import Text
from textual.widget import Widget

from engine.arrays import Floats

MARKERS = tuple(zip("o+x*#@", ("cyan", "yellow", "green", "magenta", "blue", "red"), strict=True))
Series = tuple[str, Sequence[float]]


class Chart(Widget):
    """Drawn once for each size, as plotext takes a while."""

    def __init__(self) -> None:
        super().__init__()
        self._drawn: Callable[[int, int], Text] = lambda width, height: Text()

    def render(self) -> Text:
        return self._drawn(*self.size)

    def say(self, words: str) -> None:
        self._drawn = lambda width, height: Text(f"\n {words}")
        self.refresh()

    def lines(
        self, title: str, parameter: str, values: Sequence[Any], series: Sequence[Series]
    ) -> None:
        numeric = all(isinstance(value, int | float) for value in values)
        at = np.array(values if numeric else range(len(values)), float)
        order = at.argsort()

        def draw(figure: Any) -> None:
            for (_, means), (letter, colour) in zip(series, MARKERS, strict=False):
                known = order[np.isfinite(np.array(means)[order])]
                x, y = at[known].tolist(), np.array(means)[known].tolist()
                if x and numeric:
                    figure.draw(figure.signal(x, y, marker=_marker(".", colour)).lines())
                if x:
                    figure.draw(figure.signal(x, y, marker=_marker(letter, colour)))
            figure.ruler("x").ticks(
                at.tolist(), [f"{value:g}" if numeric else str(value) for value in values]
            )
            every = np.array([means for _, means in series])
            if np.isfinite(every).any():
                heights = np.unique(
                    np.linspace(min(0, np.nanmin(every)), max(0, np.nanmax(every)), 5)
                )
                figure.ruler("y").ticks(heights.tolist(), list(map(_rounded, heights)))
                figure.ruler("y").lim(heights[0], heights[-1] if len(heights) > 1 else 1)
            figure.label(parameter, "x")

        key = Text("\n").join(
            Text(f"{letter} {name}", colour)
            for (name, _), (letter, colour) in zip(series, MARKERS, strict=False)
            if name
        )
        self._plot(title, draw, key)

    def histogram(self, title: str, name: str, values: Floats) -> None:
        whole = (values == values.round()).all() and np.ptp(values) < 15
        counts, edges = np.histogram(
            values, np.arange(values.min() - 0.5, values.max() + 1) if whole else 14
        )
        middles = (edges[1:] + edges[:-1]) / 2

        def draw(figure: Any) -> None:
            figure.draw(
                figure.bar(
                    middles.tolist(), counts.tolist(), marker=_marker("#", "cyan"), width=0.7
                )
            )
            ticks = middles if whole else np.linspace(edges[0], edges[-1], 4)
            figure.ruler("x").ticks(ticks.tolist(), list(map(_rounded, ticks)))
            heights = np.unique(np.linspace(0, counts.max(), 5).round().astype(int)).tolist()
            figure.ruler("y").ticks(heights, list(map(str, heights)))
            figure.label(name, "x")

        self._plot(title, draw, Text())

    def _plot(self, title: str, draw: Callable[[Any], None], key: Text) -> None:
        @lru_cache(maxsize=1)
        def drawn(width: int, height: int) -> Text:
            legend = key.wrap(self.app.console, max(width, 1))
            figure = plotext.figure
            figure.clear()
            plotext.terminal.limit(False, False)
            figure.theme("simple")
            figure.plot_size(max(width - 1, 10), max(height - len(legend), 5))
            figure.title(title)
            draw(figure)
            return Text("\n", no_wrap=True).join(
                [Text.from_ansi(figure.build().string().rstrip("\n")), *legend]
            )

        self._drawn = drawn
        self.refresh()


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"


def _marker(letter: str, colour: str) -> Any:
    return plotext.marker(letter, plotext.pixel(colour))
