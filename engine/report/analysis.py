"""The one way in which anything gets into a report. workflow/analyses.py lists the analyses."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

from ..store.analysis_files import LabelledArrays
from ..store.manifest import CHAPTERS, Cell
from ..store.results import Results
from .contents import ReportSection


class Analysis(ABC):
    """Says which runs it needs, reduces them to a dataset, and gives its section of the report."""

    name: str
    """Its dataset is stored as analyses/<name>.nc."""
    indicators: ClassVar[tuple[str, ...]] = ()
    """In a study that does not measure all of these, the analysis is left out."""

    def __init__(self, results: Results) -> None:
        self.results = results

    @classmethod
    def of_study(cls, results: Results) -> list[Self]:
        """The analyses of this kind that a study may have. Most kinds have just one."""
        return [cls(results)]

    @abstractmethod
    def cells(self) -> list[Cell]:
        """The study's cells that it is about. If there are none, it is left out."""

    @abstractmethod
    def dataset(self) -> LabelledArrays | None:
        """Its findings as labelled arrays, or None if it adds nothing to the study's own files."""

    @abstractmethod
    def section(self) -> ReportSection: ...

    @property
    def applies(self) -> bool:
        manifest = self.results.manifest
        is_wanted = self.name in manifest.chapters or self.name not in CHAPTERS
        return (
            is_wanted and bool(self.cells()) and set(self.indicators) <= manifest.indicators.keys()
        )
