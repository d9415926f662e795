"""Refuses a random generator that outlives a run, as its numbers depend on the order of runs."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..support.source_locations import PluginError
from .snapshot import Module


@contextmanager
def refusing_shared_generators(modules: Iterable[Module]) -> Iterator[None]:
    """Raise PluginError on exit if a generator among these modules' globals was drawn from."""
    held = {
        (module.file, name): found
        for module in modules
        for name, found in module.generators.items()
    }
    before = {key: pickle.dumps(found) for key, found in held.items()}
    yield
    for (file, name), found in sorted(held.items(), key=lambda item: item[0]):
        if pickle.dumps(found) != before[file, name]:
            raise PluginError(
                f"{Path(file).name}: the random generator in {name} serves every run, so its "
                "numbers depend on their order. Draw from `rng` or `streams`, or from np.random "
                "itself, which flocktui seeds for each run and each measurement."
            )
