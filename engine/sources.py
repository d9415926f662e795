"""Fingerprints of source code, so that an edit reruns exactly the work that depends on it."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

ENGINE = Path(__file__).resolve().parent
_VERSION = ENGINE / "__init__.py"  # a new version number alone changes no result


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]


def fingerprint(*files: Path) -> str:
    """A hash of these files and of every engine file that they import, however indirectly."""
    texts = _with_imports(file.resolve() for file in files)
    return digest(*sorted(texts.values()))


def _with_imports(files: Iterable[Path]) -> dict[Path, str]:
    texts: dict[Path, str] = {}
    pending = list(files)
    while pending:
        file = pending.pop()
        if file not in texts:
            texts[file] = file.read_text(encoding="utf-8")
            if file.suffix == ".py":
                pending += _imported_files(file, texts[file])
    return texts


@cache
def _imported_files(file: Path, text: str) -> list[Path]:
    return [
        candidate
        for module in _imported_modules(file, ast.parse(text, file))
        for candidate in (module.with_suffix(".py"), module / "__init__.py")
        if candidate.is_relative_to(ENGINE) and candidate.is_file() and candidate != _VERSION
    ]


def _imported_modules(file: Path, tree: ast.AST) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (ENGINE.parent.joinpath(*name.name.split(".")) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = file.parents[node.level - 1] if node.level else ENGINE.parent
            module = base.joinpath(*(node.module or "").split("."))
            yield module
            yield from (module / name.name for name in node.names)
