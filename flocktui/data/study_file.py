"""A study's file, which the browser edits, forecasts and starts.

The work is done by `flocktui run` in a process of its own, so none of a study's code runs here.
"""

import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from flocktui.engine.store import layout
from flocktui.engine.store.discover import study_at
from flocktui.engine.store.manifest import study_file
from flocktui.engine.store.status import NOTHING_TO_DO, Process, Status, is_running
from flocktui.engine.study.document import name_of_study, plugin_names, read_document
from flocktui.engine.study.mistakes import line_of
from flocktui.engine.support.inputs import InputError

from .shipped import IS_INSTALLED, SHIPPED_STUDIES

_NICENESS = 10  # so that the browser's keys come first
_TAKE_A_LINE = ("vi", "vim", "nvim", "nano", "pico", "emacs", "emacsclient", "micro", "joe", "kak")


class Mistake(InputError):
    """What is wrong with a study, with the line at fault if that can be told."""

    def __init__(self, path: Path, message: str) -> None:
        for name in (path.absolute(), os.path.relpath(path), path.name):
            message = message.replace(f"{name}: ", "")
        self.line = None
        with suppress(OSError):
            content = path.read_bytes()
            self.line, lines = line_of(content, message), content.splitlines()
        where = f"{path.name}: "
        if self.line:
            text = lines[min(self.line, len(lines)) - 1].decode(errors="replace").expandtabs(2)
            where = f"{path.name}, line {self.line}:\n\n{self.line:>4} | {text}\n\n"
        super().__init__(where + message.removeprefix(f"line {self.line}: "))


class Forecast(NamedTuple):
    text: str
    has_work: bool


@dataclass(frozen=True)
class StudyFile:
    path: Path
    home: Path = Path()
    """The folder that it is run from, which holds results/."""
    allowed: set[str] = field(default_factory=set, compare=False)
    """The plugins that the user has allowed to run."""

    @classmethod
    def of_results(cls, folder: Path) -> Self:
        """The study that made these results. Raises InputError if it would not make them again."""
        found, folder = study_at(folder), folder.absolute()
        manifest = found.plan or found.finished
        path = study_file(manifest.source if manifest else "", folder.resolve(), SHIPPED_STUDIES)
        study = cls(path.resolve(), folder.parent.parent)
        if not (path.is_file() and study.folder.resolve() == folder.resolve()):
            raise InputError(
                "The study of these results has moved or has another name. Open it with "
                "`flocktui browse STUDY.yaml`."
            )
        return study

    @property
    def folder(self) -> Path:
        """Its results. While its file cannot be read, the file's own name stands in."""
        name = self.path.stem
        with suppress(InputError):
            name = name_of_study(self.path)
        return self.home / layout.RESULTS / name

    def plugins(self) -> list[str]:
        """The plugins that it names, none of which is run. Raises Mistake if it cannot be read."""
        try:
            return plugin_names(read_document(self.path)[1].get("plugins"))
        except InputError as error:
            raise Mistake(self.path, str(error)) from None

    @property
    def is_installed(self) -> bool:
        """Whether it is part of an installed flocktui, and so not the user's to edit."""
        return IS_INSTALLED and self.path.resolve().parent == SHIPPED_STUDIES

    def content(self) -> bytes:
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}.") from None

    def edit(self, line: int | None) -> str:
        """Opens it in the user's editor, and returns what went wrong, if anything."""
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
        takes_a_line = Path(editor.strip().partition(" ")[0]).name in _TAKE_A_LINE
        arguments = [*([f"+{line}"] if line and takes_a_line else []), str(self.path.absolute())]
        # The variable holds a piece of a shell command, such as "code --wait".
        code = subprocess.run(["sh", "-c", f'{editor} "$@"', "sh", *arguments]).returncode
        return f"The editor, {editor}, ended with status {code}. EDITOR chooses it." if code else ""

    def forecast(self) -> Forecast:
        """What a run would do. This runs the study's plugins. Raises Mistake if it is refused."""
        with self._run("--dry-run", output=subprocess.PIPE) as process:
            text = process.communicate()[0].decode(errors="replace").strip()
        if process.returncode:
            raise Mistake(self.path, text or "Planning it was cut short. Did it run out of memory?")
        return Forecast(text, NOTHING_TO_DO not in text)

    def start(self) -> None:
        folder = self.folder
        require_idle(folder)
        try:
            (folder / layout.OUTPUT).parent.mkdir(parents=True, exist_ok=True)
            (folder / layout.OUTPUT).unlink(missing_ok=True)  # a link must not be written through
            with (folder / layout.OUTPUT).open("xb") as output:
                _STARTED.append(process := self._run(output=output.fileno()))
            Status(state="planning", process=Process.of(process.pid)).write(folder)
        except OSError as error:
            raise InputError(f"It cannot start: {error}") from None

    def _run(self, *options: str, output: int) -> subprocess.Popen[bytes]:
        """Starts `flocktui run` in its own session, which outlives the browser and its terminal."""
        command = [
            sys.executable,
            "-P",
            "-m",
            "flocktui",
            "run",
            "--configfile",
            str(self.path.absolute()),
        ]
        return subprocess.Popen(
            ["nice", "-n", str(_NICENESS), *command, *options],
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )


_STARTED: list[subprocess.Popen[bytes]] = []
"""Python warns if a running process's object is freed."""


def require_idle(folder: Path) -> None:
    if is_running(folder):
        raise InputError("This study is running already. Press J to see its jobs.")
