"""report.html, with its pictures inside it."""

import base64
import json
from collections import Counter
from pathlib import Path

import jinja2
from PIL import Image

from ..estimates import Estimate
from ..labels import value_text, varying
from ..measures.indicators import INDICATORS
from ..store.read import read_outcomes
from . import verdicts, wording
from .contents import Picture, figure_file, pictures
from .published import comparisons, published_means
from .results import Results
from .table import Table
from .verdicts import Finding

_PX_PER_INCH = 135


def page(
    results: Results, tables: dict[str, Table], findings: list[Finding], rivals: list[Finding]
) -> str:
    def embedded(picture: Picture) -> str:
        return base64.b64encode(
            (results.folder / figure_file(picture, "png")).read_bytes()
        ).decode()

    def width(picture: Picture) -> int:
        with Image.open(results.folder / figure_file(picture, "png")) as image:
            return int(image.width / image.info["dpi"][0] * _PX_PER_INCH)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(embedded=embedded, width=width, value=value_text, counted=Counter)
    environment.filters["model_of"] = lambda place: results.manifest.cells[place].model
    environment.tests["estimate"] = lambda entry: isinstance(entry, Estimate)
    environment.globals.update(
        wording=wording, verdicts=verdicts, indicators=INDICATORS, varying=varying
    )
    compared = comparisons(results)
    return environment.get_template("report.html").render(
        manifest=results.manifest,
        pictures=pictures(results.manifest),
        tables=tables,
        comparisons=compared,
        is_thesis=len(compared) == len(published_means()),
        findings=findings,
        rivals=[finding for finding in rivals if finding.checks],
        provenance=_provenance(results),
    )


def _provenance(results: Results) -> dict[str, str]:
    """From the run files themselves, which may have been made at different times."""
    facts: dict[str, dict[str, None]] = {}
    for _, file in results.manifest.run_files():
        header = read_outcomes(results.folder / file.path, [])[0]
        model, attributes = header.model.model, header.attributes
        for name, value in {
            f"Code fingerprint, {model}": attributes["code_fingerprint"],
            f"Random numbers, {model}": attributes["generator"],
            **json.loads(attributes["versions"]),
        }.items():
            facts.setdefault(name, {})[value] = None
    return {name: "; ".join(facts[name]) for name in sorted(facts)}
