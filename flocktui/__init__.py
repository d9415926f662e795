"""Simulate, measure and watch birds that fly in formation."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

try:
    import fcntl  # noqa: F401
except ImportError:
    sys.exit("flocktui runs on Linux and other Unix systems. On Windows, use it under WSL.")

from .engine import __version__

if TYPE_CHECKING:
    from .cli.run import run
    from .engine.api.compare import compare
    from .engine.api.inference import flight_means, null_test
    from .engine.api.load import load
    from .engine.api.measure import measure
    from .engine.api.read_tracks import read_tracks
    from .engine.api.simulate import simulate
    from .engine.api.table import table
    from .engine.core.space import Space
    from .engine.core.variables import Variable
    from .engine.models.base import Model, parameter
    from .engine.models.flight import Flight, Streams
    from .engine.models.migrants.models import Migrants, SmallMigrants
    from .engine.models.rivals.boids import Flake, Reynolds
    from .engine.models.rivals.fuzzy import Fuzzy
    from .engine.models.starts import place
    from .engine.models.thesis.bird import Bird, Move, Move3D
    from .engine.models.thesis.large import LargeBirds
    from .engine.models.thesis.small import SmallBirds
    from .engine.plugins.define import indicator, model
    from .engine.plugins.kernel import kernel
    from .engine.plugins.wake import interference

__all__ = [
    "Bird",
    "Flake",
    "Flight",
    "Fuzzy",
    "LargeBirds",
    "Migrants",
    "Model",
    "Move",
    "Move3D",
    "Reynolds",
    "SmallBirds",
    "SmallMigrants",
    "Space",
    "Streams",
    "Variable",
    "__version__",
    "compare",
    "flight_means",
    "indicator",
    "interference",
    "kernel",
    "load",
    "measure",
    "model",
    "null_test",
    "parameter",
    "place",
    "read_tracks",
    "run",
    "simulate",
    "table",
]

# Imported on first use, so that `flocktui --help` does not wait for numba and xarray.
_HOMES = {
    "cli.run": "run",
    "engine.api.compare": "compare",
    "engine.api.inference": "flight_means null_test",
    "engine.api.load": "load",
    "engine.api.measure": "measure",
    "engine.api.read_tracks": "read_tracks",
    "engine.api.simulate": "simulate",
    "engine.api.table": "table",
    "engine.core.space": "Space",
    "engine.core.variables": "Variable",
    "engine.models.base": "Model parameter",
    "engine.models.flight": "Flight Streams",
    "engine.models.migrants.models": "Migrants SmallMigrants",
    "engine.models.rivals.boids": "Flake Reynolds",
    "engine.models.rivals.fuzzy": "Fuzzy",
    "engine.models.starts": "place",
    "engine.models.thesis.bird": "Bird Move Move3D",
    "engine.models.thesis.large": "LargeBirds",
    "engine.models.thesis.small": "SmallBirds",
    "engine.plugins.define": "indicator model",
    "engine.plugins.kernel": "kernel",
    "engine.plugins.wake": "interference",
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            globals()[name] = getattr(import_module(f".{home}", __name__), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
