"""Lets one job compile each kernel, while jobs that start at the same time wait for the cache."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ..indicators.kernels.scores import load_kernels
from ..models.base import Model
from ..simulation.fly import fly_run, is_built_in
from ..support.files import lock
from ..support.jit import CACHE, always_compile
from ..support.sources import ENGINE, fingerprint

_SECONDS_TO_COMPILE = 6


def compiling_seconds(models: Sequence[Model]) -> float:
    """A guess of what compiling adds to a study, the first time on a machine."""
    by_type = {type(model): model for model in models}
    names = {name for model in by_type.values() for name in _tasks(model)}
    lacking = sum(not (CACHE / f"{name}.ready").exists() for name in names)
    return _SECONDS_TO_COMPILE * min(lacking, 1 + lacking / 2)


def _tasks(model: Model | None) -> dict[str, Callable[[], object]]:
    """What compiles each kernel, by the fingerprint of its code."""
    measuring = fingerprint(ENGINE / "indicators" / "kernels" / "scores.py")
    tasks: dict[str, Callable[[], object]] = {measuring: load_kernels}
    if model and is_built_in(model):
        short = model.model_copy(update={"steps": 1})
        code = fingerprint(Path(inspect.getfile(type(model))))
        tasks[code] = lambda: fly_run(short, 0, 0, keep_frames=False)
    return tasks


def compile_once(model: Model | None) -> None:
    """Compile the indicators' kernel, and the model's kernel if the model is built in."""
    always_compile()
    tasks = _tasks(model)
    # Start with a kernel that no other job is compiling, so that two compile in parallel.
    for wait in (False, True):
        for name, task in tasks.items():
            ready = CACHE / f"{name}.ready"
            with suppress(OSError):  # locked, or there is no cache to share
                if not ready.exists():
                    with lock(CACHE / f"{name}.lock", wait=wait):
                        task()
                        ready.touch()
