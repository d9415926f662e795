"""The name of a run file. It says all that decides the file's numbers, so none is ever stale."""

import json
import re

from ..labels import own_label
from ..models.base import Model
from ..sources import digest
from .layout import RUNS

RUNS_PER_FILE = 1000
RUN_FILE_PATH = re.compile(rf"{RUNS}/[^/]+-[0-9a-f]{{12}}/\d+-\d+(-frames\d+)?\.nc")
_LONGEST_LABEL = 120


def run_file_path(model: Model, seed: int, code: str, runs: range, frames: int) -> str:
    identity = digest(json.dumps(model.parameters(), sort_keys=True), str(seed), code)
    label = re.sub(r"[^\w.=-]+", "-", own_label(model)).replace("=", "_")[:_LONGEST_LABEL]
    kept = "" if frames == len(runs) else f"-frames{frames}"
    return f"{RUNS}/{label}-{identity}/{runs[0]:04}-{runs[-1]:04}{kept}.nc"
