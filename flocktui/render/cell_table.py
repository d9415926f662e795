"""The columns and the gallery that the first screen shows for a study's cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flocktui.engine.core.labels import value_text, varying
from flocktui.engine.core.variables import Variables, merge_variables
from flocktui.engine.indicators.kernels.shapes import SHARES
from flocktui.engine.support.arrays import Array

from ..data.entries import CellEntry
from ..data.replay import Replay
from ..data.run_lists import parameter_columns
from .text import printable, short_name, value_words

_SAME = "·"
_LONG = 8


class Listing(NamedTuple):
    header: str
    values: Array
    """The column's sort keys."""
    texts: list[str]


def identities(cells: Sequence[CellEntry], width: int) -> list[Listing]:
    """Columns for the model and each parameter that varies, abbreviated if `width` is tight."""
    setups, values = [cell.setup for cell in cells], parameter_columns(cells).columns
    names = [name for name in varying(setups) if name != "model"] or ["birds"]
    is_narrow = sum(len(name) + 2 for name in names) > width // 2
    suffixes = [name.rpartition("_")[2] for name in names]

    def text(cell: CellEntry, name: str) -> str:
        if name not in cell.setup.parameters:
            return "-"
        words = value_text(cell.setup.parameters[name])
        is_default = cell.setup.parameters[name] == cell.setup.describe(name).default
        return _SAME if is_narrow and is_default and len(words) > _LONG else printable(words)

    listings = [
        Listing("model", np.arange(len(cells)), [printable(setup.model) for setup in setups])
    ]
    if cells[0].title:
        titles = [printable(cell.title) for cell in cells]
        return [Listing("part", np.arange(len(cells)), titles), *listings]
    for name, suffix in zip(names, suffixes, strict=True):
        header = suffix if is_narrow and suffixes.count(suffix) == 1 else name
        listings.append(
            Listing(printable(header), values[name], [text(cell, name) for cell in cells])
        )
    if not all(cell.stored.is_in_study for cell in cells):
        files = [printable(cell.stored.path.name) for cell in cells]
        listings.append(Listing("file", np.array(files), files))
    return listings


def shown_variables(cells: Sequence[CellEntry]) -> Variables:
    """The variables to show, in order.

    The share of Vs is first, then the variables that all the cells have, then the rest, and last
    the shares of the other formations.
    """
    variables = merge_variables(cell.summary.variables for cell in cells)
    shown = [set(cell.summary.shown) for cell in cells if cell.count]
    names = [name for name in variables if any(name in of_cell for of_cell in shown)]

    def rank(name: str) -> tuple[bool, bool, bool]:
        return (
            name != "share_v",
            name in SHARES,
            any(not cell.summary.moments.get(name, (0,))[0] for cell in cells if cell.count),
        )

    return {name: variables[name] for name in sorted(names, key=rank)}


def means(cells: Sequence[CellEntry]) -> list[Listing]:
    counts = np.array([cell.count for cell in cells])
    listings, variables = [Listing("runs", counts, list(map(str, counts)))], shown_variables(cells)
    for name, variable in variables.items():
        values = np.array([cell.summary.average(name) for cell in cells])
        is_share = any(getattr(cell.summary.moments.get(name), "is_share", False) for cell in cells)
        variable = variable._replace(format=".0%") if is_share else variable
        texts = [value_words(mean, variable, mean=True) for mean in values]
        listings.append(Listing(short_name(name, variables), values, texts))
    return listings


def typical_final_states(cell: CellEntry, room: int) -> list[tuple[str, Replay]]:
    """Up to `room` titled runs: the first of each of the commonest formations, then other runs."""
    numbers = [run for runs in cell.runs for run in runs]
    counts = cell.summary.formations
    named = cell.read().columns.get("formation", np.full(len(numbers), ""))
    rows = [int((named == name).argmax()) for name, _ in counts.most_common(room)]
    rows += [row for row in range(min(len(numbers), 2 * room)) if row not in rows][
        : room - len(rows)
    ]
    titles = [
        f"{named[row]} {_share(counts[named[row]] / counts.total())}, {cell.name_of(numbers[row])}"
        if named[row]
        else cell.name_of(numbers[row])
        for row in rows
    ]
    return list(zip(titles, map(Replay, cell.stills([numbers[row] for row in rows])), strict=True))


def _share(share: float) -> str:
    return "<1%" if share < 0.01 else f"{share:.0%}"
