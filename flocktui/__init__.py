"""Simulate, measure and watch birds that fly in formation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine import __version__

if TYPE_CHECKING:
    from engine.measure import measure
    from engine.simulate import simulate
    from engine.store.load import load

__all__ = ["__version__", "load", "measure", "simulate"]

# Imported on first use, so that `flocktui --help` does not wait for numba and xarray.
_HOMES = {"load": "engine.store.load", "measure": "engine.measure", "simulate": "engine.simulate"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
