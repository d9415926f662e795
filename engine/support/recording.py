"""Records what a user's code reads while it runs, as `cc -MD` does for a compiler."""

import math
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, wraps
from pathlib import Path
from typing import Any, Literal

from .external_inputs import Input
from .sources import is_library

Role = Literal["import", "model", "indicator"]
_SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/")
_CACHES = (".pyc", ".nbi", ".nbc")
_OPENING = {"open", "ctypes.dlopen", "sqlite3.connect"}
_STARTING = {"subprocess.Popen", "os.system"}
_CLOCK_TICK = 0.01  # seconds. Files are dated by a coarser clock.
_ON_THE_CALLERS_BEHALF = {"get", "getenv", "__contains__", "walk", "_walk"}


@dataclass
class Record:
    read: dict[Input, str] = field(default_factory=dict)
    """Each with its state when it was first read."""
    written: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)
    """The names of those that were loaded meanwhile."""
    program_started: float = math.inf
    """When the present call first started another program, whose writing cannot be seen."""


RECORDS: dict[tuple[str, Role], Record] = defaultdict(Record)
"""By the file whose code was called, and what it was called for."""
_current: Record | None = None
_thread = threading.local()


@contextmanager
def recording(file: str, role: Role) -> Iterator[None]:
    """In every thread, as the code may start some. What it calls in turn counts as its own."""
    global _current
    if _current is not None:
        yield
        return
    record, known = RECORDS[file, role], len(sys.modules)
    _current, record.program_started = record, math.inf
    try:
        yield
    finally:
        _current = None
        if len(sys.modules) > known:
            record.modules.update(list(sys.modules)[known:])


@cache
def start_listening() -> None:
    """For good, as an audit hook cannot be removed. Outside `recording` it does nothing."""
    import h5py

    sys.addaudithook(_on_event)
    # These raise no audit event.
    _wrap(type(os.environ), "__getitem__", lambda _, name: _note("variable", name))
    _wrap(h5py.File, "__init__", _note_hdf5, from_libraries=True)
    for owner, name in (
        (os.path, "exists"),
        (os.path, "isfile"),
        (Path, "exists"),
        (Path, "is_file"),
    ):
        _wrap(owner, name, lambda path, *_, **__: _note("existence", path))


def _wrap(
    owner: object, name: str, note: Callable[..., None], *, from_libraries: bool = False
) -> None:
    original = getattr(owner, name)

    @wraps(original)
    def noting(*arguments: Any, **keywords: Any) -> Any:
        if _current is not None and arguments and (from_libraries or _is_called_by_user()):
            note(*arguments, **keywords)
        return original(*arguments, **keywords)

    setattr(owner, name, noting)


def _note_hdf5(_: object, name: object = None, mode: str = "r", *__: Any, **___: Any) -> None:
    if mode == "r":
        _note("file", name)
    else:
        _note_written(name)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if _current is None:
        return
    if event in _STARTING:
        _current.program_started = min(_current.program_started, time.time() - _CLOCK_TICK)
    elif event == "os.rename":
        _note_written(arguments[1])
    elif event == "os.mkdir":
        _note_written(None if os.path.lexists(arguments[0]) else arguments[0])
    elif event == "open" and arguments[2] & os.O_ACCMODE != os.O_RDONLY:
        _note_written(arguments[0])
    elif event in _OPENING:
        _note("file", arguments[0])
    elif event == "import":  # with a file, it is a compiled module
        _note("file", arguments[1])
    elif event in ("os.listdir", "os.scandir") and _is_called_by_user():
        _note("listing", arguments[0] or ".")


def _is_called_by_user() -> bool:
    """Libraries look at many folders and variables for their own ends, as an import does."""
    frame: Any = sys._getframe(2)
    while frame.f_back and (
        frame.f_globals.get("__name__", "").partition(".")[0] in ("glob", "pathlib")
        or (frame.f_code.co_name in _ON_THE_CALLERS_BEHALF and is_library(frame.f_code.co_filename))
    ):
        frame = frame.f_back
    return not is_library(frame.f_code.co_filename)


def _note(kind: Any, given: object) -> None:
    record = _current
    if record is None or getattr(_thread, "is_noting", False):
        return
    if isinstance(given, str | bytes | os.PathLike):
        _thread.is_noting = True
        try:
            one = Input(kind, os.fsdecode(given))
            if one not in record.read and (kind == "variable" or _is_users(one.name)):
                record.read[one] = one.state()
                with suppress(OSError, ValueError):
                    if (
                        kind != "variable"
                        and Path(one.name).stat().st_mtime > record.program_started
                    ):
                        _note_written(given)
        finally:
            _thread.is_noting = False


def _note_written(given: object) -> None:
    if _current is not None and isinstance(given, str | bytes | os.PathLike):
        _current.written.add(os.path.abspath(os.fsdecode(given)))  # noqa: PTH100


def _is_users(path: str) -> bool:
    return not (path.startswith(_SYSTEM) or path.endswith(_CACHES) or is_library(path))
