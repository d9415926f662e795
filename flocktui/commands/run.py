"""flocktui run: the Snakemake workflow, from any folder."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from engine.inputs import InputError
from engine.study.resolve import read_settings

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package. In a checkout it lies beside it.
WORKFLOW = _PACKAGE / "workflow" if (_PACKAGE / "workflow").is_dir() else _PACKAGE.parent
_TAKE_A_YAML_FILE = ("--profile", "--workflow-profile", "--report-metadata")


def run_workflow(arguments: list[str], *, slurm: bool) -> NoReturn:
    """Becomes Snakemake, so that signals and the exit status are its own."""
    study, options = _split(arguments)
    if not study.is_file():
        raise InputError(
            f"{study}: no such file. These studies come with flocktui: {', '.join(_shipped())}."
        )
    # Snakemake reads the file before the workflow can, and its own messages name no line.
    read_settings(study)
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--slurm needs the extra: install flocktui as flocktui[slurm].")
    command = [
        *(sys.executable, "-P", "-m", "snakemake"),
        *("--configfile", str(study), "--snakefile", str(WORKFLOW / "Snakefile")),
        *(("--profile", str(WORKFLOW / "profiles" / "slurm")) if slurm else ("--cores", "all")),
        *options,
    ]
    os.execv(sys.executable, command)


def _shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted((WORKFLOW / "config").glob("*.yaml"))}


def _split(arguments: list[str]) -> tuple[Path, list[str]]:
    """The study, wherever it stands, and Snakemake's options."""
    places = [
        place
        for place, (before, word) in enumerate(zip(["", *arguments], arguments, strict=False))
        if not word.startswith("-")
        and before not in _TAKE_A_YAML_FILE
        and (
            place == 0
            or word in _shipped()
            or word.endswith((".yaml", ".yml"))
            or before == "--configfile"
        )
        and ("=" not in word or Path(word).is_file())
    ]
    if len(places) > 1:
        raise InputError("Give one study at a time: studies are not merged.")
    name = arguments[places[0]] if places else "thesis"
    options = [
        word
        for place, word in enumerate(arguments)
        if place not in places and word != "--configfile"
    ]
    return Path(name) if Path(name).is_file() else _shipped().get(name, Path(name)), options
