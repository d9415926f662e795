"""A study and a cell, as the browser lists them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from flocktui.engine.core.labels import run_title, setup_label
from flocktui.engine.core.run import Run
from flocktui.engine.core.setup import Setup
from flocktui.engine.indicators.summary import Summary, Values
from flocktui.engine.store.cells import StoredCell
from flocktui.engine.store.manifest import Sweep
from flocktui.engine.store.netcdf import UnreadableError

from .findings import Finding

Problem = tuple[Path, str]


@dataclass(eq=False)
class CellEntry:
    """A cell, or a run file that belongs to no study."""

    stored: StoredCell
    runs: list[range]
    """The numbers of the runs whose values can be read."""
    read: Callable[[], Values]
    problems: list[Problem] = field(default_factory=list)
    remark: str = ""
    summary: Summary = field(default_factory=Values({}, {}).summary)
    title: str = ""
    """The name of its candidate or its part, in the tab of an analysis."""
    beside: "CellEntry | None" = None
    """The real flight beside which its runs play."""
    finding: Finding | None = None
    """What the analysis found, that goes with this row of its tab."""

    @property
    def setup(self) -> Setup:
        return self.stored.cell.setup

    @property
    def seed(self) -> int:
        return self.stored.cell.seed

    @property
    def label(self) -> str:
        return f"{self.title}: {setup_label(self.setup)}" if self.title else setup_label(self.setup)

    @property
    def place(self) -> str:
        """Its name in the breadcrumbs, with which the titles of its runs begin."""
        if self.title or self.setup.design:
            return self.title or self.label
        return run_title(self.setup, self.seed, 0).removesuffix("  run 0")

    @property
    def count(self) -> int:
        return sum(map(len, self.runs))

    def holds(self, run: int) -> bool:
        return any(run in runs for runs in self.runs)

    def name_of(self, number: int) -> str:
        """A run's name, such as "run 3", or in a design "point 12"."""
        design = self.setup.design
        if design is None:
            return f"run {number}"
        if design.method == "round":  # only its files know which points it kept
            return "a run"
        point, run = divmod(number, design.runs)
        return f"point {point} run {run}" if design.runs > 1 else f"point {point}"

    def stills(self, numbers: list[int]) -> list[Run]:
        """The numbered runs, each with only its representative frame."""
        stored = replace(self.stored)  # a copy with its own reader, as several threads call this
        if self.setup.window == "all" and not self.setup.design:
            return [run.at_frame(run.representative_frame) for run in map(stored.run, numbers)]
        return list(map(stored.final_state, numbers))

    def run(self, number: int) -> Run:
        return replace(self.stored).run(number)

    def bird_values(self, number: int) -> Values:
        """A run's stored indicators of each bird and pair, if its measure file can be read."""
        file = self.stored.cell.file_of(number)
        with suppress(UnreadableError):
            values, row = self.stored.values([file], with_arrays=True), file.runs.index(number)
            arrays = {
                name: column[row] for name, column in values.columns.items() if column.ndim > 1
            }
            return Values(arrays, {name: values.variables[name] for name in arrays})
        return Values({}, {})


@dataclass
class StudyEntry:
    name: str
    folder: Path
    cells: list[CellEntry] = field(default_factory=list)
    sweeps: dict[str, Sweep] = field(default_factory=dict)
    planned_runs: int = 0
    """The number of runs planned, if the workflow has not finished. Otherwise 0."""
    modified: float = 0
    answer: list[str] = field(default_factory=list)
    """What the analysis found, if this is the tab of one."""
    indicators: Sequence[str] = ()
    """Those that a search or a sensitivity analysis is about."""
    is_study: bool = True
    """Whether this is a study, and not run files that belong to none."""
