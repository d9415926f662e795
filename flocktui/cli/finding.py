"""Finds the run that a command is about: in a run file, or by its study and parameters."""

from pathlib import Path

from flocktui.engine.store.cells import find_stored
from flocktui.engine.store.run_files import read_run
from flocktui.engine.support.inputs import InputError, refusal

from ..data.assignments import assignments
from ..data.replay import Replay, replay_of


def find_run(path: Path, run: int | None, parameters: list[str]) -> Replay:
    if path.is_dir():
        return replay_of(find_stored(path, assignments(" ".join(parameters))).run(run or 0))
    if parameters:
        raise InputError(
            f"{parameters[0]} picks a cell of a study, but {path} is not a study's folder."
        )
    return replay_of(read_run(path, run))


def step_at(replay: Replay, time: float | None) -> int:
    """By default, the last. Real birds' times are in seconds."""
    setup = replay.setup
    step = setup.steps if time is None else round(time / setup.interval)
    if not 0 <= step <= setup.steps:
        raise InputError(refusal("--time", time, f"from 0 to {setup.steps * setup.interval:g}"))
    return setup.steps if replay.only_the_end else step
