"""Our means beside those of Nathan and Barbosa (2008).

published_means.csv holds the heights of the bars in that article's Figure 5, with distances in
px. Each bar is 1,000 runs of large birds, and has no error bar.
"""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...report.table import Heading, ReportTable
from ...store.results import Results
from ...support.statistics import Estimate
from ..cells import large, variable_of

FIVE_INDICATORS = ("stabilization_time", "leaders", "groups", "segments", "segment_distance")


GAP_RULES = {"thesis's gap rule": "nearest_visible", "article's gap rule": "nearest"}
CLOSE = 0.05


class Comparison(NamedTuple):
    rule: str
    indicator: str
    cell: tuple[int, int]
    """The flock size and the search angle."""
    ours: Estimate
    published: float

    @property
    def difference(self) -> float:
        return self.ours.mean / self.published - 1

    @property
    def is_by_construction(self) -> bool:
        return self.cell[1] == 180 and self.indicator in ("leaders", "groups")


@cache
def published_means() -> dict[tuple[str, int, int], float]:
    lines = Path(__file__).with_name("published_means.csv").read_text(encoding="utf-8").splitlines()
    return {
        (row["indicator"], int(row["birds"]), int(row["search_angle"])): float(row["mean"])
        for row in csv.DictReader(lines)
    }


def comparisons(results: Results) -> list[Comparison]:
    return [
        Comparison(rule, indicator, (birds, angle), results.summary(cell).mean(indicator), mean)
        for rule, choice in GAP_RULES.items()
        for (indicator, birds, angle), mean in published_means().items()
        if (cell := results.find_exactly(large(birds, angle, gap_choice=choice)))
    ]


def agreement(compared: list[Comparison], rule: str) -> str:
    differences = [
        abs(row.difference) for row in compared if row.rule == rule and not row.is_by_construction
    ]
    close = sum(difference <= CLOSE for difference in differences)
    return (
        f"with the {rule}, {close} of {len(differences)} are within {CLOSE:.0%}, and the largest "
        f"difference is {max(differences):.0%}"
    )


def published_table(compared: list[Comparison]) -> ReportTable:
    numbers = [Heading("Ours", ",.2f"), Heading("Published", ",.2f"), Heading("Difference", "+.1%")]
    return ReportTable(
        "Our means beside the published ones",
        "Large birds, with 95% intervals. The published values are measured from Figure 5 of "
        "Nathan and Barbosa (2008).",
        [Heading("Rule"), Heading("Indicator"), Heading("n", "d"), Heading("α (°)", "d"), *numbers],
        [
            [
                row.rule,
                variable_of(row.indicator).label,
                *row.cell,
                row.ours,
                row.published,
                row.difference,
            ]
            for row in compared
        ],
    )
