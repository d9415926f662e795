"""Compiles a user's hot loop."""

import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numba import cloudpickle

from ..support.blame import is_library
from ..support.jit import CACHE, DiskCache, Function, cached_kernel


def kernel(function: Function) -> Function:
    """Compiles a function of numbers and arrays with numba, and keeps the result on disk.

    It is compiled again when it changes, or any function or constant that it uses.
    """
    return cached_kernel(function, CACHE / "plugins", _NeverStale)


class _NeverStale(DiskCache):
    """numba looks only at the function's own file, but builds in every global that it uses."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        parts = hashlib.sha256(b"\0".join(_built_in(self._py_func, set(), ())))
        return signature, codegen.magic_tuple(), parts.hexdigest()


def _built_in(value: Any, seen: set[object], attributes: tuple[str, ...]) -> Iterator[bytes]:
    """All that compiled code takes from a value. Of a module, that is only `attributes`."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType | ModuleType):
        if (id(value), attributes) in seen:
            return
        seen.add((id(value), attributes))
    if isinstance(value, FunctionType) and not is_library(value.__code__.co_filename):
        codes = list(_codes(value.__code__))
        names = tuple(name for code in codes for name in code.co_names)
        for code in codes:
            constants = [one for one in code.co_consts if not isinstance(one, CodeType)]
            yield code.co_code + repr((constants, code.co_names, code.co_argcount)).encode()
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        for used in (*map(value.__globals__.get, names), *cells, value.__defaults__):
            yield from _built_in(used, seen, names)
    elif isinstance(value, ModuleType):
        package = sys.modules[value.__name__.partition(".")[0]]
        yield f"{value.__name__} {getattr(package, '__version__', '')}".encode()
        if not is_library(getattr(value, "__file__", None) or "<frozen"):
            for name in attributes:
                yield from _built_in(vars(value).get(name), seen, attributes)
    else:
        yield cloudpickle.dumps(value)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
