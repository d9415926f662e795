"""A run file holds consecutive runs of one cell, and a measure file their indicators."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.final_states import FinalStates
from ..core.run import Run, arrays_equal
from ..core.setup import Setup
from ..core.space import Space
from ..core.variables import (
    COORDINATES,
    FINAL,
    POINT_LABELS,
    RECENT,
    SPACE,
    VALUE_DIMENSIONS,
    Variable,
)
from ..indicators.summary import Values
from ..support.arrays import Array, Columns
from ..support.inputs import InputError
from . import format1
from .netcdf import MARKS_COORDINATES, DamagedError, Reader, Writer, created, opened

TRACK_DIMENSIONS = ("run", "bird", "time")
_FRAMES_CHECKSUMS = "frames_checksums"


@dataclass(frozen=True)
class Header:
    setup: Setup
    seed: int
    runs: range
    version: int
    attributes: dict[str, Any]

    @property
    def has_checksums(self) -> bool:
        return self.version > 1


def write_runs(path: Path, runs: Iterable[Run], count: int, attributes: Mapping[str, Any]) -> None:
    """Write a run file, holding one run's frames at a time. Without frames, it has no tracks."""
    final_states: list[Run] = []
    with created(path, {**attributes, MARKS_COORDINATES: SPACE}) as writer:
        for row, run in enumerate(runs):
            if row == 0:
                numbers = {"run": np.arange(count) + run.number, **run.setup.coordinates()}
                for name in TRACK_DIMENSIONS[: 2 + run.has_frames]:
                    about = COORDINATES[name].in_units(run.setup.units).attributes()
                    writer.add(name, numbers[name], [name], about)
                about = COORDINATES[SPACE].attributes()
                writer.add(SPACE, numbers[SPACE].astype(str), ["bird"], about)
            if run.has_frames:
                for name, track in run.tracks.items():
                    if name not in writer.file.variables:
                        about = track_attributes(name, run.variables[name], attributes)
                        chunk = 1, run.setup.birds, run.setup.steps + 1
                        writer.define(name, float, TRACK_DIMENSIONS, about, chunk)
                    writer.fill_track(name, row, track)
            final_states.append(run.final_state())
        _write_final_states(writer, FinalStates.of(final_states), attributes)


def write_design(path: Path, states: FinalStates, attributes: Mapping[str, Any]) -> None:
    """Write a run file whose parameters vary along `run`. It has no tracks."""
    with created(path, attributes) as writer:
        for name, labels in {
            "run": np.array(states.runs),
            "bird": states.setup.bird_labels(),
        }.items():
            writer.add(name, labels, [name], COORDINATES[name].attributes())
        write_points(writer, states.setup, states.points)
        for name, track in states.recent.items():
            about = states.variables[name].attributes()
            about["long_name"] += ", in some of the last frames"
            writer.add(name + RECENT, track, ["run", "bird", "recent_frame"], about)
        _write_final_states(writer, states, attributes)


def _write_final_states(writer: Writer, states: FinalStates, attributes: Mapping[str, Any]) -> None:
    for name, (dimensions, values, about) in final_variables(states, attributes).items():
        writer.add(name, values, dimensions, about)
    if states.frames_checksums:
        writer.file.setncattr(_FRAMES_CHECKSUMS, json.dumps(states.frames_checksums))


def final_variables(final_states: FinalStates, attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Dimensions, values and attributes, by the names that files and datasets give them."""
    variables: dict[str, Any] = {}
    for name, values in final_states.finals.items():
        about = track_attributes(name, final_states.variables[name], attributes)
        about["long_name"] += _AT_THE_END
        variables[name + FINAL] = ("run", "bird"), values, about
    for name, values in (final_states.traits | final_states.results).items():
        dimensions = TRACK_DIMENSIONS[: values.ndim]
        variables[name] = dimensions, values, final_states.variables[name].attributes()
    return variables


_AT_THE_END = ", at the end"


def track_attributes(
    name: str, variable: Variable, attributes: Mapping[str, Any]
) -> dict[str, str]:
    """A track's attributes. x and y also name their run's parameters and lengths, for `measure`."""
    carried = ("parameters", "space") if name in ("x", "y") else ()
    return variable.attributes() | {key: attributes[key] for key in carried}


def read_header(path: Path) -> Header:
    with opened(path) as reader:
        return header_of(reader)


def header_of(reader: Reader) -> Header:
    internal = _FRAMES_CHECKSUMS, MARKS_COORDINATES
    attributes = {key: text for key, text in reader.attributes.items() if key not in internal}
    numbers = reader.read("run")
    runs = range(numbers[0], numbers[0] + len(numbers))
    if not np.array_equal(numbers, runs):
        raise InputError("its runs are not numbered consecutively.")
    if reader.version == 1:
        setup = format1.setup(json.loads(attributes["parameters"]), attributes)
        attributes = setup.attributes() | attributes
    else:
        setup = Setup.from_attributes(attributes)
    return Header(setup, int(attributes["seed"]), runs, reader.version, attributes)


def read_values(path: Path, *, with_arrays: bool = False) -> tuple[Header, Values]:
    """The results and indicators in a measure file, or in a run file.

    A run file has indicators only in format 1. `with_arrays` adds those of each bird and pair.
    """
    with opened(path) as reader:
        return header_of(reader), _values(reader, with_arrays)


class RunReader:
    """Reads many runs of one file, and their final states only once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with opened(path) as reader:
            self.header = header_of(reader)
            self.final_states = _final_states(reader, self.header)

    def runs(self, numbers: range, names: Sequence[str] | None = None) -> list[Run]:
        """The runs, with their frames if those were kept. With `names`, of those tracks only."""
        rows = list(map(self.header.runs.index, numbers))
        with opened(self.path) as reader:
            variables = reader.file.variables
            kept = reader.attributes.get("frames", math.inf if "x" in variables else 0)
            rows = [row for row in rows if row < kept]
            wanted = self.final_states.finals if names is None else names
            tracks = {name: reader.read_tracks(name, rows) for name in wanted if name in variables}
        return [
            self._with_frames(number, {name: track[index] for name, track in tracks.items()})
            if index < len(rows)
            else self.final_states.run(number)
            for index, number in enumerate(numbers)
        ]

    def _with_frames(self, number: int, tracks: Columns) -> Run:
        final_state = self.final_states.run(number)
        is_old = self.header.version == 1
        if is_old and all(np.isnan(track).all() for track in tracks.values()):
            return final_state
        for name, track in tracks.items():
            if not arrays_equal(track[:, -1], final_state.final(name)) or (
                is_old and np.isnan(track).any()
            ):
                raise DamagedError(self.path, f"damaged: {name} of run {number} is not whole.")
        typed = {
            name: track.astype(final_state.tracks[name].dtype, copy=False)
            for name, track in tracks.items()
        }
        return replace(final_state, tracks=typed, has_frames=True)


def _values(reader: Reader, with_arrays: bool = False) -> Values:
    variables = {name: reader.variable(name) for name in reader.array_names(1)}
    if with_arrays:
        for name in reader.checksums:
            if (variable := reader.variable(name)).revision:  # and so it is no track or trait
                variables[name] = variable
    columns = {name: reader.read(name) for name in variables}
    if reader.version == 1 and np.isnan(columns["stabilization_time"]).all():
        columns["stable"] = columns["stabilization_time"].copy()  # False stood for "cannot tell"
    return Values(columns, variables, read_points(reader))


def _final_states(reader: Reader, header: Header) -> FinalStates:
    finals: Columns = {}
    traits: Columns = {}
    variables = {}
    for stored in reader.array_names(2):
        name, variable = stored.removesuffix(FINAL), reader.variable(stored)
        (traits if name == stored else finals)[name] = reader.read(stored)
        variables[name] = variable._replace(title=variable.title.removesuffix(_AT_THE_END))
    if "x" not in finals:
        raise InputError("it holds indicators, and no runs. Those are under runs/.")
    values = _values(reader)
    result_variables = {
        name: variable for name, variable in values.variables.items() if not variable.revision
    }
    results = {name: values.columns[name] for name in result_variables}
    listed = json.loads(reader.attributes.get(_FRAMES_CHECKSUMS, "{}"))
    checksums = {int(run): value for run, value in listed.items()}
    parts = (
        finals,
        traits,
        results,
        variables | result_variables,
        checksums,
        read_points(reader, with_lengths=True),
        {name: reader.read(name + RECENT) for name in finals if name + RECENT in reader.checksums},
    )
    return FinalStates(header.setup, header.seed, header.runs, *parts)


def write_measures(path: Path, source: Header, states: FinalStates, values: Values) -> None:
    """Write a measure file. `source` is the header of the run file that `states` are from."""
    setup = replace(states.setup, parameters=source.setup.parameters)
    kept = {key: source.attributes[key] for key in ("parameters", "seed", "code_fingerprint")}
    labels = {"run": np.array(states.runs), **setup.coordinates()}
    with created(path, setup.attributes() | kept) as writer:
        for name in VALUE_DIMENSIONS[: max(column.ndim for column in values.columns.values())]:
            writer.add(name, labels[name], [name], COORDINATES[name].attributes())
        points = {name: column for name, column in states.points.items() if name != SPACE}
        write_points(writer, setup, points)
        for name, column in values.columns.items():
            dimensions = VALUE_DIMENSIONS[: column.ndim]
            writer.add(name, column, dimensions, values.variables[name].attributes())


def point_coordinates(setup: Setup, points: Columns) -> Iterator[tuple[str, Array, dict[str, str]]]:
    """The name, values and attributes of each column of points, as files and datasets hold them."""
    for name, values in points.items():
        if name == SPACE:
            # To np.unique, no two rows with a NaN are alike. A label leaves out inf and NaN both.
            finite = np.where(np.isnan(values), np.inf, values)
            distinct, index = np.unique(finite, axis=0, return_inverse=True)
            labels = [setup.space_label(Space(*row)) for row in distinct.tolist()]
            yield name, np.array(labels, object)[index.ravel()], COORDINATES[name].attributes()
        else:
            about = POINT_LABELS.get(name) or setup.describe(name).variable()
            yield name, values, about.attributes()


def write_points(writer: Writer, setup: Setup, points: Columns) -> None:
    for name, values, about in point_coordinates(setup, points):
        writer.add(name, values.astype(str) if name == SPACE else values, ["run"], about)
    if points:
        writer.file.setncattr(MARKS_COORDINATES, " ".join(points))


def read_points(reader: Reader, *, with_lengths: bool = False) -> Columns:
    """The columns of a design's points. Any other file has none."""
    names = reader.coordinates if "design" in reader.attributes else []
    points = {name: reader.read(name) for name in names if name != SPACE}
    if with_lengths and names:
        labels, index = np.unique(reader.read(SPACE), return_inverse=True)
        points[SPACE] = np.array(list(map(_space, labels)))[index]
    return points


def _space(label: str) -> Space:
    return Space(
        **{name: size for name, size in json.loads(label).items() if name in Space._fields}
    )
