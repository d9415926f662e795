"""Imports the plugins that a user names. A plugin that is not named is never run."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from ..support.inputs import InputError
from ..support.recording import start_listening
from ..support.source_locations import SourceLocation, users_code
from ..support.sources import digest, is_library
from .snapshot import INSTALLED, SOURCES, Module, snapshot

PLUGIN_FILES: list[str] = []
IMPORTED: dict[str, Module] = {}
"""The plugins and the user's modules that they reach, by file, as they were just after import."""
_folders: list[str] = []
_loading: list[str] = []
_original_get_code = SourceFileLoader.get_code


def _get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
    """Compile a user's module from its source, and keep that source in `SOURCES`.

    Python's cached bytecode would miss an edit that keeps the file's size and, to the second, its
    modification time.
    """
    if is_library(loader.path) and fullname.partition(".")[0] not in INSTALLED:
        return _original_get_code(loader, fullname)
    source = SOURCES[loader.path] = loader.get_data(loader.path)
    return loader.source_to_code(source, loader.path)


class _HelperFinder:
    """An import finder for the modules beside a plugin, as Python finds those beside a script.

    A user's file that is called random.py or numpy.py does not shadow the library.
    """

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in sys.stdlib_module_names or name in sys.builtin_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if path is None and not (spec and spec.origin and is_library(spec.origin)):
            spec = PathFinder.find_spec(name, [*_folders, *sys.path])
        return spec if spec and not is_library(spec.origin or "/") else None


def is_loading() -> bool:
    return bool(_loading)


def is_a_file(plugin: str) -> bool:
    return plugin.endswith(".py") or "/" in plugin


def load_plugins(plugins: Iterable[str], folder: Path) -> list[ModuleType]:
    """Import plugins. Each is a .py file, relative to `folder`, or an installed module's name."""
    modules = []
    for plugin in plugins:
        _install_hooks()
        _loading.append(plugin)
        try:
            path = folder / Path(plugin).expanduser()
            modules.append(_from_file(path) if is_a_file(plugin) else _from_module(plugin, path))
        finally:
            _loading.pop()
    files = (module.__file__ for module in modules)
    if new := [file for file in files if file and file not in PLUGIN_FILES]:
        PLUGIN_FILES.extend(new)
        IMPORTED.update(snapshot(PLUGIN_FILES))
        for module in IMPORTED.values():
            _ = module.values  # fingerprint the globals now, before any run changes them
            _require_no_name_clash(module)
    return modules


@cache
def _install_hooks() -> None:
    from . import kernel  # noqa: F401  (it guards numba's cache, which an import may already use)

    sys.meta_path.insert(0, _HelperFinder)
    SourceFileLoader.get_code = _get_code  # type: ignore[method-assign, assignment]
    start_listening()


def _require_no_name_clash(module: Module) -> None:
    """Refuse a helper module whose name resolves to a file in another plugin's folder.

    Python keeps one module for each name, so the plugin would silently get the wrong file.
    """
    if module.namespace.get("__package__"):
        return
    for name in module.imports([module.tree]):
        beside = Path(module.file).with_name(f"{name}.py")
        found = getattr(find_spec(name), "origin", None) if beside.is_file() else None
        if found and Path(found).is_file() and not is_library(found) and not beside.samefile(found):
            raise InputError(f"{beside} and {found} are both the module {name}. Rename one.")


def _from_file(typed: Path) -> ModuleType:
    path = typed.resolve()
    if not path.is_file() or path.suffix != ".py":
        raise InputError(
            f"the plugin {typed} {'is no .py file' if path.exists() else 'is missing'}."
        )
    if str(path.parent) not in _folders:
        _folders.append(str(path.parent))
    PathFinder.invalidate_caches()
    # Use the file's own name if that is free, so that another plugin can import the module.
    found = (
        None if not path.stem.isidentifier() or path.stem == "__main__" else find_spec(path.stem)
    )
    is_free = found and found.origin and Path(found.origin).resolve() == path
    name = path.stem if is_free else f"plugin_{digest(str(path))}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        assert spec is not None
        assert spec.loader is not None
        try:
            with users_code(SourceLocation(str(path), 1), "import", "cannot be imported"):
                sys.modules[name] = module_from_spec(spec)
                spec.loader.exec_module(sys.modules[name])
        except InputError:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _from_module(name: str, beside: Path) -> ModuleType:
    top = name.partition(".")[0]
    if not top.isidentifier() or not (spec := find_spec(top)):
        advice = f" Did you mean {name}.py?" if Path(f"{beside}.py").is_file() else ""
        raise InputError(
            f"the plugin {name} is neither a .py file nor an installed module.{advice}"
        )
    INSTALLED.add(top)
    with users_code(SourceLocation(spec.origin or name, 1), "import", "cannot be imported"):
        return import_module(name)
