"""Writes a study's figures, tables and page."""

import copy
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ..files import write_text
from ..store.layout import REPORT
from ..store.manifest import Manifest
from .claims import THESIS_CLAIMS
from .contents import pictures, table_file
from .figures.render import render
from .page import page
from .results import Results
from .rival_claims import RIVAL_CLAIMS
from .table import WRITERS
from .tables import tables


def build_report(folder: Path, manifest: Manifest, cores: int) -> None:
    results = Results(folder, manifest)
    for cell in manifest.cells:
        results.summary(cell)  # once here, and not in each worker
    # The pool pickles in a thread of its own, while the claims add summaries in this one.
    for_workers = copy.deepcopy(results)
    with ProcessPoolExecutor(cores) as pool:
        drawings = [pool.submit(render, for_workers, picture) for picture in pictures(manifest)]
        findings, rival_findings = THESIS_CLAIMS.tested(results), RIVAL_CLAIMS.tested(results)
        made = tables(results, findings + [finding for finding in rival_findings if finding.checks])
        for name, table in made.items():
            for suffix, writer in WRITERS.items():
                write_text(folder / table_file(name, suffix), writer(table))
        for drawing in drawings:
            drawing.result()
    write_text(folder / REPORT, page(results, made, findings, rival_findings))
