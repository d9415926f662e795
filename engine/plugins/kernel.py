"""Compiles a user's hot loop, and keeps numba from loading stale code from its cache."""

from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from numba.core.caching import Cache

from ..support.jit import CACHE, IS_OFF, Function, cached_kernel
from ..support.sources import canonical_ast, digest, fingerprint
from . import wake  # numba must know of `interference` before it compiles a kernel that calls it
from .snapshot import Module, contents_of, fingerprint_of, is_users, with_neighbours

_KERNELS: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
"""The user's kernels, each with the last known fingerprint of the globals that it names."""


def kernel(function: Function) -> Function:
    """Compile a function of numbers and arrays with numba, and cache the machine code on disk.

    The function is compiled again when any code or value changes in its file, or in a file that
    its file imports.

    Parameters
    ----------
    function : callable
        A function that numba can compile in nopython mode.

    Returns
    -------
    callable
        The same function, which is compiled at its first call and releases the GIL while it runs.

    Examples
    --------
    >>> @flocktui.kernel
    ... def path_length(x, y):
    ...     total = 0.0
    ...     for step in range(1, len(x)):
    ...         total += np.hypot(x[step] - x[step - 1], y[step] - y[step - 1])
    ...     return total
    >>> path_length(np.array([0.0, 3, 3]), np.array([0.0, 4, 6]))
    7.0
    """
    compiled = cached_kernel(function, CACHE / f"plugins-{_wake_fingerprint()}")
    if not IS_OFF:
        _KERNELS[compiled] = _named_globals(function)
    return compiled


@cache
def _wake_fingerprint() -> str:
    """The fingerprint of `interference`, which a user's kernel may have compiled into it."""
    return fingerprint(Path(wake.__file__))


def refresh_kernels() -> None:
    """Discard the compiled kernels if a global that any of them names has changed.

    numba compiles globals in as constants, and in a notebook they may change afterwards.
    """
    now = {compiled: _named_globals(compiled.py_func) for compiled in list(_KERNELS)}
    if now != dict(_KERNELS):
        _KERNELS.update(now)
        # Reset every kernel, as any may call another. These are the steps of numba's `recompile`.
        for compiled in now:
            compiled._make_finalizer()()
            compiled._reset_overloads()


def _named_globals(function: Any) -> str:
    """A fingerprint of a function and of the globals that it names.

    Other globals are left out, or every loop variable of a notebook would force a recompilation.
    """
    codes, names = [function.__code__], set[str]()
    for code in codes:
        names.update(code.co_names)
        codes += (item for item in code.co_consts if isinstance(item, CodeType))
    values = list(map(function.__globals__.get, sorted(names)))
    helpers = [
        vars(item) for item in values if isinstance(item, ModuleType) and is_users(vars(item))
    ]
    values += (helper.get(name) for helper in helpers for name in sorted(names))
    return fingerprint_of(contents_of([function, *values]), with_bytecode=True)


def _index_key(cache: Any, *arguments: Any) -> Any:
    """numba's cache key, extended for a user's function with its modules' code and values.

    numba itself checks only the function's own file, though it compiles in every global used.
    """
    function, key = cache._py_func, _original_key(cache, *arguments)
    if not is_users(function.__globals__):
        return key
    modules = with_neighbours([Module(function.__code__.co_filename, function.__globals__)])
    parts = [fingerprint_of(contents_of(function), with_bytecode=True)]
    for module in modules.values():
        parts.append(canonical_ast(module.tree))
        for name, contents in module.contents.items():
            parts.append(f"{module.file} {name} {fingerprint_of(contents, with_bytecode=True)}")
    return *key[:2], digest(*sorted(parts))


# Patch numba's base class, so that a user's own njit(cache=True) gets the extended key too.
_original_key: Any = Cache._index_key
Cache._index_key = _index_key  # type: ignore[method-assign]
