"""Fingerprints of source code, so that an edit reruns exactly the work that depends on it."""

import ast
import hashlib
import json
import os
import site
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import decode_source
from pathlib import Path

import platformdirs

from .files import write_text

ENGINE = Path(__file__).resolve().parents[1]
CACHE_ROOT = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("flocktui"))
PARSED_SUFFIX = ".parsed"
_MOST_PARSED = 1000  # as each edit in a checkout adds one
_VERSION = ENGINE / "__init__.py"  # a new version number alone changes no result
_LITERAL = ast.Constant | ast.MatchSingleton
_STDLIB = Path(sysconfig.get_path("stdlib")).resolve()
_LIBRARIES = [
    _STDLIB,
    _STDLIB.with_name(f"python{sysconfig.get_config_var('py_version_nodot')}.zip"),  # on sys.path
    Path(site.getusersitepackages()).resolve(),
    ENGINE,
    ENGINE.parent if (ENGINE.parent / "__init__.py").exists() else ENGINE.with_name("flocktui"),
]


@cache
def is_library(file: str) -> bool:
    """Whether a file is part of Python, of an installed package, or of flocktui."""
    path = Path(file).resolve()
    return (
        file.startswith("<frozen")
        or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
        or any(map(path.is_relative_to, _LIBRARIES))
    )


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:12]


def canonical_ast(node: object) -> str:
    """Serialize a syntax tree without its comments, docstrings and layout.

    Unlike `ast.dump`, the result is the same in every version of Python.
    """
    if isinstance(node, list):
        return f"[{','.join(canonical_ast(item) for item in node if not is_docstring(item))}]"
    if isinstance(node, _LITERAL):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # some Pythons leave empty pieces in an f-string
        return "f" + canonical_ast(
            [part for part in node.values if getattr(part, "value", None) != ""]
        )
    if isinstance(node, ast.AST):
        fields = [
            f"{name}={canonical_ast(value)}"
            for name in node._fields
            if (value := getattr(node, name, None))
        ]
        return f"{type(node).__name__}({','.join(fields)})"
    return ascii(node)


def is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def engine_files(*roots: Path, without: str = "") -> dict[Path, str]:
    """These files, and every engine file that they import however indirectly, each with its hash.

    Imports are not followed into the engine's folder `without`.
    """
    hashes: dict[Path, str] = {}
    pending, parsed = [file.resolve() for file in roots], _parsed_files()
    known = len(parsed)
    while pending:
        file = pending.pop()
        if file not in hashes:
            hashes[file], imported = _read(file, file.read_bytes())
            pending += (path for path in imported if path.parts[len(ENGINE.parts)] != without)
    if len(parsed) > known:
        with suppress(OSError):  # then the next process parses them again
            write_text(_parsed_files_path(), json.dumps(dict(list(parsed.items())[-_MOST_PARSED:])))
    return hashes


def fingerprint(*roots: Path, without: str = "") -> str:
    return digest(*sorted(engine_files(*roots, without=without).values()))


@cache
def _read(file: Path, content: bytes) -> tuple[str, list[Path]]:
    text = decode_source(content)
    if file.suffix != ".py":
        return digest(text), []
    parsed, key = _parsed_files(), digest(str(file), text)
    if key not in parsed:
        tree = ast.parse(text, file)
        parsed[key] = digest(canonical_ast(tree)), list(map(str, _imported_modules(file, tree)))
    code, modules = parsed[key]
    candidates = (module + ending for module in modules for ending in (".py", "/__init__.py"))
    files = map(Path, filter(os.path.isfile, candidates))
    return code, [path for path in files if path.is_relative_to(ENGINE) and path != _VERSION]


@cache
def _parsed_files() -> dict[str, tuple[str, list[str]]]:
    """The hash and the imports of each text that any process has parsed, by a hash of the text."""
    with suppress(OSError, ValueError):
        return dict(json.loads(_parsed_files_path().read_bytes()))
    return {}


@cache
def _parsed_files_path() -> Path:
    parser = Path(__file__).read_text(encoding="utf-8")
    return CACHE_ROOT / f"{digest(str(ENGINE), parser)}{PARSED_SUFFIX}"


def _imported_modules(file: Path, tree: ast.AST) -> Iterator[Path]:
    """The paths that a file's relative imports may name. The engine imports itself no other way."""
    for node in _statements(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            yield module
            yield from (module / name.name for name in node.names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """A tree's nodes without its expressions, which are most of a tree and import nothing."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)
