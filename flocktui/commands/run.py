"""flocktui run: the Snakemake workflow, from any folder."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from engine.inputs import InputError
from engine.workflow.plan import STUDY

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package. In a checkout it lies beside it.
WORKFLOW = _PACKAGE / "workflow" if (_PACKAGE / "workflow").is_dir() else _PACKAGE.parent
_TAKE_A_YAML_FILE = ("--profile", "--workflow-profile", "--report-metadata")


def run_workflow(arguments: list[str], *, slurm: bool) -> NoReturn:
    """Becomes Snakemake, so that signals and the exit status are its own."""
    study, settings, options = _sort_out(arguments)
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--slurm needs the extra: install flocktui as flocktui[slurm].")
    command = [
        *(sys.executable, "-P", "-m", "snakemake"),
        *("--config", f"{STUDY}={study}", *settings, "--snakefile", str(WORKFLOW / "Snakefile")),
        *(("--profile", str(WORKFLOW / "profiles" / "slurm")) if slurm else ("--cores", "all")),
        *options,
    ]
    os.execv(sys.executable, command)


def _shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted((WORKFLOW / "config").glob("*.yaml"))}


def _sort_out(arguments: list[str]) -> tuple[Path, list[str], list[str]]:
    """The study, wherever it stands; the settings of every --config; Snakemake's other options."""
    studies, settings, options = [], [], []
    in_config = False
    for before, word in zip(["", *arguments], arguments, strict=False):
        if word.startswith("-"):
            in_config = word in ("--config", "-C")
            if not in_config and word != "--configfile":
                options.append(word)
        elif in_config and "=" in word:
            settings.append(word)
        elif before in ("", "--configfile") or (
            _names_a_study(word) and before not in _TAKE_A_YAML_FILE
        ):
            studies.append(word)
        elif in_config:
            raise InputError(f"--config takes KEY=VALUE, as in runs=50, and not {word}.")
        else:
            options.append(word)
    if len(studies) > 1:
        raise InputError("Give one study at a time: studies are not merged.")
    return _find(studies[0] if studies else str(_shipped()["thesis"])), settings, options


def _names_a_study(word: str) -> bool:
    return word in _shipped() or word.endswith((".yaml", ".yml"))


def _find(name: str) -> Path:
    if Path(name).is_file():
        return Path(name)
    if name not in _shipped():
        raise InputError(
            f"{name}: no such file. These studies come with flocktui: {', '.join(_shipped())}."
        )
    return _shipped()[name]
