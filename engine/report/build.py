"""Writes a report: the datasets, figures and tables of its parts, and the page."""

import base64
import json
import multiprocessing
import os
import shlex
import shutil
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import jinja2
import matplotlib

from .. import __version__
from ..core import wording
from ..core.labels import value_text, varying
from ..plugins.loading import is_a_file
from ..store import layout
from ..store.analysis_files import write_analysis
from ..store.layout import REPORT, analysis_file
from ..store.manifest import Manifest
from ..store.results import Results
from ..store.run_files import read_header
from ..support.files import checksum, write_text
from ..support.orphans import end_with_parent, not_watching
from ..support.sources import ENGINE, digest
from ..support.statistics import Estimate
from .contents import Chapter, FigureSpec, Outline, ReportPart, ReportSection, figure_file
from .figures.render import drawn
from .table import WRITERS, ReportTable

_work: tuple[Results, list[FigureSpec], Path]
_DECIDING = {"seed", "indicators", "named_indicators", "sweeps", "cells", "derived_by"}
"""What in a manifest can change a figure. The names of a cell's files stand for their contents."""


def build_report(
    results: Results,
    into: Path,
    cores: int,
    kinds: Iterable[type[ReportPart]],
    published: dict[str, str],
    on_progress: Callable[[int, int], None],
) -> list[str]:
    """Write the report, and return the names of the chapters that the study asks for in vain.

    `published` has the checksums of the last report's files. `on_progress` gets the number of
    figures that are drawn so far, and the number that must be.
    """
    parts, sections = applicable(results, kinds), {}
    for part in parts:
        sections[part] = part.section()
        if (dataset := part.dataset()) is not None:
            write_analysis(into / analysis_file(part.name), dataset, sections[part].attributes)
    filled = {part.name for part in parts if sections[part].chapters}
    empty = [name for name in results.manifest.chapters if name not in filled]
    tables = {name: table for part in parts for name, table in sections[part].tables.items()}
    for name, table in tables.items():
        for suffix, writer in WRITERS.items():
            write_text(into / f"tables/{name}.{suffix}", writer(table))

    outlines = outlines_of(parts)
    pictures = pictures_of(outlines.values())
    lacking = [
        picture for picture in pictures if not reuse_figure(results, picture, into, published)
    ]
    on_progress(0, len(lacking))
    for count, _ in enumerate(_draw_all(results, lacking, into, cores), 1):
        on_progress(count, len(lacking))
    in_order = [(outline.question, sections[part]) for part, outline in outlines.items()]
    write_text(into / REPORT, page(results, into, pictures[0], in_order, tables, empty))
    return empty


def applicable(results: Results, kinds: Iterable[type[ReportPart]]) -> list[ReportPart]:
    return [part for kind in kinds for part in kind.of_study(results) if part.applies]


def outlines_of(parts: Iterable[ReportPart]) -> dict[ReportPart, Outline]:
    """The parts' outlines, with those that the study is about first."""
    outlines = [(part, part.outline()) for part in parts]
    return dict(sorted(outlines, key=lambda pair: not pair[1].question))


def pictures_of(outlines: Collection[Outline]) -> list[FigureSpec]:
    """The figures of these outlines. The one with which the report opens comes first."""
    opening = next(outline.opening for outline in outlines if outline.opening)
    pictures = (picture for outline in outlines for picture in outline.pictures)
    return [opening, *(picture for picture in pictures if picture is not opening)]


def _draw_all(
    results: Results, pictures: list[FigureSpec], into: Path, cores: int
) -> Iterator[None]:
    """Draw the figures, and yield once for each that is done."""
    global _work
    _work, indices = (results, pictures, into), range(len(pictures))
    with not_watching():
        can_fork = min(cores, len(pictures)) > 1 and _is_safe_to_fork()
    if not can_fork:
        yield from map(_draw, indices)
        return
    # Forked, so that the workers have the summaries, the kernels and the study's plugins.
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(cores, context, end_with_parent, (os.getpid(),)) as pool:
        with not_watching():
            futures = [pool.submit(_draw, index) for index in indices]
        yield from (future.result() for future in as_completed(futures))


def _is_safe_to_fork() -> bool:
    """Whether no other thread runs. A plugin may have started one, and macOS's libraries do."""
    return sys.platform == "linux" and threading.active_count() == 1


def _draw(index: int) -> None:
    results, pictures, into = _work
    draw_figure(results, pictures[index], into)


class FigureFile(NamedTuple):
    key: str
    panels: list[str]
    remarks: list[str]
    inches: float

    @classmethod
    def read(cls, path: Path) -> "FigureFile":
        with path.open("rb") as file:
            elements = (element for _, element in ElementTree.iterparse(file))
            about = next(element for element in elements if element.tag.endswith("}description"))
        return cls(**json.loads(about.text or ""))


def draw_figure(results: Results, picture: FigureSpec, into: Path) -> None:
    path = into / figure_file(picture.file)
    path.parent.mkdir(parents=True, exist_ok=True)
    with drawn(results, picture) as drawing:
        remarks, inches = list(drawing.remarks), drawing.figure.get_figwidth()
        about = FigureFile(_key(results, picture), drawing.panels, remarks, inches)
        drawing.save(path, "svg", Description=json.dumps(about._asdict()))


def reuse_figure(
    results: Results, picture: FigureSpec, into: Path, published: dict[str, str]
) -> bool:
    """Takes the published file, if it is unedited and from the same data and code."""
    name = figure_file(picture.file)
    path = results.folder / name
    with suppress(OSError):
        is_ours = name in published and checksum(path) == published[name]
        if is_ours and FigureFile.read(path).key == _key(results, picture):
            (into / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, into / name)
            return True
    return False


def _key(results: Results, picture: FigureSpec) -> str:
    manifest = results.only(picture.cells, picture.sweep).manifest
    models = [cell.setup.description.model_dump_json() for cell in manifest.cells]
    data = manifest.model_dump_json(include=_DECIDING)
    return digest(
        picture.file, picture.settings, data, *dict.fromkeys(models), matplotlib.__version__
    )


def page(
    results: Results,
    folder: Path,
    opening: FigureSpec,
    sections: list[tuple[str, ReportSection]],
    tables: dict[str, ReportTable],
    empty_chapters: list[str],
) -> str:
    """The report in HTML. Each of the `sections` comes with its part's question, if any."""

    def embedded(picture: FigureSpec) -> str:
        """A figure in base64. As an image, an SVG keeps its ids to itself, and can run nothing."""
        return base64.b64encode((folder / figure_file(picture.file)).read_bytes()).decode()

    def about(picture: FigureSpec) -> FigureFile:
        return FigureFile.read(folder / figure_file(picture.file))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(sorted(ENGINE.glob("*/templates"))),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(embedded=embedded, about=about, value=value_text)
    environment.tests["estimate"] = lambda entry: isinstance(entry, Estimate)
    environment.globals.update(wording=wording, varying=varying, results=results)
    leading = [(question, section) for question, section in sections if question] or sections
    return environment.get_template("report.html").render(
        manifest=results.manifest,
        question=leading[0][0],
        answer=[line for _, section in leading for line in section.answer],
        opening=opening,
        empty_chapters=empty_chapters,
        chapters=[
            *(chapter for _, section in sections for chapter in section.chapters),
            Chapter("tables", "Tables", "tables.html", context={"tables": tables}),
            Chapter("terms", "Terms", "terms.html"),
            Chapter(
                "provenance",
                "Citing and reproducing",
                "provenance.html",
                context={
                    "facts": _provenance(results),
                    "version": __version__,
                    **commands(results.manifest, [folder, results.folder]),
                },
            ),
        ],
    )


def _provenance(results: Results) -> dict[str, str]:
    """The code and versions that the run files name. Files of different ages may name several."""
    facts: dict[str, dict[str, None]] = {}
    for path in results.manifest.by_run_file():
        header = read_header(results.folder / path)
        model, attributes = header.setup.model, header.attributes
        for name, value in {
            f"Code fingerprint, {model}": attributes["code_fingerprint"],
            f"Random numbers, {model}": attributes["generator"],
            **json.loads(attributes["versions"]),
        }.items():
            facts.setdefault(name, {})[value] = None
    return {name: "; ".join(sorted(facts[name])) for name in sorted(facts)}


def commands(manifest: Manifest, places: Sequence[Path]) -> dict[str, str]:
    """The commands that repeat a study. They have its copy, from `places`, at results/<name>."""
    folder = layout.RESULTS / manifest.name
    study = folder / _copy_of_study(manifest, places)
    settings = [f"{key}={value}" for key, value in manifest.overrides.items()]
    plugins = _plugins_beside(manifest, study)
    return {
        name: shlex.join(["flocktui", *words])
        for name, words in {
            "afresh": ["run", str(study), "--config", f"name={manifest.name}-again", *settings],
            "verify": ["verify", str(folder), "--all", *plugins],
            "figure": ["figure", str(folder), *plugins],
        }.items()
    }


def plugin_options(manifest: Manifest, folder: Path) -> list[str]:
    return _plugins_beside(manifest, folder / _copy_of_study(manifest, [folder]))


def _copy_of_study(manifest: Manifest, places: Sequence[Path]) -> Path:
    copies = (
        path.relative_to(place)
        for place in places
        for path in sorted((place / layout.STUDY_COPY).rglob("*.yaml"))
        if path.stem == manifest.name
    )
    return next(copies, Path(layout.STUDY_COPY, f"{manifest.name}.yaml"))


def _plugins_beside(manifest: Manifest, study: Path) -> list[str]:
    options = []
    for typed in manifest.plugins:
        is_copied = is_a_file(typed) and not typed.startswith("~")
        options += ["--plugin", os.path.normpath(study.parent / typed) if is_copied else typed]
    return options
