"""What a report is made of: parts, with their sections, chapters and figures."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..store.analysis_files import LabelledArrays
from ..store.manifest import CHAPTERS, Cell
from ..store.results import Results
from .table import ReportTable


class PanelGrid(NamedTuple):
    """Panels that are drawn together in the report, and each by itself on request."""

    panels: Mapping[str, Callable[[Axes], None]]
    columns: int = 3
    row_height: float = 1.95
    remarks: tuple[str, ...] = ()
    """Notes for the caption that arise while drawing, such as why a panel is left out."""
    most: int | None = None
    """How many of the panels the report shows, if not all."""


class FigureSpec(NamedTuple):
    file: str
    title: str
    caption: str
    draw: Callable[[Results], Figure | PanelGrid]
    cells: Sequence[Cell] = ()
    """All that it is drawn from. `draw` sees no others, so it is redrawn only when these change."""
    sweep: str = ""
    """In place of `cells`, a sweep with all of its own."""
    runs_indicators: bool = False
    """Whether it has a panel for each indicator that it measures itself, a user's too."""
    settings: str = ""
    """Whatever else decides it, such as the settings of its analysis."""


class AnswerFigure(NamedTuple):
    """A figure that is drawn from an analysis's dataset alone."""

    title: str
    caption: str
    draw: Callable[[], Figure | PanelGrid]


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    template: str
    """The name of a file in any folder of templates."""
    pictures: list[FigureSpec] = field(default_factory=list)
    context: Mapping[str, Any] = field(default_factory=dict)


class Outline(NamedTuple):
    """What a part is about, and its figures. Unlike its section, this takes no tests to know."""

    pictures: Sequence[FigureSpec] = ()
    """The figures of its chapters."""
    opening: FigureSpec | None = None
    question: str = ""
    """The report's title, set if the study is about this part. The part then comes first."""


@dataclass(frozen=True)
class ReportSection:
    """What one part puts on the page."""

    chapters: list[Chapter] = field(default_factory=list)
    tables: dict[str, ReportTable] = field(default_factory=dict)
    answer: Sequence[str | ReportTable] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)
    """The attributes of its dataset, such as its answer in words."""


def figure_file(name: str) -> str:
    return f"figures/{name}.svg"


class ReportPart(ABC):
    """A part of a report: the runs that it needs, their dataset, and its section of the page."""

    name: str
    """The part's name. Its dataset is stored as analyses/<name>.nc."""
    indicators: ClassVar[tuple[str, ...]] = ()
    """The indicators that it needs. In a study that lacks any of them, the part is left out."""

    def __init__(self, results: Results) -> None:
        self.results = results

    @classmethod
    def of_study(cls, results: Results) -> list[Self]:
        """The parts of this kind that a study may have. Most kinds have just one."""
        return [cls(results)]

    @abstractmethod
    def cells(self) -> list[Cell]:
        """The study's cells that it is about. If there are none, it is left out."""

    @abstractmethod
    def dataset(self) -> LabelledArrays | None:
        """Its findings as labelled arrays, or None if it adds nothing to the study's own files."""

    @abstractmethod
    def outline(self) -> Outline: ...

    @abstractmethod
    def section(self) -> ReportSection: ...

    @property
    def applies(self) -> bool:
        manifest = self.results.manifest
        is_wanted = self.name in manifest.chapters or self.name not in CHAPTERS
        return (
            is_wanted and bool(self.cells()) and set(self.indicators) <= manifest.indicators.keys()
        )
