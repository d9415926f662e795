"""Compiles a user's hot loop, and keeps numba from taking an old one from its cache."""

from typing import Any

from numba.core.caching import Cache

from ..support.jit import CACHE, Function, cached_kernel
from ..support.sources import canonical_ast, digest
from .snapshot import Module, contents_of, fingerprint_of, is_users, with_neighbours


def kernel(function: Function) -> Function:
    """Compiles a function of numbers and arrays with numba, and keeps the result on disk.

    It is compiled again when any code or value changes in its file, or in one that that imports.
    """
    return cached_kernel(function, CACHE / "plugins")


def _index_key(cache: Any, *arguments: Any) -> Any:
    """numba looks only at a function's own file, but builds in every global that it uses."""
    function, key = cache._py_func, _usual_key(cache, *arguments)
    if not is_users(function.__globals__):
        return key
    modules = with_neighbours([Module(function.__code__.co_filename, function.__globals__)])
    parts = [fingerprint_of(contents_of(function), with_bytecode=True)]
    for module in modules.values():
        parts.append(canonical_ast(module.tree))
        for name, contents in module.contents.items():
            parts.append(f"{module.file} {name} {fingerprint_of(contents, with_bytecode=True)}")
    return *key[:2], digest(*sorted(parts))


# For every cache of the user's, so also for that of their own njit(cache=True).
_usual_key: Any = Cache._index_key
Cache._index_key = _index_key  # type: ignore[method-assign]
