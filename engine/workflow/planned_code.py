"""Checks that a job runs the planned code, so that no result is stored under a wrong revision."""

from ..indicators.registry import INDICATORS
from ..models.registry import MODELS
from ..plugins.revisions import Revisions, code_part
from ..support.inputs import InputError
from .dependencies import Recorder, changed_meanwhile
from .jobs import Jobs
from .trial import try_out


class PlannedCode:
    def __init__(self, jobs: Jobs) -> None:
        """Raises InputError unless the plugins that this process has imported are as planned."""
        self._jobs, self.planned = jobs, jobs.manifest.revisions_by_key()
        self.revisions, self._recorder = Revisions(), Recorder(jobs.context)
        self.check_built_in(self.revisions)
        has_indicators = jobs.manifest.indicators.keys() <= INDICATORS.keys()
        if not (has_indicators and jobs.manifest.revisions.keys() <= MODELS.keys()):
            raise changed_meanwhile("the plugins define other names")
        unsteady: list[str] = []
        for key, planned in jobs.code.items():
            code = self.revisions.users_code(key)
            if code.revision != code_part(self.planned[key]):
                for name in (
                    name for name in code.sources if code.sources[name] != planned.get(name)
                ):
                    raise changed_meanwhile(name)
                unsteady += (name for name in code.values if code.values[name] != planned.get(name))
        if unsteady:
            self._require_the_same_trials(unsteady[0])

    def _require_the_same_trials(self, unsteady: str) -> None:
        """Rerun the plan's trial runs, and raise InputError if their results differ.

        A global, such as a clock time, may differ in each process without affecting any result.
        """
        jobs = self._jobs
        for trial in jobs.trials:
            if (
                try_out(trial, jobs.folder, jobs.manifest, self.revisions).checksum
                != trial.checksum
            ):
                raise InputError(
                    f"A job got other numbers than the plan did, as {unsteady} has another value "
                    "in it. Give it the same value at every import: seed what is random."
                )

    def check_built_in(self, now: Revisions | None = None) -> None:
        """Raise InputError if flocktui's own code has changed since the plan was made.

        Kernels are imported only when they first run, so call this again after that.
        """
        for key, revision in (now or Revisions()).built_in.items():
            if self.planned.get(key, revision) != revision:
                raise changed_meanwhile(f"flocktui's {key}")

    def note_inputs(self, *keys: str) -> None:
        """Record what these models or indicators have read. Call this before storing results."""
        for key in self._jobs.code.keys() & keys:
            self._recorder.note(key, self.planned[key], self.revisions.users_code(key))
