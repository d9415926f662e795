"""A measure file holds the results and the indicators of consecutive runs of one cell."""

from pathlib import Path

from ..core.variables import COORDINATES
from ..indicators.summary import Values
from .netcdf import created
from .run_files import Header


def write_measures(path: Path, source: Header, runs: range, values: Values) -> None:
    kept = ("parameters", "seed", "code_fingerprint")
    with created(
        path, source.setup.attributes() | {key: source.attributes[key] for key in kept}
    ) as writer:
        writer.add("run", runs, ["run"], COORDINATES["run"].attributes())
        for name, column in values.columns.items():
            writer.add(name, column, ["run"], values.variables[name].attributes())
