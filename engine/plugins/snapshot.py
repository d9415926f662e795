"""A user's modules as they are in memory: their code, their values, and their import graph."""

import ast
import hashlib
import random
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import resolve_name
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ..support.recording import RECORDS
from ..support.sources import is_library

SOURCES: dict[str, bytes] = {}
"""The source that was compiled from each of the user's files, which may have been edited since."""
INSTALLED: set[str] = set()
"""The installed packages that are named as plugins. They count as the user's own code."""

_GENERATORS = np.random.Generator, np.random.RandomState, random.Random
_WRAPPED = "__wrapped__ __func__ __self__ fget func args keywords py_func _dispatcher targetoptions"
_ANNOTATING = ("__annotate__", "__annotate_func__")
"""Python 3.14's functions for a class's annotations. They hold its internals, which vary."""
_IMPORT_BY_NAME = {"import_module", "__import__", "modules"}


@dataclass(eq=False)
class Module:
    file: str
    namespace: dict[str, Any]

    @cached_property
    def tree(self) -> ast.Module:
        with suppress(OSError, SyntaxError):  # a notebook has no file
            return ast.parse(SOURCES.get(self.file) or Path(self.file).read_bytes())
        return ast.Module([], [])

    @cached_property
    def contents(self) -> dict[str, list[Any]]:
        """Every object that each global holds, by the global's name."""
        named = [(name, value) for name, value in self.namespace.items() if name[:2] != "__"]
        return {name: list(contents_of(value)) for name, value in named}

    @cached_property
    def values(self) -> dict[str, str]:
        return {name: fingerprint_of(parts) for name, parts in self.contents.items()}

    @cached_property
    def generators(self) -> dict[str, list[Any]]:
        return {
            name: found
            for name, parts in self.contents.items()
            if (found := [part for part in parts if type(part) in _GENERATORS])
        }

    def imports(self, nodes: Iterable[ast.AST]) -> Iterator[str]:
        """The full names of the modules and packages that these nodes import, at any depth."""
        for node in (inner for outer in nodes for inner in ast.walk(outer)):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    relative = "." * node.level + (node.module or "")
                    base = resolve_name(relative, self.namespace.get("__package__"))
                    names = [f"{base}.{alias.name}" for alias in node.names]
            for parts in (name.split(".") for name in names):
                yield from (".".join(parts[:end]) for end in range(1, len(parts) + 1))

    @cached_property
    def neighbours(self) -> dict[str, dict[str, Any]]:
        """The namespaces of the user's modules that this module imports, loaded or holds."""
        words = {getattr(node, key, "") for node in ast.walk(self.tree) for key in ("id", "attr")}
        # A module that imports by a computed name may get whatever any plugin has loaded.
        anything = not words.isdisjoint(_IMPORT_BY_NAME)
        records = [
            record for (file, _), record in list(RECORDS.items()) if anything or file == self.file
        ]
        names = {
            *self.imports([self.tree]),
            *(name for record in records for name in record.modules),
        }
        names.discard("__mp_main__")  # multiprocessing gives the running script this name too
        held = (part for parts in self.contents.values() for part in parts)
        namespaces = map(_namespace_of, (*map(sys.modules.get, names), *held))
        return {
            namespace["__file__"]: namespace
            for namespace in namespaces
            if "__file__" in namespace and is_users(namespace)
        }


def snapshot(files: Iterable[str]) -> dict[str, Module]:
    """The modules of these files, and all the user's modules that they reach, by file."""
    loaded = {
        namespace.get("__file__"): namespace
        for namespace in map(_namespace_of, list(sys.modules.values()))
    }
    return with_neighbours(
        Module(file, loaded.get(file) or vars(sys.modules["__main__"])) for file in files
    )


def with_neighbours(first: Iterable[Module]) -> dict[str, Module]:
    modules, pending = {}, deque(first)
    while pending:
        module = pending.popleft()
        if module.file not in modules:
            modules[module.file] = module
            pending += (Module(*neighbour) for neighbour in module.neighbours.items())
    return modules


def group_of(files: Iterable[str], modules: dict[str, Module]) -> dict[str, Module]:
    """The modules that are connected to these files in the import graph, by file.

    Imports count in both directions, as either module can change the other.
    """
    group, size = set(files), 0
    while size < (size := len(group)):
        for module in modules.values():
            if not group.isdisjoint([module.file, *module.neighbours]):
                group |= {module.file, *module.neighbours}
    return {name: modules[name] for name in sorted(group)}


def _namespace_of(value: object) -> dict[str, Any]:
    """The namespace of a module, or of the module that defined a function or a class."""
    if isinstance(value, FunctionType):
        return value.__globals__
    module = sys.modules.get(value.__module__) if isinstance(value, type) else value
    return vars(module) if isinstance(module, ModuleType) else {}


def is_users(namespace: dict[str, Any]) -> bool:
    file, package = namespace.get("__file__"), str(namespace.get("__name__")).partition(".")[0]
    if not isinstance(file, str):
        return package == "__main__"  # a notebook
    return package in INSTALLED or not is_library(file)


def contents_of(value: object) -> Iterator[Any]:
    """The value and all that it holds, in containers and in the user's functions and objects."""
    pending, seen = deque([value]), {}
    while pending:
        item = pending.popleft()
        yield item
        if not isinstance(item, str | Number | None) and id(item) not in seen:
            seen[id(item)] = item
            pending += _children(item)


def _children(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, list | tuple | deque):
        return value
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, np.ndarray):
        return value.flat if value.dtype == object else ()
    if isinstance(value, FunctionType) and is_users(value.__globals__):
        cells = [cell for cell in value.__closure__ or () if cell != type(cell)()]
        held = (cell.cell_contents for cell in cells)
        return [value.__defaults__, value.__kwdefaults__, *held, *_attributes(value)]
    kind = value if isinstance(value, type) else type(value)
    user_classes = [base for base in kind.__mro__ if is_users(_namespace_of(base))]
    if user_classes or isinstance(value, SimpleNamespace):
        return [*user_classes, *_attributes(value)]
    if kind.__module__.startswith("pandas") and kind is not value and hasattr(kind, "to_numpy"):
        return [value.to_numpy()]
    if callable(value) or isinstance(value, property | classmethod):  # a wrapper, such as njit's
        return [getattr(value, name, None) for name in _WRAPPED.split() if name in dir(value)]
    return ()


def _attributes(owner: object) -> list[Any]:
    named = dict(getattr(owner, "__dict__", {}))
    for name in _ANNOTATING:
        named.pop(name, None)
    return [
        pair for pair in named.items() if pair[0][:2] != "__" or isinstance(pair[1], FunctionType)
    ]


def fingerprint_of(contents: Iterable[Any], *, with_bytecode: bool = False) -> str:
    """A hash of these objects.

    Without `with_bytecode`, a function counts only by its name, because bytecode changes with the
    layout of the source and with Python's version.
    """
    hashed = hashlib.sha256()
    for value in contents:
        if isinstance(value, np.ndarray) and value.dtype != object:
            hashed.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        else:
            hashed.update(ascii(_summary(value, with_bytecode)).encode())
    return hashed.hexdigest()[:12]


def _summary(value: Any, with_bytecode: bool) -> object:
    if isinstance(value, str) and value.startswith("/") and not with_bytecode:
        return "a path"  # paths change when a study is moved. Files that are read are recorded.
    if isinstance(value, str | bytes | Number | range | np.generic | np.dtype | None):
        return value
    if isinstance(value, dict | list | tuple | deque | set | frozenset):
        return type(value).__name__, len(value)
    name = value.__name__ if isinstance(value, type | FunctionType | np.ufunc) else ""
    if not with_bytecode:
        return name or type(value).__name__
    namespace = _namespace_of(value)
    package = sys.modules.get(str(namespace.get("__name__")).partition(".")[0])
    code = _bytecode(value.__code__) if isinstance(value, FunctionType) else None
    return name or type(value).__name__, namespace.get("__name__"), _version(package), code


def _version(package: object) -> object:
    return _namespace_of(package).get("__version__")


def _bytecode(code: CodeType) -> object:
    constants = [
        _bytecode(constant) if isinstance(constant, CodeType) else constant
        for constant in code.co_consts
    ]
    return code.co_code, code.co_names, code.co_varnames, constants
