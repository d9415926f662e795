"""Everything that the Snakefile does besides its rules: arguments, signals and output."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any

from snakemake.utils import available_cpu_count

from ..store import layout
from ..store.status import NOTHING_TO_DO
from ..study.resolve import Study, read_study
from ..support.files import checksum
from ..support.inputs import InputError
from ..support.process import tune_process
from .config_keys import STUDY
from .jobs import JOBS_VARIABLE, Jobs
from .plan import Plan
from .progress import Progress

_MOST_CORES = 1000
_SECONDS_TO_CANCEL = 20
_LOG_LINES = 30
_GENERIC_FAILURE_MESSAGES = ("RuleException", "Exiting because", "WorkflowError:\nAt least one job")


class Session:
    def __init__(self, workflow: Any) -> None:
        """Plan the study, or in a cluster's job load the plan. Bad input exits with a message."""
        tune_process()
        self._workflow = workflow
        self.reported: list[str] = []
        self.asked_for: list[str] = []
        if not workflow.is_main_process:
            self.jobs = Jobs.read(Path(os.environ[JOBS_VARIABLE]))
            return
        resources, shipped = workflow.resource_settings, Path(workflow.basedir, "config")
        on_cluster = resources.nodes and resources.nodes != resources.cores
        cores = (
            min(resources.nodes, _MOST_CORES)
            if on_cluster
            else min(resources.cores or 1, available_cpu_count())
        )
        methods = {method.name for method in workflow.deployment_settings.deployment_method}
        conda = checksum(Path(workflow.basedir, "envs/conda.yaml")) if "CONDA" in methods else ""
        with _exit_on_bad_input():
            study = _study(workflow, shipped / "thesis.yaml")
            self._plan = Plan(study, layout.RESULTS, shipped, cores, conda)
        self.jobs = self._plan.jobs
        os.environ[JOBS_VARIABLE] = str(self.jobs.home)
        workflow.config_settings.configfiles = []  # or cluster jobs would read the study file too
        self._progress = Progress(self.jobs, cores)
        self._find_targets()
        self._set_up_output()

    def _find_targets(self) -> None:
        folder, published = self.jobs.folder, self._plan.published
        words = dict.fromkeys(word for word in sys.argv[1:] if not word.startswith("-"))
        self.asked_for = [
            word for word in words if folder.absolute() in Path(word).absolute().parents
        ]
        if published and any(word.partition("=")[0] == "--report" for word in sys.argv):
            shown = (layout.REPORT, "figures/", "tables/")
            self.reported = [
                str(folder / name) for name in published.derived if name.startswith(shown)
            ]

    def category(self, path: str) -> str:
        """The heading under which `snakemake --report` lists a file."""
        return Path(path).relative_to(self.jobs.folder).parent.name.capitalize() or "Report"

    def _set_up_output(self) -> None:
        settings = self._workflow.output_settings
        self._is_quiet = bool({topic.name for topic in settings.quiet or ()} & {"ALL", "PROGRESS"})
        if not self._is_quiet:
            print(*self._plan.forecast, sep="\n", file=sys.stderr, flush=True)
        if not (settings.verbose or settings.printshellcmds):
            for handler in logging.getLogger("snakemake.logging").handlers:
                if handler.name == "DefaultStreamHandler":
                    handler.addFilter(self._should_print)

    def _should_print(self, record: logging.LogRecord) -> bool:
        """A logging filter for the terminal. Snakemake's own log file still gets every message."""
        message = str(record.msg)
        event = getattr(record, "event", None)
        if event == "workflow_started" or message.startswith("Assuming unrestricted"):
            return False
        if self._workflow.executor_plugin is None:  # no jobs will run, as with --lint
            return True
        if event == "job_error":
            for log in getattr(record, "log", ()):
                self._print_cause(Path(log))
            return False
        if message.startswith("Nothing to be done") and not self._is_quiet:
            self._progress.say(f"{NOTHING_TO_DO} {self.jobs.report_message()}")
        return record.levelno >= logging.WARNING and not message.startswith(
            _GENERIC_FAILURE_MESSAGES
        )

    def _print_cause(self, log: Path) -> None:
        lines = (
            log.read_text(encoding="utf-8", errors="replace").splitlines() if log.exists() else []
        )
        cause = (
            "\n".join(lines[-_LOG_LINES:])
            or "A job was killed. Did it run out of memory, time or disk?"
        )
        if cause not in self._progress.failures.values():
            self._progress.say(cause)
        self._progress.failures[log.stem] = cause

    def start(self) -> None:
        if self.jobs.is_current:  # nothing is out of date, but the run was forced
            return
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._stop)
        with _exit_on_bad_input():
            self._plan.start()
        self._progress.start(is_quiet=self._is_quiet)

    def _stop(self, number: int, frame: FrameType | None) -> None:
        """Handle a signal by stopping at once, or by first cancelling the jobs on a cluster.

        Snakemake's own handlers wait for the jobs, and can wait for a lock for ever.
        """
        if not self._workflow.local_exec and number != signal.SIGHUP:
            signal.alarm(_SECONDS_TO_CANCEL)
            raise KeyboardInterrupt  # so that Snakemake cancels the jobs that it has submitted
        with suppress(OSError):
            os.write(2, b"\nStopped. What is finished is kept: run the same command to go on.\n")
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)  # the jobs end when this process does

    def succeed(self) -> None:
        self._progress.stop("finished", self.jobs.notices())
        self._progress.say(self.jobs.notices())
        self._plan.finish()
        print(self.jobs.report_message())

    def fail(self, logs: list[str]) -> None:
        self._progress.stop("failed")
        self._plan.finish()
        where = "".join(f" The full log is {os.path.relpath(log)}" for log in logs[:1])
        self._progress.say(f"The study failed. What is finished is kept.{where}")


@contextmanager
def _exit_on_bad_input() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(error, file=sys.stderr, flush=True)
        raise SystemExit(1) from None


def _study(workflow: Any, default: Path) -> Study:
    """Read the study that the command line names, with its --config overrides.

    The file is parsed again here, as Snakemake's own parser silently drops a duplicate key.
    """
    if sum(word.partition("=")[0] in ("--config", "-C") for word in sys.argv) > 1:
        raise InputError(
            "Snakemake heeds only the last --config. Use one: --config runs=50 name=trial"
        )
    overrides = {}
    for key, _, value in (
        entry.partition("=") for entry in workflow.config_settings.config_args or ()
    ):
        if key in overrides:
            raise InputError(f"--config: {key} is given twice.")
        overrides[key] = value
    named = [overrides.pop(STUDY)] if STUDY in overrides else []
    studies = [Path(path) for path in (*workflow.overwrite_configfiles, *named)]
    if len(studies) > 1:
        raise InputError("Give one study at a time: studies are not merged.")
    path, here = studies[0] if studies else default, Path.cwd()
    return read_study(path.relative_to(here) if path.is_relative_to(here) else path, overrides)
