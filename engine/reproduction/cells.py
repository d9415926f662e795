"""The cells that the thesis's figures and claims are about, as parameters to look up."""

from collections.abc import Iterable
from typing import Any

from ..core.variables import SETTLING, Variable
from ..core.wording import runs_text
from ..indicators.registry import INDICATORS
from ..report.contents import FigureSpec
from ..store.results import CellQuery, Results

SIZES = (15, 25, 35)
ANGLES = (170, 180)
RIVALS = ("reynolds", "flake", "fuzzy")


def variable_of(name: str) -> Variable:
    return (SETTLING.get(name) or INDICATORS[name].variable).in_units()


def large(birds: int = 25, search_angle: int = 180, **others: Any) -> CellQuery:
    return {"model": "large", "birds": birds, "search_angle": search_angle, **others}


def small(birds: int = 25, search_angle: int = 180, **others: Any) -> CellQuery:
    return {**large(birds, search_angle, **others), "model": "small"}


def grid(model: str, angles: tuple[int, ...] = ANGLES) -> list[CellQuery]:
    return [{**large(birds, angle), "model": model} for birds in SIZES for angle in angles]


def rival(model: str, start: str = "random") -> CellQuery:
    """The query for a rival model's cell. Birds that start in a line have similar headings."""
    return {"model": model, "start": start, **({"heading_spread": 15} if start == "line" else {})}


def with_cells(picture: FigureSpec, results: Results, wanted: Iterable[CellQuery]) -> FigureSpec:
    """Gives a figure those of these cells that the study has, and their runs for {runs}."""
    cells = list({id(cell): cell for cell in map(results.find, wanted) if cell}.values())
    caption = picture.caption.replace("{runs}", runs_text(cell.runs for cell in cells))
    return picture._replace(cells=cells, caption=caption)
