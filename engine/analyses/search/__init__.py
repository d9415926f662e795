"""The best setting: a search in rounds, whose winner is confirmed on fresh seeds."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from pydantic import Field

from ...core.design import POINT, POINT_RUN, POINT_SEED, Analysis, Method
from ...core.setup import Setup
from ...indicators.summary import Runs
from ...inference.search import ROUNDS, Round, next_round, profile_size, profile_values, standings
from ...models.registry import make_model
from ...simulation.designs import CellRequest, points_field
from ...simulation.points import point_seed
from ...simulation.sampling import MAX_RUNS
from ...support.arrays import Columns, Floats
from ...support.inputs import InputError, Settings, invalid_value_message
from ...support.sources import ENGINE, digest, fingerprint
from ..base import AnalysisRequest, Kind, SharedSettings
from ..settings import (
    design_cell,
    indicators_for,
    pop_size,
    refuse_settings,
    sampling_of,
    target_names,
    without,
)
from .optimum import CONFIRMATION, DEFAULTS, answer, rounds_among, sign_of

_Setting = tuple[float, ...]


class _Size(Settings):
    points: int = points_field(default=256)
    runs: int = Field(100, ge=2, le=MAX_RUNS)


def parse(key: str, settings: dict[str, Any], shared: SharedSettings) -> AnalysisRequest:
    size, typed = pop_size(_Size, settings, shared), settings.pop(key)
    analysis = Analysis(kind=key, indicators=target_names(key, typed))
    if len(analysis.indicators) > 1:
        raise InputError(invalid_value_message(key, typed, "one indicator"))
    refuse_settings(settings)
    cell = design_cell(settings, "sobol", size.points, analysis, shared)
    assert cell.design
    sampled = cell.design
    method_code = fingerprint(ENGINE / "inference" / "search.py")

    def stage(number: int, method: Method, points: int, runs: int = 1) -> CellRequest:
        goal = (key, analysis.indicators, cell.window) if number else ()  # round 1 serves any
        identity = digest(sampled.identity, method_code, str((size.points, number, goal)))
        design = sampled.model_copy(update={"method": method, "identity": identity, "runs": runs})
        return cell._replace(design=design, runs=points * runs, stage=number)

    parts = {f"round {number + 1}": stage(number, "round", size.points) for number in range(ROUNDS)}
    tried_again = 1 + sum(map(profile_size, sampled.ranges.values()))
    parts[CONFIRMATION] = stage(ROUNDS, "confirmation", tried_again, size.runs)
    defaults = {name: value for name, value in shared.defaults.items() if name in sampled.ranges}
    with suppress(InputError):  # the defaults may not go with the fixed parameters
        model = make_model(without(cell.setup.model_parameters, *sampled.ranges) | defaults)
        sampling = sampling_of(settings, shared, size.runs)
        sampling.checked_setup(model, indicators_for(analysis, shared.indicators))
        parts[DEFAULTS] = CellRequest(model, cell.seed, cell.window, size.runs)
    return AnalysisRequest(analysis, parts)


def next_points(
    analysis: Analysis, setup: Setup, seed: int, runs: int, earlier: Mapping[str, Runs]
) -> Columns:
    flown = rounds_among(earlier)
    rounds = [
        Round(_shares(part), sign_of(analysis) * part.number(analysis.indicators[0]).astype(float))
        for part in flown
    ]
    if len(rounds) < ROUNDS:
        settings = _settings(setup, next_round(rounds, runs, len(setup.ranges), seed))
        return _numbered(setup, seed, settings, flown)
    (best,) = _settings(setup, standings(rounds)[:1])
    settings = [best]
    for index, bounds in enumerate(setup.ranges.values()):
        others = profile_values(best[index], bounds).tolist()
        settings += [(*best[:index], value, *best[index + 1 :]) for value in others]
    points, numbers = np.divmod(np.arange(runs), runs // len(settings))
    # The rounds used each point's own seed, so the study's seed is fresh.
    labels = {POINT: points, POINT_SEED: np.full(runs, seed), POINT_RUN: numbers}
    return labels | _columns(setup, [settings[point] for point in points])


def _shares(runs: Runs) -> Floats:
    ranges, points = runs.setup.ranges, runs.values.points
    return np.column_stack([bounds.shares_of(points[name]) for name, bounds in ranges.items()])


def _settings(setup: Setup, shares: Floats) -> list[_Setting]:
    pairs = zip(setup.ranges.values(), shares.T, strict=True)
    return list(zip(*(bounds.values_at(column).tolist() for bounds, column in pairs), strict=True))


def _columns(setup: Setup, settings: list[_Setting]) -> Columns:
    return dict(zip(setup.ranges, map(np.array, zip(*settings, strict=True)), strict=True))


def _numbered(setup: Setup, seed: int, settings: list[_Setting], flown: list[Runs]) -> Columns:
    """Label a round's runs. A setting that comes again stays one point, and gets further runs."""
    points: dict[_Setting, int] = {}
    next_run: dict[int, int] = {}
    for part in flown:
        columns = (part.values.points[name].tolist() for name in (POINT, POINT_RUN, *setup.ranges))
        for point, run, *values in zip(*columns, strict=True):
            points[tuple(values)], next_run[point] = point, run + 1
    rows = []
    for setting in settings:
        point = points.setdefault(setting, len(points))
        rows.append((point, next_run.get(point, 0), setting))
        next_run[point] = rows[-1][1] + 1
    numbers, runs, in_order = zip(*sorted(rows), strict=True)
    seeds = {point: point_seed(seed, point) for point in set(numbers)}
    labels = {POINT: numbers, POINT_SEED: [seeds[point] for point in numbers], POINT_RUN: runs}
    arrays = {name: np.array(column) for name, column in labels.items()}
    return arrays | _columns(setup, list(in_order))


KIND = Kind(("maximize", "minimize"), parse, answer, next_points)
