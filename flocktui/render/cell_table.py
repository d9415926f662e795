"""The columns and the gallery that the first screen shows for a study's cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flocktui.engine.core.labels import value_text, varying
from flocktui.engine.core.variables import Variables, merge_variables
from flocktui.engine.indicators.kernels.shapes import SHARES
from flocktui.engine.support.arrays import Array

from ..data.common_units import in_wingspans
from ..data.entries import CellEntry
from ..data.findings import Candidate, Indices, Optimum
from ..data.replay import Replay
from ..data.run_lists import parameter_columns
from .meanings import meaning
from .text import printable, short_name, short_unit, value_words, with_short_unit

_SAME = "·"
_LONG = 8
_ROWS: dict[type, tuple[str, str]] = {
    Candidate: ("candidate", "a rule that was fitted. Enter lists its accepted runs"),
    Indices: ("indicator", "what is explained. Every row has the same runs"),
    Optimum: ("part", "a set of this analysis's runs"),
}
_VERDICTS = {
    "probability": "that this candidate is the one, if one of these is",
    "adequacy": "the share of its own runs that it fits worse. Low rules it out",
    "verdict": "whether it can explain the birds",
}


class Listing(NamedTuple):
    header: str
    values: Array
    """The column's sort keys."""
    texts: list[str]
    unit: str = ""
    meaning: str = ""
    left: bool = False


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

    rows, models = np.arange(len(cells)), [printable(setup.model) for setup in setups]
    listings = [
        Listing("model", rows, models, meaning="model: the rules that the birds follow", left=True)
    ]
    if cells[0].title:
        header, about = _ROWS.get(type(cells[0].finding), _ROWS[Optimum])
        titles = [printable(cell.title) for cell in cells]
        return [
            Listing(header, rows, titles, "", f"{header}: {about}", left=True),
            *_verdicts(cells),
            *listings,
        ]
    for name, suffix in zip(names, suffixes, strict=True):
        header = suffix if is_narrow and suffixes.count(suffix) == 1 else name
        units = [
            setup.describe(name).unit if name in setup.parameters else None for setup in setups
        ]
        texts, unit = with_units([text(cell, name) for cell in cells], units)
        described = next(setup.describe(name) for setup in setups if name in setup.parameters)
        words = f"{name}: {described.meaning}{f' ({unit})' if unit else ''}"
        listings.append(Listing(printable(header), values[name], texts, short_unit(unit), words))
    if not all(cell.stored.is_in_study for cell in cells):
        files = [printable(cell.stored.path.name) for cell in cells]
        listings.append(
            Listing("file", np.array(files), files, meaning="file: the run file's name")
        )
    return listings


def with_units(texts: list[str], units: Sequence[str | None]) -> tuple[list[str], str]:
    """A column's texts and its unit. If the rows differ in their units, each text has its own."""
    known = {unit for unit in units if unit is not None}
    if len(known) <= 1:
        return texts, next(iter(known), "")
    pairs = zip(texts, units, strict=True)
    return [
        text if text == _SAME else with_short_unit(text, unit or "") for text, unit in pairs
    ], ""


def _verdicts(cells: Sequence[CellEntry]) -> list[Listing]:
    """The columns of a fit's candidates."""
    found = [cell.finding for cell in cells if isinstance(cell.finding, Candidate)]
    listings = []
    for header, about in _VERDICTS.items() if found else ():
        values = np.array([getattr(candidate, header) for candidate in found])
        is_text = header == "verdict"
        texts = [_verdict_text(value) if is_text else _share_text(value) for value in values]
        listings.append(Listing(header, values, texts, "", f"{header}: {about}", left=is_text))
    return listings


def _verdict_text(verdict: str) -> str:
    """A bare yes would read as the winner, though several candidates may have one."""
    word, comma, doubt = printable(verdict).partition(",")
    return {"yes": "can explain", "no": "cannot"}.get(word, word) + comma + doubt


def _share_text(share: float) -> str:
    """A share of a sample, which cannot tell one that is small from 0."""
    if np.isnan(share):
        return "-"
    return "<0.01" if share < 0.01 else ">0.99" if share > 0.99 else f"{share:.2f}"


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


def means(cells: Sequence[CellEntry], first: Sequence[str]) -> list[Listing]:
    """The columns of counts and means, with the indicators named in `first` before the others."""
    counts = np.array([cell.count for cell in cells])
    listings = [
        Listing("runs", counts, list(map(str, counts)), meaning="runs: how many are stored")
    ]
    variables = shown_variables(cells)
    for name in sorted(variables, key=lambda name: name not in first):
        variable = variables[name]
        is_share = any(getattr(cell.summary.moments.get(name), "is_share", False) for cell in cells)
        values, texts, units = [], [], []
        for cell in cells:
            its, size = cell.summary.variables.get(name, variable), 1.0
            if variable.has_mixed_units:
                its, size = in_wingspans(its, cell.setup)
            values.append(cell.summary.average(name) / size)
            texts.append(
                value_words(values[-1], its._replace(format=".0%") if is_share else its, mean=True)
            )
            units.append(None if np.isnan(values[-1]) else its.unit)
        texts, unit = with_units(texts, units)
        about = meaning(name, variable._replace(unit=unit or variable.unit))
        listings.append(
            Listing(short_name(name, variables), np.array(values), texts, short_unit(unit), about)
        )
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
