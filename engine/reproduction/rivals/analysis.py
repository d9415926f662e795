"""Compares a study's cells of the rival models with the thesis's claims about them."""

from functools import cached_property, partial

import xarray as xr

from ...indicators.by_chance import random_line_share
from ...indicators.field_savings import DRAG_CAVEAT
from ...report.analysis import Analysis
from ...report.contents import Chapter, Illustration, ReportSection
from ...report.figures.final_states import typical_of
from ...report.wording import cell_name
from ...store.manifest import Cell
from .. import verdicts
from ..cells import RIVALS, large, rival
from . import figures
from .claims import RIVAL_CLAIMS

_STRIP = "Run 0 of each model at equal intervals. Wings are to scale, and a tail shows the heading."
_FIGURES = (
    (list(map(rival, RIVALS)), Illustration(
        "rivals", "The models compared",
        f"At their default settings, with 95% intervals. {DRAG_CAVEAT}", figures.comparison)),
    ([rival("reynolds")], Illustration(
        "figure-2.5", "Figure 2.5",
        "The largest flock at the end of Reynolds's first three runs, turned to fly upward.",
        figures.school)),
    *(
        ([rival("reynolds", start), rival("fuzzy", start)], Illustration(
            f"figure-{number}", f"Figure {number}", f"From {words}. {_STRIP}",
            partial(figures.strips, start)))
        for number, start, words in (
            ("2.6", "random", "random positions"),
            ("2.7", "circle", "a circle"),
            ("2.8", "line", "a line"),
        )
    ),
)  # fmt: skip


class Rivals(Analysis):
    name = "rivals"
    indicators = ("formation", "line_share", "drag_saving", "polarization", "flocks")

    def cells(self) -> list[Cell]:
        return [cell for cell in self.results.manifest.simulated if cell.setup.model in RIVALS]

    @cached_property
    def _findings(self) -> list[verdicts.Finding]:
        return [finding for finding in RIVAL_CLAIMS.tested(self.results) if finding.checks]

    def dataset(self) -> xr.Dataset | None:
        return verdicts.claims_dataset(self._findings)

    def section(self) -> ReportSection:
        results = self.results
        pictures = [picture for needs, picture in _FIGURES if all(map(results.find, needs))]
        findings = self._findings
        if not (pictures or findings):
            return ReportSection()
        context = {"findings": findings, "verdicts": verdicts}
        chapters = [Chapter("rivals", "Rival models", "rivals.html", pictures, context)]
        tables = {"rival-claims": verdicts.claims_table(findings)} if findings else {}
        cells = list(filter(None, map(results.find_exactly, (large(), *map(rival, RIVALS)))))
        if len(cells) <= len(RIVALS) or not findings:
            return ReportSection(chapters, tables)

        def share(cell: Cell) -> float:
            return results.summary(cell).mean("line_share").mean

        best = max(
            (
                cell
                for cell in results.manifest.simulated
                if cell.setup.model in RIVALS and cell.parameters["start"] == "random"
            ),
            key=share,
        )
        answer = [
            "In flocks of 25, at default settings, the share of birds in lines is "
            + ", ".join(f"{share(cell):.2f} for {cell.setup.model}" for cell in cells)
            + f", and {random_line_share(cells[0].setup).mean:.2f} for random positions. "
            "The rivals' "
            "best from a random start, of the settings tried, is "
            f"{share(best):.2f}: {cell_name(best.setup)}.",
            f"Of the thesis's {verdicts.tally(findings)}",
        ]
        caption = "How 25 birds end under the thesis's rules, and in run 0 of two rivals."
        opening = Illustration(
            "endings", "Endings", caption, partial(typical_of, [cells[0], *cells[2:]])
        )
        return ReportSection(
            chapters, tables, "Do the earlier models make birds fly in lines?", answer, opening
        )
