"""The provenance attributes of a simulated run's files and datasets."""

import json
from functools import cache
from importlib.metadata import version
from typing import Any

from .. import __version__
from ..core.design import Design
from ..models.base import Model


def provenance(
    model: Model, seed: int, revision: str, design: Design | None = None
) -> dict[str, Any]:
    """A run's attributes, without time, user or host, so that a study always gives the same bytes.

    For a design, `model` is that of its middle.
    """
    setup = model.setup.with_design(design)
    lengths = {} if design else setup.space.to_dict()
    return {
        **setup.attributes(),
        "seed": seed,
        "generator": model.generator,
        "frame_of_reference": model.frame_of_reference(),
        **{name: size for name, size in lengths.items() if name.startswith("torus")},
        "code_fingerprint": revision,
        "versions": _versions(),
    }


@cache
def _versions() -> str:
    packages = {name: version(name) for name in ("numpy", "numba", "netCDF4")}
    return json.dumps({"flocktui": __version__, **packages})
