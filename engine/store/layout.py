"""Where things are in a study's results folder."""

from collections.abc import Iterable
from pathlib import Path

RESULTS = Path("results")

MANIFEST = "manifest.json"
INDICATORS = "indicators.nc"
SUMMARY = "summary.csv"
REPORT = "report.html"
RUNS = "runs"
LOGS = "logs"

PLAN = ".workflow/plan.json"
"""The manifest of the study that was started last, whether or not it finished."""
FULL_PLAN = ".workflow/full-plan.json"
"""The same, but never of a trial whose settings the command line overrode."""
STAMPS = ".workflow/stamps"
WORKFLOW_LOCK = ".workflow/lock"
DERIVING_LOCK = ".workflow/deriving"


def log_file(job: str) -> str:
    return f"{LOGS}/{job}.log"


def sweep_file(name: str) -> str:
    return f"sweeps/{name}.nc"


def gathered_files(sweeps: Iterable[str]) -> list[str]:
    return [MANIFEST, INDICATORS, SUMMARY, *map(sweep_file, sweeps)]
