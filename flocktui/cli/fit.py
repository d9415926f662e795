"""flocktui fit: from files of tracks to an answer, by way of a study that the user keeps."""

import shutil
import sys
from itertools import chain, count
from pathlib import Path
from typing import Any

from flocktui.engine.plugins.revisions import loaded_revisions
from flocktui.engine.simulation.fly import is_built_in
from flocktui.engine.store import layout
from flocktui.engine.store.analysis_files import read_analysis
from flocktui.engine.study.resolve import Study, read_study
from flocktui.engine.support.files import replacing, write_text
from flocktui.engine.support.inputs import InputError
from flocktui.engine.support.names import study_name
from flocktui.engine.tracks.settings import TrackOptions, gives_size
from flocktui.engine.workflow.in_process import run_in_this_process
from flocktui.engine.workflow.plan import Plan

from ..data.assignments import assignments
from ..render.text import printable
from .finding import more_files
from .fit_study import ANALYSIS, flights_in, study_text
from .run import SHIPPED_STUDIES, require_writable, run_snakemake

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
    of_tracks = options.model_dump(mode="json", exclude_unset=True)
    if options.error and options.error[0] == options.error[1]:
        of_tracks["error"] = options.error[0]
    require_writable([])
    flights = flights_in(files, options)
    text = study_text(flights, of_tracks, of_fit, plugins)
    path = _path_for(next(iter(flights)) if len(flights) == 1 else "flights", text)
    plan = _planned(path, text)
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


def _path_for(name: str, text: str) -> Path:
    """The file of this very study, or else one that neither it nor its results would replace."""
    name = study_name(name)
    for stem in chain([name], (f"{name}-{number}" for number in count(2))):
        path = Path(f"{stem}.yaml")
        if path.is_file() and path.read_bytes() == text.encode():
            break
        if not (
            path.is_symlink() or path.exists() or (layout.RESULTS / stem / layout.MANIFEST).exists()
        ):
            break
    return path


def _planned(path: Path, text: str) -> Plan:
    """Write the study and plan it. If it is refused, no new file is left."""
    is_new = not path.exists()
    write_text(path, text)
    try:
        study = read_study(path)
        _copy_runs_of_other_studies(study)
        return Plan(study, layout.RESULTS, SHIPPED_STUDIES, cores=1)
    except InputError as error:
        if is_new:
            path.unlink()
        message = str(error).replace(f"{path}: ", "").replace(f"analysis {ANALYSIS}: ", "")
        raise InputError(message) from error.__cause__


def _copy_runs_of_other_studies(study: Study) -> None:
    """Take the runs that an earlier fit here has flown. A folder's name says all that is in it.

    A plugin's runs are flown again, as only their own study knows what data they rest on.
    """
    for cell in study.analyses[ANALYSIS].parts.values():
        if is_built_in(cell.model):
            name = layout.cell_folder(
                cell.setup, cell.seed, loaded_revisions().model(cell.model.model)
            )
            ours = layout.RESULTS / study.name / layout.RUNS / name
            for folder in (other / layout.RUNS / name for other in layout.RESULTS.glob("*")):
                for file in (match[0] for match in layout.run_files_in(folder)):
                    if not (ours / file).exists():
                        with replacing(ours / file) as partial:
                            shutil.copyfile(folder / file, partial)
