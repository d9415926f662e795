"""Names the code of a model or an indicator. What was stored under that name is still right.

revisions.json has, for each built-in one, the fingerprint of the released code and the revision
that it is known to compute. So a release that changes no number repeats no work, and an edit in a
checkout always does. tests/revisions.py renews it.
"""

import inspect
import json
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path

from ..core.variables import Variable
from ..indicators.registry import INDICATORS
from ..models.registry import MODELS
from ..support.blame import Place
from ..support.files import checksum
from ..support.sources import ENGINE, canonical_ast, digest, engine_files, fingerprint
from .reach import Reach, reach_of

RECORD = Path(__file__).with_name("revisions.json")
UNSAVED = "unsaved"
"""The revision of a definition that is in no file."""
_PLUGINS = "plugins"


def built_in_files() -> dict[str, dict[Path, str]]:
    """For each key in the record, the files that may have a part in its stored numbers.

    Those are all that a job imports to make a file. Only the indicators cannot matter to a model,
    and the models to an indicator.
    """
    job = ENGINE / "workflow" / "tasks.py"
    flying = engine_files(job, without="indicators")
    measuring = engine_files(job, ENGINE / "indicators" / "built_in.py", without="models")
    files = {
        f"model {name}": flying | engine_files(Path(inspect.getfile(entry.kind)))
        for name, entry in MODELS.items()
        if not entry.place
    }
    files |= {f"indicator {name}": measuring for name, one in INDICATORS.items() if not one.place}
    return files | {_PLUGINS: engine_files(job)}


def built_in_code() -> dict[str, str]:
    """The fingerprints of today's files, by their keys in the record."""
    return {key: digest(*sorted(files.values())) for key, files in built_in_files().items()}


class Revisions:
    """Of the files as they are when it is first asked. Make another to look again."""

    def __init__(self) -> None:
        record = json.loads(RECORD.read_bytes())
        self._built_in = {
            key: record[key]["revision"] if record.get(key, {}).get("code") == code else code
            for key, code in built_in_code().items()
        }
        self._known: dict[object, str] = {}

    def variables(self) -> dict[str, Variable]:
        """Every indicator, as it is stored."""
        return {
            name: one.variable.in_units()._replace(revision=self.indicator(name))
            for name, one in INDICATORS.items()
        }

    def model(self, name: str) -> str:
        kind, place, depends = MODELS[name]
        if place is None:
            return self._built_in[f"model {name}"]
        bases = [
            f"model {other}"
            for other, entry in MODELS.items()
            if not entry.place and issubclass(kind, entry.kind)
        ]
        if kind not in self._known:
            self._known[kind] = self._own(place, depends, bases)
        return self._known[kind]

    def indicator(self, name: str) -> str:
        one = INDICATORS[name]
        if one.place is None:
            return self._built_in[f"indicator {name}"]
        if one not in self._known:
            self._known[one] = self._own(one.place, one.depends, [])
        return self._known[one]

    def _own(self, place: Place, depends: Iterable[str], built_on: list[str]) -> str:
        reach = reach_at(place)
        if reach is None:
            return UNSAVED
        parts = [self._built_in[key] for key in (_PLUGINS, *built_on, *self._called(reach.words))]
        for module, file in reach.files.items():
            name = "" if file == Path(place.file) else module  # a plugin may be renamed
            if file.suffix != ".py":
                parts.append(f"{name} {checksum(file)}")
            elif reach.statements[module]:
                parts.append(f"{name} {canonical_ast(reach.statements[module])}")
        parts += [_version(package) for package in reach.packages - {"flocktui"}]
        data = [checksum(path) for path in data_files(place, depends)]
        return digest(*sorted(set(parts)), *data)

    def _called(self, words: set[str]) -> list[str]:
        """The built-in code that a plugin with these words in it may run."""
        keys = ["indicator leaders"] if "follows" in words else []
        if words & {"measure", "simulate", "load"}:
            keys += [f"indicator {name}" for name in sorted(words & INDICATORS.keys())]
        for name, entry in MODELS.items():
            named = "simulate" in words and (name in words or name == "large")
            if named or entry.kind.__name__ in words:
                keys.append(f"model {name}")
        return [key for key in keys if key in self._built_in]


loaded_revisions = cache(Revisions)
"""For this process, whose code stays as it was imported."""


def reach_at(place: Place, *, whole_file: bool = False) -> Reach | None:
    for name, module in list(sys.modules.items()):
        if (
            getattr(module, "__dict__", {}).get("__file__") == place.file
            and Path(place.file).is_file()
        ):
            return reach_of(name, Path(place.file), None if whole_file else place.line)
    return None


def data_files(place: Place, depends: Iterable[str]) -> list[Path]:
    paths = [Path(place.file).parent / name for name in depends]
    for path in paths:
        if not path.is_file():
            raise place.error(f"it depends on {path}, which is not a file.")
    return paths


@cache
def _version(package: str) -> str:
    if package.startswith("flocktui.engine"):  # private, so nothing is promised of it
        return fingerprint(*ENGINE.rglob("*.py"))
    names = sorted(set(_distributions().get(package, ())))
    return " ".join(f"{name} {version(name)}" for name in names)


_distributions = cache(packages_distributions)
