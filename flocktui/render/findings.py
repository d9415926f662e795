"""Draws what an analysis found: a fit's histograms, sensitivity's bars, and a search's profiles."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from flocktui.engine.core.design import BETTER, WINNER, WORSE, Range
from flocktui.engine.core.variables import Variable
from flocktui.engine.core.wording import showing

from ..data.findings import Candidate, Finding, Indices, Posterior, Profile
from .canvas import Canvas, Ink
from .text import clipped, printable, unit_suffix, value_words

_EIGHTHS = np.array(list(" ▁▂▃▄▅▆▇█"))
_MIN_TILE_WIDTH, _BEST_TILE_WIDTH, _MIN_TILE_HEIGHT = 19, 26, 4
_MAX_TILE_HEIGHT = 14
_BINS = 16  # roughly, as all bars are equally wide
_MARKS = {WINNER: ("@", Ink.LEADER), WORSE: ("x", Ink.BAD), BETTER: ("+", Ink.HIGH)}


def draw_finding(finding: Finding, width: int, height: int) -> Canvas:
    if isinstance(finding, Indices):
        return _bars(finding, width, height)
    if isinstance(finding, Candidate):
        heading = "Each parameter over its range, with the median and the 90% interval"
        if not finding.verdict.startswith("yes"):
            heading = "It is not shown to explain the birds, so these estimates mean little"
        tiles = [partial(_histogram, posterior) for posterior in finding.posteriors]
        return _tiled(heading, tiles, width, height)
    tiles = [partial(_profile, profile, finding.variable) for profile in finding.profiles]
    legend = "@ best, o not clearly worse, x worse, + better"
    return _tiled(f"{finding.variable.label}: {legend}", tiles, width, height)


def _tiled(
    heading: str, tiles: Sequence[Callable[[Canvas], None]], width: int, height: int
) -> Canvas:
    canvas = Canvas(width, height)
    most_rows = max(1, (height - 1) // _MIN_TILE_HEIGHT)
    columns = max(width // _BEST_TILE_WIDTH, -(-len(tiles) // most_rows))
    columns = max(1, min(columns, len(tiles), width // _MIN_TILE_WIDTH))
    if len(tiles) > columns * most_rows:
        heading = f"{columns * most_rows} of {len(tiles)} fit this screen. {heading}"
    rows = max(1, min(most_rows, -(-len(tiles) // columns)))
    canvas.write(1, 0, printable(heading), Ink.FAINT)
    for index, draw in enumerate(tiles[: columns * rows]):
        tile = Canvas(width // columns - 2, min((height - 1) // rows, _MAX_TILE_HEIGHT))
        draw(tile)
        canvas.paste(
            1 + index % columns * (tile.width + 2), 1 + index // columns * tile.height, tile
        )
    return canvas


def _number(value: float) -> str:
    return f"{float(f'{value:.3g}'):zg}"


def _name_range(canvas: Canvas, left: int, length: int, bounds: Range) -> None:
    """Writes the ends of a range below its axis, in the last row."""
    row, high = canvas.height - 1, _number(bounds.high)
    canvas.write(left, row, _number(bounds.low), Ink.FAINT)
    canvas.write(left + length - len(high), row, high, Ink.FAINT)
    if bounds.is_log:
        canvas.write(left + length // 2 - 1, row, "log", Ink.FAINT)


def _histogram(posterior: Posterior, canvas: Canvas) -> None:
    bounds, (low, median, high) = posterior.bounds, posterior.estimate
    canvas.write(0, 0, _titled(posterior.parameter, posterior.unit, canvas.width))
    spec = "z" + (".0f" if bounds.is_whole else showing(".0f", (high - low) / 4))
    canvas.write(0, 1, f"{median:{spec}} ({low:{spec}} to {high:{spec}})", Ink.GUIDE)
    bins = canvas.width // max(1, round(canvas.width / _BINS))
    if bounds.is_whole:
        bins = min(bins, int(bounds.high - bounds.low) + 1)
    bar_width, rows = canvas.width // bins, canvas.height - 3
    counts = np.histogram(bounds.shares_of(posterior.draws).clip(0, 1), bins, (0, 1))[0]
    heights = np.ceil(counts / max(counts.max(), 1) * rows * 8).astype(int).repeat(bar_width)
    first, last = (bounds.shares_of([low, high]) * bins).astype(int)
    columns, levels = np.arange(len(heights)), np.arange(rows)[:, None]
    is_inside = (columns // bar_width >= first) & (columns // bar_width <= last)
    letters = _EIGHTHS[np.clip(heights - 8 * levels, 0, 8)]
    canvas.put(columns, 1 + rows - levels, letters, np.where(is_inside, Ink.GUIDE, Ink.FAINT))
    canvas.write(0, canvas.height - 1, "─" * len(heights), Ink.FAINT)
    _name_range(canvas, 0, len(heights), bounds)


def _titled(name: str, unit: str, width: int) -> str:
    suffix = unit_suffix(unit)
    return clipped(printable(name), max(4, width - len(suffix))) + suffix


def _profile(profile: Profile, variable: Variable, canvas: Canvas) -> None:
    canvas.write(0, 0, _titled(profile.parameter, profile.unit, canvas.width))
    least, most = np.nanmin(profile.values), np.nanmax(profile.values)
    labels = [value_words(end, variable, mean=True) for end in (most, least)]
    left, rows = max(map(len, labels)) + 1, max(1, canvas.height - 2)
    length = max(2, canvas.width - left)
    columns = left + np.round(profile.bounds.shares_of(profile.settings).clip(0, 1) * (length - 1))
    heights = 1 + np.round((most - profile.values) / (most - least or 1) * (rows - 1))
    for label, row in zip(labels, (1, rows), strict=True):
        canvas.write(left - 1 - len(label), row, label, Ink.FAINT)
    for column, (mean, low, high) in zip(columns, heights.T, strict=True):
        canvas.put(column, np.arange(np.fmin(high, mean), np.fmax(low, mean) + 1), "│", Ink.FAINT)
    for point in np.argsort(profile.verdicts == WINNER, kind="stable"):
        canvas.put(
            columns[point],
            heights[0, point],
            *_MARKS.get(profile.verdicts[point], ("o", Ink.GUIDE)),
        )
    canvas.write(left, canvas.height - 1, "─" * length, Ink.FAINT)
    _name_range(canvas, left, length, profile.bounds)


def _bars(indices: Indices, width: int, height: int) -> Canvas:
    canvas = Canvas(width, height)
    first_order, total = indices.first_order.clip(0, 1), indices.total.clip(0, 1)
    if np.isnan(total).all():
        canvas.write(1, 0, "This indicator has no indices. Press a for the reason.", Ink.FAINT)
        return canvas
    order = np.argsort(-total[0], kind="stable")
    shown = f"{height - 2} of {len(order)} fit this screen. " if len(order) > height - 2 else ""
    heading = f"{shown}Shares of the variance, with 95% intervals: █ alone, ░ with others"
    canvas.write(1, 0, heading, Ink.FAINT)
    left, each = min(20, max(map(len, indices.factors))) + 2, len("100% (100 to 100)  ")
    length = max(2, width - left - 2 * each - 1)
    for column, words in ((left + length + 1, "alone"), (left + length + 1 + each, "in all")):
        canvas.write(column, 1, words, Ink.FAINT)
    for row, factor in enumerate(order, 2):
        canvas.write(1, row, clipped(printable(indices.factors[factor]), left - 2))
        canvas.write(left, row, "░" * round(total[0, factor] * length), Ink.GUIDE)
        canvas.write(left, row, "█" * round(first_order[0, factor] * length), Ink.GUIDE)
        for place, (share, low, high) in enumerate((first_order[:, factor], total[:, factor])):
            words = f"{share:4.0%} ({100 * low:.0f} to {100 * high:.0f})"
            canvas.write(left + length + 1 + place * each, row, words)
    return canvas
