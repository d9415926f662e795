"""Runs a study's analyses, and writes their datasets, figures and tables, and the page."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from ..store.analysis_files import write_analysis
from ..store.layout import REPORT, analysis_file
from ..store.results import Results
from ..support.files import write_text
from ..support.orphans import end_with_parent, not_watching
from .analysis import Analysis
from .contents import Illustration, ReportSection
from .figure_files import draw_figure, reuse_figure
from .page import page
from .table import WRITERS

_work: tuple[Results, list[Illustration], Path]


def build_report(
    results: Results,
    into: Path,
    cores: int,
    kinds: Iterable[type[Analysis]],
    published: dict[str, str],
    on_progress: Callable[[int, int], None],
) -> list[str]:
    """Returns the names of the chapters that the study asks for in vain.

    `published` has the checksums of the last report's files. `on_progress` gets the number of
    figures that are drawn so far, and the number that must be.
    """
    sections, empty = [], list(results.manifest.chapters)
    for analysis in applicable(results, kinds):
        sections.append(section := analysis.section())
        if (dataset := analysis.dataset()) is not None:
            write_analysis(into / analysis_file(analysis.name), dataset, section.findings)
        empty = [name for name in empty if name != analysis.name or not section.chapters]
    tables = {name: table for section in sections for name, table in section.tables.items()}
    for name, table in tables.items():
        for suffix, writer in WRITERS.items():
            write_text(into / f"tables/{name}.{suffix}", writer(table))

    sections.sort(key=lambda section: not section.question)
    pictures = pictures_of(sections)
    lacking = [one for one in pictures if not reuse_figure(results, one, into, published)]
    on_progress(0, len(lacking))
    for count, _ in enumerate(_draw_all(results, lacking, into, cores), 1):
        on_progress(count, len(lacking))
    write_text(into / REPORT, page(results, into, pictures[0], sections, tables, empty))
    return empty


def applicable(results: Results, kinds: Iterable[type[Analysis]]) -> list[Analysis]:
    return [one for kind in kinds for one in kind.of_study(results) if one.applies]


def pictures_of(sections: Sequence[ReportSection]) -> list[Illustration]:
    """The one with which the report opens comes first."""
    leading = sorted(sections, key=lambda section: not section.question)
    opening = next(section.opening for section in leading if section.opening)
    others = (one for own in leading for chapter in own.chapters for one in chapter.pictures)
    return [opening, *(one for one in others if one is not opening)]


def _draw_all(
    results: Results, pictures: list[Illustration], into: Path, cores: int
) -> Iterator[None]:
    """Yields once for each figure that is done."""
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
    """A plugin may have started a thread, and the libraries of macOS have their own."""
    return sys.platform == "linux" and threading.active_count() == 1


def _draw(index: int) -> None:
    results, pictures, into = _work
    draw_figure(results, pictures[index], into)
