"""Compares a study's large and small birds with the thesis's claims, means and figures."""

from functools import cached_property

from ...core.wording import with_interval
from ...report.contents import Chapter, FigureSpec, Outline, ReportPart, ReportSection
from ...report.figures.final_states import typical
from ...report.tables import parameters
from ...store.analysis_files import LabelledArrays
from ...store.manifest import Cell
from ...store.results import Results
from .. import verdicts
from ..cells import grid, large, small, variable_of
from .claims import THESIS_CLAIMS
from .field import NEEDS, angle_words, field_table
from .figures import pictures
from .published import (
    FIVE_INDICATORS,
    GAP_RULES,
    Comparison,
    agreement,
    comparisons,
    published_table,
)

_CHAPTERS = (
    ("energy", "Formations and energy", "energy.html"),
    ("rules", "The rules", "rules.html"),
    ("large", "Large birds", "figures.html"),
    ("small", "Small birds", "figures.html"),
)
_PARAMETER_TABLES = {"large": "4.1", "small": "6.1"}


class Thesis(ReportPart):
    name = "thesis"
    indicators = (
        *FIVE_INDICATORS[1:],
        "formation",
        "compactness",
        "drag_saving",
        "line_share",
        "opening_angle",
        "tip_spacing",
        "depth",
    )

    def cells(self) -> list[Cell]:
        return [
            cell for cell in self.results.manifest.fixed if cell.setup.model in _PARAMETER_TABLES
        ]

    @cached_property
    def _findings(self) -> list[verdicts.Finding]:
        return THESIS_CLAIMS.tested(self.results)

    def dataset(self) -> LabelledArrays | None:
        return verdicts.claims_dataset(self._findings)

    @property
    def _is_thesis(self) -> bool:
        return all(map(self.results.find_exactly, grid("large")))

    @cached_property
    def _has_claims(self) -> bool:
        return self._is_thesis or any(finding.checks for finding in self._findings)

    def outline(self) -> Outline:
        results = self.results
        chapters = ["claims"] * self._has_claims + [chapter for chapter, *_ in _CHAPTERS]
        figures = [picture for chapter in chapters for picture in pictures(results, chapter)]
        if not self._is_thesis:
            return Outline(figures)
        cells = list(filter(None, map(results.find_exactly, (large(), large(25, 170), small()))))
        caption = (
            "25 birds that started at random and followed the three rules of Andre Nathan's 2007 "
            "thesis. Each is the lowest-numbered run of its cell's commonest formation. Leaders "
            "are orange."
        )
        opening = FigureSpec("endings", "Typical endings", caption, typical, cells)
        return Outline(figures, opening, "Do three local rules make birds fly in a V?")

    def section(self) -> ReportSection:
        results = self.results
        findings, compared = self._findings, comparisons(results)
        chapters, tables = [], {}
        if self._has_claims:
            context = {"findings": findings, "verdicts": verdicts}
            chapters.append(
                Chapter(
                    "claims",
                    "The thesis's claims",
                    "claims.html",
                    pictures(results, "claims"),
                    context,
                )
            )
            tables["claims"] = verdicts.claims_table(findings)
        if compared:
            variables = {name: variable_of(name) for name in FIVE_INDICATORS}
            about = {"comparisons": compared, "variables": variables}
            chapters.append(
                Chapter("published", "Published means", "published.html", context=about)
            )
            tables["published"] = published_table(compared)
        if results.find(NEEDS):
            tables["field"] = field_table(results)
            beside = {"words": angle_words(results), "table": tables["field"]}
            chapters.append(Chapter("field", "Beside real birds", "field.html", context=beside))
        for chapter, title, template in _CHAPTERS:
            if figures := pictures(results, chapter):
                chapters.append(Chapter(chapter, title, template, figures))
        for model, number in _PARAMETER_TABLES.items():
            if model in results.manifest.models and pictures(results, model):
                title = f"Table {number}: parameters of {model} birds"
                tables[f"table-{number}"] = parameters(results, model)._replace(title=title)
        if not self._is_thesis:
            return ReportSection(chapters, tables)
        answer = [
            f"{_answer(results)} {angle_words(results)}",
            _means(compared),
            f"Of the thesis's {verdicts.tally(findings)}",
        ]
        return ReportSection(chapters, tables, answer)


def _answer(results: Results) -> str:
    wide, narrow = (results.summary(results.cell(large(25, angle))) for angle in (180, 170))
    arms = sum(wide.formations[name] for name in ("j", "echelon")) / wide.formations.total()
    return (
        f"Of {wide.formations.total():,} runs of 25 large birds that see everything ahead (180°), "
        f"{with_interval(wide.mean('share_v'), '.0%')} end as a V, and another {arms:.0%} as a J "
        f"or an echelon. When they see 170°, {with_interval(narrow.mean('share_v'), '.1%')} end as "
        "a V."
    )


def _means(compared: list[Comparison]) -> str:
    rules = [
        rule
        for rule in GAP_RULES
        if any(row.rule == rule and not row.is_by_construction for row in compared)
    ]
    counts = "; ".join(agreement(compared, rule) for rule in rules)
    return f"Of the published means that the rules do not fix: {counts}."
