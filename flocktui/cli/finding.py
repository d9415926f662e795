"""Finds the run that a command is about: in a run file, in a study, or in tracks."""

import sys
from itertools import takewhile
from pathlib import Path

from flocktui.engine.store.cells import StoredCell
from flocktui.engine.store.discover import study_at
from flocktui.engine.store.layout import MANIFEST
from flocktui.engine.store.results import find_stored
from flocktui.engine.support.inputs import InputError, invalid_value_message
from flocktui.engine.tracks.settings import files_named, gives_size

from ..data.assignments import assignments
from ..data.replay import Replay, replay_of
from ..data.sources import Observed
from ..render.text import printable


def more_files(parameters: list[str]) -> list[str]:
    return list(takewhile(lambda word: word[:2] != "--" and "=" not in word, parameters))


def require_no_input(output: Path, path: Path, parameters: list[str]) -> None:
    """Refuse, even with --force, an output that is a file which the command reads."""
    if not output.exists():
        return
    if path.is_dir():
        manifest = study_at(path).manifest
        assert manifest
        inputs = [path / name for name in (*manifest.derived, *manifest.stored_files())]
    else:
        inputs = files_named([path, *more_files(parameters)], Path())
    for file in inputs:
        if file.exists() and file.samefile(output):
            raise InputError(
                f"--output would replace {output}, which is an input. Name another file."
            )


def find_tracks(path: Path, parameters: list[str]) -> Observed | None:
    """Read real birds' tracks, or return None if `path` is a folder or a run file.

    `parameters` may name more files before the first setting.
    """
    if path.is_dir() and "--wingspan" in parameters and not (path / MANIFEST).exists():
        raise InputError(f"{path} is a folder. For tracks, name their files, as in {path}/*.csv")
    if path.is_dir() or not (parameters or (path.is_file() and path.suffix != ".nc")):
        return None
    more = more_files(parameters)
    settings = assignments(parameters[len(more) :])
    if not gives_size(settings):
        if path.suffix == ".nc":
            return None
        raise InputError(
            f"{path} is no run file. For tracks of real birds, give --wingspan METRES or --species "
            "NAME."
        )
    found = Observed.read([str(path), *more], settings)
    assert found.setup.observation
    print(*map(printable, found.setup.observation.notes), sep="\n", file=sys.stderr)
    return found


def find_run(path: Path, run: int | None, parameters: list[str]) -> Replay:
    if tracks := find_tracks(path, parameters):
        return tracks.open()
    if path.is_dir():
        stored = find_stored(path, assignments(parameters))
        if stored.cell.design:
            raise InputError(f"{path}: these runs are of many points. Say which, with --point.")
        return replay_of(stored.run(stored.cell.files[0].first if run is None else run))
    if parameters:
        raise InputError(
            f"{parameters[0]} picks a cell of a study, but {path} is not a study's folder."
        )
    stored = StoredCell.of_file(path)
    return replay_of(stored.run(stored.cell.files[0].first if run is None else run))


def step_at(replay: Replay, time: float | None) -> int:
    """The step at `time` (in the run's unit of time), or by default the representative step."""
    setup = replay.setup
    step = replay.run.representative_frame if time is None else setup.frame_at(time)
    if not 0 <= step <= setup.steps:
        raise InputError(
            invalid_value_message("--time", time, f"from 0 to {setup.time_of(setup.steps):g}")
        )
    if time is not None and abs(setup.time_of(step) - time) > setup.interval:
        start, end = setup.time_of(step), setup.time_of(step + 1)
        raise InputError(f"--time is {time:g}, but no bird has a fix from {start:g} to {end:g} s.")
    return setup.steps if replay.only_the_end else step
