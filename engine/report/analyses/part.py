"""The part of a report that shows a study's analysis, and the same figures for Python users."""

from __future__ import annotations

import io
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Self

from matplotlib.figure import Figure

from ...analyses.base import THE_BIRDS
from ...analyses.kinds import kind_of, kinds
from ...store import layout
from ...store.analysis_files import LabelledArrays, arrays_of, load_answer
from ...store.manifest import Cell
from ...store.results import Results
from ...support.files import checksum
from ...support.inputs import InputError, invalid_value_message, join_with_or
from ..contents import AnswerFigure, Chapter, FigureSpec, Outline, ReportPart, ReportSection
from ..figures.label_layout import lay_out
from ..figures.render import drawing_of

if TYPE_CHECKING:  # it is slow to import, and only a study with analyses needs it
    import xarray as xr


def plot(answer: xr.Dataset, figure: str | None = None) -> Figure:
    """Draw an analysis's answer, as a study's report does.

    Parameters
    ----------
    answer : xarray.Dataset
        What `fit`, `sensitivity`, `maximize` or `minimize` gave, or a study's analyses/<name>.nc.
    figure : str, optional
        By default, the main one. A fit has "nearest", "estimates", "joint", "matched" and
        "unmatched", a sensitivity analysis "indices" and "missing", and a search "profile".

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and its `savefig` writes it.

    Examples
    --------
    >>> ranges = {"region_depth": (30, 90)}
    >>> answer = flocktui.sensitivity("compactness", birds=5, steps=200, points=32, ranges=ranges)
    >>> flocktui.plot(answer).axes[0].get_xlabel()
    'Share of the variance'
    """
    if getattr(answer, "attrs", {}).get("analysis") not in kinds():
        raise InputError(
            "plot takes the whole dataset that fit, sensitivity, maximize or minimize gives. For "
            "one that an earlier release stored, run its study again."
        )
    try:
        figures = _drawing_module(answer).figures(answer)
        if figure not in (None, *figures):
            wanted = f"one for which this answer has something to draw: {join_with_or(figures)}"
            raise InputError(invalid_value_message("figure", figure, wanted))
        with drawing_of(figures[figure or next(iter(figures))].draw) as drawing:
            lay_out(drawing.figure)
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        raise InputError("plot takes an answer whole, with nothing selected or dropped.") from error
    # A notebook shows a figure by itself only once pyplot is in use.
    vars(drawing.figure)["_repr_png_"] = partial(_png, drawing.figure)
    return drawing.figure


def _png(figure: Figure) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=120)
    return content.getvalue()


def _drawing_module(answer: xr.Dataset) -> ModuleType:
    return import_module(f".{kinds()[answer.analysis]}", __package__)


class AnalysisPart(ReportPart):
    def __init__(self, results: Results, name: str) -> None:
        super().__init__(results)
        self.name, self._analysis = name, results.manifest.analyses[name]
        self._parts = results.manifest.parts_of(name)
        self._flights = {key: results.manifest.flight(key) for key in self._analysis.tracks}

    @classmethod
    def of_study(cls, results: Results) -> list[Self]:
        return [cls(results, name) for name in results.manifest.analyses]

    def cells(self) -> list[Cell]:
        return [*self._parts.values(), *self._flights.values()]

    @cached_property
    def _answer(self) -> xr.Dataset:
        """The dataset that a finished study has stored, or else one that is made from its runs."""
        results, name, stored = self.results, layout.analysis_file(self.name), None
        with suppress(OSError):
            if results.manifest.derived.get(name) == checksum(results.folder / name):
                stored = load_answer(results.folder / name)
        if stored is not None and "analysis" in stored.attrs:  # format 3 has too little to draw
            return stored
        kind = kind_of(self._analysis)
        parts = {part: results.runs(cell) for part, cell in self._parts.items()}
        flights = {key: results.run(cell, 0) for key, cell in self._flights.items()}
        if stored is not None and kind.restore:
            return kind.restore(self._analysis, parts, flights, stored)
        return kind.answer(self._analysis, parts, flights)

    def dataset(self) -> LabelledArrays:
        return arrays_of(self._answer)

    @cached_property
    def _pictures(self) -> list[FigureSpec]:
        figures = _drawing_module(self._answer).figures(self._answer)
        return [self._picture(*entry) for entry in figures.items()]

    @property
    def _question(self) -> str:
        question: str = self._answer.question
        if len(self._flights) == 1:
            return question.replace(THE_BIRDS, next(iter(self._flights)))
        return question

    def outline(self) -> Outline:
        manifest = self.results.manifest
        title = manifest.name if len(manifest.analyses) > 1 else self._question
        return Outline(self._pictures, self._pictures[0], title)

    def section(self) -> ReportSection:
        answer, name = self._answer, self.name
        tables = _drawing_module(answer).tables(answer)
        title, headlines = "The answer in detail", answer.headline.splitlines()
        if len(self.results.manifest.analyses) > 1:
            title, headlines[0] = f"{name}: {self._question}", f"{name}: {headlines[0]}"
        said = answer.headline.splitlines()
        findings = [line for line in answer.answer.splitlines() if line not in said]
        context = {"findings": findings, "method": answer.method, "tables": tables, "name": name}
        return ReportSection(
            [Chapter(f"analysis-{name}", title, "analysis.html", self._pictures, context)],
            {
                f"{kind}-{name}": table._replace(title=f"{name}: {table.title}")
                for kind, table in tables.items()
            },
            headlines,
            answer.attrs,
        )

    def _picture(self, kind: str, figure: AnswerFigure) -> FigureSpec:
        title, caption, draw = figure
        settings = f"{self._analysis.model_dump_json(exclude={'parts'})} {list(self._parts)}"
        return FigureSpec(
            f"{kind}-{self.name}", title, caption, lambda _: draw(), self.cells(), settings=settings
        )
