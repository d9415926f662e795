"""The table of fixes that each step of reading works on, and the notes of what the steps did."""

from dataclasses import dataclass, field

import pandas as pd

from ..support.arrays import Flags
from ..support.inputs import InputError
from .sources import Source
from .times import TimeOrigin

_FEW_FLAWS = 0.01  # as a share of the fixes


@dataclass
class Fixes:
    """The fixes, as a table with the columns source, row, bird, time, marked, and some axes."""

    sources: list[Source]
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    headers: dict[str, str] = field(default_factory=dict)
    """The column that each role was read from."""
    has_clock_times: bool = False
    are_whole_seconds: bool = False
    """Whether the times are whole seconds. If so, `rate` says how many fixes share each."""
    per_second: float = 1
    """How many units of the table's times make a second, until they are converted."""
    first_time: float = 0
    """The time of the first fix, as it was read. A `period` in seconds counts from there."""
    time_zero: float = 0
    """The time, as it was read, of the first fix that is kept, once times count from that."""
    origin: TimeOrigin | None = None
    middle: tuple[float, float] | None = None
    """The longitude and latitude of x = y = 0, if the positions are projected from degrees."""
    has_unit: bool = False
    """Whether the tracks or the user say what unit x and y are in."""
    notes: list[str] = field(default_factory=list)

    def where(self, label: object) -> str:
        source = self.sources[self.table.source[label]]
        return f"{source.label}: {source.row_word} {self.table.row[label]}"

    def are_few(self, flawed: pd.Series | Flags) -> bool:
        """Whether so few rows have a flaw that it is an accident, and no way of writing them."""
        rows = self.table[flawed].drop_duplicates(["source", "row"])
        return len(rows) <= max(1, _FEW_FLAWS * len(self.table))

    def leave_out(self, unwanted: pd.Series | Flags, why: str) -> None:
        if count := int(unwanted.sum()):
            first = self.table.index[unwanted].min()
            source = self.sources[self.table.source[first]]
            place = f"{source.row_word} {self.table.row[first]} of {source.name}"
            what = f"1 fix, on {place}" if count == 1 else f"{count:,} fixes, the first on {place}"
            self.notes.append(f"Left out {what}: {why}.")
            self.table = self.table[~unwanted]
        if self.table.empty:
            raise InputError(f"No fix is left. {' '.join(self.notes)}")


def first_few(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
