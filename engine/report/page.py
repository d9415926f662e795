"""report.html, with its pictures inside it."""

import base64
import json
from pathlib import Path

import jinja2

from .. import __version__
from ..core.labels import value_text, varying
from ..store.results import Results
from ..store.run_files import read_header
from ..support.sources import ENGINE
from ..support.statistics import Estimate
from . import wording
from .commands import commands
from .contents import Chapter, Illustration, ReportSection, figure_file
from .figure_files import FigureFile
from .table import ReportTable


def page(
    results: Results,
    folder: Path,
    opening: Illustration,
    sections: list[ReportSection],
    tables: dict[str, ReportTable],
    empty_chapters: list[str],
) -> str:
    def embedded(picture: Illustration) -> str:
        """As an image, an SVG keeps its ids to itself, and can run nothing."""
        return base64.b64encode((folder / figure_file(picture.file)).read_bytes()).decode()

    def about(picture: Illustration) -> FigureFile:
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
    leading = [section for section in sections if section.question] or sections
    return environment.get_template("report.html").render(
        manifest=results.manifest,
        question=leading[0].question,
        answer=[line for one in leading for line in one.answer],
        opening=opening,
        empty_chapters=empty_chapters,
        chapters=[
            *(chapter for section in sections for chapter in section.chapters),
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
