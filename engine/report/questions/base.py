"""What the sections for a study's `analyses` have in common."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Self

from matplotlib.figure import Figure

from ...core.labels import distinguishing_parameters
from ...core.setup import Setup
from ...core.variables import Variable, default_title
from ...core.wording import rounded
from ...store.analysis_files import LabelledArrays
from ...store.manifest import Cell
from ...store.results import Results
from ...support.inputs import join_with_and
from ..contents import Chapter, FigureSpec, PanelGrid, ReportPart, ReportSection
from ..table import ReportTable


class QuestionAnalysis(ReportPart):
    kinds: ClassVar[tuple[str, ...]]
    """The study's keys that ask for this analysis."""

    def __init__(self, results: Results, name: str) -> None:
        super().__init__(results)
        self.name, self.question = name, results.manifest.analyses[name]

    @classmethod
    def of_study(cls, results: Results) -> list[Self]:
        questions = results.manifest.analyses
        return [cls(results, name) for name, one in questions.items() if one.kind in cls.kinds]

    def cells(self) -> list[Cell]:
        return list(self.results.manifest.parts_of(self.name).values())

    def variable_in(self, cell: Cell, name: str) -> Variable:
        """A result that no run of the cell has still gets a title."""
        return self.results.summary(cell).variables.get(name, Variable(default_title(name)))

    def picture(
        self, kind: str, title: str, caption: str, draw: Callable[[], Figure | PanelGrid]
    ) -> FigureSpec:
        question = self.question
        settings = f"{question.model_dump_json(exclude={'parts'})} {list(question.parts)}"
        return FigureSpec(
            f"{kind}-{self.name}", title, caption, lambda _: draw(), self.cells(), settings=settings
        )

    def section_of(
        self,
        question: str,
        findings: Sequence[str],
        headlines: Sequence[str],
        method: str,
        pictures: list[FigureSpec],
        tables: dict[str, ReportTable],
    ) -> ReportSection:
        """The `headlines` open the report, and the `findings` open the analysis's chapter."""
        is_alone = len(self.results.manifest.analyses) == 1
        context = {"findings": findings, "method": method, "tables": tables, "name": self.name}
        title = question if is_alone else f"{self.name}: {question}"
        return ReportSection(
            [Chapter(f"analysis-{self.name}", title, "question.html", pictures, context)],
            {
                f"{kind}-{self.name}": table._replace(title=f"{self.name}: {table.title}")
                for kind, table in tables.items()
            },
            question if is_alone else self.results.manifest.name,
            headlines if is_alone else [" ".join([f"{self.name}:", *headlines])],
            pictures[0],
            findings,
        )


def fixed_parameters(setup: Setup) -> str:
    """A design's model, and those of its fixed parameters that are not at their defaults."""
    varied = setup.design.varied if setup.design else ()
    names = [name for name in distinguishing_parameters(setup) if name not in varied]
    return ", ".join(
        [setup.title, *(f"{name} = {parameter_text(setup.parameters[name])}" for name in names)]
    )


def design_sentence(setup: Setup) -> str:
    """A design's model, its fixed parameters and its ranges."""
    assert setup.design
    ranges = (f"{key} from {range_text(*ends[:2])}" for key, ends in setup.design.ranges.items())
    return f"The model is {fixed_parameters(setup)}, with {join_with_and(ranges)}."


def with_unit(setup: Setup, parameter: str, text: str) -> str:
    unit = setup.describe(parameter).unit
    return f"{text}{unit}" if unit == "°" else f"{text} {unit}".strip()


def range_text(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys(map(parameter_text, (low, high))))


def parameter_text(value: object) -> str:
    """A parameter's value in a sentence."""
    return re.sub("^-", "−", rounded(value))


def labelled(arrays: Mapping[str, tuple[Sequence[str], Any, str]]) -> LabelledArrays:
    """From each array's dimensions, values and title."""
    return {
        name: (dimensions, values, {"long_name": title})
        for name, (dimensions, values, title) in arrays.items()
    }


def unit_text(variable: Variable) -> str:
    """What follows a value of this variable in a sentence."""
    return {"1": "", "degree": " degrees"}.get(variable.unit, f" {variable.unit}")
