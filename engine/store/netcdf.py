"""Writes and reads NetCDF files that plain xarray can open, with checksums to detect damage.

Every array is deflated, and a deflate stream ends in a checksum that any reader tests. An array
that is written whole also has a CRC among the file's attributes, which catches a damaged index.
"""

import json
import mmap
import sys
import threading
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import netCDF4
import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..core.variables import SPACE, Variable
from ..support.arrays import NULLABLE_BOOL, Array, as_words
from ..support.files import replacing
from ..support.inputs import InputError
from . import format1
from .chunks import Chunks, compressed, read_track
from .layout import FORMAT_VERSION, require_known_format

_LIBRARY_LOCK = threading.RLock()  # the NetCDF library is not thread-safe
MARKS_COORDINATES = "coordinates"  # as the CF conventions have it
_CHECKSUMS = "checksums"
_FLAG_MEANINGS = "flag_meanings"
_TYPES = {"b": "i1", "i": "i8", "f": "f8", "U": "S1"}


class UnreadableError(InputError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)
        self.path, self.reason = path, reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class DamagedError(UnreadableError):
    """The error for a file that exists and is accessible, but whose contents are corrupt."""


class Writer:
    def __init__(self, file: netCDF4.Dataset, chunks: Chunks) -> None:
        self.file, self._chunks = file, chunks
        self._added: dict[str, Array] = {}

    def define(
        self,
        name: str,
        dtype: DTypeLike,
        dimensions: Sequence[str],
        attributes: Mapping[str, str],
        chunks: Sequence[int],
    ) -> None:
        """Create an empty variable. Chunks that are never written take no disk space."""
        kind = np.dtype(dtype).kind
        extra = {"b": {"dtype": "bool"}, "U": {"_Encoding": "utf-8"}}.get(kind, {})
        if dtype == NULLABLE_BOOL:
            extra = {_FLAG_MEANINGS: "false true"}
        if kind == "U":
            # Fixed width: variable-length strings crash the library if a file is opened twice.
            letters = self.file.createDimension(
                f"{name}_letters", max(1, np.dtype(dtype).itemsize // 4)
            )
            dimensions, chunks = [*dimensions, letters.name], [*chunks, len(letters)]
        variable = self.file.createVariable(
            name,
            _TYPES[kind],
            tuple(dimensions),
            compression="zlib" if chunks else None,  # the one filter that every reader has
            complevel=1,
            shuffle=True,
            chunksizes=chunks or None,
            fill_value=np.nan if kind == "f" else None,
        )
        variable.set_auto_chartostring(False)
        variable.set_auto_maskandscale(False)
        variable.set_var_chunk_cache(size=1)  # each chunk is written once, so caching is a waste
        variable.setncatts({**attributes, **extra})

    def fill(self, name: str, where: tuple[Any, ...], values: Array) -> Array:
        variable = self.file[name]
        if variable.dtype == "S1":
            encoded = np.char.encode(as_words(values), "utf-8").astype(f"S{variable.shape[-1]}")
            values = np.asarray(encoded)[..., None].view("S1")
        variable[(*where, ...)] = values = np.asarray(values, variable.dtype)
        return values

    def fill_track(self, name: str, row: int, track: Array) -> None:
        """Write one row of a float variable that has a chunk for each row.

        The track's last frame is repeated to the end of the time dimension.
        """
        self._chunks.add(name, row, compressed(track, self._frames))

    @cached_property
    def _frames(self) -> int:
        return len(self.file.dimensions["time"])

    def add(
        self, name: str, values: ArrayLike, dimensions: Sequence[str], attributes: Mapping[str, str]
    ) -> None:
        """Add a whole variable, and create any of its dimensions that the file lacks."""
        array = np.asarray(values)
        for dimension, size in zip(dimensions, array.shape, strict=True):
            if dimension not in self.file.dimensions:
                self.file.createDimension(dimension, size)
        self.define(name, stored_type(array), dimensions, attributes, array.shape)
        self._added[name] = array

    def finish(self) -> None:
        """Write what was added. The library flushes the file at each write after a definition."""
        checksums = {
            name: zlib.crc32(self.fill(name, (), array).tobytes())
            for name, array in self._added.items()
        }
        self.file.setncattr(_CHECKSUMS, json.dumps(checksums))


def stored_type(values: Array) -> np.dtype[Any]:
    """The dtype to store. For strings, its width is the longest string's length in UTF-8 bytes."""
    if values.dtype.kind != "U":
        return values.dtype
    return np.dtype(f"U{np.char.encode(values, 'utf-8').dtype.itemsize}")


@contextmanager
def created(path: Path, attributes: Mapping[str, Any]) -> Iterator[Writer]:
    """Create a NetCDF file atomically: it appears at `path` only once it is complete."""
    with replacing(path) as partial, TemporaryFile(dir=path.parent) as scratch:
        chunks = Chunks(scratch)
        with _LIBRARY_LOCK, netCDF4.Dataset(partial.absolute(), "w") as file:
            file.setncatts({"format_version": FORMAT_VERSION, **attributes})
            writer = Writer(file, chunks)
            yield writer
            writer.finish()
        chunks.write_into(partial)


class Reader:
    def __init__(self, path: Path, file: netCDF4.Dataset, content: Any) -> None:
        self.path, self.file, self._content = path, file, content
        self.attributes: dict[str, Any] = dict(file.__dict__)
        self.version = int(self.attributes["format_version"])
        require_known_format(self.version)
        self.checksums: dict[str, int] = (
            json.loads(self.attributes.pop(_CHECKSUMS)) if self.version > 1 else {}
        )

    @property
    def coordinates(self) -> list[str]:
        """The variables that label the runs, besides the dimensions themselves."""
        return [
            name
            for name in self.attributes.get(MARKS_COORDINATES, "").split()
            if name in self.checksums
        ]

    def variable(self, name: str) -> Variable:
        frozen = format1.values() if self.version == 1 else {}
        return frozen.get(name) or Variable.from_attributes(name, self.file[name].__dict__)

    def array_names(self, dimensions: int) -> list[str]:
        """The names of flocktui's variables with this many dimensions, without any a user added."""
        variables = self.file.variables
        ours = self.checksums or [name for name in format1.variable_names() if name in variables]
        return [
            name
            for name in ours
            if name not in (SPACE, *self.file.dimensions, *self.coordinates)
            if variables[name].ndim - (variables[name].dtype == "S1") == dimensions
        ]

    def read_tracks(self, name: str, rows: Sequence[int]) -> list[Array]:
        """Some rows of a variable over (run, bird, time)."""
        import h5py  # unlike netCDF4, it gives chunks as they are stored

        with h5py.File(self._content) as file:
            variable = file[name]
            return [read_track(variable, row) for row in rows]

    def read(self, name: str, row: int | None = None) -> Array:
        variable = self.file[name]
        variable.set_auto_maskandscale(False)
        variable.set_auto_chartostring(False)
        values = np.asarray(variable[... if row is None else row])
        is_checked = row is None and name in self.checksums
        if is_checked and zlib.crc32(values.tobytes()) != self.checksums[name]:
            raise DamagedError(self.path, f"damaged: {name} fails its checksum.")
        if values.dtype == "S1":
            return np.char.decode(values.view(f"S{values.shape[-1]}")[..., 0], "utf-8")
        if values.dtype == np.int8:
            return values.astype(bool)
        if _FLAG_MEANINGS in variable.ncattrs():
            return values.astype(NULLABLE_BOOL)
        return values.astype(str) if values.dtype == object else values


@contextmanager
def opened(path: Path) -> Iterator[Reader]:
    """Open a file for the length of a `with` block, so that the caller sees one version of it.

    The NetCDF library gets the file's bytes and not its name. So the library takes no file lock,
    which some cluster mounts refuse, and shares nothing with a dataset that the user has open.
    """
    try:
        with path.open("rb") as file:
            is_empty = not file.read(1)
            content = b"" if is_empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise UnreadableError(path, f"{error.strerror}.") from None
    try:
        with _LIBRARY_LOCK, _xarray_lock(), _in_memory(content) as dataset:
            yield Reader(path, dataset, content)
    except UnreadableError:
        raise
    except InputError as error:
        raise UnreadableError(path, str(error)) from None
    except (OSError, RuntimeError):
        raise DamagedError(path, "truncated, damaged, or not NetCDF.") from None
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise UnreadableError(path, "NetCDF, but not a flocktui run file.") from None


def _xarray_lock() -> AbstractContextManager[object]:
    """xarray's NetCDF lock, if xarray is imported: another thread may be using the library."""
    backend = sys.modules.get("xarray.backends.netCDF4_")
    return getattr(backend, "NETCDF4_PYTHON_LOCK", nullcontext())


@contextmanager
def _in_memory(content: Any) -> Iterator[netCDF4.Dataset]:
    """Open a Dataset from a buffer, and close it even if opening fails.

    Otherwise a failed Dataset keeps its buffer for ever, and with it the file descriptor.
    """
    dataset: Any = netCDF4.Dataset.__new__(netCDF4.Dataset)
    try:
        dataset.__init__("run", memory=content)
        yield dataset
    finally:
        dataset._close(False)
