"""A workflow's status in one line."""

from collections.abc import Sequence

from flocktui.engine.store.status import Status, progress_bar

from ..data.entries import StudyEntry

_WORDS = {
    "planning": "Planning…",
    "finished": "Finished.",
    "failed": "It failed, and its jobs say why. What is finished is kept, and R goes on.",
    "stopped": "It was stopped. What is finished is kept, and R goes on from there.",
}


def status_line(status: Status) -> str:
    return _WORDS.get(status.state, status.progress)


def progress_line(status: Status | None, tabs: Sequence[StudyEntry], *, is_new: bool) -> str:
    """What stands above a study's cells, unless its results are complete. `tabs` are all of its."""
    unfinished = [tab for tab in tabs if tab.planned_runs]
    if status and (status.state != "finished" or is_new):
        return status_line(status)
    if not unfinished:
        return "This study has no results yet. Press R to run it, or E to edit it." * is_new
    done = sum(cell.count for tab in unfinished for cell in tab.cells)
    planned = sum(tab.planned_runs for tab in unfinished)
    bar = progress_bar(done / planned)
    return f"The workflow has not finished: {bar} {done:,} of {planned:,} runs"
