"""Records what a user's code reads while it runs, as `cc -MD` does for a compiler."""

import atexit
import glob
import math
import os
import pickle
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, wraps
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, Literal

from .external_inputs import Input
from .sources import PARSED_SUFFIX, is_library

Role = Literal["import", "model", "indicator"]
_SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/")
_CACHES = (".pyc", ".nbi", ".nbc", PARSED_SUFFIX)
_CLOCK_TICK = 0.01  # seconds. Files are dated by a coarser clock.
_PASS_THROUGH_FUNCTIONS = {"get", "getenv", "__contains__", "iterdir", "walk", "_walk"}


@dataclass
class Record:
    read: dict[Input, str] = field(default_factory=dict)
    """The inputs that the code read, each with its state at the first read."""
    written: set[str] = field(default_factory=set)
    """The files that the code opened for writing. Later reads of these files are not recorded."""
    modules: set[str] = field(default_factory=set)
    """The names of the modules that were imported while the code ran."""
    program_started: float = math.inf
    """When the current call first started a subprocess, whose writes cannot be observed."""


RECORDS: dict[tuple[str, Role], Record] = defaultdict(Record)
"""The records, by the file whose code was called and the role in which it was called."""
_current: Record | None = None
_thread = threading.local()
_main_pid = os.getpid()
_worker_log: IO[bytes] | None = None
"""A file in which forked workers of a user's code, as in a Pool, log what they access."""


@contextmanager
def recording(file: str, role: Role) -> Iterator[None]:
    """Record what is read inside this context, under `file` and `role`.

    All threads are recorded, as the user's code may start some. A nested context adds to the outer
    record.
    """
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
        if _worker_log and os.getpid() == _main_pid:
            with suppress(EOFError):
                while True:
                    _apply(record, *pickle.load(_worker_log))


def ignore_this_thread() -> None:
    """Record nothing that this thread reads. It is for flocktui's own, which run no user's code."""
    _thread.is_ignored = True


@cache
def start_listening() -> None:
    """Install the hooks that record access. They do nothing outside `recording`.

    The hooks stay for the life of the process, as an audit hook cannot be removed.
    """
    import h5py

    sys.addaudithook(_on_event)
    os.register_at_fork(before=_before_fork)
    # These calls raise no audit event, so they are wrapped.
    _wrap(type(os.environ), "__getitem__", lambda _, name: _record_access("variable", name))
    _wrap(h5py.File, "__init__", _record_hdf5, from_libraries=True)
    for owner, name in (
        (os.path, "exists"),
        (os.path, "isfile"),
        (Path, "exists"),
        (Path, "is_file"),
    ):
        _wrap(owner, name, lambda path, *_, **__: _record_access("existence", path))


def _wrap(
    owner: object, name: str, note: Callable[..., None], *, from_libraries: bool = False
) -> None:
    original = getattr(owner, name)

    @wraps(original)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        if _current is not None and arguments and (from_libraries or _is_called_by_user()):
            note(*arguments, **keywords)
        return original(*arguments, **keywords)

    setattr(owner, name, wrapper)


def _record_hdf5(_: object, name: object = None, mode: str = "r", *__: Any, **___: Any) -> None:
    _record_open(name, reads=mode in ("r", "r+", "a"), writes=mode != "r")


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if _current is None:
        return
    match event:
        case "open":
            writes = arguments[2] & os.O_ACCMODE != os.O_RDONLY
            _record_open(arguments[0], reads=not arguments[2] & os.O_CREAT, writes=writes)
        case "sqlite3.connect":
            _record_open(arguments[0], reads=True, writes=True)
        case "ctypes.dlopen":
            _record_access("file", arguments[0])
        case "import":  # the event names a file only for an extension module
            _record_access("file", arguments[1])
        case "os.rename":
            _record_access("written", arguments[1])
        case "os.mkdir" if not os.path.lexists(arguments[0]):
            _record_access("written", arguments[0])
        case "os.listdir" | "os.scandir" if _is_called_by_user():
            _record_access("listing", arguments[0] or ".")
        case "pathlib.Path.glob" | "pathlib.Path.rglob":
            prefix = "**/" if event.endswith("rglob") else ""
            _record_access("listing", arguments[0], prefix + str(arguments[1]))
        case "glob.glob/2":
            parts = Path(arguments[2] or "", os.fsdecode(arguments[0])).parts
            first = next((at for at, part in enumerate(parts) if glob.has_magic(part)), -1)
            _record_access("listing", Path(*parts[:first]), "/".join(parts[first:]))
        case "subprocess.Popen" | "os.system":
            _current.program_started = min(_current.program_started, time.time() - _CLOCK_TICK)


def _record_open(file: object, *, reads: bool, writes: bool) -> None:
    if reads:
        _record_access("file", file)
    if writes:
        _record_access("written", file)


def _is_called_by_user() -> bool:
    """Whether the user's code made the recorded call, directly or by a pass-through function.

    Libraries look at many folders and variables for their own purposes, as an import does.
    """
    frame: Any = sys._getframe(2)
    while is_library(frame.f_code.co_filename):
        if frame.f_code.co_name not in _PASS_THROUGH_FUNCTIONS or not frame.f_back:
            return False
        frame = frame.f_back
    return True


def _record_access(kind: Any, given: object, pattern: str = "") -> None:
    """Add an access to the current record. `kind` is an `Input.kind`, or "written"."""
    record = _current
    is_a_name = isinstance(given, str | bytes | os.PathLike)
    if record is None or not is_a_name or getattr(_thread, "is_ignored", False):
        return
    _thread.is_ignored = True
    try:
        item = Input(kind, os.fsdecode(given), pattern)  # type: ignore[arg-type]
        if (
            item in record.read
            or item.path in record.written
            or not (kind == "variable" or _is_users(item.name))
        ):
            return
        is_written = kind == "written" or _was_written_by_a_program(item, record)
        note = item, None if is_written else item.state()
        _apply(record, *note)
        if _worker_log and os.getpid() != _main_pid:
            with Path(_worker_log.name).open("ab", buffering=0) as file:
                file.write(pickle.dumps(note))
    finally:
        _thread.is_ignored = False


def _apply(record: Record, item: Input, state: str | None) -> None:
    """Add a read to a record, or a write if `state` is None."""
    if state is None:
        record.written.add(item.path)
    elif item.path not in record.written:
        record.read.setdefault(item, state)


def _before_fork() -> None:
    global _worker_log
    if _current is not None and _worker_log is None:
        _worker_log = NamedTemporaryFile(prefix="flocktui-")  # noqa: SIM115
        atexit.register(_worker_log.close)


def _was_written_by_a_program(item: Input, record: Record) -> bool:
    with suppress(OSError, ValueError):
        return item.kind != "variable" and Path(item.name).stat().st_mtime > record.program_started
    return False


def _is_users(path: str) -> bool:
    return not (path.startswith(_SYSTEM) or path.endswith(_CACHES) or is_library(path))
