"""Packs and unpacks tracks as the NetCDF library would, in under half the time."""

from pathlib import Path
from typing import IO, Any

import numpy as np
from zlib_ng import zlib_ng

from ..support.arrays import Array


def compressed(track: Array, frames: int) -> bytes:
    """A chunk of floats, shuffled and deflated, with the last frame repeated up to `frames`."""
    held = track.shape[1]
    planes = np.empty((8, len(track), frames), np.uint8)
    planes[..., :held] = (
        track.astype(float, copy=False)[..., None].view(np.uint8).transpose(2, 0, 1)
    )
    planes[..., held:] = planes[..., held - 1 : held].copy()
    return zlib_ng.compress(planes.data, 2)


def read_track(variable: Any, row: int) -> Array:
    """One run of an h5py variable over (run, bird, time)."""
    shape, corner = variable.shape[1:], (row, 0, 0)
    storage = variable.chunks, variable.dtype, variable.compression, variable.shuffle
    is_ours = storage == ((1, *shape), float, "gzip", True) and not variable.fletcher32
    if not (is_ours and variable.id.get_chunk_info_by_coord(corner).size):
        return np.asarray(variable[row])  # format 1, a copy by another tool, or a row never written
    try:
        content = zlib_ng.decompress(variable.id.read_direct_chunk(corner)[1])
    except zlib_ng.error as error:  # type: ignore[misc]
        raise OSError(error) from None  # as the libraries do for a damaged chunk
    planes = np.frombuffer(content, np.uint8).reshape(8, *shape)
    return np.stack(list(planes), axis=-1).view(float)[..., 0]


class Chunks:
    """Compressed chunks, held in a scratch file until netCDF4 has closed the run file.

    h5py then writes them, as only one library at a time may have the file open.
    """

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._pending: list[tuple[str, int, int]] = []

    def add(self, name: str, row: int, content: bytes) -> None:
        self._pending.append((name, row, self._scratch.write(content)))

    def write_into(self, path: Path) -> None:
        if not self._pending:
            return
        import h5py  # unlike netCDF4, it takes chunks that are compressed already

        self._scratch.seek(0)
        with h5py.File(path, "r+", locking=False) as file:
            variables = {name: file[name].id for name in {name for name, _, _ in self._pending}}
            for name, row, size in self._pending:
                variables[name].write_direct_chunk((row, 0, 0), self._scratch.read(size))
