"""Where things are in a study's results folder."""

from pathlib import Path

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
"""Exists only while new derived files replace the old, and holds the checksums of both sets."""
WORKFLOW_LOCK = ".workflow/lock"
DERIVING_LOCK = ".workflow/deriving"


def log_file(job: str) -> str:
    return f"{LOGS}/{job}.log"


def sweep_file(name: str) -> str:
    return f"{SWEEPS}/{name}.nc"


def analysis_file(name: str) -> str:
    return f"analyses/{name}.nc"
