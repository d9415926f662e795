"""The coordinate `space` of a dataset in memory: a number that stands for a run's lengths.

Files have the lengths there as text. In memory it must be a number, as pandas refuses the mean of
a table that has a column of text.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr

from ..support.arrays import Array
from ..support.inputs import InputError
from ..support.sources import digest

JOIN_GUARD = "join_guard"
_LABELS = "lengths"
_labels: dict[int, str] = {}
"""The lengths of every dataset in this process, as a join keeps only its first one's attributes."""


def _key(label: str) -> int:
    key = int(digest(label), 16)  # of 48 bits, so that it stays exact as a float
    _labels[key] = label
    return key


def space_keys(labels: Array) -> tuple[Array, dict[str, str]]:
    """The keys for these lengths in text, and the attribute that says what the keys stand for."""
    codes, distinct = pd.factorize(labels)
    return np.array(list(map(_key, distinct)))[codes], {_LABELS: "\n".join(distinct)}


def space_labels(values: Iterable[Any], attributes: Mapping[str, Any]) -> list[str]:
    """The lengths in text for some values of the coordinate, from a dataset or from a file."""
    for label in attributes.get(_LABELS, "").splitlines():
        _key(label)
    try:
        return [value if isinstance(value, str) else _labels[value] for value in values]
    except KeyError:
        raise InputError(
            "These positions have lost the lengths that their coordinate `space` stands for. "
            "Measure each run before you join or convert it, or drop `space`, and give model and "
            "its lengths."
        ) from None


class JoinGuard(xr.Index):
    """Stops `xr.concat` from giving every run the first one's lengths.

    Under xarray's new defaults, a join keeps only the first `space`, but it does compare indexes.
    """

    def __init__(self, label: str) -> None:
        self._label = label

    @classmethod
    def from_variables(cls, variables: Mapping[Any, xr.Variable], *, options: Any) -> Self:
        return cls("")

    def to_pandas_index(self) -> pd.Index:
        return pd.Index([0])

    def should_add_coord_to_array(
        self, name: Hashable, var: xr.Variable, dims: set[Hashable]
    ) -> bool:
        return "bird" in dims

    def equals(self, other: xr.Index, *, exclude: frozenset[Hashable] | None = None) -> bool:
        """Refuse a join that would lose lengths. A join has its dimension in `exclude`."""
        assert isinstance(other, JoinGuard)
        if exclude and _key(self._label) != _key(other._label) and has_new_join_defaults():
            raise InputError(
                "These runs have different lengths, and xarray's new defaults would keep only the "
                "first's. Join them within xr.set_options(use_new_combine_kwarg_defaults=False), "
                f'or drop {JOIN_GUARD} from each, and pass coords="different", compat="equals".'
            )
        return True


def with_idle_guard(measured: xr.Dataset) -> xr.Dataset:
    """The indicators with a guard that lets them be joined, whatever their runs' lengths were."""
    if JOIN_GUARD not in measured.coords:
        return measured
    guard = xr.Coordinates({JOIN_GUARD: xr.Variable((), 0)}, {JOIN_GUARD: JoinGuard("")})
    return measured.drop_vars(JOIN_GUARD).assign_coords(guard)


def has_new_join_defaults() -> bool:
    return bool(xr.get_options().get("use_new_combine_kwarg_defaults", True))  # type: ignore[no-untyped-call]
