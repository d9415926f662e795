"""Tracks what plugins read while they run. Jobs record it, and the next plan checks it.

No plan can know beforehand what a plugin will read. So before a job stores a file, it writes a
dependency list of the inputs read so far, under that file's revision. A revision is reused only
while every input in its lists is unchanged. Otherwise the same code gets a new revision, with a
suffix. So does code whose stored results fail a spot check.
"""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..plugins.loading import PLUGIN_FILES
from ..plugins.revisions import UNSAVED, Revisions, UsersCode
from ..plugins.snapshot import group_of, snapshot
from ..store import layout
from ..support.external_inputs import Input
from ..support.files import write_text
from ..support.inputs import InputError
from ..support.recording import RECORDS, Record
from ..support.sources import digest

_IN_STUDY = "<study>/"
"""The stand-in for the study file's folder, so that a study can move with its results."""
_PATHS = ("file", "listing", "existence")
_DESCRIPTIONS = {
    "listing": "the list of files in {}",
    "variable": "the environment variable {}",
    "package": "the version of {}",
}
_ENVIRONMENT = "the jobs' Python or conda environment"


class Dependencies(BaseModel, frozen=True):
    """The dependency list that one job wrote for one revision."""

    code: dict[str, str]
    """The hashes that make up the revision, so that a later plan can say what has changed."""
    environment: str
    inputs: list[tuple[Input, str]]
    outcomes: list[str] = []
    """What the spot checks gave on the plan's machine, when they made it begin this revision.

    A cluster's nodes may round otherwise than that machine, and would then never pass the checks.
    """


class PluginEnvironment(BaseModel, frozen=True):
    """Where a study's plugins run."""

    results: Path
    study_folder: Path
    conda: str = ""
    """A hash of the conda environment's recipe, if the jobs run in one."""

    def stored_lists(self, key: str, revision: str) -> dict[str, list[Dependencies]]:
        """The stored dependency lists, by revision. `revision` is a glob pattern."""
        found: dict[str, list[Dependencies]] = {}
        for path in sorted(self.results.glob(layout.dependencies_file(key, revision, "*"))):
            try:
                stored = Dependencies.model_validate_json(path.read_bytes())
            except ValidationError:
                stored = Dependencies(code={}, environment="damaged", inputs=[])
            found.setdefault(path.stem.split("-")[1], []).append(stored)
        return found

    def portable(self, item: Input) -> Input:
        if item.kind in _PATHS and Path(item.name).is_absolute():
            return item._replace(name=_IN_STUDY + os.path.relpath(item.name, self.study_folder))
        return item

    def local(self, item: Input) -> Input:
        if item.kind in _PATHS and item.name.startswith(_IN_STUDY):
            return item._replace(name=str(self.study_folder / item.name.removeprefix(_IN_STUDY)))
        return item

    def store_list(self, key: str, revision: str, dependencies: Dependencies) -> None:
        text = dependencies.model_dump_json(indent=1, exclude_defaults=True)
        path = self.results / layout.dependencies_file(key, revision, digest(text))
        if not path.exists():
            write_text(path, text)

    @property
    def runtime(self) -> str:
        return self.conda or "Python {}.{}".format(*sys.version_info)


def _describe(item: Input) -> str:
    name = item.name.removeprefix(_IN_STUDY)
    return _DESCRIPTIONS.get(item.kind, "{}").format(
        Path(name, item.pattern) if item.pattern else name
    )


class StudyRevisions(Revisions):
    """The revisions for a plan. The revision of a user's code also covers the inputs it read."""

    def __init__(self, environment: PluginEnvironment, latest: Mapping[str, str]) -> None:
        """Choose no revision yet. Of stored ones that fit, the study's `latest` is tried first."""
        super().__init__()
        self.environment, self._latest = environment, latest
        self._chosen = dict(self.built_in)
        self.rejected: dict[str, list[str]] = {}
        """By key, the revisions whose stored results no longer come out the same."""

    def of(self, key: str) -> str:
        if key not in self._chosen and super().of(key) == UNSAVED:
            # Nothing tells whether a notebook's code has changed, so its work is never reused.
            self._chosen[key] = f"{UNSAVED}.{secrets.token_hex(3)}"
        if key not in self._chosen:
            code, rejected = super().of(key), self.rejected.get(key, [])
            stored = self.environment.stored_lists(key, f"{code}*")
            ordered = sorted(stored, key=lambda revision: revision != self._latest.get(key))
            valid = (
                revision
                for revision in ordered
                if not (revision in rejected or self._changes(stored[revision]))
            )
            used = dict.fromkeys([*stored, *rejected])
            self._chosen[key] = next(valid, f"{code}.{digest(*used)[:6]}" if used else code)
        return self._chosen[key]

    def lists(self, key: str) -> list[Dependencies]:
        """The stored lists of the revision that is chosen. One that is new has none."""
        return self.environment.stored_lists(key, self.of(key)).get(self.of(key), [])

    def reject(self, keys: Iterable[str]) -> None:
        """Give up the revisions of a plugin's work. No indicator can have a part in a flight."""
        files = {key: self.users_code(key).modules for key in keys}
        for other, code in self.all_users_code().items():
            concerning = (
                key for key in files if key.startswith("model") or other.startswith("indicator")
            )
            if any(code.location.file in files[key] for key in concerning):
                self.rejected[other] = [*self.rejected.get(other, []), self.of(other)]
                del self._chosen[other]

    def causes(self, key: str, earlier: str) -> list[str]:
        """What has changed since the revision `earlier`, in words, as far as its lists tell."""
        lists = self.environment.stored_lists(key, earlier).get(earlier, [])
        if not lists or key in self.built_in:
            return []
        code, old = self.users_code(key), lists[0].code
        sources = _differing({name: old.get(name) for name in code.sources}, code.sources)
        values = _differing(old, code.sources | code.values)
        return [*sources, *self._changes(lists)] or values

    def _changes(self, lists: list[Dependencies]) -> list[str]:
        environment, states = self.environment, dict[Input, str]()
        changed = [_ENVIRONMENT for job in lists if job.environment != environment.runtime]
        for item, state in (pair for job in lists for pair in job.inputs):
            if item not in states:
                # Only jobs can see a conda environment's packages, so compare the jobs' lists.
                is_hidden = environment.conda and item.kind == "package"
                states[item] = state if is_hidden else environment.local(item).state()
            if states[item] != state:
                changed.append(_describe(item))
        return list(dict.fromkeys(changed))


def _differing(old: dict[str, str | None] | dict[str, str], new: dict[str, str]) -> list[str]:
    return [name for name in {**old, **new} if old.get(name) != new.get(name)]


class Recorder:
    """Writes the dependency lists of a job: the inputs that a user's code has read so far."""

    def __init__(self, environment: PluginEnvironment) -> None:
        self._environment = environment
        self._listed: dict[str, tuple[int, dict[Input, str]]] = {}

    def note(self, key: str, revision: str, code: UsersCode) -> None:
        """Store the inputs read so far, and raise InputError if one of them has changed.

        Call this method before storing any file of this revision.
        """
        size = sum(len(log.read) + len(log.modules) + len(log.written) for log in RECORDS.values())
        if self._listed.get(key, (None,))[0] != size:
            self._listed[key] = size, _inputs(code, is_model=key.startswith("model"))
            self._store(key, revision, code, self._listed[key][1])
        for item, state in self._listed[key][1].items():
            if item.kind == "file" and item.state() != state and not _is_written(item):
                raise changed_meanwhile(_describe(self._environment.portable(item)))

    def _store(self, key: str, revision: str, code: UsersCode, inputs: dict[Input, str]) -> None:
        environment = self._environment
        ours = {environment.portable(item): state for item, state in inputs.items()}
        settled = {
            environment.portable(item): inputs[item] for item in inputs if not _is_written(item)
        }

        def require_agreement(*kinds: str) -> None:
            for other in environment.stored_lists(key, revision).get(revision, []):
                for item, state in other.inputs:
                    if item.kind in kinds and settled.get(item, state) != state:
                        raise changed_meanwhile(_describe(item))

        # Check before writing the list, so that undoing an edit makes the stored files valid again.
        require_agreement("file")
        listed = Dependencies(
            code=code.sources | code.values,
            environment=environment.runtime,
            inputs=sorted(ours.items()),
        )
        environment.store_list(key, revision, listed)
        require_agreement("file", "package")


def _is_written(item: Input) -> bool:
    return any(item.path in record.written for record in RECORDS.values())


def changed_meanwhile(what: str) -> InputError:
    return InputError(f"The code changed while the workflow ran: {what}. Run it again.")


def _inputs(code: UsersCode, *, is_model: bool) -> dict[Input, str]:
    """The inputs that a user's code has read, each with its state.

    A job simulates before it measures, so what indicators read cannot have affected a model.
    """
    group = group_of(code.modules, snapshot([*PLUGIN_FILES, *code.modules]))
    records = [
        record
        for (file, role), record in RECORDS.items()
        if file in group and not (is_model and role == "indicator")
    ]
    written = {name for record in records for name in record.written}
    inputs = {
        item: state
        for record in reversed(records)
        for item, state in record.read.items()
        # The revision already covers the modules, and leaves out their unrelated indicators.
        if item.path not in code.modules
        # A file that was opened for writing, such as a memmap, counts only if it is unchanged.
        if item.path not in written or item.state() == state
    }
    for path in code.data_files:
        inputs.setdefault(Input("file", str(path)), code.sources[code.name_of(str(path))])
    return inputs | {item: item.state() for item in _packages(code, records)}


def _packages(code: UsersCode, records: list[Record]) -> Iterator[Input]:
    modules = {"numpy", *code.imports, *(name for record in records for name in record.modules)}
    for top in {name.partition(".")[0] for name in modules} - {"flocktui"}:
        yield from (Input("package", name) for name in _distributions(*sys.path).get(top, ()))


@cache
def _distributions(*search_path: str) -> Mapping[str, list[str]]:
    return packages_distributions()


def files_read(
    environment: PluginEnvironment, revisions: dict[str, str]
) -> Iterator[tuple[Path, str]]:
    """The files in the dependency lists of these revisions, each with its recorded state.

    `revisions` maps a key, such as "model large", to a revision.
    """
    for key, revision in revisions.items():
        for job in environment.stored_lists(key, revision).get(revision, []):
            for item, state in job.inputs:
                if item.kind == "file":
                    yield Path(environment.local(item).path), state
