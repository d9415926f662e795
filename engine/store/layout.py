"""Where things are in a study's results folder, and the version of that format.

The name of a stored file hashes all that decides its numbers, so that none is stale.
"""

import json
import os
import re
from pathlib import Path
from typing import Any

from ..core.design import Design, is_listed_range
from ..core.labels import distinguishing_parameters, table_value
from ..core.setup import Setup
from ..core.variables import Variables
from ..support.inputs import InputError
from ..support.sources import digest

RESULTS = Path("results")

MANIFEST = "manifest.json"
INDICATORS = "indicators.nc"
SUMMARY = "summary.csv"
SUMMARIES = "summary.json"
REPORT = "report.html"
RUNS = "runs"
MEASURES = "measures"
SWEEPS = "sweeps"
STUDY_COPY = "study"
LOGS = "logs"
KEPT = "kept"
"""The folder to which a user's file is moved when a derived file needs its name."""

PLAN = ".workflow/plan.json"
"""The manifest of the study that was started last, whether or not it finished."""
JOBS = ".workflow/jobs"
PUBLISHING = ".workflow/publishing.json"
"""The file with the checksums of new and old derived files, only while those replace these."""
STATUS = ".workflow/status.json"
OUTPUT = ".workflow/output.txt"
"""What the last workflow that the browser started has printed."""
WORKFLOW_LOCK = ".workflow/lock"
DERIVING_LOCK = ".workflow/deriving"
FORMAT_VERSION = 4
"""The version of the format. A change needs a migration, and a test on files in the old one."""
RUN_FILE = re.compile(
    r"(?P<first>\d{4,})-(?P<last>\d{4,})(-each(?P<each>\d+)|-frames(?P<frames>\d+))?\.nc"
)
MEASURE_FILE = re.compile(r"(?P<first>\d{4,})-(?P<last>\d{4,})-[0-9a-f]{12}\.nc")
_LONGEST_LABEL = 120


def log_file(job: str) -> str:
    return f"{LOGS}/{job}.log"


def sweep_file(name: str) -> str:
    return f"{SWEEPS}/{name}.nc"


def analysis_file(name: str) -> str:
    return f"analyses/{name}.nc"


class NewerFormatError(InputError):
    """The error for a file that is in a later release's format, and must be left as it is."""


def require_known_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise NewerFormatError(
            f"stored in format {version}, newer than this flocktui reads ({FORMAT_VERSION}). "
            "Upgrade flocktui."
        )


def cell_folder(setup: Setup, seed: int, revision: str) -> str:
    """The name of a cell's folder. Stored runs are found by it, so it can never change."""
    deciding = {
        name: value
        for name, value in setup.parameters.items()
        if not (setup.describe(name).added_later and value == setup.describe(name).default)
    }
    design = [setup.design.model_dump_json(exclude={"runs"})] if setup.design else []
    identity = digest(json.dumps(deciding, sort_keys=True), str(seed), revision, *design)
    return f"{folder_label(setup)}-{identity}"


def folder_label(setup: Setup) -> str:
    def text(value: Any) -> str:
        if is_listed_range(value):
            return f"{text(value['from'])}..{text(value['to'])}"
        if isinstance(value, dict | list):
            return f"given-{digest(table_value(value))[:4]}"
        return f"{value:.10g}" if isinstance(value, float) else str(value)

    pairs = (f"{name}_{text(setup.parameters[name])}" for name in distinguishing_parameters(setup))
    return as_label("-".join([setup.model, *pairs]))


def as_label(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text, flags=re.ASCII)[:_LONGEST_LABEL]


def run_file(cell: str, runs: range, frames: int, design: Design | None = None) -> str:
    """A run file's path. A design keeps no frames, and its files say how many runs a point has."""
    kept = "" if frames == len(runs) else f"-frames{frames}"
    suffix = f"-each{design.runs}" if design else kept
    return f"{RUNS}/{cell}/{runs[0]:04}-{runs[-1]:04}{suffix}.nc"


def measure_file(cell: str, runs: range, indicators: Variables, setup: Setup) -> str:
    described = [[name, *variable] for name, variable in indicators.items()]
    how = setup.space.to_dict(), setup.window, described
    design = [json.dumps([setup.design.runs, setup.reference_space])] if setup.design else []
    identity = digest(json.dumps(how), *design)
    return f"{MEASURES}/{cell}/{runs[0]:04}-{runs[-1]:04}-{identity}.nc"


def dependencies_file(key: str, revision: str, identity: str) -> str:
    """A dependency list's path, beside the files that it vouches for, to be copied with them."""
    return (
        f"{RUNS if key.startswith('model ') else MEASURES}/dependencies-{revision}-{identity}.json"
    )


def runs_in(name: re.Match[str]) -> range:
    return range(int(name["first"]), int(name["last"]) + 1)


def run_files_in(folder: Path) -> list[re.Match[str]]:
    """The names of the run files in a cell's folder, in order."""
    found = sorted(os.listdir(folder)) if folder.is_dir() else []  # noqa: PTH208
    return list(filter(None, map(RUN_FILE.fullmatch, found)))
