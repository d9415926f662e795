"""Opens a file of tracks as the text of a table, whether it is plain, packed or a workbook."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast
from xml.etree.ElementTree import ParseError

import pandas as pd

from ..support.inputs import InputError, join_with_or
from .settings import require_few_bytes

Opener = Callable[[], IO[bytes]]

_BY_MOVEMENT = (
    "Load it with the Python package movement, as in movement.io.load_dataset(FILE, "
    'source_software="DeepLabCut", fps=RATE), save that with .to_netcdf("tracks.nc"), and read this'
)
DEEPLABCUT = f"it is a table of DeepLabCut. {_BY_MOVEMENT}."
_UNPACK = "Unpack it, and name the table that is in it"
_OTHER_FORMATS = {
    ".gpx": (
        "GPX",
        'Convert each bird\'s file in Python, with pandas.read_xml(FILE, xpath=".//{*}trkpt", '
        'parser="etree").to_csv("bird.csv")',
    ),
    ".mat": ("a MATLAB file", 'In MATLAB, save a table of it with writetable(T, "tracks.csv")'),
    ".h5 .hdf5 .slp": ("HDF5, as DeepLabCut and SLEAP write it", _BY_MOVEMENT),
    ".rds .rdata .rda": ("an R file", 'In R, save it with write.csv(tracks, "tracks.csv")'),
    ".xls .ods .numbers": ("a workbook of another kind than .xlsx", "Save it as .xlsx or CSV"),
    ".parquet .feather": ("an Arrow file", "Read it with pandas, and give read_tracks the table"),
    ".tar .tgz .7z .rar .bz2 .xz": ("an archive of another kind than .zip or .gz", _UNPACK),
}
_BLOCK = 2**22


def opener_of(path: Path) -> Opener:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return partial(io.BytesIO, _sheet_as_csv(path))
    if suffix == ".zip":
        name = _table_in_archive(path)
        _require_table(Path(name), is_packed=True)
        return partial(_open_member, path, name)
    if suffix == ".gz":
        _require_table(Path(path.stem), is_packed=True)
        return lambda: cast(IO[bytes], gzip.open(path))
    _require_table(path, is_packed=False)
    return lambda: path.open("rb")


def count_bytes_and_lines(opener: Opener, earlier_bytes: int) -> tuple[int, int]:
    """Count before parsing, so that a file past a limit is refused within seconds."""
    size = feeds = returns = 0
    with opener() as file:
        while block := file.read(_BLOCK):
            size += len(block)
            require_few_bytes(earlier_bytes + size)
            feeds += block.count(b"\n")
            returns += 0 if feeds else block.count(b"\r")
    return size, feeds or returns


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, ParseError) as error:
        raise InputError(f"it is damaged, or not what its name says: {error}.") from None


def _require_table(path: Path, *, is_packed: bool) -> None:
    suffix = path.suffix.lower()
    for suffixes, (name, advice) in _OTHER_FORMATS.items():
        if suffix in suffixes.split():
            raise InputError(f"it is {name}. {advice}.")
    if is_packed and suffix in (".xlsx", ".nc", ".zip", ".gz"):
        raise InputError(f"it holds {path.name}. {_UNPACK}.")


def _table_in_archive(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        members = [
            one
            for one in archive.infolist()
            if not one.is_dir() and not Path(one.filename).name.startswith(".")  # as macOS adds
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
            raise InputError(f"it has a password, or a rare compression. {_UNPACK}.") from None


def _sheet_as_csv(path: Path) -> bytes:
    """The workbook's one sheet, with its rows on lines of the same numbers."""
    with zipfile.ZipFile(path) as archive:
        require_few_bytes(sum(one.file_size for one in archive.infolist()))
    try:
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except (KeyError, ValueError):
        raise InputError("it is not an Excel workbook, or a damaged one.") from None
    filled = {name: sheet for name, sheet in sheets.items() if not sheet.empty}
    if len(filled) > 1:
        raise InputError(
            f"the tracks could be on the sheet {join_with_or(filled)}. Save that sheet as CSV."
        )
    sheet = next(iter(filled.values()), pd.DataFrame())
    return str(sheet.to_csv(sep="\t", header=False, index=False)).encode()
