"""Opens a file of tracks as the text of a table, whether it is plain or packed."""

import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast
from xml.etree.ElementTree import ParseError

from ..support.inputs import InputError
from .other_formats import UNPACK, other_format, other_format_of_file
from .settings import require_few_bytes

Opener = Callable[[], IO[bytes]]

_BLOCK = 2**22


def opener_of(path: Path) -> Opener:
    suffix = path.suffix.lower()
    if suffix == ".zip":
        name = _table_in_archive(path)
        _require_packed_table(Path(name))
        return partial(_open_member, path, name)
    if suffix == ".gz":
        _require_packed_table(Path(path.stem))
        return lambda: cast(IO[bytes], gzip.open(path))
    if fault := other_format_of_file(path):
        raise InputError(fault)
    return lambda: path.open("rb")


def count_bytes_and_lines(opener: Opener, earlier_bytes: int) -> tuple[int, int]:
    """Counts a file's bytes and lines before parsing, so that one past a limit is refused soon."""
    size = feeds = returns = 0
    with opener() as file:
        while block := file.read(_BLOCK):
            size += len(block)
            require_few_bytes(earlier_bytes + size)
            feeds += block.count(b"\n")
            if not feeds:
                returns += block.count(b"\r")
    return size, feeds or returns


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except (OSError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ParseError) as error:
        if isinstance(error, OSError) and error.errno:  # gzip and bzip2 give none for bad data
            raise InputError(f"{error.strerror}.") from None
        raise InputError(f"it is damaged, or not what its name says: {error}.") from None


def _require_packed_table(path: Path) -> None:
    if fault := other_format(path.suffix):
        raise InputError(fault)
    if path.suffix.lower() in (".xlsx", ".nc", ".zip", ".gz"):
        raise InputError(f"it holds {path.name}. {UNPACK}.")


def _table_in_archive(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir()
            and not Path(member.filename).name.startswith(".")  # as macOS adds
        ]
    if len(members) != 1:
        raise InputError(
            f"it holds {len(members):,} files, and not one table. Unpack it, and name the tables."
        )
    require_few_bytes(members[0].file_size)
    return members[0].filename


def _open_member(path: Path, name: str) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:  # the member keeps the file open
        try:
            return archive.open(name)
        except RuntimeError:
            raise InputError(f"it has a password, or a rare compression. {UNPACK}.") from None
