"""Writing files so that a crash, or a second process, does no harm."""

import errno
import fcntl
import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import IO

PARTIAL = f".{'[0-9a-f]' * 16}.partial"
"""Matches the files that `replacing` leaves behind when its process is killed."""
_ENOTSUPP = 524  # the kernel's own code, which some cluster file systems let through
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, _ENOTSUPP)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write a file atomically: yield a hidden path, and rename it to `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        yield partial
        with partial.open("rb") as written:
            os.fsync(written.fileno())  # or a power cut could leave the name without the bytes
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")


def unused_name(path: Path) -> Path:
    """The path itself, or else the first of name-2, name-3 and so on that does not exist."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(candidate for candidate in chain([path], others) if not os.path.lexists(candidate))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def lock(path: Path, *, wait: bool) -> IO[str]:
    """Hold a lock until the returned file is closed or this process dies.

    Raises BlockingIOError if another process holds the lock and `wait` is false. On a file system
    without locks, such as some cluster mounts, the call succeeds but locks nothing.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            file.close()
            raise
    return file
