"""A sweep's cells in rows along one dimension, as a chart draws them."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .manifest import Sweep


class Row(NamedTuple):
    fixed: dict[str, Any]
    """The value of each other dimension that varies."""
    cells: list[int]


def are_numbers(sweep: Sweep, dimension: str) -> bool:
    values = sweep.dimensions[dimension]
    return dimension not in sweep.along and all(type(value) in (int, float) for value in values)


def varied(sweep: Sweep) -> list[str]:
    """The dimensions that vary: categorical first, then numeric, each from shortest to longest.

    The last is the best for the x axis.
    """
    keys = [key for key, values in sweep.dimensions.items() if len(values) > 1]
    return sorted(keys, key=lambda key: (are_numbers(sweep, key), len(sweep.dimensions[key])))


def rows_along(sweep: Sweep, dimension: str) -> list[Row]:
    others = [key for key in varied(sweep) if key != dimension]
    order = [
        *others,
        *(key for key in sweep.dimensions if key not in (*others, dimension)),
        dimension,
    ]
    grid = np.reshape(sweep.cells, sweep.shape).transpose(
        list(map(list(sweep.dimensions).index, order))
    )
    settings = product(*(sweep.dimensions[key] for key in others))
    return [
        Row(dict(zip(others, values, strict=True)), cells)
        for values, cells in zip(settings, grid.reshape(-1, grid.shape[-1]).tolist(), strict=True)
    ]
