"""Array types, and the grid on which positions lie."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from zlib_ng import zlib_ng

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Array = NDArray[Any]
Columns = dict[str, Array]

NULLABLE_BOOL = np.dtype(np.float32)
"""A type that holds true, false and no value as 1, 0 and NaN. Numbers are always float64, so it
tells that the mean of a column is a share."""

NOBODY = -1
"""Stands in for a bird where there is none."""

GRID = 2.0**-30
"""Lengths are multiples of this many px, so their sums are exact and need no tolerance."""

FARTHEST = 2.0**22
"""Within this many px of the origin, float64 holds positions and their differences exactly."""

Length = TypeVar("Length", float, Floats)


def on_grid(length: Length) -> Length:
    return np.rint(length / GRID) * GRID  # type: ignore[no-any-return]


def has_value(values: Array) -> Flags:
    """Which entries have a value. NaN stands for no number, and "" for no word."""
    return np.asarray(values != "" if values.dtype.kind == "U" else ~np.isnan(values))


def mean_of_known(values: Array, axis: int) -> Floats:
    """The mean as np.nanmean gives it, but NaN without a warning where no value is known."""
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.asarray(values.sum(axis, float, where=known) / known.sum(axis))


def mean_by_group(values: Array, groups: Ints) -> Floats:
    """For each group from 0, the mean of its known values, or NaN if it has none."""
    is_known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.bincount(groups, np.where(is_known, values, 0)) / np.bincount(groups, is_known)


def crc32(arrays: Iterable[Array]) -> int:
    value = 0
    for array in arrays:
        value = zlib_ng.crc32(np.ascontiguousarray(array).data, value)
    return value


def is_boolean(values: Array) -> bool:
    return values.dtype in (bool, NULLABLE_BOOL)


def as_exported(values: Array) -> Array:
    """The values with NULLABLE_BOOL as float64, as a user's own mean of it would lose digits."""
    return values.astype(float) if values.dtype == NULLABLE_BOOL else values


def concatenate(parts: Sequence[Columns], rows: Sequence[int]) -> Columns:
    """Joins tables, which have so many `rows`. Where one lacks a column, its rows have no value."""
    if len(parts) == 1:
        return dict(parts[0])
    columns = {}
    for name, like in {name: values for part in parts for name, values in part.items()}.items():
        pieces = [
            part[name] if name in part else np.full((size, *like.shape[1:]), np.nan)
            for part, size in zip(parts, rows, strict=True)
        ]
        if any(piece.dtype.kind == "U" for piece in pieces):
            pieces = [as_words(piece) for piece in pieces]
        column = columns[name] = np.concatenate(pieces)
        if column.dtype == float and any(map(is_boolean, pieces)):
            has_numbers = any(has_value(piece).any() for piece in pieces if not is_boolean(piece))
            columns[name] = column if has_numbers else column.astype(NULLABLE_BOOL)
    return columns


def select_rows(columns: Columns, held: range, wanted: range) -> Columns:
    """The rows of the `wanted` runs, from columns that have a row for each `held` run."""
    rows = slice(wanted.start - held.start, wanted.stop - held.start)
    return {name: column[rows] for name, column in columns.items()}


def stack_rows(rows: Sequence[Mapping[str, Any]]) -> Columns:
    """Rows as new columns. Where a row lacks a column, it has no value."""
    columns: Columns = {}
    for name in {name: None for row in rows for name in row}:
        values = [row.get(name) for row in rows]
        if len({getattr(value, "dtype", type(value)) for value in values}) == 1:
            columns[name] = np.array(values)
        else:
            parts = [{name: np.asarray(row[name])[None]} if name in row else {} for row in rows]
            columns |= concatenate(parts, [1] * len(rows))
    return columns


def as_words(values: Array) -> Array:
    return np.where(has_value(values), values.astype(str), "")


def padded(values: Array, birds: int, axes: tuple[int, ...] = (0,)) -> Array:
    """The values with absent birds added at the end of these axes, up to `birds`."""
    if all(values.shape[axis] == birds for axis in axes):
        return values
    shape = [birds if axis in axes else size for axis, size in enumerate(values.shape)]
    absent = {"b": False, "i": NOBODY, "U": ""}.get(values.dtype.kind, np.nan)
    whole = np.full(shape, absent, values.dtype)
    whole[tuple(map(slice, values.shape))] = values
    return whole
