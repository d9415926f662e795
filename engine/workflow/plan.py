"""A study as Snakemake needs to see it: files, commands and resources."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

from ..files import PARTIAL, write_text
from ..inputs import InputError
from ..report.contents import report_files
from ..sources import ENGINE, digest, fingerprint
from ..store import layout
from ..store.manifest import Manifest
from ..study.resolve import read_study
from .locks import claim

STUDY = "study"
"""`--config study=FILE` names a study without Snakemake reading it too, and less leniently."""
_OUT_OF_DATE = Path(".snakemake", "out-of-date")


class Plan:
    def __init__(self, manifest: Manifest, *, is_trial: bool = False) -> None:
        self.manifest, self._is_trial = manifest, is_trial
        self.folder = layout.RESULTS / manifest.name
        self._jobs = {self._path(file.path): (cell, file) for cell, file in manifest.run_files()}
        self._held = ExitStack()

        self.run_files = list(self._jobs)
        self.run_file_pattern = self._path(f"{layout.RUNS}/{{cell}}/{{runs}}.nc")
        self.stamp = self._path(f"{layout.STAMPS}/{digest(manifest.to_json(), _deriving_code())}")
        self.gathered = [self._path(name) for name in layout.gathered_files(manifest.sweeps)]
        self.reported = [self._path(name) for name in report_files(manifest)]

    def stamp_inputs(self) -> list[str]:
        """What derived files depend on.

        Asked for one of them by name, Snakemake does not mind that its stamp is missing, and would
        leave it stale. It does mind an input that has changed.
        """
        if Path(self.stamp).exists():
            return [self.stamp]
        write_text(_OUT_OF_DATE, self.stamp)
        return [self.stamp, str(_OUT_OF_DATE)]

    def log(self, job: str) -> str:
        return self._path(layout.log_file(job))

    def category(self, path: str) -> str:
        """The heading under which `snakemake --report` lists a file."""
        return Path(path).relative_to(self.folder).parent.name.capitalize() or "Report"

    def command(self, *, in_conda: bool) -> list[str]:
        """Starts a job, whose name and arguments follow."""
        python = "python" if in_conda else sys.executable
        return [python, "-P", str(Path(__file__).with_name("launch.py")), str(self.folder)]

    def start(self) -> None:
        """Take the study for this process, and tell the jobs what it is."""
        try:
            self._held.enter_context(claim(self.folder))
            for leftover in self.folder.rglob(PARTIAL):
                leftover.unlink(missing_ok=True)
            write_text(self.folder / layout.PLAN, self.manifest.to_json())
            if not self._is_trial:
                write_text(self.folder / layout.FULL_PLAN, self.manifest.to_json())
        except (InputError, OSError) as error:
            _refuse(error)

    def simulation_mb(self, wildcards: dict[str, str]) -> int:
        cell, file = self._jobs[self.run_file_pattern.format_map(wildcards)]
        positions = cell.model.birds * (len(file.runs) + (cell.model.steps if file.frames else 0))
        return 600 + positions * 100 // 2**20

    def simulation_minutes(self, wildcards: dict[str, str]) -> int:
        """Generous: every bird looks at every other in every step, for 20 ns."""
        cell, file = self._jobs[self.run_file_pattern.format_map(wildcards)]
        looks = cell.model.birds**2 * cell.model.steps * len(file.runs)
        return 10 + int(looks * 20e-9 / 60)

    def deriving_mb(self) -> int:
        return 600 + max(cell.runs for cell in self.manifest.cells) * 500 // 2**20

    def deriving_minutes(self) -> int:
        return 15 + len(self.run_files) // 100

    def _path(self, name: str) -> str:
        return str(self.folder / name)


def plan_study(files: Sequence[Path], config: Sequence[str], default: Path) -> Plan:
    """From Snakemake's --configfile and --config. Bad input ends the process with its message.

    The file is read afresh, as Snakemake's own reading drops a key that is given twice.
    """
    try:
        if sys.argv.count("--config") + sys.argv.count("-C") > 1:
            raise InputError(
                "Snakemake heeds only the last --config. Use one: --config runs=50 name=trial"
            )
        overrides = {key: value for key, _, value in (entry.partition("=") for entry in config)}
        studies = [
            *map(_as_typed, files),
            *([Path(overrides.pop(STUDY))] if STUDY in overrides else []),
        ]
        if len(studies) > 1:
            raise InputError("Give one study at a time: studies are not merged.")
        manifest = read_study(studies[0] if studies else default, overrides)
        return Plan(manifest, is_trial=bool(overrides.keys() - {"name"}))
    except InputError as error:
        _refuse(error)


def _refuse(error: Exception) -> NoReturn:
    print(error, file=sys.stderr, flush=True)
    raise SystemExit(1)


def _as_typed(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _deriving_code() -> str:
    report = (
        path for path in (ENGINE / "report").rglob("*") if path.suffix in (".py", ".html", ".csv")
    )
    return fingerprint(ENGINE / "store" / "gather.py", *report)
