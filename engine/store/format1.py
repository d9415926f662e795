"""The metadata that files of format 1 do not store, frozen as it was in release 0.1.0."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

from ..core.setup import Description, Parameter, Setup
from ..core.space import Space
from ..core.variables import FINAL, SETTLING, Variable, Variables
from ..support.arrays import on_grid
from . import layout

REVISION = "format-1"
"""The revision of the indicators that release 0.1.0 computed."""
FULL_PLAN = ".workflow/full-plan.json"
STAMPS = ".workflow/stamps"

_INDICATORS = {
    "leaders": Variable("Leaders", format=".2f"),
    "groups": Variable("Groups", format=".2f"),
    "segments": Variable("Segments", format=".2f"),
    "segment_distance": Variable("Distance to segments", "px", "distance", ".1f"),
    "formation": Variable("Formation"),
    "compactness": Variable("Compactness", "px", "compact", ",.0f"),
    "drag_saving": Variable("Induced drag saved", "1", "drag", ".1%"),
    "line_share": Variable("Share of birds in lines", "1", "lines", ".2f"),
    "polarization": Variable("Polarization", "1", "polar", ".2f", same_as="1"),
    "flocks": Variable("Flocks", format=".2f", same_as="groups"),
}


@cache
def _models() -> dict[str, Any]:
    return dict(json.loads(Path(__file__).with_name("format1.json").read_bytes()))


def values() -> Variables:
    """The variables of format 1's results and indicators."""
    results = {name: variable.in_units() for name, variable in SETTLING.items()}
    return results | {
        name: variable._replace(revision=REVISION) for name, variable in _INDICATORS.items()
    }


def variable_names() -> list[str]:
    return [*(name + end for name in ("x", "y", "heading") for end in ("", FINAL)), *values()]


def setup(parameters: dict[str, Any], attributes: dict[str, Any]) -> Setup:
    """The setup of a format 1 cell.

    A model that was added in a checkout has no description, and no lengths but its wingspan.
    """
    known = _models().get(parameters["model"], {"title": parameters["model"], "parameters": {}})
    described = {
        name: known["parameters"].get(name) or Parameter(default=None, meaning=name)
        for name in parameters
    }
    torus = {
        name: float(attributes[name])
        for name in ("torus_width", "torus_height")
        if name in attributes
    }
    description = Description(title=known["title"], parameters=described)
    return Setup(description, parameters, _space(parameters)._replace(**torus))


def _space(p: dict[str, Any]) -> Space:
    if p["model"] in ("large", "small"):
        wingspan = 2 * on_grid(p["wingspan"] / 2)
        reach = wingspan + on_grid(p.get("optimal_spacing", 0.0)) + on_grid(p["region_width"])
        return Space(wingspan, reach, on_grid(p["region_depth"]))
    if p["model"] not in _models():
        return Space(p["wingspan"])
    scale = p["wingspan"] / p["avoid_radius"]
    sides = (p["arena_width"], p["arena_height"]) if p["world"] == "torus" else (math.inf,) * 2
    radius = p["visual_range" if p["model"] == "fuzzy" else "copy_radius"]
    return Space(p["wingspan"], math.nan, math.nan, *(size * scale for size in (radius, *sides)))


def manifest(stored: dict[str, Any]) -> dict[str, Any]:
    """Upgrade a format 1 manifest with the fields that the current format adds."""
    setups = [setup(cell["parameters"], {}) for cell in stored["cells"]]
    cells = [
        {**cell, "space": cell_setup.space.to_dict()}
        for cell, cell_setup in zip(stored["cells"], setups, strict=True)
    ]
    gathered = [layout.INDICATORS, layout.SUMMARY, *map(layout.sweep_file, stored["sweeps"])]
    models = {cell_setup.model: cell_setup.description for cell_setup in setups}
    return {**stored, "cells": cells, "models": models, "derived": dict.fromkeys(gathered, "")}


def derived_files(folder: Path, sweeps: list[str]) -> list[str]:
    """The report's files in a format 1 study, whose manifest does not list them.

    The study's stamp files do list them, unless the study was copied without those.
    """
    stamps = (json.loads(stamp.read_bytes()) for stamp in (folder / STAMPS).glob("[!.]*"))
    figures = [f"{kind}-{name}" for name in sweeps for kind in ("sweep", "formations")]
    return [
        *(name for stamp in stamps for name in stamp),
        *(f"figures/{name}.{suffix}" for name in figures for suffix in ("png", "pdf")),
    ]
