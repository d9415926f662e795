"""report.html, with its pictures inside it."""

import base64
import json
from pathlib import Path

import jinja2
from PIL import Image

from ..core.labels import value_text, varying
from ..store.run_files import read_header
from ..support.sources import ENGINE
from ..support.statistics import Estimate
from . import wording
from .answers import answers
from .contents import Chapter, Illustration, ReportSection, figure_file
from .results import Results
from .table import ReportTable

_PX_PER_INCH = 135


def page(
    results: Results,
    folder: Path,
    opening: Illustration,
    sweeps: Chapter,
    added: list[ReportSection],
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
    leading = [one for one in added if one.question]
    first = [chapter for one in leading for chapter in one.chapters]
    rest = [chapter for one in added if not one.question for chapter in one.chapters]
    return environment.get_template("report.html").render(
        manifest=results.manifest,
        question=leading[0].question if leading else "",
        answer=[line for one in leading for line in one.answer] or answers(results),
        opening=opening,
        chapters=[
            *first,
            *([sweeps] if results.manifest.sweeps else []),
            *rest,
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
    """From the run files themselves, which may have been made at different times."""
    facts: dict[str, dict[str, None]] = {}
    for _, file in results.manifest.run_files():
        header = read_header(results.folder / file.path)
        model, attributes = header.setup.model, header.attributes
        for name, value in {
            f"Code fingerprint, {model}": attributes["code_fingerprint"],
            f"Random numbers, {model}": attributes["generator"],
            **json.loads(attributes["versions"]),
        }.items():
            facts.setdefault(name, {})[value] = None
    return {name: "; ".join(sorted(facts[name])) for name in sorted(facts)}
