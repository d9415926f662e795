"""Which statements, in a plugin and its helper modules, can matter to one definition.

A statement that only defines a name matters if something that matters uses the name. Any other
statement may do anything, and so always matters. Where code looks names up as it runs, all does.
"""

import ast
import symtable
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, resolve_name
from pathlib import Path

from ..support.blame import is_library
from ..support.inputs import InputError
from ..support.sources import is_docstring
from .loading import is_installed_plugin

_LOOK_UP_NAMES = {"eval", "exec", "globals", "vars", "__dict__", "__subclasses__", "modules"}
_LOOK_UP_FILES = {"exec", "import_module", "__import__", "runpy", "spec_from_file_location"}
_HARMLESS_DECORATORS = {"indicator", "model", "kernel", "njit", "cache", "lru_cache", "dataclass"}
_HARMLESS_MODULES = {"np", "numpy", "math"}


@dataclass
class Reach:
    statements: dict[str, list[ast.stmt]] = field(default_factory=dict)
    """Those that matter, by module."""
    files: dict[str, Path] = field(default_factory=dict)
    """The user's own modules."""
    packages: set[str] = field(default_factory=set)
    """What those statements import from elsewhere."""
    words: set[str] = field(default_factory=set)
    """Every name, attribute and text in them."""


def reach_of(module: str, file: Path, line: int | None) -> Reach:
    """Of the definition at this line or, with None, of the whole file."""
    reach = Reach(files={module: file})
    bodies: dict[str, list[ast.stmt]] = {}
    kept: set[ast.stmt] = set()
    used: set[str] = set()
    helpers: set[str] = set()  # the names under which the user's own modules are known
    everything, size = line is None, -1
    while size < (size := len(kept) + len(reach.files) + len(used) + everything):
        for name, path in list(reach.files.items()):
            if name not in bodies:
                bodies[name] = _body(path)
                for statement in bodies[name]:  # importing a module runs it, used or not
                    if isinstance(statement, ast.Import | ast.ImportFrom):
                        _follow(statement, name, reach, helpers, set())
            for statement in bodies[name]:
                is_root = name == module and line in _lines(statement)
                defined = _defined(statement)
                if everything or is_root or defined is None or defined & used:
                    kept.add(statement)
                    _follow(statement, name, reach, helpers, reach.packages)
                    names, bare = _used(statement, helpers)
                    used |= names
                    reach.words |= set(_words(statement))
                    everything |= bare or bool(reach.words & _LOOK_UP_NAMES)
        if reach.words & _LOOK_UP_FILES:
            everything = True
            reach.files |= _modules_beside(file, reach)
    for name, body in bodies.items():
        reach.statements[name] = [_trimmed(one, used, everything) for one in body if one in kept]
    return reach


def _body(path: Path) -> list[ast.stmt]:
    try:
        body = ast.parse(path.read_bytes()).body if path.suffix == ".py" else []
    except SyntaxError:  # it fails when it is imported, and then nothing is stored
        return []
    return [one for one in body if not (is_docstring(one) or _is_for_scripts(one))]


def _is_for_scripts(statement: ast.stmt) -> bool:
    return (
        isinstance(statement, ast.If)
        and ast.unparse(statement.test) == "__name__ == '__main__'"
        and not statement.orelse
    )


def _lines(statement: ast.stmt) -> range:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return range(first, (statement.end_lineno or first) + 1)


def _defined(statement: ast.stmt) -> set[str] | None:
    """The names that it defines, if it does nothing else."""
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            decorators = {_last_name(one) for one in statement.decorator_list}
            is_subclass = isinstance(statement, ast.ClassDef) and statement.bases
            harmless = decorators <= _HARMLESS_DECORATORS and (decorators or not is_subclass)
            return {statement.name} if harmless else None
        case ast.Import() | ast.ImportFrom():
            names = set(map(_bound, statement.names))
            return None if "*" in names else names
        case ast.Assign(targets=[ast.Name() as target]) | ast.AnnAssign(ast.Name() as target):
            calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
            harmless = all(_is_arithmetic(call) for call in calls)
            return {target.id} if harmless else None
    return None


def _is_arithmetic(call: ast.Call) -> bool:
    module, _, function = ast.unparse(call.func).partition(".")
    writes = "." in function or any(keyword.arg == "out" for keyword in call.keywords)
    return module in _HARMLESS_MODULES and not writes and not function.startswith(("put", "copyto"))


def _last_name(decorator: ast.expr) -> str:
    return ast.unparse(getattr(decorator, "func", decorator)).rpartition(".")[2]


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _trimmed(statement: ast.stmt, used: set[str], everything: bool) -> ast.stmt:
    """An import without the names that only other definitions use."""
    if isinstance(statement, ast.Import | ast.ImportFrom) and not everything:
        statement.names = [one for one in statement.names if _bound(one) in {"*", *used}]
    return statement


def _used(statement: ast.stmt, helpers: set[str]) -> tuple[set[str], bool]:
    """The global names that it uses, and whether it hands a whole helper module around."""
    tables = [symtable.symtable(ast.unparse(statement), "plugin", "exec")]
    names = set()
    for table in tables:
        tables += table.get_children()
        # In a class, `size = size` reads the global name before it sets its own.
        is_function = isinstance(table, symtable.Function)
        names |= {
            symbol.get_name()
            for symbol in table.get_symbols()
            if symbol.is_referenced() and (symbol.is_global() or not is_function)
        }
    followed = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.ImportFrom):
            names |= {alias.name for alias in node.names if alias.asname or node is not statement}
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add(node.target.id)
        elif isinstance(node, ast.Attribute) and _last_name(node.value) in helpers:
            names.add(node.attr)
            followed.add(node.value)
    bare = any(
        isinstance(node, ast.Name | ast.Attribute)
        and _last_name(node) in helpers & names
        and node not in followed
        for node in ast.walk(statement)
    )
    return names, bare


def _words(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        for part in ("id", "attr", "name", "value"):
            if isinstance(word := getattr(node, part, None), str):
                yield word


def _follow(
    statement: ast.stmt, module: str, reach: Reach, helpers: set[str], packages: set[str]
) -> None:
    """Notes what a statement imports."""
    for imported, known_as in _imports(statement, module, reach.files[module]):
        parts = imported.split(".")
        for depth in range(1, len(parts) + 1):
            name = ".".join(parts[:depth])
            spec = None if parts[0] in sys.stdlib_module_names else _spec(name)
            if spec is None:
                break
            origin = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
            if parts[0] == "flocktui" or (is_library(origin) and not is_installed_plugin(name)):
                packages.add(imported if imported.startswith("flocktui.engine") else parts[0])
                break
            helpers |= {parts[depth - 1], *([known_as] if name == imported else [])}
            if spec.has_location:
                _require_no_rival(name, Path(origin), reach.files[module])
                reach.files.setdefault(name, Path(origin))


def _imports(statement: ast.stmt, module: str, file: Path) -> Iterator[tuple[str, str]]:
    """Whatever may be a module, and the name that it gets."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from ((alias.name, _bound(alias)) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = module if file.stem == "__init__" else module.rpartition(".")[0]
            if package or not node.level:
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((f"{base}.{alias.name}", _bound(alias)) for alias in node.names)


def _spec(name: str) -> ModuleSpec | None:
    try:
        return find_spec(name)
    except (ImportError, ValueError):  # it is a name inside a module
        return None


def _require_no_rival(name: str, found: Path, importer: Path) -> None:
    beside = importer.with_name(f"{name}.py")
    in_a_package = importer.with_name("__init__.py").exists()
    if not in_a_package and beside.is_file() and not beside.samefile(found):
        raise InputError(f"{beside} and {found} are both the module {name}. Rename one.")


def _modules_beside(file: Path, reach: Reach) -> dict[str, Path]:
    packages = (marker.parent for marker in file.parent.glob("*/__init__.py"))
    paths = [*file.parent.glob("*.py"), *(path for one in packages for path in one.rglob("*.py"))]
    return {
        ".".join(path.relative_to(file.parent).with_suffix("").parts): path
        for path in sorted(paths)
        if path not in reach.files.values()
    }
