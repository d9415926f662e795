"""Writes a study's figures, tables and page."""

import multiprocessing
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ..store.layout import REPORT
from ..store.manifest import Manifest
from ..support.files import write_text
from ..support.orphans import end_with_parent
from .chapters import opening_picture, sweep_chapter
from .contents import Illustration, ReportSection
from .figures.font import common_letters
from .figures.render import render
from .observed import real_flights
from .page import page
from .results import Results
from .table import WRITERS
from .tables import tables

_work: tuple[Results, list[Illustration], Path]


def build_report(
    folder: Path,
    manifest: Manifest,
    into: Path,
    cores: int,
    additions: Iterable[Callable[[Results], ReportSection]],
) -> None:
    global _work
    results = Results(folder, manifest)
    added = [addition(results) for addition in (real_flights, *additions)]
    made = tables(results) | {name: table for one in added for name, table in one.tables.items()}
    for name, table in made.items():
        for suffix, writer in WRITERS.items():
            write_text(into / f"tables/{name}.{suffix}", writer(table))

    sweeps = sweep_chapter(results)
    opening = next((one.opening for one in added if one.opening), opening_picture())
    chapters = [sweeps, *(chapter for one in added for chapter in one.chapters)]
    pictures = [*(picture for chapter in chapters for picture in chapter.pictures), opening]
    common_letters()  # once, and not in each worker
    _work = results, pictures, into
    if cores == 1:
        remarks = list(map(_draw, range(len(pictures))))
    else:
        # Forked, so that the workers have the summaries, the kernels and the study's plugins.
        context = multiprocessing.get_context("fork")
        with ProcessPoolExecutor(cores, context, end_with_parent, (os.getpid(),)) as pool:
            remarks = list(pool.map(_draw, range(len(pictures))))
    by_file = {picture.file: own for picture, own in zip(pictures, remarks, strict=True)}
    write_text(into / REPORT, page(results, into, opening, sweeps, added, made, by_file))


def _draw(index: int) -> tuple[str, ...]:
    results, pictures, into = _work
    return render(results, pictures[index], into)
