"""Simulate, measure and watch birds that fly in formation."""

import sys

import lazy_loader

try:
    import fcntl  # noqa: F401
except ImportError:
    sys.exit("flocktui runs on Linux and other Unix systems. On Windows, use it under WSL.")

# Each name is imported on first use, so that `flocktui --help` does not wait for numba and xarray.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
