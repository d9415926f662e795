"""Compiles kernels with numba. Fast math stays off: results must be exact."""

import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
import platformdirs

from .sources import ENGINE, digest, fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

# Nodes of a cluster share a home folder, and must not run each other's machine code.
_MACHINE = (llvm.get_host_cpu_name(), sys.version, version("numba"), str(ENGINE))
CACHE = Path(
    os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("flocktui"), digest(*_MACHINE)
)
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and lets other threads run."""
    folder = _cache_folder(Path(inspect.getfile(function)))
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        compiler = numba.njit(cache=os.access(folder, os.W_OK), nogil=True, **_OPTIONS)
        return cast(Function, compiler(function))
    finally:
        config.CACHE_DIR = usual


def compiled(function: Function) -> Function:
    """Compile a part of a kernel. Called from Python, it runs as the plain Python that it is."""
    return numba.extending.register_jitable(**_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """As `compiled`, for an inner loop. It counts no references, so it cannot make arrays."""
    compiler = numba.extending.register_jitable(forceinline=True, _nrt=False, **_OPTIONS)
    return compiler(function)


@cache
def _cache_folder(source: Path) -> Path:
    # numba watches only a kernel's own file, and would run old code after an edit to a callee.
    folder = CACHE / fingerprint(source)
    with suppress(OSError):  # with nowhere to write, each process compiles for itself
        folder.mkdir(parents=True, exist_ok=True)
    return folder
