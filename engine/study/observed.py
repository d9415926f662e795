"""A study's `tracks`: real flights, each of which is a cell with one run."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .. import __version__
from ..core.run import Run
from ..core.setup import OBSERVED, Setup
from ..store import names
from ..store.cells import advising
from ..store.run_files import read_header
from ..support.files import checksum
from ..support.inputs import InputError, blaming, refusal
from ..support.sources import ENGINE, digest, fingerprint
from ..tracks.settings import Reading, bird_names, files_named
from .names import checked_name

_EXAMPLE = "such as  tracks: {geese: {files: geese.csv, wingspan: 1.4}}"


def _reading_code() -> str:
    return fingerprint(ENGINE / "tracks" / "read.py")


def observed_provenance(setup: Setup, seed: int) -> dict[str, Any]:
    versions = {name: version(name) for name in ("numpy", "pandas", "pyproj", "netCDF4")}
    return {
        **setup.attributes(),
        "seed": seed,
        "frames": 1,
        "generator": "none",
        "frame_of_reference": "the ground",
        "code_fingerprint": _reading_code(),
        "versions": json.dumps({"flocktui": __version__, **versions}),
    }


@dataclass(frozen=True)
class Tracks:
    name: str
    files: list[Path]
    reading: Reading

    def _identity(self, seed: int) -> str:
        contents = zip(bird_names(self.files), map(checksum, self.files), strict=True)
        settings = self.reading.model_dump_json()
        return digest(self.name, json.dumps(sorted(contents)), settings, str(seed), _reading_code())

    def cell(self, folder: Path, seed: int) -> tuple[str, Setup]:
        """Its folder's name and its setup. The files are read only if that cell is not stored."""
        with blaming(f"tracks {self.name}"):
            identity = self._identity(seed)
            name = f"{names.as_label(f'{OBSERVED}-{self.name}')}-{identity}"
            stored = names.run_file(name, range(1), 1)
            if (folder / stored).exists():
                with advising(folder, stored):
                    return name, read_header(folder / stored).setup
            setup = self.run.setup
            if self._identity(seed) != identity:
                raise InputError("a file changed while it was read. Run it again.")
        return name, setup

    @cached_property
    def run(self) -> Run:
        from ..tracks.read import read_flight  # only real birds wait for pandas and pyproj

        return read_flight(self.name, self.files, self.reading)


def tracks_of(given: object, folder: Path) -> Iterator[Tracks]:
    if not isinstance(given, dict | None):
        raise InputError(refusal("tracks", given, f"one or more named sets, {_EXAMPLE}"))
    seen = set()
    for typed_name, settings in (given or {}).items():
        name = checked_name("the name of tracks", typed_name)
        with blaming(f"tracks {name}"):
            if name.casefold() in seen:
                raise InputError("other tracks have this name, or one that differs only in case.")
            seen.add(name.casefold())
            if not isinstance(settings, dict):
                raise InputError(refusal("it", settings, f"a mapping, {_EXAMPLE}"))
            files = settings.get("files")
            reading = Reading.checked({key: settings[key] for key in settings if key != "files"})
            files = [files] if isinstance(files, str) else files
            if not isinstance(files, list) or not all(isinstance(file, str) for file in files):
                raise InputError(refusal("files", files, "a file, a pattern, or a list of those"))
            yield Tracks(name, files_named(files, folder), reading)
