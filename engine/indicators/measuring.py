"""The one way in which runs are measured, whether they were simulated or observed.

Frames are split into flocks, each indicator is computed for each flock, and the values are put back
in their frames. A run's values then sum up the frames of its window.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.setup import Setup
from ..support.arrays import (
    NOBODY,
    NULLABLE_BOOL,
    Array,
    Columns,
    Ints,
    concatenate,
    has_value,
    padded,
)
from ..support.source_locations import PluginError
from ..support.value_types import WordsOrNumbers
from .flocks import Flocks, split_into_flocks
from .frames import Frames
from .registry import INDICATORS, Indicator

_PAIRS_PER_CHUNK = 2_000_000
_Piece = tuple[tuple[Ints, ...], Array]
"""Where some values belong in an indicator's array, and those values."""


def measure_runs(
    states: FinalStates, with_frames: Callable[[int], Run], indicators: Sequence[Indicator]
) -> Columns:
    """A row for each run, by the lengths and the window of `states.setup`.

    `with_frames` gives a run by its number. It is called only if the final frames are not enough.
    """
    setup = states.setup
    of_whole_runs = [indicator for indicator in indicators if needs_frames(setup, [indicator])]
    others = [indicator for indicator in indicators if indicator not in of_whole_runs]
    columns = measure_frames(Frames.of_final_states(states), others)
    if of_whole_runs:
        runs = (replace(with_frames(run), setup=states.run(run).setup) for run in states.runs)
        parts = (_measure_run(run, of_whole_runs) for run in runs)
        columns |= concatenate_values([_for_birds(setup.birds, part) for part in parts])
    ordered = {indicator.name: columns[indicator.name] for indicator in indicators}
    return with_bird_names(ordered, setup.bird_labels())


def _for_birds(birds: int, row: Columns) -> Columns:
    """Pads a row with no value for the birds that it lacks, as a design's flocks differ in size."""
    return {
        name: padded(
            column.astype(NULLABLE_BOOL)
            if column.dtype == bool and column.size < birds ** (column.ndim - 1)
            else column,
            birds,
            tuple(range(1, column.ndim)),
        )
        for name, column in row.items()
    }


def needs_frames(setup: Setup, indicators: Sequence[Indicator]) -> bool:
    """Whether measuring a run takes more than its final frame."""
    return any(setup.window != 1 or indicator.of == "flight" for indicator in indicators)


def _measure_run(run: Run, indicators: Sequence[Indicator]) -> Columns:
    values = measure_flight(
        run, [indicator for indicator in indicators if indicator.of == "flight"]
    )
    if of_frames := [indicator for indicator in indicators if indicator.of == "frame"]:
        values |= measure_window(Frames.of_run(run).in_window(run.setup.window), of_frames)
    return values


def measure_flight(run: Run, indicators: Sequence[Indicator]) -> Columns:
    """Indicators of a whole flight, as columns of one row."""
    features = Frames.of_run(run, np.arange(0)).features | run.results.keys()
    return {
        indicator.name: np.asarray(indicator.compute(run))[None]
        if features.issuperset(indicator.needs) and not indicator.why_no_value(run)
        else np.full((1, *indicator.shape(run.setup.birds)), indicator.no_value)
        for indicator in indicators
    }


def measure_window(frames: Frames, indicators: Sequence[Indicator]) -> Columns:
    """Sums frames up as columns of one row: numbers by their mean, and words by the commonest."""
    values = {
        indicator.name: _mean_of_pairs(frames, indicator)
        for indicator in indicators
        if indicator.per == "pair"
    }
    others = [indicator for indicator in indicators if indicator.per != "pair"]
    for indicator, column in zip(others, measure_frames(frames, others).values(), strict=True):
        summary = _commonest if indicator.gives_bird or column.dtype.kind == "U" else _mean
        by_bird = column.T if indicator.per == "bird" else [column]
        values[indicator.name] = np.reshape(list(map(summary, by_bird)), column.shape[1:])
    return {name: value[None] for name, value in values.items()}


def _mean(values: Array) -> float:
    known = values[has_value(values)].astype(float)
    return float(known.mean()) if len(known) else np.nan


def _commonest(values: Array) -> object:
    distinct, counts = np.unique(values[has_value(values)], return_counts=True)
    return distinct[counts.argmax()] if len(counts) else "" if values.dtype.kind == "U" else np.nan


def _mean_of_pairs(frames: Frames, indicator: Indicator) -> Array:
    """Each pair's mean, taken in chunks, as all frames of a long flight would not fit in memory."""
    total, count = np.zeros((2, *indicator.shape(frames.birds)))
    for _, chunk in frames.chunks(_PAIRS_PER_CHUNK // frames.birds**2):
        values = measure_frames(chunk, [indicator])[indicator.name]
        total += np.nansum(values, axis=0, dtype=float)
        count += has_value(values).sum(axis=0)
    return np.asarray(total / np.where(count, count, np.nan))


def measure_frames(
    frames: Frames, indicators: Sequence[Indicator], failures: dict[str, PluginError] | None = None
) -> Columns:
    """A row for each frame. A single value describes the frame's largest flock.

    If `failures` is given, a user's indicator that fails is noted there, and has no values.
    """
    distinct, restore = frames.without_repeats()
    columns = measure_flocks(split_into_flocks(distinct), distinct, indicators, failures)
    return {name: column[restore] for name, column in columns.items()}


def measure_flocks(
    batches: Iterable[Flocks],
    frames: Frames,
    indicators: Sequence[Indicator],
    failures: dict[str, PluginError] | None = None,
) -> Columns:
    """Measures as `measure_frames` does, for frames that are already split into these flocks."""
    features = frames.features
    pieces: dict[Indicator, list[_Piece]] = {
        indicator: [] for indicator in indicators if features.issuperset(indicator.needs)
    }
    if pieces:
        for flocks in batches:
            for indicator in list(pieces):
                if indicator.per == "flock" and not flocks.is_largest:
                    continue
                with _noting_failure(indicator, failures):
                    pieces[indicator].append(_piece(flocks, indicator))
                if indicator.name in (failures or ()):
                    del pieces[indicator]
    columns = {}
    for indicator in indicators:
        with _noting_failure(indicator, failures):
            columns[indicator.name] = _assemble(indicator, pieces.get(indicator, []), frames)
        if indicator.name not in columns:
            columns[indicator.name] = _assemble(indicator, [], frames)
    return columns


@contextmanager
def _noting_failure(
    indicator: Indicator, failures: dict[str, PluginError] | None
) -> Iterator[None]:
    try:
        yield
    except PluginError as error:
        if failures is None:
            raise
        failures[indicator.name] = error


def _piece(flocks: Flocks, indicator: Indicator) -> _Piece:
    frames, birds, values = flocks.frames, flocks.birds, indicator.compute(flocks)
    if indicator.gives_bird:  # from an index among the flock's members to a bird's number
        values = np.where(values == NOBODY, NOBODY, np.take_along_axis(birds, values, 1))
    if indicator.per == "pair":
        return (frames[:, None, None], birds[:, :, None], birds[:, None, :]), values
    return ((frames[:, None], birds) if indicator.per == "bird" else (frames,)), values


def _assemble(indicator: Indicator, pieces: list[_Piece], frames: Frames) -> Array:
    shape = len(frames), *indicator.shape(frames.birds)
    if len(pieces) == 1 and pieces[0][1].shape == shape:
        return pieces[0][1]
    parts = [values.ravel() for _, values in pieces]
    if not parts or sum(map(len, parts)) < np.prod(shape):
        parts.append(np.array([indicator.no_value]))
    joined = concatenate_values([{indicator.name: part} for part in parts])[indicator.name]
    column, first = np.full(shape, joined[-1], joined.dtype), 0
    for where, values in pieces:
        column[where] = joined[first : first + values.size].reshape(values.shape)
        first += values.size
    return column


def concatenate_values(parts: Sequence[Columns]) -> Columns:
    """Joins the columns of indicators, and refuses one that has both words and numbers."""
    columns: Columns = {}
    for name in parts[0]:
        pieces = [part[name] for part in parts]
        if location := INDICATORS[name].location:
            WordsOrNumbers(f"indicator {name}", location).add(pieces)
        columns |= concatenate([{name: piece} for piece in pieces], list(map(len, pieces)))
    return columns


def with_bird_names(columns: Columns, labels: Array) -> Columns:
    """Gives birds by their labels in place of their numbers. Nobody is -1, or "" among names."""
    named = {}
    for name in [name for name in columns if INDICATORS[name].gives_bird]:
        are_numbers = labels.dtype.kind in "iu" and NOBODY not in labels
        choices = (
            np.append(labels.astype(int), NOBODY)
            if are_numbers
            else np.append(labels.astype(str), "")
        )
        named[name] = choices[np.where(np.isnan(columns[name]), NOBODY, columns[name]).astype(int)]
    return columns | named
