"""Sets a flight's indicators beside those of its null model."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from ..indicators.flocks import Flocks
from ..indicators.following import reciprocity_of, shares_behind
from ..indicators.frames import Frames
from ..indicators.measuring import measure_flocks
from ..indicators.registry import Indicator
from ..simulation.sampling import DEFAULT_SEED
from ..support.arrays import Floats, mean_of_known
from ..support.inputs import Settings
from ..support.source_locations import PluginError
from ..support.statistics import ALPHA
from .null_models import Method, NullModel, evenly_spaced

RECIPROCITY = "reciprocity"
"""The one indicator of a whole flight that needs no more than the flocks in its frames."""
_ENOUGH_DRAWS = 0.9  # the share that must have a value


class NullSettings(Settings):
    method: Method = "rotation"
    draws: int = Field(200, ge=1, le=100_000)
    seed: int = Field(DEFAULT_SEED, ge=0, le=2**63 - 1)
    frames: int = Field(500, ge=1)


class NullResult(NamedTuple):
    observed: float = math.nan
    null: float = math.nan
    null_low: float = math.nan
    null_high: float = math.nan
    p: float = math.nan


def compare_with_null(
    flight: Frames,
    indicators: Sequence[Indicator],
    settings: NullSettings,
    failures: dict[str, PluginError] | None = None,
) -> dict[str, NullResult]:
    """A result for each of these indicators that gives a number."""
    frames = evenly_spaced(flight, settings.frames)
    model = NullModel(frames)

    def means(batches: list[Flocks], wanted: Iterable[Indicator]) -> dict[str, float]:
        of_frames = [indicator for indicator in wanted if indicator.name != RECIPROCITY]
        found = {
            name: float(mean_of_known(column, 0))
            for name, column in measure_flocks(batches, frames, of_frames, failures).items()
            if column.dtype.kind != "U"
        }
        if any(indicator.name == RECIPROCITY for indicator in wanted):
            found[RECIPROCITY] = reciprocity_of(shares_behind(batches, frames.birds))
        return found

    observed = means(model.observed, indicators)
    tested = [
        indicator
        for indicator in indicators
        if not math.isnan(observed.get(indicator.name, math.nan))
    ]
    draws = model.draws(settings.method, settings.draws if tested else 0, settings.seed)
    drawn = [means(batches, tested) for batches in draws]
    return {
        name: _result(value, np.array([draw.get(name, np.nan) for draw in drawn]))
        for name, value in observed.items()
    }


def _result(observed: float, drawn: Floats) -> NullResult:
    known = drawn[~np.isnan(drawn)]
    if not len(known):
        return NullResult(observed)
    is_tie = np.isclose(known, observed, rtol=1e-9, atol=1e-9)  # they differ only by rounding
    in_tail = min(int((is_tie | beyond).sum()) for beyond in (known < observed, known > observed))
    p = min(1, 2 * (in_tail + 1) / (len(known) + 1))
    low, high = np.quantile(known, [ALPHA / 2, 1 - ALPHA / 2])
    has_p = len(known) >= _ENOUGH_DRAWS * len(drawn)
    return NullResult(observed, float(known.mean()), low, high, p if has_p else math.nan)
