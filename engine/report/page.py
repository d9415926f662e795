"""report.html, with its pictures inside it."""

import base64
import json
from pathlib import Path

import jinja2
from PIL import Image

from ..core.labels import value_text, varying
from ..store.results import Results
from ..store.run_files import read_header
from ..support.sources import ENGINE
from ..support.statistics import Estimate
from . import wording
from .contents import Chapter, Illustration, ReportSection, figure_file
from .table import ReportTable

_PX_PER_INCH = 135


def page(
    results: Results,
    folder: Path,
    opening: Illustration,
    sections: list[ReportSection],
    tables: dict[str, ReportTable],
    remarks: dict[str, tuple[str, ...]],
) -> str:
    def embedded(picture: Illustration) -> str:
        return base64.b64encode((folder / figure_file(picture.file, "png")).read_bytes()).decode()

    def width(picture: Illustration) -> int:
        with Image.open(folder / figure_file(picture.file, "png")) as image:
            return int(image.width / image.info["dpi"][0] * _PX_PER_INCH)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(sorted(ENGINE.glob("*/templates"))),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(embedded=embedded, width=width, value=value_text)
    environment.tests["estimate"] = lambda entry: isinstance(entry, Estimate)
    environment.globals.update(wording=wording, varying=varying, results=results, remarks=remarks)
    leading = [section for section in sections if section.question] or sections
    return environment.get_template("report.html").render(
        manifest=results.manifest,
        question=leading[0].question,
        answer=[line for one in leading for line in one.answer],
        opening=opening,
        chapters=[
            *(chapter for section in sections for chapter in section.chapters),
            Chapter("tables", "Tables", "tables.html", context={"tables": tables}),
            Chapter("terms", "Terms", "terms.html"),
            Chapter(
                "provenance",
                "Provenance",
                "provenance.html",
                context={"facts": _provenance(results)},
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
