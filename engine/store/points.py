"""Reads one point of a design as if it were a cell of its own, and finds runs by their points."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..core.design import POINT, POINT_SEED
from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.setup import Setup
from ..core.units import in_unit
from ..indicators.summary import Values
from ..support.arrays import Columns, Flags, Ints
from ..support.inputs import InputError, invalid_value_message, parse_float, parse_int
from . import layout
from .cells import StoredCell
from .manifest import Cell, RunFile
from .run_files import Header


@dataclass(eq=False)
class StoredPoint(StoredCell):
    """The runs of one point, numbered from 0, with that point's parameters and seed."""

    whole: StoredCell = field(kw_only=True)
    rows: range = field(kw_only=True)

    @classmethod
    def find(cls, whole: StoredCell, wanted: Mapping[str, Any]) -> Self:
        """The one point that has these values, which `point_conditions` gives."""
        assert whole.cell.design
        each = whole.cell.design.runs
        if wanted.keys() == {POINT} and whole.cell.design.method != "round":  # no file is searched
            first = each * _point_number(wanted[POINT], whole.cell.runs // each)
            rows = range(first, first + each)
        else:
            points = whole.values().points
            fitting = np.flatnonzero(matching_runs(points, wanted))
            if not len(fitting):
                raise InputError("no point has these parameters. flocktui.table lists them all.")
            if (count := len(np.unique(points[POINT][fitting]))) > 1:
                raise InputError(f"{count:,} points have these parameters. Say which, with point.")
            rows = range(fitting[0], fitting[-1] + 1)
        run = whole.final_state(rows[0])
        numbers = {"first": run.number, "last": run.number + len(rows) - 1, "frames": 0}
        cell = Cell.of(
            run.setup, run.seed, [whole.cell.file_of(rows[0]).model_copy(update=numbers)]
        )
        return cls(whole.folder, cell, whole=whole, rows=rows)

    def header(self, file: RunFile) -> Header:
        header, setup = self.whole.header(self.whole.cell.file_of(self.rows[0])), self.cell.setup
        attributes = {key: text for key, text in header.attributes.items() if key != "design"}
        attributes |= setup.attributes() | {"seed": self.cell.seed}
        return Header(setup, self.cell.seed, file.runs, header.version, attributes)

    def run(self, number: int, names: Sequence[str] | None = None) -> Run:
        return self.whole.run(self.rows[self.cell.file_of(number).runs.index(number)])

    def final_states(self, files: list[RunFile]) -> FinalStates:
        return FinalStates.of(list(map(self.whole.final_state, self.rows)))

    def values(
        self,
        files: list[RunFile] | None = None,
        *,
        with_arrays: bool = False,
        with_shares: bool = False,
    ) -> Values:
        rows, birds = self.rows, slice(self.cell.setup.birds)
        files = [
            file
            for file in self.whole.cell.files
            if file.first < rows.stop and rows.start <= file.last
        ]
        values = self.whole.values(files, with_arrays=with_arrays, with_shares=with_shares)
        values = values.select(range(files[0].first, files[-1].last + 1), rows)
        columns = {
            name: column[(slice(None), *[birds] * (column.ndim - 1))]
            for name, column in values.columns.items()
        }
        return replace(values, columns=columns, points={})


def as_stored(setup: Setup, name: str, typed: Any) -> Any:
    """A length that is typed with its unit as the number that this cell would have, if it can."""
    with suppress(InputError, KeyError):
        return in_unit(name, typed, setup.describe(name).unit, setup.wingspan)
    return typed


def point_conditions(cell: Cell, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """The `wanted` values that pick among a design's points, by their columns' names."""
    if cell.design is None:
        return {}
    conditions = {
        name: as_stored(cell.setup, name, typed)
        for name, typed in wanted.items()
        if name in (POINT, *cell.design.varied) and not isinstance(typed, Mapping)
    }
    is_point_seed = str(wanted.get("seed", cell.seed)) != str(cell.seed)
    return conditions | ({POINT_SEED: wanted["seed"]} if is_point_seed else {})


def matching_runs(points: Columns, conditions: Mapping[str, Any]) -> Flags:
    fits = np.ones(len(points[POINT]), bool)
    for name, typed in conditions.items():
        try:
            if points[name].dtype.kind == "i":
                fits &= points[name] == parse_int(typed)
            else:
                fits &= np.isclose(points[name], parse_float(typed), rtol=1e-12, atol=0)
        except ValueError:
            raise InputError(
                invalid_value_message(name, typed, "a value that a point has")
            ) from None
    return fits


def _point_number(typed: object, count: int) -> int:
    try:
        if 0 <= (point := parse_int(typed)) < count:
            return point
    except ValueError:
        pass
    raise InputError(invalid_value_message(POINT, typed, f"from 0 to {count - 1}"))


def runs_stored_elsewhere(
    folder: Path, cell: Cell, file: RunFile
) -> Iterator[tuple[Path, Ints, Ints]]:
    """Files that hold some of a missing file's runs, as their study had other `runs` a point.

    Each comes with the rows of those runs in this cell, and their rows in that file's cell.
    """
    if cell.design is None:
        return
    rows, place = np.array(file.runs), (folder / file.path).parent
    points, runs = np.divmod(rows, cell.design.runs)
    is_lacking = np.ones(len(rows), bool)
    for name in layout.run_files_in(place):
        each, held = int(name["each"] or 0), layout.runs_in(name)
        theirs = points * each + runs
        is_there = is_lacking & (runs < each) & (held.start <= theirs) & (theirs < held.stop)
        if each != cell.design.runs and is_there.any():
            is_lacking &= ~is_there
            yield place / name[0], rows[is_there], theirs[is_there]
