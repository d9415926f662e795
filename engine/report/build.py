"""Runs a study's analyses, and writes their datasets, figures and tables, and the page."""

import multiprocessing
import os
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ..store.analysis_files import write_analysis
from ..store.layout import REPORT, analysis_file
from ..store.results import Results
from ..support.files import write_text
from ..support.orphans import end_with_parent
from .analysis import Analysis
from .contents import Illustration
from .figures.font import common_letters
from .figures.render import render
from .page import page
from .table import WRITERS

_work: tuple[Results, list[Illustration], Path]


def build_report(
    results: Results, into: Path, cores: int, analyses: Iterable[type[Analysis]]
) -> None:
    global _work
    sections = []
    for analysis in [one for kind in analyses if (one := kind(results)).applies]:
        if (dataset := analysis.dataset()) is not None:
            write_analysis(into / analysis_file(analysis.name), dataset)
        sections.append(analysis.section())
    made = {name: table for section in sections for name, table in section.tables.items()}
    for name, table in made.items():
        for suffix, writer in WRITERS.items():
            write_text(into / f"tables/{name}.{suffix}", writer(table))

    sections.sort(key=lambda section: not section.question)
    opening = next(section.opening for section in sections if section.opening)
    chapters = [chapter for section in sections for chapter in section.chapters]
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
    write_text(into / REPORT, page(results, into, opening, sections, made, by_file))


def _draw(index: int) -> tuple[str, ...]:
    results, pictures, into = _work
    return render(results, pictures[index], into)
