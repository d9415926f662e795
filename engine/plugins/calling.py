"""Calls the function of a user's indicator, and checks what it gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.run import Run
from ..indicators.flocks import Flocks
from ..indicators.measuring import concatenate_values
from ..indicators.registry import BIRD_AXES, Per
from ..indicators.views import Frame, NotRecordedError, WholeFlight
from ..support.arrays import Array, concatenate, crc32
from ..support.global_random import borrowed_global_generators, seed_global_generators
from ..support.inputs import InputError
from ..support.source_locations import SourceLocation, users_code
from .needs import recorded_names
from .values import as_array, as_scalar


@dataclass(frozen=True)
class UsersFunction:
    function: Callable[[Any], Any]
    location: SourceLocation
    per: Per

    def of_flocks(self, flocks: Flocks) -> Array:
        return self._values(Frame(flocks, row) for row in range(len(flocks)))

    def of_flight(self, run: Run) -> Any:
        return _without_birds(self._values([WholeFlight(run)])[0], np.isnan(run.x).all(axis=1))

    def _values(self, views: Iterable[Frame | WholeFlight]) -> Array:
        name = self.function.__name__
        with (
            users_code(self.location, "indicator", f"the indicator {name}"),
            borrowed_global_generators(),
        ):
            values = [self._value(view) for view in views]
        if len({getattr(value, "dtype", type(value)) for value in values}) == 1:
            return np.array(values)
        return concatenate_values([{name: np.asarray(value)[None]} for value in values])[name]

    def _value(self, view: Frame | WholeFlight) -> Any:
        shape = (len(view.x),) * BIRD_AXES[self.per]
        # Seeded by the positions alone, so that a value does not depend on what else is measured.
        seed_global_generators(crc32([view.x, view.y]))
        try:
            value = self.function(view)
        except NotRecordedError as error:
            if error.name not in recorded_names():
                raise InputError(
                    f'{error} If only some models have it, add needs="{error.name}".'
                ).with_traceback(error.__traceback__) from None
            value = None  # another model records it
        try:
            return as_array(value, shape) if shape else as_scalar(value)
        except ValueError as error:
            per = {(len(view.x),): "bird", (len(view.x),) * 2: "pair"}.get(
                getattr(value, "shape", ())
            )
            advice = f' To keep that array, add per="{per}".' if per and per != self.per else ""
            message = f"the indicator {self.function.__name__} gave {error}{advice}"
            raise self.location.error(message) from None


def _without_birds(values: Array, is_absent: Array) -> Array:
    """Leaves no value for a bird that is absent throughout, or for a pair with such a bird."""
    if not (np.ndim(values) and is_absent.any()):
        return values
    has_none = is_absent if values.ndim == 1 else is_absent | is_absent[:, None]
    with_none = concatenate([{"": values.ravel()}, {}], [values.size, 1])[""]
    return np.where(has_none, with_none[-1], with_none[:-1].reshape(values.shape))
