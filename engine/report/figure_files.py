"""The report's figures as SVG files. Each says what it was drawn from, so it is drawn only once."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import matplotlib

from ..store.results import Results
from ..support.files import checksum
from ..support.sources import digest
from .contents import Illustration, figure_file
from .figures.render import drawn

_DECIDING = {"seed", "indicators", "named_indicators", "sweeps", "cells", "derived_by"}
"""What in a manifest can change a figure. The names of a cell's files stand for their contents."""


class FigureFile(NamedTuple):
    key: str
    panels: list[str]
    remarks: list[str]
    inches: float

    @classmethod
    def read(cls, path: Path) -> "FigureFile":
        with path.open("rb") as file:
            elements = (element for _, element in ElementTree.iterparse(file))
            about = next(one for one in elements if one.tag.endswith("}description"))
        return cls(**json.loads(about.text or ""))


def draw_figure(results: Results, picture: Illustration, into: Path) -> None:
    path = into / figure_file(picture.file)
    path.parent.mkdir(parents=True, exist_ok=True)
    with drawn(results, picture) as drawing:
        remarks, inches = list(drawing.remarks), drawing.figure.get_figwidth()
        about = FigureFile(_key(results, picture), drawing.panels, remarks, inches)
        drawing.save(path, "svg", Description=json.dumps(about._asdict()))


def reuse_figure(
    results: Results, picture: Illustration, into: Path, published: dict[str, str]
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


def _key(results: Results, picture: Illustration) -> str:
    manifest = results.only(picture.cells, picture.sweep).manifest
    models = [cell.setup.description.model_dump_json() for cell in manifest.cells]
    data = manifest.model_dump_json(include=_DECIDING)
    return digest(
        picture.file, picture.settings, data, *dict.fromkeys(models), matplotlib.__version__
    )
