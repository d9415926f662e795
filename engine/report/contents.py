"""The parts of a report: sections, chapters and figures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..store.manifest import Cell
from ..store.results import Results
from .table import ReportTable


class Sheet(NamedTuple):
    """Panels that are drawn together in the report, and each by itself on request."""

    panels: Mapping[str, Callable[[Axes], None]]
    columns: int = 3
    row_height: float = 1.95
    remarks: tuple[str, ...] = ()
    """Notes for the caption that arise while drawing, such as why a panel is left out."""
    most: int | None = None
    """How many of the panels the report shows, if not all."""


class Illustration(NamedTuple):
    file: str
    title: str
    caption: str
    draw: Callable[[Results], Figure | Sheet]
    cells: Sequence[Cell] = ()
    """All that it is drawn from. `draw` sees no others, so it is redrawn only when these change."""
    sweep: str = ""
    """In place of `cells`, a sweep with all of its own."""
    runs_indicators: bool = False
    """Whether it has a panel for each indicator that it measures itself, a user's too."""
    settings: str = ""
    """Whatever else decides it, such as the question of its analysis."""


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    template: str
    """The name of a file in any folder of templates."""
    pictures: list[Illustration] = field(default_factory=list)
    context: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ReportSection:
    """An analysis's part of the report."""

    chapters: list[Chapter] = field(default_factory=list)
    tables: dict[str, ReportTable] = field(default_factory=dict)
    question: str = ""
    """The report's title, set if the study is about this analysis. The section then comes first."""
    answer: Sequence[str | ReportTable] = ()
    opening: Illustration | None = None
    findings: Sequence[str] = ()
    """The whole answer in words. It is stored with the dataset, for the terminal to show."""


def figure_file(name: str) -> str:
    return f"figures/{name}.svg"
