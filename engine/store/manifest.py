"""A resolved study: its cells, its sweeps, and the files that belong to it."""

import json
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from ..core.design import Analysis, Design
from ..core.setup import Description, Observation, Setup, Window
from ..core.space import Space
from ..core.variables import Variables
from ..indicators.kernels.shapes import SHARES
from ..indicators.registry import is_small_real_flight
from ..support.inputs import InputError
from . import format1
from .layout import FORMAT_VERSION, NewerFormatError, require_known_format

CASE = "case"
"""The dimension along which a sweep's `cases` lie."""
SHIPPED = "flocktui:"
"""How a `source` begins, if the study comes with flocktui."""
CHAPTERS = ("thesis", "rivals", "outlook")
"""The parts that a report has only if its study names them."""


class RunFile(BaseModel, frozen=True):
    path: str
    """The file's path, relative to the study's folder."""
    first: int
    last: int
    """The runs that the study takes from it. It may hold more."""
    frames: int
    """How many of those runs, from the first on, keep every frame."""
    measures: str = ""
    """The file with their indicators. In format 1 that is the run file itself."""

    @property
    def runs(self) -> range:
        return range(self.first, self.last + 1)


class Cell(BaseModel):
    """One combination of parameters, a design of many, or one real flight, and its files."""

    parameters: dict[str, Any]
    seed: int
    space: dict[str, float]
    window: Window = 1
    runs: int
    trajectories: int
    files: list[RunFile]
    observation: Observation | None = None
    design: Design | None = None
    like: dict[str, float] | None = None
    interval: int | float = 1
    """The time between a model's frames. That of real birds is in their observation."""
    analysis: str = ""
    """The name of the study's analysis to which it belongs, if any."""
    stage: int = 0
    """The cell's stage. A search picks its points from the results of cells of earlier stages."""
    _description: Description

    @classmethod
    def of(cls, setup: Setup, seed: int, files: list[RunFile], **others: Any) -> Self:
        cell = cls(
            parameters=setup.parameters,
            seed=seed,
            space=setup.space.to_dict(),
            window=setup.window,
            runs=sum(len(file.runs) for file in files),
            trajectories=sum(file.frames for file in files),
            files=files,
            observation=setup.observation,
            design=setup.design,
            like=setup.reference_space.to_dict() if setup.reference_space else None,
            interval=1 if setup.observation else setup.interval,
            **others,
        )
        cell._description = setup.description
        return cell

    @cached_property
    def setup(self) -> Setup:
        return Setup(
            self._description,
            self.parameters,
            Space(**self.space),
            self.observation,
            self.window,
            self.design,
            Space(**self.like) if self.like else None,
            self.observation.interval if self.observation else self.interval,
        )

    def shares_starts_with(self, other: "Cell") -> bool:
        """Whether run r of each cell begins with the same birds in the same places."""
        return self.seed == other.seed and all(
            self.parameters.get(name) == other.parameters.get(name)
            for name in self.parameters | other.parameters
            if name in ("birds", "start") or name.startswith("arena")
        )

    def file_of(self, run: int) -> RunFile:
        for file in self.files:
            if run in file.runs:
                return file
        first, last = self.files[0].first, self.files[-1].last
        raise InputError(f"run is {run}, but this cell has runs {first} to {last}.")


class Sweep(BaseModel, frozen=True):
    dimensions: dict[str, list[Any]]
    runs: int
    """The runs of each cell. With a sample, those of all its points."""
    cells: list[int]
    """Indices into the manifest's cells. The last dimension varies fastest."""
    along: dict[str, list[str]] = {}
    """The parameters that the dimension `case` sets, and in format 2 those of `point`."""
    points: int = 0
    """The number of points in its `sample`, if it has one. Each cell then has them all."""
    sampled: list[str] = []
    """The parameters that its `sample` varies."""

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.dimensions.values()))

    @property
    def has_points(self) -> bool:
        """Whether its independent units are sampled points, and not runs."""
        return self.points > 1


class Manifest(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    name: str
    seed: int
    source: str = ""
    """The study file, from the results' folder, or the name of one that comes with flocktui."""
    overrides: dict[str, str] = {}
    plugins: list[str] = []
    """The study's plugins, for the record. Reading results never imports them."""
    models: dict[str, Description]
    revisions: dict[str, str] = {}
    """The revision of each model."""
    indicators: Variables = {}
    """The indicators that any cell stores."""
    named_indicators: list[str] = []
    """The study's `indicators`, in its own order, if it names any."""
    only_for_real_birds: list[str] = []
    """The indicators that the study did not name, and that only small real flights store."""
    track_settings: dict[str, str] = {}
    """A hash of what the study says of each set of tracks."""
    chapters: list[str] = []
    lengths: str = ""
    """In words, the lengths that measure all its cells, if the study sets any."""
    sweeps: dict[str, Sweep]
    analyses: dict[str, Analysis] = {}
    cells: list[Cell]
    """The cells of the sweeps, then the real flights, and last the cells of the analyses."""
    protected_files: list[str] = []
    """After a trial, the files of the full study."""
    derived_by: str = ""
    """A fingerprint of the code that gathers and draws."""
    derived: dict[str, str] = {}
    """The SHA-256 of each file that was made from the runs."""

    def model_post_init(self, context: Any) -> None:
        for cell in self.cells:
            cell._description = self.models[cell.parameters["model"]]

    @property
    def listed(self) -> list[Cell]:
        """The cells that the study's own tables list, which are all but those of its analyses."""
        return [cell for cell in self.cells if not cell.analysis]

    @property
    def simulated(self) -> list[Cell]:
        """The cells of the sweeps."""
        return [cell for cell in self.listed if not cell.observation]

    @property
    def fixed(self) -> list[Cell]:
        """The cells of the sweeps that have one value of each parameter, and so no sample."""
        return [cell for cell in self.simulated if not cell.design]

    def flight(self, tracks: str) -> Cell:
        return next(cell for cell in self.observed if cell.parameters["tracks"] == tracks)

    def parts_of(self, analysis: str) -> dict[str, Cell]:
        return {part: self.cells[index] for part, index in self.analyses[analysis].parts.items()}

    @property
    def observed(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.observation]

    @property
    def has_shares(self) -> bool:
        """Whether any cell stores `share_*`. Tables of all cells then need those for every cell."""
        return not SHARES.keys().isdisjoint(self.indicators)

    def indicators_of(self, cell: Cell) -> Variables:
        return stored_indicators(self.indicators, self.only_for_real_birds, cell.setup)

    def revisions_by_key(self) -> dict[str, str]:
        """The revisions, by keys such as "model large" and "indicator leaders"."""
        models = {f"model {name}": revision for name, revision in self.revisions.items()}
        return models | {
            f"indicator {name}": variable.revision for name, variable in self.indicators.items()
        }

    def run_files(self) -> Iterator[tuple[Cell, RunFile]]:
        return ((cell, file) for cell in self.cells for file in cell.files)

    def by_run_file(self) -> dict[str, list[tuple[Cell, RunFile]]]:
        """The cells that take runs from each run file. They measure them in different ways."""
        users: dict[str, list[tuple[Cell, RunFile]]] = {}
        for cell, file in self.run_files():
            users.setdefault(file.path, []).append((cell, file))
        return users

    def stored_files(self) -> list[str]:
        return [name for _, file in self.run_files() for name in (file.path, file.measures) if name]

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def stored_indicators(
    indicators: Variables, only_for_real_birds: Collection[str], setup: Setup
) -> Variables:
    """The study's indicators that a cell stores. For one frame, `formation` gives the shares."""
    left_out = {*(SHARES if setup.window == 1 else ())}
    left_out |= {*(() if is_small_real_flight(setup) else only_for_real_birds)}
    return {name: variable for name, variable in indicators.items() if name not in left_out}


def study_file(source: str, folder: Path, shipped: Path) -> Path:
    """The file that a manifest's `source` refers to."""
    return shipped / source.removeprefix(SHIPPED) if source.startswith(SHIPPED) else folder / source


def read_manifest(path: Path) -> Manifest:
    content = path.read_bytes()
    try:
        stored = json.loads(content)
        require_known_format(stored["format_version"])
        return Manifest.model_validate(_migrated(stored))
    except NewerFormatError as error:
        raise NewerFormatError(f"{path}: {error}") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a flocktui manifest, or a damaged one.") from None


def _migrated(stored: dict[str, Any]) -> dict[str, Any]:
    if stored["format_version"] < 2:
        stored = format1.manifest(stored)
    if stored["format_version"] < 3:
        for cell in stored["cells"]:
            cell |= {"seed": stored["seed"], "window": "all" if cell.get("observation") else 1}
        stored["chapters"] = CHAPTERS  # each was in any report that had its cells
        stored["protected_files"] = stored.get("keeps", [])
    if stored["format_version"] < 4:
        for analysis in stored.get("analyses", {}).values():
            _migrate_analysis(analysis, stored["cells"])
    return stored


def _migrate_analysis(analysis: dict[str, Any], cells: list[dict[str, Any]]) -> None:
    """Format 3's fit has at most one flight, which it takes to be exact."""
    flight = analysis.get("tracks", "")
    analysis["tracks"] = [flight] if flight else []
    if analysis["kind"] == "fit":
        analysis["settings"] = {
            "published": analysis.get("published", {}),
            "flights": {name: {} for name in analysis["tracks"]},
            "groups": {"": analysis["tracks"]},
            "candidates": {
                name: {"parts": {flight: name}, "estimated": list(cells[cell]["design"]["ranges"])}
                for name, cell in analysis["parts"].items()
            },
        }
