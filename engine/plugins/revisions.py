"""Names the code of a model or an indicator. What was stored under that name is still right.

For a user's, everything counts but what provably cannot matter: the code and the values of all the
files that are joined to its own. What it reads while it runs is in workflow/dependencies.py.

revisions.json has, for each built-in one, the fingerprint of the released code and the revision
that it is known to compute. So a release that changes no number repeats no work, and an edit in a
checkout always does. tests/revisions.py renews it.
"""

import ast
import inspect
import json
import os
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from ..core.setup import DEFAULT_MODEL
from ..core.variables import UNITS, Variable
from ..indicators.registry import INDICATORS, Indicator
from ..indicators.views import LINKS
from ..models.registry import MODELS, Entry
from ..support.external_inputs import Input
from ..support.sources import ENGINE, canonical_ast, digest, engine_files, fingerprint
from .counted_code import counted_code, names_in
from .loading import IMPORTED
from .snapshot import Module, group_of, snapshot

RECORD = Path(__file__).with_name("revisions.json")
UNSAVED = "unsaved"
"""The revision of a definition that is in no file."""
_PLUGINS = "plugins"
_FLYING = ("simulation/fly.py", "simulation/points.py")
_MEASURING = ("indicators/measuring.py", "indicators/built_in.py")
_FOR_PLUGINS = ("plugins/define.py", "plugins/kernel.py", "plugins/wake.py")


def definitions() -> dict[str, Entry | Indicator]:
    """The models and indicators by their keys, such as "model large" and "indicator leaders"."""
    models = {f"model {name}": entry for name, entry in MODELS.items()}
    return models | {f"indicator {name}": indicator for name, indicator in INDICATORS.items()}


def built_in_files() -> dict[str, dict[Path, str]]:
    """For each key in the record, the files that may have a part in its stored numbers.

    Those are the code that flies or measures, and all that it imports. The indicators cannot matter
    to a model, nor the models to an indicator. The store only keeps what they compute.
    """
    flying = engine_files(*(ENGINE / name for name in _FLYING), without="indicators")
    measuring = engine_files(*(ENGINE / name for name in _MEASURING), without="models")
    of_file = cache(engine_files)  # several models share a file
    files = {
        f"model {name}": flying | of_file(Path(inspect.getfile(entry.kind)))
        for name, entry in MODELS.items()
        if not entry.location
    }
    files |= {
        f"indicator {name}": measuring
        for name, indicator in INDICATORS.items()
        if not indicator.location
    }
    interface = (ENGINE / name for name in (*_FLYING, *_MEASURING, *_FOR_PLUGINS))
    return files | {_PLUGINS: engine_files(*interface)}


def built_in_code() -> dict[str, str]:
    """The fingerprints of today's files, by their keys in the record."""
    return {key: digest(*sorted(files.values())) for key, files in built_in_files().items()}


class UsersCode:
    """All that counts for one of a user's models or indicators."""

    def __init__(self, definition: Entry | Indicator, built_in: dict[str, str]) -> None:
        assert definition.location
        self.definition, self.location, self._built_in = definition, definition.location, built_in
        indicator = definition.name if isinstance(definition, Indicator) else ""
        files, self.modules = {self.location.file}, dict[str, Module]()
        while not files <= self.modules.keys():
            self.modules = group_of(
                files, IMPORTED if files <= IMPORTED.keys() else snapshot(files)
            )
            self.code = counted_code(self.modules.values(), indicator)
            files |= {called.location.file for called in self._called().values() if called.location}

    def _called(self) -> dict[str, Entry | Indicator]:
        """The models and indicators that it may run through flocktui's calls, by their keys."""
        names = names_in(self.code)
        return {
            key: definition
            for key, definition in definitions().items()
            if names & {"measure", "simulate", "load"} and key.partition(" ")[2] in names
        }

    @cached_property
    def data_files(self) -> list[Path]:
        """The files that it declares, for libraries that open them where Python cannot see it."""
        paths = [Path(self.location.file).parent / name for name in self.definition.depends]
        for path in paths:
            if not path.is_file():
                raise self.location.error(f"it depends on {path}, which is not a file.")
        return paths

    @cached_property
    def imports(self) -> set[str]:
        return {name for module, body in self.code.items() for name in module.imports(body)}

    @cached_property
    def sources(self) -> dict[str, str]:
        """The hashes of its code and data, by the words with which a message names each."""
        code = {
            self.name_of(module.file): digest(canonical_ast(body))
            for module, body in self.code.items()
        }
        data = {
            self.name_of(str(path)): Input("file", str(path)).state() for path in self.data_files
        }
        return code | data | {"flocktui": digest(*self._flocktuis_part())}

    @cached_property
    def values(self) -> dict[str, str]:
        """The hashes of its globals, named as in `sources`. They may have come from anywhere."""
        return {
            f"the global {name} of {self.name_of(module.file)}": value
            for module, body in self.code.items()
            for left_out in [_functions(module.tree.body) - _functions(body)]
            for name, value in module.values.items()
            if name not in left_out
        }

    @cached_property
    def revision(self) -> str:
        if not Path(self.location.file).is_file():
            return UNSAVED
        plugin = self.name_of(self.location.file)  # a plugin may be renamed
        parts = (self.sources | self.values).items()
        return digest(*sorted(f"{name.removesuffix(plugin)} {value}" for name, value in parts))

    def name_of(self, file: str) -> str:
        return os.path.relpath(file, Path(self.location.file).parent)

    def _flocktuis_part(self) -> Iterator[str]:
        """The revisions of the built-in code that it may run."""
        if any(name.startswith("flocktui.engine") for name in self.imports):
            yield fingerprint(*ENGINE.rglob("*.py"))  # it is private, so nothing is promised of it
        names, keys = names_in(self.code), [_PLUGINS, *self._called()]
        keys += [f"indicator {name}" for name in LINKS if name in names]
        if "simulate" in names:
            keys.append(f"model {DEFAULT_MODEL}")
        used = [entry.kind for entry in MODELS.values() if entry.kind.__name__ in names]
        for name, entry in MODELS.items():
            if any(issubclass(kind, entry.kind) for kind in used):
                keys.append(f"model {name}")
        yield from (self._built_in[key] for key in sorted(set(keys) & self._built_in.keys()))


def _functions(body: list[ast.stmt]) -> set[str]:
    return {node.name for node in body if isinstance(node, ast.FunctionDef)}


class Revisions:
    """The revisions of the code as it is when it is first asked. Make another to look again."""

    def __init__(self) -> None:
        record = json.loads(RECORD.read_bytes())
        self.built_in = {
            key: record[key]["revision"] if record.get(key, {}).get("code") == code else code
            for key, code in built_in_code().items()
        }
        self._users: dict[Entry | Indicator, UsersCode] = {}

    def users_code(self, key: str) -> UsersCode:
        definition = definitions()[key]
        if definition not in self._users:
            self._users[definition] = UsersCode(definition, self.built_in)
        return self._users[definition]

    def all_users_code(self) -> dict[str, UsersCode]:
        return {key: self.users_code(key) for key in definitions() if key not in self.built_in}

    def of(self, key: str) -> str:
        return self.built_in.get(key) or self.users_code(key).revision

    def model(self, name: str) -> str:
        return self.of(f"model {name}")

    def indicator(self, name: str) -> str:
        return self.of(f"indicator {name}")

    def variables(
        self, indicators: Iterable[Indicator], units: dict[str, str] = UNITS
    ) -> dict[str, Variable]:
        """The indicators' titles, units and revisions, as they are stored."""
        return {
            indicator.name: indicator.variable.in_units(units)._replace(
                revision=self.indicator(indicator.name)
            )
            for indicator in indicators
        }

    def users_modules(self, model: str) -> set[Module]:
        """The user's modules whose code may run for this model's runs."""
        users_code = self.all_users_code()
        keys = (key for key in users_code if key == f"model {model}" or key.startswith("indicator"))
        return {module for key in keys for module in users_code[key].code}


loaded_revisions = cache(Revisions)
"""The revisions for this process, whose code stays as it was imported."""


def code_part(revision: str) -> str:
    """A revision without the suffix that a study adds once what its code reads has changed."""
    return revision.partition(".")[0]


def is_as_stored(name: str, stored: Variable) -> bool:
    """Whether an indicator's code is loaded, and is the code that gave its stored values."""
    return name in INDICATORS and code_part(stored.revision) == loaded_revisions().indicator(name)
