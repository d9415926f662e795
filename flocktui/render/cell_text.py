"""The words that the first screen has above and below its table."""

import textwrap

from rich.text import Text

from flocktui.engine.core.labels import value_text
from flocktui.engine.core.wording import with_unit

from ..data.entries import CellEntry, StudyEntry
from .text import printable


def opening(answer: list[str], width: int, height: int) -> str:
    """As much of an analysis's answer as leaves room for its table and its gallery."""
    lines = [part for line in answer for part in textwrap.wrap(printable(line), max(20, width - 2))]
    room = max(2, height // 5)
    return "\n".join(
        lines if len(lines) <= room else [*lines[: room - 1], "… Press a for the rest."]
    )


def details(study: StudyEntry, cell: CellEntry, *, is_tall: bool) -> Text:
    index, counts = study.cells.index(cell), cell.summary.formations
    facts = {
        "Note": cell.remark,
        "Ends as": ", ".join(
            f"{name} {count / counts.total():.1%}" for name, count in counts.most_common()
        ),
    }
    if is_tall:
        settings = (
            with_unit(f"{name}={value_text(value)}", cell.setup.describe(name).unit)
            for name, value in cell.setup.parameters.items()
        )
        facts["Sweeps"] = ", ".join(
            name for name, sweep in study.sweeps.items() if index in sweep.cells
        )
        facts[f"Seed {cell.seed}"] = "  ".join(settings)
    lines = (
        Text.assemble((f"{name}: ", "bold"), printable(text))
        for name, text in facts.items()
        if text
    )
    return Text("\n").join(lines)
