"""Imports the plugins that a user names. Nothing else ever runs their code."""

import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from ..support.blame import Place, is_library, users_code
from ..support.inputs import InputError
from ..support.sources import digest

_folders: list[str] = []
_loading: list[str] = []
_installed: set[str] = set()


class _FromSource(SourceFileLoader):
    """Python's cached bytecode misses an edit that keeps a file's size and second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _Helpers:
    """Finds the modules beside a plugin, as Python would beside a script.

    A file that is called random.py or numpy.py takes nothing from the libraries.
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
        if spec and isinstance(spec.loader, SourceFileLoader) and not is_library(spec.loader.path):
            spec.loader = _FromSource(name, spec.loader.path)
        return spec if spec and not is_library(spec.origin or "/") else None


def is_loading() -> bool:
    return bool(_loading)


def is_installed_plugin(module: str) -> bool:
    return module.partition(".")[0] in _installed


def is_a_file(plugin: str) -> bool:
    return plugin.endswith(".py") or "/" in plugin


def load_plugins(plugins: Iterable[str], folder: Path) -> list[ModuleType]:
    """Each is a .py file, relative to `folder`, or the name of an installed module."""
    modules = []
    for plugin in plugins:
        if _Helpers not in sys.meta_path:
            sys.meta_path.insert(0, _Helpers)
        _loading.append(plugin)
        try:
            path = folder / Path(plugin).expanduser()
            modules.append(_from_file(path) if is_a_file(plugin) else _from_module(plugin, path))
        finally:
            _loading.pop()
    return modules


def _from_file(typed: Path) -> ModuleType:
    path = typed.resolve()
    if not path.is_file() or path.suffix != ".py":
        raise InputError(
            f"the plugin {typed} {'is no .py file' if path.exists() else 'is missing'}."
        )
    if str(path.parent) not in _folders:
        _folders.append(str(path.parent))
    PathFinder.invalidate_caches()
    # Under its own name where that is free, so that another plugin can import it.
    found = (
        None if not path.stem.isidentifier() or path.stem == "__main__" else find_spec(path.stem)
    )
    is_free = found and found.origin and Path(found.origin).resolve() == path
    name = path.stem if is_free else f"plugin_{digest(str(path))}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path, loader=_FromSource(name, str(path)))
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = module_from_spec(spec)
        try:
            with users_code(Place(str(path), 1), "cannot be imported"):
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
    _installed.add(top)
    with users_code(Place(spec.origin or name, 1), "cannot be imported"):
        return import_module(name)
