"""What a study found, in a sentence for each sweep."""

from collections.abc import Iterator

from ..core.labels import varying
from ..core.variables import SETTLING
from ..indicators.kernels.shapes import SHARES
from ..indicators.registry import INDICATORS
from ..store.manifest import Cell
from ..store.results import Results
from .wording import setting, with_interval

_MOST_NUMBERS = 2
_MOST_SWEEPS = 6


def answers(results: Results) -> list[str]:
    said = {name: " ".join(_sentences(results, name)) for name in results.manifest.sweeps}
    return [f"{name}: {words}" for name, words in said.items() if words][:_MOST_SWEEPS]


def _sentences(results: Results, name: str) -> Iterator[str]:
    """Sentences on the share of Vs, or else of birds in lines, and on the user's own numbers."""
    cells, runs = results.cells_of(name), results.manifest.sweeps[name].runs
    summaries = [results.summary(cell, runs) for cell in cells]
    variables = {key: one for summary in summaries for key, one in summary.variables.items()}
    ours = {*SETTLING, *SHARES, *(key for key, one in INDICATORS.items() if not one.location)}
    shown, chosen = results.shown(cells, runs), results.manifest.indicators
    own = [key for key in shown if key not in ours]
    first = "share_v" if any(summary.formations for summary in summaries) else "line_share"
    differing = varying([cell.setup for cell in cells])
    keys = [first, *own] if first in variables else [*own, *(key for key in shown if key in chosen)]
    for key in list(dict.fromkeys(keys))[:_MOST_NUMBERS]:
        known = [(summary.mean(key), cell) for summary, cell in zip(summaries, cells, strict=True)]
        known = sorted((pair for pair in known if pair[0].runs), key=lambda pair: pair[0].mean)
        if not known:
            continue
        (low, _), (high, highest), spec = known[0], known[-1], variables[key].format
        of_vs = "runs that end as a V" if cells[0].window == 1 else "frames that are a V"
        title = f"The share of {of_vs}" if key == "share_v" else variables[key].label
        if low.mean == high.mean:
            whose = "in every cell" if len(known) > 1 else _where(highest, differing)
            yield f"{title} is {with_interval(high, spec)} {whose}".strip() + "."
            continue
        ends = (
            f"{with_interval(mean, spec)} {_where(cell, differing)}"
            for mean, cell in (known[0], known[-1])
        )
        doubt = " Those intervals overlap." if low.high >= high.low else ""
        yield f"{title} ranges from {', to '.join(ends)}.{doubt}"


def _where(cell: Cell, names: list[str]) -> str:
    words = ", ".join(setting(cell.setup, name) for name in names if name in cell.parameters)
    return words and f"with {words}"
