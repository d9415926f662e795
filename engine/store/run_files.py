"""A run file holds consecutive runs of one cell, and all that it takes to read them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.run import FinalStates, Run, same
from ..core.setup import Setup
from ..core.variables import COORDINATES, FINAL, Variable
from ..indicators.summary import Values
from ..support.arrays import Columns
from ..support.inputs import InputError
from . import format1
from .netcdf import DamagedError, Reader, UnreadableError, created, opened

TRACK_DIMENSIONS = ("run", "bird", "time")
_FRAMES_CHECKSUMS = "frames_checksums"


@dataclass(frozen=True)
class Header:
    setup: Setup
    seed: int
    runs: range
    version: int
    attributes: dict[str, Any]


def write_runs(
    path: Path, runs: Iterable[Run], count: int, attributes: Mapping[str, Any]
) -> FinalStates:
    """Holds one run's frames at a time. If no run has frames, the file has no tracks."""
    final_states: list[Run] = []
    with created(path, attributes) as writer:
        for row, run in enumerate(runs):
            if row == 0:
                numbers = {"run": np.arange(count) + run.number, **run.setup.coordinates()}
                for name in TRACK_DIMENSIONS[: 2 + run.has_frames]:
                    about = COORDINATES[name].in_units(run.setup.units).attributes()
                    writer.add(name, numbers[name], [name], about)
            for name, track in run.tracks.items() if run.has_frames else ():
                if name not in writer.file.variables:
                    about = described(name, run.variables[name], attributes)
                    chunk = 1, run.setup.birds, run.setup.steps + 1
                    writer.define(name, float, TRACK_DIMENSIONS, about, chunk)
                writer.fill_track(name, row, track)
            final_states.append(run.final_state())
        ended = FinalStates.of(final_states)
        for name, (dimensions, values, about) in final_variables(ended, attributes).items():
            writer.add(name, values, dimensions, about)
        if ended.frames_checksums:
            writer.file.setncattr(_FRAMES_CHECKSUMS, json.dumps(ended.frames_checksums))
    return ended


def final_variables(final_states: FinalStates, attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Dimensions, values and attributes, by the names that files and datasets give them."""
    variables: dict[str, Any] = {}
    for name, values in final_states.finals.items():
        about = described(name, final_states.variables[name], attributes)
        about["long_name"] += _AT_THE_END
        variables[name + FINAL] = ("run", "bird"), values, about
    for name, values in (final_states.traits | final_states.results).items():
        dimensions = TRACK_DIMENSIONS[: values.ndim]
        variables[name] = dimensions, values, final_states.variables[name].attributes()
    return variables


_AT_THE_END = ", at the end"


def described(name: str, variable: Variable, attributes: Mapping[str, Any]) -> dict[str, str]:
    """x and y carry their run's lengths, so that `measure(run.x, run.y)` judges it by those."""
    carried = ("parameters", "space") if name in ("x", "y") else ()
    return variable.attributes() | {key: attributes[key] for key in carried}


def read_header(path: Path) -> Header:
    with opened(path) as reader:
        return header_of(reader)


def header_of(reader: Reader) -> Header:
    attributes = {key: text for key, text in reader.attributes.items() if key != _FRAMES_CHECKSUMS}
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


def read_final_states(path: Path) -> tuple[Header, FinalStates]:
    with opened(path) as reader:
        header = header_of(reader)
        return header, _final_states(reader, header)


def read_values(path: Path) -> tuple[Header, Values]:
    """Of a measure file, or of a run file, which has indicators only in format 1."""
    with opened(path) as reader:
        return header_of(reader), _values(reader)


class RunReader:
    """Reads many runs of one file, and its endings only once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header, self.final_states = read_final_states(path)

    def final_state(self, number: int) -> Run:
        runs = self.header.runs
        if number not in runs:
            reason = f"no run {number}. It holds runs {runs[0]} to {runs[-1]}."
            raise UnreadableError(self.path, reason)
        return self.final_states.run(number)

    def run(self, number: int, names: Iterable[str] | None = None) -> Run:
        """With its frames, if they were kept. With `names`, of those tracks only."""
        final_state = self.final_state(number)
        row = self.header.runs.index(number)
        with opened(self.path) as reader:
            if row >= reader.attributes.get("frames", row + ("x" in reader.file.variables)):
                return final_state
            tracks = {
                name: reader.read(name, row)
                for name in (final_state.tracks if names is None else names)
                if name in reader.file.variables
            }
        is_old = self.header.version == 1
        if is_old and all(np.isnan(track).all() for track in tracks.values()):
            return final_state
        for name, track in tracks.items():
            if not same(track[:, -1], final_state.final(name)) or (
                is_old and np.isnan(track).any()
            ):
                raise DamagedError(self.path, f"damaged: {name} of run {number} is not whole.")
        typed = {
            name: track.astype(final_state.tracks[name].dtype) for name, track in tracks.items()
        }
        return replace(final_state, tracks=typed, has_frames=True)


def read_run(path: Path, number: int | None = None) -> Run:
    """By default the file's first."""
    reader = RunReader(path)
    return reader.run(reader.header.runs[0] if number is None else number)


def _values(reader: Reader) -> Values:
    if reader.version > 1:
        names = [name for name in _arrays(reader, 1) if name not in COORDINATES]
        variables = {name: reader.variable(name) for name in names}
        return Values({name: reader.read(name) for name in names}, variables)
    variables = format1.values()
    columns = {name: reader.read(name) for name in variables}
    if np.isnan(columns["stabilization_time"]).all():  # False stood for "cannot tell"
        columns["stable"] = columns["stabilization_time"].copy()
    return Values(columns, variables)


def _arrays(reader: Reader, dimensions: int) -> list[str]:
    """Ours, and none that a user has added."""
    variables = reader.file.variables
    ours = reader.checksums or [name for name in format1.ARRAYS if name in variables]
    return [
        name
        for name in ours
        if variables[name].ndim - (variables[name].dtype == "S1") == dimensions
    ]


def _final_states(reader: Reader, header: Header) -> FinalStates:
    finals: Columns = {}
    traits: Columns = {}
    variables = {}
    for stored in _arrays(reader, 2):
        name, variable = stored.removesuffix(FINAL), reader.variable(stored)
        (traits if name == stored else finals)[name] = reader.read(stored)
        variables[name] = variable._replace(title=variable.title.removesuffix(_AT_THE_END))
    if "x" not in finals:
        raise InputError("it holds indicators, and no runs. Those are under runs/.")
    values = _values(reader)
    own = {name: variable for name, variable in values.variables.items() if not variable.revision}
    results = {name: values.columns[name] for name in own}
    listed = json.loads(reader.attributes.get(_FRAMES_CHECKSUMS, "{}"))
    checksums = {int(run): value for run, value in listed.items()}
    parts = finals, traits, results, variables | own, checksums
    return FinalStates(header.setup, header.seed, header.runs, *parts)
