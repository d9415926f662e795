"""flocktui fit: from files of tracks to an answer, by way of a study that the user keeps."""

import sys
from typing import Any

from flocktui.engine.analyses.fit.defaults import default_candidates
from flocktui.engine.models.registry import MODELS
from flocktui.engine.store import layout
from flocktui.engine.store.analysis_files import read_analysis
from flocktui.engine.support.inputs import InputError
from flocktui.engine.tracks.settings import TrackOptions, gives_size
from flocktui.engine.workflow.in_process import run_in_this_process
from flocktui.engine.workflow.plan import Plan

from ..data.assignments import assignments
from ..data.fit_study import ANALYSIS, fit_study, flights_in
from ..data.shipped import SHIPPED_STUDIES
from ..render.text import printable
from .finding import more_files
from .run import require_writable, run_snakemake

_SECONDS_WORTH_SHARING = 20
"""Less flying than this is done here, as Snakemake and its jobs take seconds to start."""


def fit(
    arguments: list[str], of_fit: dict[str, Any], plugins: list[str], cores: int | None
) -> None:
    files, settings = _files_and_settings(arguments)
    if not gives_size(settings):
        raise InputError(
            "A fit needs the birds' wingspan. Give --wingspan METRES or --species NAME."
        )
    options = TrackOptions.checked(settings)
    require_writable([])
    flights = flights_in(files, options)
    for model in (name for name, entry in MODELS.items() if entry.location):
        if model not in default_candidates() and "candidates" not in of_fit:
            print(
                f"{model} is no candidate, as none of its parameters has a range.", file=sys.stderr
            )
    with fit_study(flights, options, of_fit, plugins) as study:
        plan, path = Plan(study, layout.RESULTS, SHIPPED_STUDIES, cores=1), study.path
    if cores == 1 or sum(batch.seconds for batch in plan.jobs.batches) < _SECONDS_WORTH_SHARING:
        notices = run_in_this_process(plan).splitlines()
        print(*filter(_other_notice, notices), "", sep="\n", file=sys.stderr)
    else:
        run_snakemake(path, cores, {}, _other_notice)
    _, words = read_analysis(plan.jobs.folder / layout.analysis_file(ANALYSIS))
    print(*map(printable, words["answer"].splitlines()), sep="\n\n", end="\n\n")
    print(f"{plan.jobs.report_message()}\nThe study is {printable(path)}")


def _files_and_settings(arguments: list[str]) -> tuple[list[str], dict[str, Any]]:
    first = 0
    while first < len(arguments) and arguments[first].startswith("--"):
        first += 1 if "=" in arguments[first] else 2
    files = more_files(arguments[first:])
    if not files:
        raise InputError("Name a file of tracks, as in  flocktui fit geese.csv --wingspan 1.4")
    return files, assignments(arguments[:first] + arguments[first + len(files) :])


def _other_notice(line: str) -> str:
    """A line of the workflow's output, unless this command says the same at its end."""
    return "" if line.startswith((f"{ANALYSIS}: ", "The report is ")) else line
