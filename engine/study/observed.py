"""A study's `tracks`: real flights, each a cell with one run, from which runs may also start."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .. import __version__
from ..core.run import Run
from ..core.setup import OBSERVED, Setup, Tracker
from ..core.space import Space
from ..simulation.snapshots import snapshot_at
from ..store import layout
from ..store.cells import StoredCell, with_hint
from ..store.discover import read_if_there
from ..store.run_files import read_header, write_runs
from ..support.files import checksum, replacing
from ..support.inputs import (
    InputError,
    error_context,
    invalid_value_message,
    join_with_or,
    unknown_key_message,
)
from ..support.names import checked_name, named_entries
from ..support.sources import ENGINE, digest, fingerprint
from ..tracks.settings import MissingFileError, TrackOptions, files_named, short_names

_EXAMPLE = "such as  tracks: {geese: {files: geese.csv, wingspan: 1.4}}"
_KEYS = ("tracks", "time")


def _reader_fingerprint() -> str:
    return fingerprint(ENGINE / "tracks" / "read.py")


def _provenance(setup: Setup, seed: int) -> dict[str, Any]:
    versions = {name: version(name) for name in ("numpy", "pandas", "pyproj", "netCDF4")}
    return {
        **setup.attributes(),
        "seed": seed,
        "frames": 1,
        "generator": "none",
        "frame_of_reference": "the ground",
        "code_fingerprint": _reader_fingerprint(),
        "versions": json.dumps({"flocktui": __version__, **versions}),
    }


@dataclass(frozen=True)
class Tracks:
    name: str
    settings: str
    """A hash of the study's settings for these tracks."""
    files: list[Path]
    options: TrackOptions
    length_unit = "m"

    @property
    def space(self) -> Space:
        return self.options.space

    @property
    def tracker(self) -> Tracker:
        return self.run.setup.observation or Tracker()

    def _identity(self, seed: int) -> str:
        contents = zip(short_names(self.files), map(checksum, self.files), strict=True)
        settings = self.options.model_dump_json()
        return digest(
            self.name, json.dumps(sorted(contents)), settings, str(seed), _reader_fingerprint()
        )

    def cell(self, folder: Path, seed: int) -> tuple[str, Setup, int]:
        """The cell's folder name, setup and seed. Tracks are parsed only if not yet stored."""
        with error_context(f"tracks {self.name}"):
            identity = self._identity(seed)
            name = f"{layout.as_label(f'{OBSERVED}-{self.name}')}-{identity}"
            stored = layout.run_file(name, range(1), 1)
            if (folder / stored).exists():
                with with_hint(folder, stored):
                    return name, read_header(folder / stored).setup, seed
            setup = self.run.setup
            if self._identity(seed) != identity:
                raise InputError("a file changed while it was read. Run it again.")
        return name, setup, seed

    def store(self, path: Path, seed: int) -> None:
        write_runs(path, [self.run], 1, _provenance(self.run.setup, seed))

    @cached_property
    def run(self) -> Run:
        from ..tracks.read import read_flight  # pandas and pyproj are slow to import

        return read_flight(self.name, self.files, self.options)


@dataclass(frozen=True)
class StoredTracks:
    """Tracks taken from their stored run file, as their source files are missing.

    This happens when a study is run from the copy that is kept with its results.
    """

    name: str
    settings: str
    run_file: Path
    options: TrackOptions
    length_unit = "m"

    @property
    def space(self) -> Space:
        return self.options.space

    @property
    def tracker(self) -> Tracker:
        return self.run.setup.observation or Tracker()

    def cell(self, folder: Path, seed: int) -> tuple[str, Setup, int]:
        header = read_header(self.run_file)
        setup = replace(header.setup, space=self.options.space)
        return self.run_file.parent.name, setup, header.seed

    def store(self, path: Path, seed: int) -> None:
        with replacing(path) as partial:
            shutil.copyfile(self.run_file, partial)

    @cached_property
    def run(self) -> Run:
        run = StoredCell.of_file(self.run_file).run(0)
        return replace(run, setup=replace(run.setup, space=self.options.space))


def tracks_of(given: object, study: Path) -> Iterator[Tracks | StoredTracks]:
    for name, settings in named_entries(given or None, "tracks", "tracks", _EXAMPLE):
        with error_context(f"tracks {name}"):
            files = settings.get("files")
            options = TrackOptions.checked(
                {key: settings[key] for key in settings if key != "files"}
            )
            files = [files] if isinstance(files, str) else files
            if not isinstance(files, list) or not all(isinstance(file, str) for file in files):
                raise InputError(
                    invalid_value_message("files", files, "a file, a pattern, or a list of those")
                )
            settings_hash = digest(*files, options.model_dump_json(exclude_defaults=True))
            try:
                yield Tracks(name, settings_hash, files_named(files, study.parent), options)
            except MissingFileError as error:
                yield StoredTracks(
                    name, settings_hash, _stored_flight(study, name, settings_hash, error), options
                )


def _stored_flight(study: Path, name: str, settings: str, missing: MissingFileError) -> Path:
    """The tracks' run file, if `study` is the copy in a results folder. Else raise `missing`."""
    path = study.resolve()
    for folder in (copy.parent for copy in path.parents if copy.name == layout.STUDY_COPY):
        manifest = read_if_there(folder / layout.MANIFEST)
        if manifest is None:
            continue
        for cell in manifest.observed:
            if cell.parameters["tracks"] == name:
                # Format 2 stored no settings, but an unchanged study file implies the same ones.
                is_same = manifest.derived.get(str(path.relative_to(folder))) == checksum(path)
                if is_same or manifest.track_settings.get(name) == settings:
                    return folder / cell.files[0].path
                raise InputError(
                    f"{missing} The flight that is stored with these results was read with other "
                    "settings, so it cannot stand in."
                )
    raise missing


def with_snapshots(
    settings: Any, tracks: Sequence[Tracks | StoredTracks], key: object = None
) -> Any:
    """Any part of a study file, with each such `start` replaced by the frame that it names."""
    if isinstance(settings, list):
        return [with_snapshots(item, tracks, key) for item in settings]
    if not isinstance(settings, dict):
        return settings
    if key != "start" or not any(isinstance(settings.get(name), str) for name in _KEYS):
        return {name: with_snapshots(value, tracks, name) for name, value in settings.items()}
    with error_context("start"):
        for name in settings:
            if name not in _KEYS:
                raise InputError(unknown_key_message(name, _KEYS))
        flights, typed = {flight.name: flight for flight in tracks}, settings.get("tracks")
        if not typed or checked_name("tracks", typed) not in flights:
            known = f": {join_with_or(flights)}" if flights else ", of which it has none"
            raise InputError(
                invalid_value_message("tracks", typed, f"one of the study's tracks{known}")
            )
        flight, time = flights[checked_name("tracks", typed)].run, settings.get("time", 0)
        if isinstance(time, list):
            return [snapshot_at(flight, moment) for moment in time]
        return snapshot_at(flight, time)
