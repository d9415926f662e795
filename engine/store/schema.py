"""The variables and attributes of a run file."""

import json
from importlib.metadata import version
from typing import Any, NamedTuple

from .. import __version__
from ..measures.indicators import INDICATORS
from ..models.base import Model
from .version import FORMAT_VERSION, code_fingerprint


class Variable(NamedTuple):
    dimensions: tuple[str, ...]
    attributes: dict[str, str]


def _variable(dimensions: tuple[str, ...], long_name: str, units: str = "1") -> Variable:
    return Variable(dimensions, {"long_name": long_name, "units": units})


TRACKS = {
    "x": _variable(("run", "bird", "time"), "Position across", "px"),
    "y": _variable(("run", "bird", "time"), "Position along", "px"),
    "heading": _variable(("run", "bird", "time"), "Heading, anticlockwise from +x", "radian"),
}
COORDINATES = {
    "run": _variable(("run",), "Run"),
    "bird": _variable(("bird",), "Bird"),
    "time": _variable(("time",), "Time", "steps"),
}
OUTCOMES = {
    **{
        f"{name}_final": _variable(
            ("run", "bird"),
            f"{track.attributes['long_name']}, at the end",
            track.attributes["units"],
        )
        for name, track in TRACKS.items()
    },
    **{name: Variable(("run",), indicator.attributes) for name, indicator in INDICATORS.items()},
}


def variable(name: str, model: Model) -> Variable:
    found = (TRACKS | COORDINATES | OUTCOMES)[name]
    if name not in ("x", "x_final"):
        return found
    # So that flocktui.measure(run.x, run.y) judges a run by its own lengths.
    return Variable(
        found.dimensions, {**found.attributes, "parameters": json.dumps(model.parameters())}
    )


def attributes(model: Model, seed: int) -> dict[str, Any]:
    """No clock time, user or host: the same study gives the same bytes."""
    yardstick = model.yardstick()
    torus = {"torus_width": yardstick.torus_width, "torus_height": yardstick.torus_height}
    packages = {name: version(name) for name in ("numpy", "numba", "netCDF4")}
    return {
        "format_version": FORMAT_VERSION,
        "parameters": json.dumps(model.parameters()),
        "seed": seed,
        "generator": model.generator,
        "frame_of_reference": model.frame_of_reference(),
        **(torus if yardstick.on_torus else {}),
        "code_fingerprint": code_fingerprint(type(model)),
        "versions": json.dumps({"flocktui": __version__, **packages}),
    }
