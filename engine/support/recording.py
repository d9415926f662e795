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
from .sources import is_library

Role = Literal["import", "model", "indicator"]
_SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/")
_CACHES = (".pyc", ".nbi", ".nbc")
_CLOCK_TICK = 0.01  # seconds. Files are dated by a coarser clock.
_ON_THE_CALLERS_BEHALF = {"get", "getenv", "__contains__", "iterdir", "walk", "_walk"}


@dataclass
class Record:
    read: dict[Input, str] = field(default_factory=dict)
    """Each with its state when it was first read."""
    written: set[str] = field(default_factory=set)
    """The files that it opened for writing. What it reads from them after that is not noted."""
    modules: set[str] = field(default_factory=set)
    """The names of those that were loaded meanwhile."""
    program_started: float = math.inf
    """When the present call first started another program, whose writing cannot be seen."""


RECORDS: dict[tuple[str, Role], Record] = defaultdict(Record)
"""By the file whose code was called, and what it was called for."""
_current: Record | None = None
_thread = threading.local()
_process = os.getpid()
_from_workers: IO[bytes] | None = None
"""Where the processes that a user's code forks, as a Pool does, leave their notes."""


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
        if _from_workers and os.getpid() == _process:
            with suppress(EOFError):
                while True:
                    _apply(record, *pickle.load(_from_workers))


@cache
def start_listening() -> None:
    """For good, as an audit hook cannot be removed. Outside `recording` it does nothing."""
    import h5py

    sys.addaudithook(_on_event)
    os.register_at_fork(before=_before_fork)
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
    _note_opened(name, reads=mode in ("r", "r+", "a"), writes=mode != "r")


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if _current is None:
        return
    match event:
        case "open":
            writes = arguments[2] & os.O_ACCMODE != os.O_RDONLY
            _note_opened(arguments[0], reads=not arguments[2] & os.O_CREAT, writes=writes)
        case "sqlite3.connect":
            _note_opened(arguments[0], reads=True, writes=True)
        case "ctypes.dlopen":
            _note("file", arguments[0])
        case "import":  # with a file, it is a compiled module
            _note("file", arguments[1])
        case "os.rename":
            _note("written", arguments[1])
        case "os.mkdir" if not os.path.lexists(arguments[0]):
            _note("written", arguments[0])
        case "os.listdir" | "os.scandir" if _is_called_by_user():
            _note("listing", arguments[0] or ".")
        case "pathlib.Path.glob" | "pathlib.Path.rglob":
            _note("listing", arguments[0], "**/" * event.endswith("rglob") + str(arguments[1]))
        case "glob.glob/2":
            parts = Path(arguments[2] or "", os.fsdecode(arguments[0])).parts
            first = next((at for at, part in enumerate(parts) if glob.has_magic(part)), -1)
            _note("listing", Path(*parts[:first]), "/".join(parts[first:]))
        case "subprocess.Popen" | "os.system":
            _current.program_started = min(_current.program_started, time.time() - _CLOCK_TICK)


def _note_opened(file: object, *, reads: bool, writes: bool) -> None:
    if reads:
        _note("file", file)
    if writes:
        _note("written", file)


def _is_called_by_user() -> bool:
    """Libraries look at many folders and variables for their own ends, as an import does."""
    frame: Any = sys._getframe(2)
    while is_library(frame.f_code.co_filename):
        if frame.f_code.co_name not in _ON_THE_CALLERS_BEHALF or not frame.f_back:
            return False
        frame = frame.f_back
    return True


def _note(kind: Any, given: object, pattern: str = "") -> None:
    """`kind` is that of an Input, or "written"."""
    record = _current
    is_a_name = isinstance(given, str | bytes | os.PathLike)
    if record is None or not is_a_name or getattr(_thread, "is_noting", False):
        return
    _thread.is_noting = True
    try:
        one = Input(kind, os.fsdecode(given), pattern)  # type: ignore[arg-type]
        if (
            one in record.read
            or one.path in record.written
            or not (kind == "variable" or _is_users(one.name))
        ):
            return
        is_written = kind == "written" or _was_written_by_a_program(one, record)
        note = one, None if is_written else one.state()
        _apply(record, *note)
        if _from_workers and os.getpid() != _process:
            with Path(_from_workers.name).open("ab", buffering=0) as file:
                file.write(pickle.dumps(note))
    finally:
        _thread.is_noting = False


def _apply(record: Record, one: Input, state: str | None) -> None:
    """Without a state, it was written."""
    if state is None:
        record.written.add(one.path)
    elif one.path not in record.written:
        record.read.setdefault(one, state)


def _before_fork() -> None:
    global _from_workers
    if _current is not None and _from_workers is None:
        _from_workers = NamedTemporaryFile(prefix="flocktui-")  # noqa: SIM115
        atexit.register(_from_workers.close)


def _was_written_by_a_program(one: Input, record: Record) -> bool:
    with suppress(OSError, ValueError):
        return one.kind != "variable" and Path(one.name).stat().st_mtime > record.program_started
    return False


def _is_users(path: str) -> bool:
    return not (path.startswith(_SYSTEM) or path.endswith(_CACHES) or is_library(path))
