"""Which columns of a long or wide table are used, and how its rows become fixes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from ..support.inputs import InputError
from .columns import (
    AXES,
    Chosen,
    columns_hint,
    find_columns,
    listing,
    position_roles,
    require_one_column,
)
from .wide import BirdColumns, bird_columns

ROW_ORDER = "the count of rows"
"""Stands in for the header of the times, in a wide table that has none."""


@dataclass(frozen=True)
class Layout:
    headers: Sequence[str]
    shared: dict[str, int]
    """By role, the index of each column that holds for a whole row."""
    birds: BirdColumns = field(default_factory=dict)
    """In a wide table, each bird's own columns."""
    may_hold_times: Sequence[int] = ()
    """If rows count as frames, the unused columns, unless the user said that none holds times."""

    @classmethod
    def of(cls, headers: Sequence[str], chosen: Chosen) -> Self:
        found, birds = find_columns(headers, chosen), bird_columns(headers, chosen)
        roles = ["time", "date"]
        if not birds:
            roles = ["bird", *roles, *position_roles(found, headers, chosen), "z"]
            if not found["time"]:
                raise InputError(
                    f"it has no column of times. {listing(headers)} {columns_hint('time')}"
                )
        roles += ["visible", "valid"]
        # A satellite receiver's "confidence" is no tracker's score.
        if "lon" not in roles:
            roles.append("confidence")
        for role in roles:
            require_one_column(role, found[role], headers)
        shared = {role: found[role][0] for role in roles if found[role]}
        shared |= {f"outlier {count}": index for count, index in enumerate(found["outlier"], 1)}
        layout = cls(headers, shared, birds)
        if "time" in shared.keys() | chosen.keys():
            return layout
        used = {index for _, index in layout.columns()}
        return cls(headers, shared, birds, sorted(set(range(len(headers))) - used))

    @property
    def fixes_in_a_row(self) -> int:
        return max(1, len(self.birds))

    def columns(self) -> list[tuple[str, int]]:
        """The role and the index of each column that is used."""
        of_birds = [
            (role, index) for bird in self.birds.values() for role, (index, _) in bird.items()
        ]
        return [*self.shared.items(), *of_birds]

    def names(self) -> dict[str, str]:
        """The header of each role's column. In a wide table, that of the first bird's."""
        names = {"time": ROW_ORDER} if "time" not in self.shared else {}
        names |= {role: self.headers[index] for role, index in self.shared.items()}
        for axis in AXES:
            columns = [axes[axis] for axes in self.birds.values() if axis in axes]
            for index, unit in columns:
                names.setdefault(axis, self.headers[index])
                if unit != columns[0][1]:
                    raise InputError(f"{names[axis]} and {self.headers[index]} differ in unit.")
        return names

    def unit_headers(self) -> dict[str, str]:
        """For each axis, a header that names its unit and no bird."""
        wide = {
            axis: f"{axis} {unit}"
            for axes in self.birds.values()
            for axis, (_, unit) in axes.items()
        }
        return {axis: name for axis, name in self.names().items() if axis in AXES} | wide

    def fixes(self, chunks: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """Tables with a row for each fix and a column for each role, indexed as the chunks are."""
        if "time" not in self.shared:
            chunks = self._numbered(chunks)
        for chunk in chunks:
            table = pd.DataFrame({role: chunk[index] for role, index in self.shared.items()})
            if self.birds:
                table = self._stacked(table, chunk)
            yield _without_empty_rows(table, ignored=["bird"] if self.birds else [])

    def _stacked(self, shared: pd.DataFrame, chunk: pd.DataFrame) -> pd.DataFrame:
        shared = shared if "time" in self.shared else shared.assign(time=chunk["frame"])
        rows, birds = np.indices((len(chunk), len(self.birds))).reshape(2, -1)
        table = shared.iloc[rows].assign(bird=pd.Categorical.from_codes(birds, list(self.birds)))
        for axis in (*AXES, "confidence"):
            indices = [axes.get(axis, (-1, ""))[0] for axes in self.birds.values()]
            if max(indices) >= 0:  # a bird without this axis gets an empty column
                table[axis] = chunk.reindex(columns=indices).to_numpy().ravel()
        return table

    def _numbered(self, chunks: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """Number the rows as frames. An empty row between others may or may not be one."""
        frames, empty_line = 0, None
        for chunk in chunks:
            if chunk.index.name == "line":  # in a file, anyone may leave a row empty
                is_filled = (chunk.to_numpy() != "").any(axis=1)
                has_begun = (is_filled.cumsum() > 0) | (frames > 0)
                empty_line = empty_line or next(iter(chunk.index[has_begun & ~is_filled]), None)
                chunk = chunk[is_filled]
                if empty_line and (chunk.index > empty_line).any():
                    raise InputError(
                        f"line {empty_line} is empty, and the rows count as frames. If it is a "
                        "frame with no bird, write NaN in it. If not, delete it."
                    )
            if not frames:
                self._require_no_clock(chunk)
            yield chunk.assign(frame=frames + np.arange(len(chunk)))
            frames += len(chunk)

    def _require_no_clock(self, chunk: pd.DataFrame) -> None:
        """Refuse an unused column that rises unevenly, as times do where rows are missing."""
        for index in self.may_hold_times:
            words = chunk[index].astype(str).str.replace(",", ".")
            steps = pd.to_numeric(words, errors="coerce").diff().iloc[1:]
            is_clock = len(steps) and (steps >= 0).all() and steps.any() and not (steps == 1).all()
            if is_clock or (len(words) and words.str.contains(r"\d:\d\d").all()):
                raise InputError(
                    f"the column {self.headers[index] or index + 1} may hold the times. If so, set "
                    f"columns: {{time: {index + 1}}}. If each row is a frame, set columns: "
                    "{time: none}"
                )


def _without_empty_rows(table: pd.DataFrame, ignored: list[str]) -> pd.DataFrame:
    rows = np.arange(len(table))
    for role in table.columns.difference(ignored):  # after one column, few rows are left to check
        values = table[role].iloc[rows]
        rows = rows[values.isna() | (values == "")]
    return table.iloc[np.delete(np.arange(len(table)), rows)] if len(rows) else table
