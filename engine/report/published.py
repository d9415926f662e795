"""Our means beside those of Nathan and Barbosa (2008).

published_means.csv holds the heights of the bars in that article's Figure 5, with distances in
px. Each bar is 1,000 runs of large birds, and has no error bar.
"""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..estimates import Estimate
from .cells import large
from .results import Results

FIVE_INDICATORS = ("stabilization_time", "leaders", "groups", "segments", "segment_distance")


class Comparison(NamedTuple):
    indicator: str
    birds: int
    search_angle: int
    ours: Estimate
    published: float

    @property
    def difference(self) -> float:
        return self.ours.mean / self.published - 1


@cache
def published_means() -> dict[tuple[str, int, int], float]:
    lines = Path(__file__).with_name("published_means.csv").read_text(encoding="utf-8").splitlines()
    return {
        (row["indicator"], int(row["birds"]), int(row["search_angle"])): float(row["mean"])
        for row in csv.DictReader(lines)
    }


def comparisons(results: Results) -> list[Comparison]:
    return [
        Comparison(indicator, birds, angle, results.summary(cell).means[indicator], mean)
        for (indicator, birds, angle), mean in published_means().items()
        if (cell := results.manifest.find_exactly(large(birds, angle)))
    ]
